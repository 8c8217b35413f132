// A little of everything that compilers print.
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

struct Large {
  long words[40];
};

_Thread_local int shared = 1;
static _Thread_local int own[2];
static atomic_long counter;
short samples[64];

#define APART __attribute__((noinline))

APART static int step(int x) {
  return x * 3 + own[x & 1]++;
}
APART int near(int x) {
  return step(x + shared);
}

APART int choose(int x, unsigned char byte) {
  switch (x) {
  case 0:
    return byte >> x;
  case 1:
    return __builtin_ctz(byte);
  case 2:
    return __builtin_bswap32(byte);
  case 3:
    return byte / (x + shared);
  case 4:
    return near(byte);
  default:
    return -1;
  }
}

APART long double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  long double total = 0;
  while (count-- > 0)
    total = total / 3 - va_arg(list, double);
  va_end(list);
  return total < 0 ? -total : total;
}

APART long last(struct Large large) {
  return large.words[39];
}

int main(int one, char** arguments) {
  struct Large large;
  memset(&large, one, sizeof large);
  float energy[64];
  int total = 0;
  for (int i = 0; i < 64; ++i)
    samples[i] = i * one - 20;
  for (int i = 0; i < 64; ++i) {
    energy[i] = samples[i] * 0.5f;
    total += samples[i] > 0 ? samples[i] * samples[i] : 1;
  }
  for (int i = 0; i < 6; ++i)
    atomic_fetch_add(&counter, choose(i, 12 * one));
  const __int128 wide = (__int128)last(large) * total << one;
  printf("%ld %d %g %ld %lx\n", counter, total, energy[63 * one], (long)sum(2, 9.0, 30.0),
         (long)(wide >> 64));
}
