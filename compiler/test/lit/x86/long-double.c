// The x87 stack stays in step under pressure, across calls and edges, and with values that die on
// one path only. An unbalanced stack overflows within eight rounds, and gives NaNs.
// RUN: clang-19 %for-x86 -O2 %s -o %t.theirs -lm && %t.theirs > %t.expected
// RUN: njcc %for-x86 -O2 -mllvm -verify %s -o %t -lm && %t | diff %t.expected -
// RUN: njcc %for-x86 -O0 -fPIC -mllvm -verify %s -o %t -lm && %t | diff %t.expected -

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9)

static volatile long double input[10] = {0.1L, -2,        3e100L, 4.5L,  1,
                                         0,    -7e-4000L, 8,      1e18L, 1.0L / 3};

NOINLINE static long double crowded(int rounds) {
#define LOAD(i) long double v##i = input[i];
  EACH(LOAD)
  for (int i = 0; i < rounds; ++i) {
    const long double first = v0;
    v0 = v1 - v9, v1 = v3 / (v4 + 2), v3 = 1 - v0 * v0 / 7;
    if (v3 < v7)
      v4 = v7 - first, v7 = -v5;
    else
      v9 = fabsl(v1) / (3 + v6), v5 = first;
  }
#define WEIGH(i) +v##i / (input[i] + 3)
  return 0 EACH(WEIGH);
}

NOINLINE static long double rotated(long double a, long double b, long double c, int n) {
  while (n-- > 0) {
    const long double kept = a;
    a = b, b = c, c = kept;
    switch (n % 5) {
    case 0:
      return a - c;
    case 1:
      a = b / 3;
      break;
    case 2:
      b = 2 / (c * c + 1);
      break;
    case 3:
      c = rotated(c, a, 1, n / 2);
    }
  }
  return b;
}

NOINLINE static long double _Complex pair(long double a, long double b) {
  return __builtin_complex(a + b, a - b);
}

NOINLINE static long double last(int count, ...) {
  va_list list;
  va_start(list, count);
  long double value = 0;
  while (count-- > 0)
    value = va_arg(list, long double) - va_arg(list, double);
  va_end(list);
  return value;
}

// Inputs that are popped and inputs that stay, above values that live on.
NOINLINE static long double assembly(long double x, long double y, double z) {
  long double sine, cosine, angle, sum;
  __asm__("fsincos" : "=t"(cosine), "=u"(sine) : "0"(y));
  __asm__("fpatan" : "=t"(angle) : "0"(x), "u"(y) : "st(1)");
  __asm__("fadd %2, %0" : "=&t"(sum) : "0"(angle), "f"(sine));
  __asm__("fabs" : "+t"(z));
  return sine - 2 * cosine + 3 * angle + 5 * sum + 7 * x + y + z;
}

static long double _Complex (*volatile unknown)(long double, long double) = pair;

int main(void) {
  for (int i = 0; i < 20; ++i) {
    const long double x = input[i % 10];
    const long double y = i % 7 == 6 ? NAN : input[(i * 3) % 10];
    unknown(x, y);
    printf("%La\n", assembly(input[3], i, -i));
    printf("%La %La %La %La\n", crowded(i), rotated(x, 2, 3, i), __imag__ unknown(x, 1),
           last(2, x, 1.0, input[3], (double)i));
    printf("%d%d%d%d%d%d %La\n", x < y, x >= y, x == y, x != y, __builtin_islessgreater(x, y),
           __builtin_isunordered(x, y), i & 1 ? x : input[7]);
    printf("%a %a %La %La\n", (double)x, (float)x, (long double)(UINT64_MAX - i), (long double)-i);
    if (fabsl(x) < 1e19L)
      printf("%lld %llu\n", (long long)x, (unsigned long long)(fabsl(x) * 15));
  }
}
