// Extended and quadruple floats, and conversions between floats and every kind of integer, give the
// bits that Clang's code does.
// DEFINE: %{expect} = clang-19 %for-x86 %s -lm -o %t.clang
// DEFINE: %{ours} = njcc -O2 -fno-math-errno -mllvm -verify %s -lm -o %t
// RUN: %{expect} -DLONG='long double' && %t.clang > %t.expected
// RUN: %{ours} %for-x86 -DLONG='long double' && %t | diff %t.expected -
// RUN: %{expect} -DLONG=__float128 && %t.clang > %t.expected
// RUN: %{ours} %for-x86 -DLONG=__float128 && %t | diff %t.expected -
//
// Clang's own code for MIPS64 converts wrongly between __int128 and long double.
// RUN: %{ours} %for-mips -static -DLONG='long double' && %qemu-mips %t | diff %t.expected -
#include <math.h>
#include <stdio.h>

#ifndef LONG
#define LONG long double
#endif

typedef unsigned __int128 Wide;

static void show(Wide bits) {
  printf("%llx:%llx ", (unsigned long long)(bits >> 64), (unsigned long long)bits);
}

// As three doubles, which hold every bit, and leave out padding and the payloads of NaNs.
#define SHOW(TYPE, value)                                                                          \
  do {                                                                                             \
    TYPE rest = (value);                                                                           \
    for (int part = 0; part < 3; ++part) {                                                         \
      const double leading = (double)rest;                                                         \
      printf("%a ", isnan(leading) ? 0.5 : leading);                                               \
      rest -= leading;                                                                             \
    }                                                                                              \
  } while (0)

#define THROUGH(TYPE, INTEGER, number)                                                             \
  do {                                                                                             \
    const volatile TYPE real = (TYPE)(INTEGER)(number);                                            \
    SHOW(TYPE, real);                                                                              \
    show((Wide)(INTEGER)(real * (TYPE)0.75));                                                      \
  } while (0)

#define CHECKS(name, TYPE)                                                                         \
  static __attribute__((noinline)) void name##_pair(TYPE a, TYPE b) {                              \
    printf("%d%d%d%d%d%d%d%d ", a == b, a != b, a<b, a <= b, a> b, a >= b, isunordered(a, b),      \
           islessgreater(a, b));                                                                   \
    printf("%d%d%d ", __builtin_isnormal(a), __builtin_isfinite(a), __builtin_issubnormal(a));     \
    SHOW(TYPE, (a + b) * b - a / b);                                                               \
    SHOW(TYPE, a > 1 ? -a : __builtin_elementwise_abs(b));                                         \
    SHOW(TYPE, __builtin_elementwise_copysign(a, isnan(b) ? a : b));                               \
    SHOW(TYPE, __builtin_elementwise_floor(a) + __builtin_elementwise_sqrt(b));                    \
    SHOW(float, (float)a);                                                                         \
    SHOW(double, (double)(long double)a);                                                          \
  }                                                                                                \
  static __attribute__((noinline)) void name##_number(Wide number) {                               \
    THROUGH(TYPE, short, number);                                                                  \
    THROUGH(TYPE, int, number);                                                                    \
    THROUGH(TYPE, unsigned, number);                                                               \
    THROUGH(TYPE, long, number);                                                                   \
    THROUGH(TYPE, unsigned long, number);                                                          \
    THROUGH(TYPE, __int128, number);                                                               \
    THROUGH(TYPE, Wide, number >> 1);                                                              \
  }                                                                                                \
  static void name(void) {                                                                         \
    static volatile TYPE reals[] = {0, -0.0, 1, -2.5, 1 / (TYPE)3, 0x1p-130, INFINITY, NAN};       \
    for (int i = 0; i < 64; ++i, puts(""))                                                         \
      name##_pair(reals[i / 8], reals[i % 8]);                                                     \
    for (int i = 0; i < 128; ++i, puts("")) {                                                      \
      name##_number(((Wide)1 << i) + ((Wide)1 << i >> 24) + ((Wide)1 << i >> 53) + i % 2);         \
      name##_number(-((Wide)3 << i) + 1);                                                          \
    }                                                                                              \
  }

CHECKS(singles, float)
CHECKS(doubles, double)
CHECKS(longs, LONG)

int main(void) {
  singles();
  doubles();
  longs();
  return 0;
}
