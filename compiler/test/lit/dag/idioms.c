// Idioms of signal processing and long arithmetic that ARMv6 has instructions for.
// RUN: njcc -O2 -S -mllvm -verify %s -o - | FileCheck %s
// RUN: njcc -O2 -mllvm -verify %s -o %t && %qemu %t
#include <stdint.h>

#define NOINLINE __attribute__((noinline))
#define CLAMP(x, least, most) ((x) < (least) ? (least) : (x) > (most) ? (most) : (x))

// CHECK-LABEL: pixel:
// CHECK-NEXT: usat r0, #8, r0
// CHECK-NEXT: bx lr
NOINLINE uint8_t pixel(int x) {
  return CLAMP(x, 0, 255);
}

// CHECK-LABEL: mix:
// CHECK-NEXT: add
// CHECK-NEXT: ssat r0, #16, r0
// CHECK-NEXT: bx lr
NOINLINE short mix(short a, short b) {
  return (short)CLAMP(a + b, INT16_MIN, INT16_MAX);
}

// CHECK-LABEL: difference:
// CHECK-NEXT: qsub r0, r0, r1
NOINLINE int difference(int a, int b) {
  return (int)CLAMP((int64_t)a - b, INT32_MIN, INT32_MAX);
}

// CHECK-LABEL: checked:
// CHECK-NEXT: adds
// CHECK-NEXT: movvs
NOINLINE int checked(int a, int b) {
  int sum;
  return __builtin_add_overflow(a, b, &sum) ? 77 : sum;
}

// CHECK-LABEL: carried:
// CHECK-NEXT: adds
// CHECK-NEXT: movhs
NOINLINE unsigned carried(unsigned a, unsigned b) {
  return a + b < a ? 77 : a + b;
}

// CHECK-LABEL: digit:
// CHECK-NOT: adc
// CHECK: umaal
NOINLINE uint64_t digit(uint32_t a, uint32_t b, uint32_t old, uint32_t carry) {
  return (uint64_t)a * b + old + carry;
}

// CHECK-LABEL: both:
// CHECK-NOT: tst
// CHECK: bx lr
NOINLINE int both(int a, int b, int c) {
  return a > 0 && b < 3 ? c : a;
}

// CHECK-LABEL: widen:
// CHECK: vldmia r1!, {s{{[0-9]+}}}
// CHECK: vstmia r0!, {d{{[0-9]+}}}
NOINLINE void widen(double* to, const float* from, int count) {
  for (int i = 0; i < count; ++i)
    to[i] = from[i];
}

int main(void) {
  double wide[3];
  widen(wide, (const float[]){1, 2, 3}, 3);
  return !(pixel(-1) == 0 && pixel(256) == 255 && pixel(9) == 9 && mix(30000, 30000) == INT16_MAX &&
           mix(-30000, -30000) == INT16_MIN && difference(-2, INT32_MAX) == INT32_MIN &&
           checked(INT32_MAX, 1) == 77 && checked(-1, 1) == 0 && carried(~0U, 1) == 77 &&
           carried(INT32_MAX, 1) == 1U << 31 && digit(~0U, ~0U, ~0U, ~0U) == ~0ULL &&
           both(1, 2, 9) == 9 && both(1, 3, 9) == 1 && both(0, 2, 9) == 0 && wide[2] == 3);
}
