// Calls into a library, and copies of a large struct: Conway's Life from the R-pentomino.
#include "grid.h"

#include <stdio.h>

static Grid step(const Grid* grid) {
  Grid next;
  for (int row = 0; row < side; row++) {
    for (int column = 0; column < side; column++) {
      const int around = neighbours(grid, row, column);
      next.cells[row][column] = around == 3 || (around == 2 && grid->cells[row][column]);
    }
  }
  return next;
}

int main(void) {
  Grid grid = {{{0, 1, 1}, {1, 1, 0}, {0, 1, 0}}};
  for (int generation = 0; generation <= 120; generation++) {
    if (generation % 20 == 0)
      printf("generation %d: %d alive\n", generation, population(&grid));
    grid = step(&grid);
  }
  return 0;
}
