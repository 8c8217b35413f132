// Our objects and Clang's call each other, in both directions.
//
// DEFINE: %{clang} = clang-19 --target=armv6-linux-gnueabi -mcpu=arm1176jzf-s -mfloat-abi=softfp
// RUN: %{clang} -O2 -fno-pic -DCALLEE -c %s -o %t.callee.theirs.o
// RUN: %{clang} -O2 -fno-pic -c %s -o %t.caller.theirs.o
// RUN: njcc -O2 -mllvm -verify -DCALLEE -c %s -o %t.callee.ours.o
// RUN: njcc -O2 -mllvm -verify -c %s -o %t.caller.ours.o
// RUN: njcc %t.caller.ours.o %t.callee.theirs.o -o %t && %qemu %t | FileCheck %s
// RUN: njcc %t.caller.theirs.o %t.callee.ours.o -o %t && %qemu %t | FileCheck %s
#include <stdarg.h>
#include <stdio.h>

struct Odd {
  char bytes[7];
};
struct Aligned {
  long long wide;
  int narrow;
};
struct Large {
  double first;
  int rest[40];
};
typedef int Vector __attribute__((vector_size(16)));

short narrow(signed char a, unsigned char b, short c, _Bool d, signed char onStack);
double floats(float a, double b, float c, double d);
long long pairs(int a, long long b, int c, long long d);
struct Odd odd(int a, int b, int c, struct Odd split);
struct Aligned aligned(struct Aligned split, int last);
int large(int first, struct Large split, struct Large onStack, int last);
double variadic(int count, ...);
Vector vector(int first, Vector a, Vector b);
_Complex float complexSum(_Complex float a, _Complex double b);

#ifdef CALLEE
short narrow(signed char a, unsigned char b, short c, _Bool d, signed char onStack) {
  return (short)(a * b + c * d + onStack);
}
double floats(float a, double b, float c, double d) {
  return a - b * c + d;
}
long long pairs(int a, long long b, int c, long long d) {
  return a + b - c * d;
}
struct Odd odd(int a, int b, int c, struct Odd split) {
  split.bytes[5] = (char)(split.bytes[5] + a + b + c);
  return split;
}
struct Aligned aligned(struct Aligned split, int last) {
  return (struct Aligned){split.wide * last, split.narrow + last};
}
int large(int first, struct Large split, struct Large onStack, int last) {
  split.rest[0] += first;
  return (int)split.first + split.rest[0] + split.rest[39] + onStack.rest[last];
}
double variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = 0;
  while (count-- > 0) {
    sum += va_arg(list, double);
    sum += (double)va_arg(list, struct Aligned).wide;
    sum += va_arg(list, int);
  }
  va_end(list);
  return sum;
}
Vector vector(int first, Vector a, Vector b) {
  return a * b + first;
}
_Complex float complexSum(_Complex float a, _Complex double b) {
  return (_Complex float)(a + b);
}
#else
int main(void) {
  // CHECK: -1409
  printf("%d\n", narrow(-2, 200, -1000, 1, -9));
  // CHECK-NEXT: 0.25
  printf("%g\n", floats(1.5F, 2.5, 2, 3.75));
  // CHECK-NEXT: -10000000001
  printf("%lld\n", pairs(-1, 5000000000, 3, 5000000000));
  // CHECK-NEXT: abcdel
  printf("%s\n", odd(1, 2, 3, (struct Odd){"abcdef"}).bytes);
  // CHECK-NEXT: 15000000000 10
  const struct Aligned sample = {5000000000, 7};
  const struct Aligned result = aligned(sample, 3);
  printf("%lld %d\n", result.wide, result.narrow);
  // CHECK-NEXT: 1125 20
  const struct Large big = {1000, {[0] = 20, [17] = 100, [39] = 4}};
  const int sum = large(1, big, big, 17);
  printf("%d %d\n", sum, big.rest[0]);
  // CHECK-NEXT: 10000000007.75
  printf("%.2f\n", variadic(2, 0.5, sample, 3, 0.25, sample, 4));
  // CHECK-NEXT: 6 33
  const Vector lanes = vector(1, (Vector){1, 2, 3, 4}, (Vector){5, 6, 7, 8});
  printf("%d %d\n", lanes[0], lanes[3]);
  // CHECK-NEXT: 4 6
  const _Complex float point =
      complexSum(__builtin_complex(1.0F, 2.0F), __builtin_complex(3.0, 4.0));
  printf("%g %g\n", __real__ point, __imag__ point);
  return 0;
}
#endif
