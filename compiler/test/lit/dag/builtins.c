// Builtins that reach the code generator as intrinsics.
// RUN: njcc -O2 -mllvm -verify %s -lm -o %t && %qemu %t
// RUN: njcc -O0 -mllvm -verify %s -lm -o %t && %qemu %t
// RUN: njcc %for-x86 -O2 -mllvm -verify %s -lm -o %t && %t
// RUN: njcc %for-mips -static -O2 -mllvm -verify %s -lm -o %t && %qemu-mips %t
// RUN: njcc -O2 -ffast-math -S %s -o - | FileCheck %s
#include <assert.h>
#include <float.h>
#include <math.h>

// CHECK-LABEL: smaller:
// CHECK-NOT: fmin
// CHECK: vcmp
double smaller(double a, double b) {
  return fmin(a, b);
}

// CHECK-LABEL: block:
// CHECK-NOT: mem{{cpy|set}}
// CHECK-LABEL: main:
void block(int* to, int* from) {
  __builtin_memcpy_inline(to, from, 200);
  __builtin_memset_inline(from, 1, 200);
}

static volatile double zero = 0;
static volatile double twelve = 12;

int main(void) {
  assert(smaller(zero / zero, twelve) == 12 && smaller(twelve, zero / zero) == 12);
  assert(smaller(zero, twelve) == 0 && fmax(zero, twelve) == 12);
  assert(signbit(__builtin_elementwise_canonicalize(-zero)));
  int exponent = 0;
  assert(__builtin_frexp(twelve, &exponent) == 0.75 && exponent == 4);
  int to[51] = {0};
  int from[51] = {[49] = 7, 8};
  block(to, from);
  assert(to[49] == 7 && to[50] == 0 && from[49] == 0x01010101 && from[50] == 8);
  assert(FLT_ROUNDS == 1);
  return 0;
}
