// Strided stores: a sieve, and the numbers of primes and of twin primes below each power of ten.
#include <stdio.h>

enum { limit = 1000000 };

static char composite[limit + 1];

int main(void) {
  for (int factor = 2; factor * factor <= limit; factor++)
    if (!composite[factor])
      for (int multiple = factor * factor; multiple <= limit; multiple += factor)
        composite[multiple] = 1;
  int primes = 0;
  int twins = 0;
  for (int number = 2, power = 10; number <= limit; number++) {
    primes += !composite[number];
    twins += number > 4 && !composite[number] && !composite[number - 2];
    if (number == power) {
      printf("below %d: %d primes, %d twins\n", power, primes, twins);
      power *= 10;
    }
  }
  return 0;
}
