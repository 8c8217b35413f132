// Recursion and bit masks: the number of ways to place N queens, whose values are well known.
#include <stdio.h>

static int place(unsigned row, unsigned columns, unsigned rising, unsigned falling) {
  if (columns == row)
    return 1;
  int ways = 0;
  for (unsigned open = row & ~(columns | rising | falling); open != 0; open &= open - 1) {
    const unsigned queen = open & -open;
    ways += place(row, columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
  }
  return ways;
}

int main(void) {
  for (int size = 4; size <= 12; size++)
    printf("%d queens: %d\n", size, place((1U << size) - 1, 0, 0, 0));
  return 0;
}
