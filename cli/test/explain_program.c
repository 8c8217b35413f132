/* A program with what makes functions hard to take apart: static functions, shared static
 * variables, a jump table, and addresses that are compared. Each macro stands for one fault of a
 * compiler. */
#include <stdio.h>

#define APART __attribute__((noinline))

extern volatile int rounds;
int weigh(int value);

static int calls;
static const int sentinel[2] = {1, 2};
static int primes[] = {2, 3, 5,
#ifdef WRONG_DATA
                       9
#else
                       7
#endif
};

APART static const int* none(void) {
  return sentinel;
}

APART static int twice(int value) {
  static int last;
  ++calls;
  last += value;
#ifdef WRONG_TWICE
  ++last;
#endif
  return 2 * value + last % 2;
}

APART static int square(int value) {
  ++calls;
#ifdef HARMLESS
  for (volatile int i = 0; i < 1; ++i) {
  }
#endif
  return value * value + primes[value % 4]++;
}

static int (*volatile operations[])(int) = {twice, square};

APART static int dispatch(int value) {
#ifdef WRONG_DISPATCH
  calls += value == 3;
#endif
#ifdef HARMLESS
  for (volatile int i = 0; i < 1; ++i) {
  }
#endif
  switch (value % 8) {
  case 0:
    return twice(value);
  case 1:
    return square(value) + 1;
  case 2:
    return operations[value / 8 % 2](value);
  case 3:
    return weigh(value);
  case 4:
    return calls;
  case 5:
    return (operations[0] == twice) + (none() == sentinel);
  case 6:
    return twice(calls) - 7;
  default:
    return square(calls % 100) / 3;
  }
}

int main(void) {
  unsigned sum = 0;
  for (int i = 0; i < rounds; ++i)
    sum = sum * 31 + dispatch(i % 64);
  printf("%u after %d calls\n", sum, calls);
  return 0;
}
