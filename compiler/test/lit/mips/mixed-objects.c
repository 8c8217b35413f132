// What is particular to N64, between our objects and Clang's in both directions.
// DEFINE: %{ours} = njcc %for-mips -O1 -w -mllvm -verify
// DEFINE: %{theirs} = clang-19 %for-mips -O1 -w
// DEFINE: %{link} = njcc %for-mips -static -o %t
// RUN: %{ours} -DCALLEE -c %s -o %t.callee.ours.o && %{ours} -c %s -o %t.caller.ours.o
// RUN: %{theirs} -DCALLEE -c %s -o %t.callee.theirs.o && %{theirs} -c %s -o %t.caller.theirs.o
// RUN: %{link} %t.caller.ours.o %t.callee.theirs.o && %qemu-mips %t
// RUN: %{link} %t.caller.theirs.o %t.callee.ours.o && %qemu-mips %t
//
// Functions with random signatures. Optimised, Clang 19 forgets to extend an int on the stack.
// REDEFINE: %{theirs} = clang-19 %for-mips -O0 -w
// RUN: python3 %S/../dag/Inputs/signatures.py 2 > %t.c
// RUN: %{ours} -DCALLEE -c %t.c -o %t.callee.ours.o && %{ours} -c %t.c -o %t.caller.ours.o
// RUN: %{theirs} -DCALLEE -c %t.c -o %t.callee.theirs.o && %{theirs} -c %t.c -o %t.caller.theirs.o
// RUN: %{link} %t.caller.theirs.o %t.callee.theirs.o && %qemu-mips %t > %t.expected
// RUN: %{link} %t.caller.ours.o %t.callee.theirs.o && %qemu-mips %t | diff %t.expected -
// RUN: %{link} %t.caller.theirs.o %t.callee.ours.o && %qemu-mips %t | diff %t.expected -
#include <assert.h>
#include <stdarg.h>

typedef long double Quad;
typedef struct {
  Quad q;
} Wrapped;
typedef struct {
  float f;
  double d;
} Floats;
typedef struct {
  int i;
  double d;
} Mixed;
typedef struct {
  long words[11];
} Large;

#ifdef CALLEE
#define BODY(...)                                                                                  \
  {                                                                                                \
    __VA_ARGS__;                                                                                   \
  }
#else
#define BODY(...)
#endif

Quad quads(int a, Quad b, float c, Quad d, Quad onStack)
    BODY(return a + b * 2 + c * 4 + d * 8 + onStack * 16);
Wrapped wrapped(int a, Wrapped b) BODY(return (Wrapped){a + b.q});
Floats floats(float a, Floats b, Mixed c) BODY(return (Floats){a + b.f + c.i, b.d + c.d});
_Complex float pair(_Complex float a, _Complex double b) BODY(return a * 2 + b);
_Complex long double quadPair(int a, _Complex long double b) BODY(return a + b);
__int128 wide(int a, __int128 b, int c, __int128 d, __int128 onStack)
    BODY(return a + b + c + d - onStack);
Large split(int a, int b, int c, Large d, int e)
    BODY(d.words[0] += a + b + c; d.words[10] += e; return d);
unsigned extended(unsigned a, signed char b, long c, long d, long e, long f, long g, long h,
                  unsigned onStack, float last)
    BODY(return a == onStack && last == 2.5f ? a + b : 0);
Quad variadic(double first, ...)
    BODY(va_list list; va_start(list, first); Quad sum = first + va_arg(list, double);
         sum += va_arg(list, int); sum += va_arg(list, Quad); sum += va_arg(list, Mixed).d;
         sum += va_arg(list, Quad); return sum + (long)va_arg(list, __int128));

#ifndef CALLEE
int main(void) {
  const __int128 huge = (__int128)5 << 70;
  const Floats both = floats(1, (Floats){2, 3}, (Mixed){4, 5});
  const Large large = split(1, 2, 3, (Large){{10, [10] = 20}}, 4);
  assert(quads(1, 0x1p-100L, 3, 4, 5) == 125 + 0x1p-99L);
  assert(wrapped(1, (Wrapped){0x1p-100L}).q == 1 + 0x1p-100L);
  assert(both.f == 7 && both.d == 8);
  assert(pair(1 + 2i, 3 + 4i) == 5 + 8i && quadPair(1, 2 + 3i) == 3 + 3i);
  assert(wide(1, huge, 2, huge, huge + 1) == huge + 2);
  assert(large.words[0] == 16 && large.words[10] == 24);
  assert(extended(0x80000005, -2, 0, 0, 0, 0, 0, 0, 0x80000005, 2.5f) == 0x80000003);
  assert(variadic(1, 2.0, 3, 4.0L, (Mixed){0, 5}, 6.0L, (__int128)7) == 28);
  return 0;
}
#endif
