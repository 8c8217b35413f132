// Every way in which selection tests a value, on the values at which the ways could differ: narrow
// and folded comparisons, bit tests, carries, and floats with NaNs and both zeros. Both compilers
// get the same IR.
// RUN: clang-19 %for-x86 -O1 -fwrapv -w -c -emit-llvm %s -o %t.bc
// RUN: clang-19 %for-x86 -O0 %t.bc -o %t.theirs && %t.theirs > %t.expected
// RUN: njcc %for-x86 -fPIC -mllvm -verify %t.bc -o %t && %t | diff %t.expected -

#include <math.h>
#include <stdint.h>
#include <stdio.h>

// The macros below are tables, which a formatter takes for calls.
// clang-format off

#define COUNT(ARRAY) (sizeof(ARRAY) / sizeof *(ARRAY))
#define BARRIER __asm__ volatile("" ::: "memory")

static uint64_t hash;
static volatile int taken;
static volatile int64_t sink;
static volatile long double realSink;

__attribute__((noinline)) static void note(void) {
  const union {
    double real;
    uint64_t bits;
  } seen = {isnan(realSink) ? 77 : realSink};
  hash = (hash * 31 + sink + seen.bits + (seen.bits >> 63)) * 31 + taken;
}

// The barriers make each test load its operands again.
#define a (*p)
#define b (*q)
#define VALUE(E) { BARRIER; sink = (E); note(); }
#define REAL(E) { BARRIER; realSink = (E); note(); }
#define BRANCH(T) { BARRIER; if (T) ++taken; note(); }
#define TEST(T) VALUE(T) VALUE((T) ? n : 5) VALUE(n + (T)) VALUE(n - (T)) BRANCH(T)
#define ORDERS(X, Y) TEST(X < Y) TEST(X >= Y) TEST(X > Y) TEST(X == Y)

#define INTEGERS(TYPE)                                                                             \
  __attribute__((noinline)) static void test_##TYPE(TYPE* p, TYPE* q, int64_t n) {                 \
    TYPE sum;                                                                                      \
    ORDERS(a, b) ORDERS(a, (TYPE)n) ORDERS(a, (TYPE)-128) ORDERS((TYPE)n, 1) ORDERS(a, 0)          \
    TEST((a & b) != 0) TEST((a & 0x80) == 0) TEST((a & 0x8100) != 0) TEST((a & 0x400000) == 0)     \
    TEST(((n + a) & 0x10000000000) != 0) TEST((a >> (n & 7) & 1)) TEST((int8_t)(n + a) < 3)        \
    TEST((uint16_t)(n ^ a) > 0x8000) TEST(__builtin_add_overflow(a, b, &sum))                      \
    TEST(__builtin_sub_overflow(a, b, &sum)) VALUE(-(TYPE)(a < b)) VALUE(a > b ? a - b : 0)        \
  }
INTEGERS(int8_t) INTEGERS(uint8_t) INTEGERS(uint16_t) INTEGERS(int32_t) INTEGERS(uint64_t)

#define CHOICES(T)                                                                                 \
  VALUE(T) VALUE((T) ? n : 5) BRANCH(T) REAL(T ? a : b) REAL(T ? b : a) REAL(T ? a : 0) REAL(T ? 0 : b)
#define BOTH(T) CHOICES((T)) CHOICES(!(T))
#define FLOATS(NAME, TYPE)                                                                         \
  __attribute__((noinline)) static void test_##NAME(TYPE* p, TYPE* q, int64_t n) {                 \
    BOTH(a < b) BOTH(a <= b) BOTH(a > b) BOTH(a >= b) BOTH(a == b) BOTH(islessgreater(a, b))       \
    BOTH(isunordered(a, b)) BOTH(a < 1) CHOICES((n > 3))                                           \
  }
FLOATS(float, float) FLOATS(double, double) FLOATS(extended, long double)

#define RUN(NAME, TYPE, VALUES)                                                                    \
  for (unsigned i = 0; i < COUNT(VALUES); ++i)                                                     \
    for (unsigned j = 0; j < COUNT(VALUES); ++j)                                                   \
      for (unsigned k = 0; k < COUNT(integers); ++k) {                                             \
        static void (*volatile test)(TYPE*, TYPE*, int64_t) = test_##NAME;                         \
        test(&(TYPE){VALUES[i]}, &(TYPE){VALUES[j]}, integers[k]);                                 \
      }                                                                                            \
  printf(#NAME " %lx\n", hash), hash = 0;

int main(void) {
  static const int64_t integers[] = {0,       1,         -1,        127,       -128,      0x8000,
                                     0x10000, INT32_MAX, INT32_MIN, 1LL << 40, INT64_MAX, INT64_MIN};
  static const double reals[] = {0, -0.0, 1, -2.5, INFINITY, NAN};
  RUN(int8_t, int8_t, integers)
  RUN(uint8_t, uint8_t, integers)
  RUN(uint16_t, uint16_t, integers)
  RUN(int32_t, int32_t, integers)
  RUN(uint64_t, uint64_t, integers)
  RUN(float, float, reals)
  RUN(double, double, reals)
  RUN(extended, long double, reals)
}
