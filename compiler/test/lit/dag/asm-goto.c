// Labels of inline assembly as loop edges, with values in registers and on the stack across them.
// RUN: njcc -O2 -mllvm -verify %s -o %t && %qemu %t
// RUN: njcc -O0 -mllvm -verify %s -o %t && %qemu %t
// RUN: njcc %for-x86 -static -O2 -mllvm -verify %s -o %t && %t
// RUN: njcc %for-mips -static -O2 -mllvm -verify %s -o %t && %qemu-mips %t
#include <assert.h>

#if defined __arm__
#define IF_ODD "tst %0, #1\n bne %l1"
#define CLOBBERS "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7"
#elif defined __mips__
#define IF_ODD "andi $2, %0, 1\n bnez $2, %l1"
#define CLOBBERS "$2", "$3", "$4", "$5", "$6", "$7", "$8", "$9", "$16"
#else
#define IF_ODD "test $1, %0\n jnz %l1"
#define CLOBBERS "rax", "rcx", "rdx", "rbx", "rsi", "rdi", "r8", "r9"
#endif

#define WALK(NAME, JUMP_IF_ODD)                                                                    \
  __attribute__((noinline)) static unsigned NAME(unsigned n, const unsigned* p) {                  \
    unsigned a = p[0], b = p[1], c = p[2], d = p[3], e = p[4], f = p[5], g = p[6], h = p[7];       \
    for (unsigned i = 0; i < n; ++i) {                                                             \
      JUMP_IF_ODD(a + i, odd);                                                                     \
      a += b ^ p[i % 8], c += d * e, f ^= g + h;                                                   \
      JUMP_IF_ODD(c >> 3, next);                                                                   \
    odd:                                                                                           \
      b += c, d -= f, e += a, g ^= b, h += i;                                                      \
      JUMP_IF_ODD(h >> 9, done);                                                                   \
      JUMP_IF_ODD(g, next);                                                                        \
    next:;                                                                                         \
    }                                                                                              \
    a = 1;                                                                                         \
  done:                                                                                            \
    return a + 3 * b + 5 * c + 7 * d + e * f + g * h;                                              \
  }

#define BY_ASSEMBLY(VALUE, LABEL) __asm__ goto(IF_ODD : : "r"(VALUE) : CLOBBERS : LABEL)
#define BY_C(VALUE, LABEL)                                                                         \
  if ((VALUE) & 1)                                                                                 \
  goto LABEL

WALK(byAssembly, BY_ASSEMBLY)
WALK(byC, BY_C)

unsigned seeds[8] = {3, 14, 15, 92, 65, 35, 89, 79};

int main(void) {
  for (unsigned n = 0; n < 60; ++n)
    assert(byAssembly(n, seeds) == byC(n, seeds));
}
