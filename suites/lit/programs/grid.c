#include "grid.h"

int neighbours(const Grid* grid, int row, int column) {
  int count = -grid->cells[row][column];
  for (int down = side - 1; down <= side + 1; down++)
    for (int across = side - 1; across <= side + 1; across++)
      count += grid->cells[(row + down) % side][(column + across) % side];
  return count;
}

int population(const Grid* grid) {
  int count = 0;
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++)
      count += grid->cells[row][column];
  return count;
}
