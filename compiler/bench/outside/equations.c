// Solves Broyden's tridiagonal system by Powell's method and by least squares. The system needs no
// function of libm, which would hide the compiled code in the count.
#include <stdio.h>

// Declared here, so that this file can be linted without the package.
int hybrd1(int (*function)(void*, int, const double*, double*, int), void* context, int n,
           double* x, double* residuals, double tolerance, double* work, int room);
int lmdif1(int (*function)(void*, int, int, const double*, double*, int), void* context, int m,
           int n, double* x, double* residuals, double tolerance, int* pivots, double* work,
           int room);

enum { size = 60, room = size * (3 * size + 13) };

static int broyden(void* unused, int n, const double* x, double* residuals, int flag) {
  for (int i = 0; i < n; ++i)
    residuals[i] =
        (3 - 2 * x[i]) * x[i] - (i > 0 ? x[i - 1] : 0) - (i + 1 < n ? 2 * x[i + 1] : 0) + 1;
  return 0;
}

static int squares(void* unused, int m, int n, const double* x, double* residuals, int flag) {
  return broyden(unused, n, x, residuals, flag);
}

int main(void) {
  static double x[size], residuals[size], work[room];
  static int pivots[size];
  for (int round = 0; round < 4; ++round) {
    for (int i = 0; i < size; ++i)
      x[i] = -1 - round;
    const int outcome =
        round % 2 == 0 ? hybrd1(broyden, NULL, size, x, residuals, 1e-10, work, room)
                       : lmdif1(squares, NULL, size, size, x, residuals, 1e-10, pivots, work, room);
    printf("%d %.7f %.7f\n", outcome > 0, x[0], x[size - 1]);
  }
  return 0;
}
