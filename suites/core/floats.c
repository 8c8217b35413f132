// Floating-point kernels: n-body, FFT, LU decomposition, conversions and comparisons with NaN.
//
// Stresses floating-point register allocation, constants, conversions and condition codes.
// Checksums cover exact bits, so this needs -ffp-contract=off; of libm it uses only functions
// that are exactly rounded.
#include "common.h"

#include <math.h>

enum { BODIES = 8, ORBIT_STEPS = 8000, FFT_SIZE = 1024, FFT_ROUNDS = 64, ORDER = 48 };
enum { LU_ROUNDS = 64, CONVERSIONS = 100000, COMPARISON_ROUNDS = 1500 };

typedef struct {
  double position[3];
  double velocity[3];
  double mass;
} Body;

typedef struct {
  float real;
  float imaginary;
} Complex;

static double softened_distance(const Body* first, const Body* second, double* offset) {
  double squared = 0.01;
  for (int axis = 0; axis < 3; axis++) {
    offset[axis] = second->position[axis] - first->position[axis];
    squared += offset[axis] * offset[axis];
  }
  return sqrt(squared);
}

static double energy(const Body* bodies) {
  double total = 0;
  for (int i = 0; i < BODIES; i++) {
    for (int axis = 0; axis < 3; axis++) {
      total += 0.5 * bodies[i].mass * bodies[i].velocity[axis] * bodies[i].velocity[axis];
    }
    for (int j = 0; j < i; j++) {
      double offset[3];
      total -= bodies[i].mass * bodies[j].mass / softened_distance(&bodies[i], &bodies[j], offset);
    }
  }
  return total;
}

static void advance(Body* bodies, double interval) {
  for (int i = 0; i < BODIES; i++) {
    for (int j = 0; j < i; j++) {
      double offset[3];
      double distance = softened_distance(&bodies[i], &bodies[j], offset);
      double pull = interval / (distance * distance * distance);
      for (int axis = 0; axis < 3; axis++) {
        bodies[i].velocity[axis] += offset[axis] * pull * bodies[j].mass;
        bodies[j].velocity[axis] -= offset[axis] * pull * bodies[i].mass;
      }
    }
  }
  for (int i = 0; i < BODIES; i++) {
    for (int axis = 0; axis < 3; axis++) {
      bodies[i].position[axis] += interval * bodies[i].velocity[axis];
    }
  }
}

static void test_orbits(Random* random) {
  Body bodies[BODIES];
  for (int i = 0; i < BODIES; i++) {
    bodies[i].mass = 1 + (0.5 * random_signed_unit(random));
    for (int axis = 0; axis < 3; axis++) {
      bodies[i].position[axis] = 3 * random_signed_unit(random);
      bodies[i].velocity[axis] = 0.5 * random_signed_unit(random);
    }
  }
  double before = energy(bodies);
  for (int step = 0; step < ORBIT_STEPS; step++) {
    advance(bodies, 0.0005);
  }
  double after = energy(bodies);
  printf("n-body: energy %.9f, then %.9f, checksum %08" PRIx32 "\n", before, after,
         mix_double(0, after));
  CHECK(fabs(after - before) < 0.01 * fabs(before));
}

// exp(-i * angle) by its Taylor series, for angles up to pi.
static Complex unit_root(double angle) {
  double sums[4] = {0, 0, 0, 0};
  double term = 1;
  for (int power = 0; power < 28; power++) {
    sums[power % 4] += term;
    term *= angle / (power + 1);
  }
  return (Complex){(float)(sums[0] - sums[2]), (float)(sums[3] - sums[1])};
}

static Complex multiply(Complex left, Complex right) {
  return (Complex){(left.real * right.real) - (left.imaginary * right.imaginary),
                   (left.real * right.imaginary) + (left.imaginary * right.real)};
}

static void transform(const Complex* input, Complex* output, const Complex* roots, bool inverse) {
  for (int i = 0, reversed = 0; i < FFT_SIZE; i++) {
    output[reversed] = input[i];
    int bit = FFT_SIZE / 2;
    for (; (reversed & bit) != 0; bit /= 2) {
      reversed ^= bit;
    }
    reversed |= bit;
  }
  for (int half = 1, stride = FFT_SIZE / 2; half < FFT_SIZE; half *= 2, stride /= 2) {
    for (int start = 0; start < FFT_SIZE; start += 2 * half) {
      for (int i = 0, index = 0; i < half; i++, index += stride) {
        Complex root = roots[index];
        root.imaginary = inverse ? -root.imaginary : root.imaginary;
        Complex even = output[start + i];
        Complex odd = multiply(output[start + i + half], root);
        output[start + i] = (Complex){even.real + odd.real, even.imaginary + odd.imaginary};
        output[start + i + half] = (Complex){even.real - odd.real, even.imaginary - odd.imaginary};
      }
    }
  }
}

static void test_fourier(Random* random) {
  static Complex roots[FFT_SIZE / 2];
  static Complex samples[FFT_SIZE];
  static Complex spectrum[FFT_SIZE];
  static Complex restored[FFT_SIZE];
  for (int i = 0; i < FFT_SIZE / 2; i++) {
    roots[i] = unit_root(6.283185307179586 * i / FFT_SIZE);
  }
  uint32_t checksum = 0;
  float worst = 0;
  for (int round = 0; round < FFT_ROUNDS; round++) {
    for (int i = 0; i < FFT_SIZE; i++) {
      samples[i].real = (float)random_signed_unit(random);
      samples[i].imaginary = (float)random_signed_unit(random);
    }
    transform(samples, spectrum, roots, false);
    transform(spectrum, restored, roots, true);
    for (int i = 0; i < FFT_SIZE; i++) {
      float error = fabsf((restored[i].real / FFT_SIZE) - samples[i].real) +
                    fabsf((restored[i].imaginary / FFT_SIZE) - samples[i].imaginary);
      worst = error > worst ? error : worst;
      checksum = mix_double(checksum, spectrum[i].real);
    }
  }
  printf("FFT: worst round-trip error %.3e, checksum %08" PRIx32 "\n", (double)worst, checksum);
  CHECK(worst < 1e-5F);
}

// In place, with partial pivoting. Row i of the factors belongs to row order[i] of the matrix.
static void decompose(double matrix[ORDER][ORDER], int* order) {
  for (int i = 0; i < ORDER; i++) {
    order[i] = i;
  }
  for (int column = 0; column < ORDER; column++) {
    int pivot = column;
    for (int row = column + 1; row < ORDER; row++) {
      pivot = fabs(matrix[row][column]) > fabs(matrix[pivot][column]) ? row : pivot;
    }
    int displaced = order[column];
    order[column] = order[pivot];
    order[pivot] = displaced;
    for (int i = 0; i < ORDER; i++) {
      double saved = matrix[column][i];
      matrix[column][i] = matrix[pivot][i];
      matrix[pivot][i] = saved;
    }
    for (int row = column + 1; row < ORDER; row++) {
      double factor = matrix[row][column] /= matrix[column][column];
      for (int i = column + 1; i < ORDER; i++) {
        matrix[row][i] -= factor * matrix[column][i];
      }
    }
  }
}

static void solve(double factors[ORDER][ORDER], const int* order, const double* right_side,
                  double* solution) {
  for (int row = 0; row < ORDER; row++) {
    solution[row] = right_side[order[row]];
    for (int i = 0; i < row; i++) {
      solution[row] -= factors[row][i] * solution[i];
    }
  }
  for (int row = ORDER - 1; row >= 0; row--) {
    for (int i = row + 1; i < ORDER; i++) {
      solution[row] -= factors[row][i] * solution[i];
    }
    solution[row] /= factors[row][row];
  }
}

// Each system is built so that its solution is 0, 1, 2, ...
static void test_linear_systems(Random* random) {
  static double matrix[ORDER][ORDER];
  uint32_t checksum = 0;
  double worst = 0;
  for (int round = 0; round < LU_ROUNDS; round++) {
    double right_side[ORDER] = {0};
    double solution[ORDER];
    int order[ORDER];
    for (int row = 0; row < ORDER; row++) {
      for (int column = 0; column < ORDER; column++) {
        matrix[row][column] = random_signed_unit(random);
        right_side[row] += matrix[row][column] * column;
      }
    }
    decompose(matrix, order);
    solve(matrix, order, right_side, solution);
    for (int i = 0; i < ORDER; i++) {
      worst = fabs(solution[i] - i) > worst ? fabs(solution[i] - i) : worst;
      checksum = mix_double(checksum, solution[i]);
    }
  }
  printf("LU: worst error %.3e, checksum %08" PRIx32 "\n", worst, checksum);
  CHECK(worst < 1e-8);
}

// Scaling by less than one keeps a value that was rounded up within the integer's range.
#define CONVERT(integer, real, bits)                                                               \
  do {                                                                                             \
    real converted = (real)(integer)(bits);                                                        \
    checksum = mix_double(checksum, converted);                                                    \
    checksum = mix_u64(checksum, (uint64_t)(integer)(converted * (real)0.875));                    \
  } while (0)

static uint32_t convert_narrow(uint32_t checksum, uint32_t bits) {
  CONVERT(int8_t, float, bits);
  CONVERT(uint16_t, double, bits);
  CONVERT(int32_t, float, bits);
  CONVERT(uint32_t, float, bits);
  CONVERT(int32_t, double, bits);
  CONVERT(uint32_t, double, bits);
  return checksum;
}

static uint32_t convert_wide(uint32_t checksum, uint64_t bits) {
  CONVERT(int64_t, float, bits);
  CONVERT(uint64_t, float, bits);
  CONVERT(int64_t, double, bits);
  CONVERT(uint64_t, double, bits);
  double value = (double)(int32_t)bits / 64;
  CHECK((int32_t)value == (value < 0 ? ceil(value) : floor(value)));
  return checksum;
}

static void test_conversions(Random* random) {
  uint32_t narrow = 0;
  uint32_t wide = 0;
  for (int i = 0; i < CONVERSIONS; i++) {
    uint64_t bits = random_u64(random);
    bits = (uint64_t)((int64_t)bits >> random_below(random, 48));
    narrow = convert_narrow(narrow, (uint32_t)bits);
    // On 32-bit targets these are library calls, which should not dominate.
    if (i % 16 == 0) {
      wide = convert_wide(wide, bits);
    }
  }
  printf("conversions: up to 32 bits %08" PRIx32 ", 64 bits %08" PRIx32 "\n", narrow, wide);
}

// One bit for each ordered and unordered predicate.
#define PREDICATES(a, b)                                                                           \
  (((a) < (b)) | (((a) <= (b)) << 1) | (((a) == (b)) << 2) | (((a) >= (b)) << 3) |                 \
   (((a) > (b)) << 4) | (((a) < (b) || (a) > (b)) << 5) | (((a) != (b)) << 6) |                    \
   (!((a) < (b)) << 7) | (!((a) <= (b)) << 8) | (!((a) >= (b)) << 9) | (!((a) > (b)) << 10) |      \
   (!((a) <= (b) || (a) > (b)) << 11))

enum { LESS = 0x663, EQUAL = 0x48E, GREATER = 0x1F8, UNORDERED = 0xFC0 };

static NOINLINE int compare_doubles(double left, double right) {
  return PREDICATES(left, right);
}

static NOINLINE int compare_floats(float left, float right) {
  return PREDICATES(left, right);
}

static int expected_predicates(int left_rank, int right_rank) {
  if (left_rank == 0 || right_rank == 0) {
    return UNORDERED;
  }
  if (left_rank == right_rank) {
    return EQUAL;
  }
  return left_rank < right_rank ? LESS : GREATER;
}

static void test_comparisons(Random* random) {
  static const int ranks[] = {0, 1, 2, 3, 3, 4, 5, 6};
  uint32_t checksum = 0;
  int unordered = 0;
  for (int round = 0; round < COMPARISON_ROUNDS; round++) {
    double zero = opaque(0);
    double size = 2 + random_signed_unit(random);
    // The sixth is subnormal as a float.
    double values[] = {NAN, -INFINITY, -size, zero * -size, zero, size * 1e-40, size, size / zero};
    for (int i = 0; i < COUNT_OF(values); i++) {
      for (int j = 0; j < COUNT_OF(values); j++) {
        int expected = expected_predicates(ranks[i], ranks[j]);
        CHECK(compare_doubles(values[i], values[j]) == expected);
        CHECK(compare_floats((float)values[i], (float)values[j]) == expected);
        // The selection yields its second operand when either is a NaN.
        double least = values[i] < values[j] ? values[i] : values[j];
        checksum = isnan(least) ? mix(checksum, 1) : mix_double(checksum, least);
        unordered += expected == UNORDERED;
      }
    }
  }
  printf("comparisons: %d unordered, checksum %08" PRIx32 "\n", unordered, checksum);
}

int main(void) {
  Random random = random_seeded(4);
  test_orbits(&random);
  test_fourier(&random);
  test_linear_systems(&random);
  test_conversions(&random);
  test_comparisons(&random);
  return 0;
}
