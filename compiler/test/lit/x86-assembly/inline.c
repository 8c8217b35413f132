// Inline assembly as libraries and kernels write it. The program checks its own results.
// RUN: clang-19 %for-x86 -O2 %s -o %t.clang && %t.clang
// RUN: njcc %for-x86 -O2 -mllvm -verify %s -o %t && %t
// RUN: njcc %for-x86 -O0 -fno-pic -mllvm -verify %s -o %t && %t
#include <assert.h>
#include <cpuid.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define APART static __attribute__((noinline))
typedef float Floats __attribute__((vector_size(16)));

static uint64_t words[2] = {3, 4};
APART int twice(int x) {
  return 2 * x;
}

APART void fixedRegisters(uint64_t a) {
  uint64_t low, high;
  __asm__("mulq %3" : "=a"(low), "=d"(high) : "%0"(a), "rm"(a) : "cc");
  assert(low == 1 && high == a - 1);
  unsigned __int128 product;
  __asm__("mulq %2" : "=A"(product) : "a"(a), "r"(a) : "cc");
  assert(product == (unsigned __int128)a * a);

  long id;
  __asm__ volatile("syscall" : "=a"(id) : "0"((long)SYS_getpid) : "rcx", "r11", "memory");
  assert(id == getpid());
  register long fourth __asm__("r10") = 7;
  __asm__("lea 1(%%r10), %0" : "=r"(id) : "r"(fourth));
  assert(id == 8);

  char to[6], *at = to;
  const char* from = "hello";
  size_t count = 6;
  __asm__ volatile("rep movsb" : "+D"(at), "+S"(from), "+c"(count) : : "memory");
  assert(strcmp(to, "hello") == 0 && count == 0 && at == to + 6);

  unsigned eax, ebx, ecx, edx;
  assert(__get_cpuid(1, &eax, &ebx, &ecx, &edx) && (edx & bit_SSE2));
  __asm__ volatile("xor %%ebx, %%ebx; xor %%r12d, %%r12d; pxor %%xmm8, %%xmm8" ::
                       : "ebx", "r12", "xmm8");
  assert(a == ~0ULL);
}

APART void widthsAndModifiers(uint8_t byte, uint16_t half, uint32_t word) {
  __asm__("rol $4, %0" : "+q"(byte));
  __asm__("xchg %h0, %b0" : "+Q"(half));
  __asm__("bswap %0" : "+r"(word));
  assert(byte == 0x21 && half == 0x3412 && word == 0x78563412);
  uint64_t wide;
  __asm__("movzwl %w1, %k0; shl %2, %q0" : "=r"(wide) : "r"(word), "J"(32));
  assert(wide == 0x3412ULL << 32);
  __asm__("lea %c1(%0), %0; add %2, %0; add $%n1, %0" : "+r"(wide) : "i"(5), "e"(-1L));
  assert(wide == (0x3412ULL << 32) - 1);
  __asm__("mov %H1, %0" : "=r"(wide) : "o"(words));
  assert(wide == 4);
  __asm__("mov %a1, %0" : "=r"(wide) : "r"(words), "m"(words));
  assert(wide == 3);
  __asm__("{addq $2, %0|add %0, 2}" : "+rm"(wide));
  assert(wide == 5);
  __asm__("lea %P1(%%rip), %0" : "=r"(wide) : "i"(twice));
  assert(((int (*)(int))wide)(4) == 8);
}

APART void flagsAndAtomics(int* shared) {
  int old = 5;
  __asm__ volatile("lock; xaddl %0, %1" : "+r"(old), "+m"(*shared));
  assert(old == 1 && *shared == 6);
  _Bool swapped;
  __asm__ volatile("lock cmpxchg %3, %1" : "=@ccz"(swapped), "+m"(*shared), "+a"(old) : "r"(9));
  assert(!swapped && old == 6);
  int below, notGreater;
  __asm__("cmp %2, %3" : "=@ccc"(below), "=@ccng"(notGreater) : "r"(-1), "r"(old));
  assert(below == 1 && notGreater == 0);
}

APART int jumps(int x) {
  __asm__ goto("test %0, %0; jz %l[zero]; js %l2" : : "r"(x) : "cc" : zero, negative);
  __asm__("again%=: shr %0; cmp $9, %0; ja again%=" : "+r"(x));
  return x;
zero:
  return 100;
negative:
  return 200;
}

APART void floats(double four, long double two) {
  double root;
  __asm__("sqrtsd %1, %0" : "=x"(root) : "xm"(four));
  assert(root == 2);
  Floats lanes = {1, 2, 3, 4};
  __asm__("shufps %1, %0, %0" : "+x"(lanes) : "N"(0x1B));
  assert(lanes[0] == 4 && lanes[3] == 1);

  long double result, other;
  __asm__("fsqrt" : "=t"(result) : "0"(two * two));
  assert(result == two);
  __asm__("fscale" : "=t"(result) : "0"(3.0L), "u"(two));
  assert(result == 12);
  __asm__("fyl2x" : "=t"(result) : "0"(8.0L), "u"(two) : "st(1)");
  assert(result == 6);
  __asm__("fxtract" : "=t"(result), "=u"(other) : "0"(two * 6));
  assert(result == 1.5 && other == 3);
  __asm__("fadd %2, %0" : "=&t"(result) : "0"(1.0L), "f"(two));
  assert(result == 3);
  __asm__("frndint" : "=t"(root) : "0"(four + 0.25));
  assert(root == 4);
  long whole;
  __asm__("fistpll %0" : "=m"(whole) : "t"(two) : "st");
  assert(whole == two);
}

__asm__(".text\n.type three, @function\nthree: mov $3, %eax; ret");
int three(void);

int main(int one, char** arguments) {
  fixedRegisters(-one);
  widthsAndModifiers(0x11 + one, 0x1233 + one, 0x12345677 + one);
  int shared = one;
  flagsAndAtomics(&shared);
  assert(jumps(one - 1) == 100 && jumps(-one) == 200 && jumps(40 * one) == 5);
  for (int i = 0; i < 10; ++i) // More than the x87 stack holds, should anything stay on it.
    floats(4 * one, 2 * one);
  assert(three() == 3);
}
