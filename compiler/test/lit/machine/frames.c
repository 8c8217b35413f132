// Frames of every shape keep their values, even when an access that is out of reach finds no
// register free for its address.
// RUN: njcc -O2 %s -o %t && %qemu %t
// RUN: njcc %for-x86 -O2 -mllvm -verify %s -o %t && %t

#include <stdarg.h>
#include <stdint.h>

#define NOINLINE __attribute__((noinline))
#define EACH(F)                                                                                    \
  F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15)
#define LOAD(i) int v##i = input[i];
#define ADD(i) +v##i* input[i]

static volatile int input[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
static volatile uintptr_t address;
enum { squares = 1496 };

NOINLINE static int last(int count, ...) {
  va_list list;
  va_start(list, count);
  int value = 0;
  while (count-- > 0)
    value = va_arg(list, int);
  va_end(list);
  return value;
}

#define FRAME(NAME, BYTES, ALIGNMENT, DYNAMIC)                                                     \
  NOINLINE static int NAME(int a, int b, int c, int d, int onStack) {                              \
    _Alignas(ALIGNMENT) volatile struct {                                                          \
      char before[BYTES];                                                                          \
      double real;                                                                                 \
      int word;                                                                                    \
      short half;                                                                                  \
      char after[BYTES];                                                                           \
    } slot;                                                                                        \
    volatile char* room = DYNAMIC ? __builtin_alloca(input[9]) : slot.before;                      \
    address = (uintptr_t)&slot;                                                                    \
    EACH(LOAD)                                                                                     \
    slot.real = v1;                                                                                \
    slot.word = v2;                                                                                \
    slot.half = (short)v3;                                                                         \
    room[0] = 5;                                                                                   \
    const int sum = 0 EACH(ADD);                                                                   \
    return last(6, a, b, c, d, 0, onStack) == 9 && sum == squares && slot.real == 2 &&             \
           slot.word == 3 && slot.half == 4 && room[0] == 5 && address % ALIGNMENT == 0;           \
  }

FRAME(small, 8, 8, 0)
FRAME(medium, 1100, 8, 0)
FRAME(large, 1234567, 8, 0)
FRAME(aligned, 5000, 4096, 0)
FRAME(dynamic, 70000, 8, 1)
FRAME(both, 70000, 64, 1)

// Thirteen values and their pointer fill the registers.
#define THIRTEEN(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12)
#define STORE(i) input[i] = v##i;
NOINLINE static int crowded(volatile int* input) {
  volatile int words[3000];
  address = (uintptr_t)words;
  THIRTEEN(LOAD)
  words[2999] = v6;
  THIRTEEN(STORE)
  return words[2999] == 7;
}

static int (*volatile crowd)(volatile int*) = crowded;

int main(void) {
  int (*volatile frames[])(int, int, int, int, int) = {small,   medium,  large,
                                                       aligned, dynamic, both};
  if (!crowd(input))
    return 7;
  for (int i = 0; i < 6; ++i)
    if (!frames[i](1, 2, 3, 4, 9))
      return i + 1;
  return 0;
}
