// RUN: njcc -O2 -mllvm -verify %s -o %t && %qemu %t
// RUN: njcc -O0 -g -fPIC -mllvm -verify %s -o %t && %qemu %t
// RUN: njcc -O2 -fPIC -S %s -o %t.s && njcc %t.s -o %t && %qemu %t
#include <assert.h>
#include <stdint.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int seven = 7;
int table[4] = {1, 2, 3, 4};
register char* stack __asm__("sp");

__asm__(".macro triple reg\n add \\reg, \\reg, \\reg, lsl #1\n.endm");

__attribute__((naked)) static int difference(int a, int b) {
  __asm__("sub r0, r0, r1\n bx lr");
}

static void operands(void) {
  const int x = seven;
  int sum;
  __asm__("add %0, %1, %2\n add %0, %0, %3" : "=&r"(sum) : "r"(x), "rI"(0x100), "rI"(0x101));
  assert(sum == 0x208);
  int first = x;
  int second = x;
  __asm__("triple %0\n add %1, %1, %2" : "+&r"(first), "+r"(second) : "r"(x));
  assert(first == 21 && second == 14);
  __asm__("mov %0, #%c1 + %n2\n and %0, %0, #%B3" : "=r"(sum) : "i"(20), "n"(5), "K"(~0xC));
  assert(sum == 12);
  __asm__("mov %0, %1" : "=r,r"(sum) : "I,r"(x));
  assert(sum == 7);
  signed char small;
  __asm__("mvn %0, %1" : "=r"(small) : "r"((short)x));
  assert(small == -8);
}

static void manyResults(void) {
  int a, b, c, d, e, f, g, h, i;
  __asm__("mov %0, #1; mov %1, #2; mov %2, #3; mov %3, #4; mov %4, #5\n"
          "mov %5, #6; mov %6, #7; mov %7, #8; mov %8, #9"
          : "=r"(a), "=r"(b), "=r"(c), "=r"(d), "=r"(e), "=r"(f), "=r"(g), "=r"(h), "=r"(i));
  assert(a + 2 * b + c * d + e * f + g * h + i == 112);
}

static void pairsAndFloats(void) {
  uint64_t counter = 0xFFFFFFFF;
  uint64_t value;
  int failed;
  __asm__ volatile("1: ldrexd %0, %H0, %2\n adds %Q0, %Q0, %Q3\n adc %R0, %R0, %R3\n"
                   "strexd %1, %0, %H0, %2\n teq %1, #0\n bne 1b"
                   : "=&r"(value), "=&r"(failed), "+Q"(counter)
                   : "r"((uint64_t)seven << 32 | 1)
                   : "cc");
  assert(value == 0x800000000 && counter == value);
  double root = seven * 7;
  float single;
  __asm__("vsqrt.f64 %P0, %P0\n vcvt.f32.f64 %1, %P0" : "+w"(root), "=t"(single));
  __asm__("eor %0, %0, #1 << 31" : "+r"(single));
  assert(root == 7 && single == -7);
}

static void memory(void) {
  int loaded;
  __asm__("ldr %0, %2\n str %0, %1" : "=&r"(loaded), "=m"(table[0]) : "m"(table[3]));
  assert(loaded == 4 && table[0] == 4);
  __asm__("ldr %0, =%c1\n ldr %0, [%0]" : "=r"(loaded) : "i"(&table[2]));
  assert(loaded == 3);
  __asm__("adrl %0, 1f\n b 2f\n .space 5000\n1: .word 9\n2: ldr %0, [%0]" : "=r"(loaded));
  assert(loaded == 9);
  __asm__("b 2f\n1: .word 8\n .space 5000\n2: adrl %0, 1b\n ldr %0, [%0]" : "=r"(loaded));
  assert(loaded == 8);
  assert(stack <= (char*)&loaded && (char*)&loaded < stack + 4096);
}

static void namedRegisters(void) {
  const int expected = getpid();
  register int number __asm__("r7") = 20;
  register int result __asm__("r0");
  __asm__ volatile("svc #0" : "=r"(result) : "r"(number) : "memory");
  const int got = result;
  assert(got == expected);
}

APART static int clobber(int x) {
  __asm__ volatile("mov r0, #0; mov r4, #0; mov r5, #0; mov lr, #0; vmov d8, r4, r5; add %0, #1"
                   : "+r"(x)
                   :
                   : "r0", "r4", "r5", "lr", "d8");
  return x;
}

static inline __attribute__((always_inline)) int fromOtherSection(void) {
  int value;
  __asm__ volatile(".pushsection .rodata\n.align 2\n.Lvalue%=: .word 11\n.popsection\n"
                   "ldr %0, =.Lvalue%=\n ldr %0, [%0]"
                   : "=r"(value));
  return value;
}

APART static int jump(int x) {
  int result = 1;
  __asm__ goto("cmp %0, #7\n beq %l[equal]\n bgt %l[above]" : : "r"(x) : "cc", "r4" : equal, above);
  result = 2;
equal:
  return result * 10 + x;
above:
  return 0;
}

#define TEN(TEXT) TEXT TEXT TEXT TEXT TEXT TEXT TEXT TEXT TEXT TEXT

// The literals before and after each stretch must stay within reach.
APART static double aroundLongText(double x) {
  x = x * 1.25 + table[1];
  __asm__ volatile(TEN(TEN("nop; nop\n nop\n")) : "+w"(x) : : "memory");
  x = x * 1.25 + table[1];
  __asm__ volatile(".rept 2000\n nop\n.endr" : "+w"(x) : : "memory");
  return x * 1.25 + table[1];
}

int main(void) {
  operands();
  manyResults();
  pairsAndFloats();
  memory();
  namedRegisters();
  const int kept = seven * 3;
  const double keptFloat = seven * 0.5;
  assert(clobber(kept) == 22 && clobber(1) + kept + keptFloat == 26.5);
  assert(fromOtherSection() + fromOtherSection() == 22);
  assert(jump(seven) == 17 && jump(seven - 1) == 26 && jump(seven + 1) == 0);
  assert(aroundLongText(seven + 57) == 132.625);
  assert(difference(seven, 2) == 5);
}
