// A square of cells whose edges wrap round.
#ifndef NIGHTJAR_SUITES_LIT_GRID_H
#define NIGHTJAR_SUITES_LIT_GRID_H

enum { side = 48 };

typedef struct {
  unsigned char cells[side][side];
} Grid;

int neighbours(const Grid* grid, int row, int column);
int population(const Grid* grid);

#endif
