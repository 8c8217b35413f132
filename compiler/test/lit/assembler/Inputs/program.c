// A little of everything that needs a relocation or a section of its own.
#include <stdio.h>

extern int table[100];
extern _Thread_local int theirs;
static _Thread_local int ours = 1;
static int counts[4];
static const char* const names[] = {"zero", "one", "two"};
__attribute__((weak)) double scale = 0.25;

__attribute__((noinline)) static double grow(double x) {
  return x * 1.0625 + scale;
}

int choose(int which, double x) {
  static void* const labels[] = {&&even, &&odd};
  switch (which) {
  case 0:
    return table[71];
  case 1:
    return theirs + ours++;
  case 2:
    return counts[2] += 5;
  case 3:
    return (int)grow(x);
  case 4:
    return puts(names[table[0]]);
  case 5:
    return printf("%d %s\n", counts[table[1]], &"offset"[2]);
  default:
    goto* labels[which % 2];
  }
even:
  return counts[1]++;
odd:
  return (int)grow(grow(x));
}

__attribute__((constructor)) static void start(void) {
  for (int i = 0; i < 100; ++i)
    table[i] += i * theirs;
}

int again(int which, double x) __attribute__((alias("choose")));
