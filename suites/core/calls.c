// Calls of every shape: structs by value, varargs, long argument lists, function pointers, tail
// calls, variable-length arrays and longjmp.
//
// Stresses the calling convention, prologues and epilogues. Callees have external linkage and are
// mostly reached through volatile pointers, so that the optimiser must keep the platform's ABI.
#include "common.h"

#include <setjmp.h>
#include <stdarg.h>

enum { ROUNDS = 18000 };

// Defines a struct of equal elements and a test that passes two of them between scalars, which
// moves them across the boundary between registers and stack.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define ARRAY_STRUCT(Name, name, Element, count)                                                   \
  typedef struct {                                                                                 \
    Element items[count];                                                                          \
  } Name;                                                                                          \
  Name combine_##name(int8_t bias, Name left, uint16_t factor, Name right) {                       \
    for (int i = 0; i < (count); i++) {                                                            \
      left.items[i] = (Element)((left.items[i] * factor) + right.items[(count) - 1 - i] + bias);   \
    }                                                                                              \
    return left;                                                                                   \
  }                                                                                                \
  static uint32_t test_##name(uint32_t seed) {                                                     \
    Name (*volatile combine)(int8_t, Name, uint16_t, Name) = combine_##name;                       \
    Name first;                                                                                    \
    for (int i = 0; i < (count); i++) {                                                            \
      first.items[i] = (Element)((seed >> i) & 255);                                               \
    }                                                                                              \
    Name second = combine(-3, first, 5, first);                                                    \
    Name third = combine((int8_t)seed, second, 3, first);                                          \
    CHECK(first.items[0] == (Element)(seed & 255));                                                \
    for (int i = 0; i < (count); i++) {                                                            \
      seed = mix(seed, (uint32_t)(int32_t)third.items[i]);                                         \
    }                                                                                              \
    return seed;                                                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

ARRAY_STRUCT(Bytes1, bytes1, uint8_t, 1)
ARRAY_STRUCT(Bytes3, bytes3, int8_t, 3)
ARRAY_STRUCT(Bytes7, bytes7, uint8_t, 7)
ARRAY_STRUCT(Bytes17, bytes17, uint8_t, 17)
ARRAY_STRUCT(Halves2, halves2, int16_t, 2)
ARRAY_STRUCT(Halves5, halves5, uint16_t, 5)
ARRAY_STRUCT(Words3, words3, int32_t, 3)
ARRAY_STRUCT(Words20, words20, uint32_t, 20)
ARRAY_STRUCT(Longs1, longs1, int64_t, 1)
ARRAY_STRUCT(Longs2, longs2, int64_t, 2)
// Floating values here are small integers or binary fractions, so fusing operations changes
// nothing.
ARRAY_STRUCT(Floats3, floats3, float, 3)
ARRAY_STRUCT(Doubles2, doubles2, double, 2)
ARRAY_STRUCT(Doubles5, doubles5, double, 5)

static uint32_t test_uniform_structs(uint32_t seed) {
  static uint32_t (*const tests[])(uint32_t) = {
      test_bytes1,  test_bytes3,   test_bytes7,  test_bytes17, test_halves2,
      test_halves5, test_words3,   test_words20, test_longs1,  test_longs2,
      test_floats3, test_doubles2, test_doubles5};
  for (int i = 0; i < COUNT_OF(tests); i++) {
    seed = tests[i](seed);
  }
  return seed;
}

typedef struct {
  int8_t tag;
  double weight;
} Tagged;

typedef struct {
  float ratio;
  int32_t count;
} Sample;

typedef union {
  uint64_t whole;
  double real;
} Either;

typedef struct {
  _Alignas(16) uint32_t first;
  uint16_t second;
} Aligned;

typedef struct {
  Sample sample;
  uint8_t flags[3];
  Tagged tagged;
} Nested;

Tagged make_tagged(Sample sample, Either either) {
  return (Tagged){(int8_t)sample.count, sample.ratio + (double)(uint16_t)(either.whole >> 40)};
}

Nested make_nested(int32_t count, Tagged tagged, Aligned aligned) {
  return (Nested){
      {(float)tagged.tag / 4, count}, {(uint8_t)aligned.first, 7, (uint8_t)aligned.second}, tagged};
}

Aligned flatten(Nested nested) {
  uint32_t first = mix_double((uint32_t)nested.sample.count, nested.tagged.weight);
  return (Aligned){mix_double(first, nested.sample.ratio), (uint16_t)mix_bytes(0, nested.flags, 3)};
}

static uint32_t test_mixed_structs(uint32_t seed) {
  Tagged (*volatile tag)(Sample, Either) = make_tagged;
  Nested (*volatile nest)(int32_t, Tagged, Aligned) = make_nested;
  Aligned (*volatile flat)(Nested) = flatten;
  Sample sample = {(float)(seed & 1023) / 8, (int32_t)seed};
  Either either = {(uint64_t)seed << 29};
  Aligned aligned = {seed >> 3, (uint16_t)seed};
  Nested nested = nest(-9, tag(sample, either), aligned);
  CHECK(nested.tagged.tag == (int8_t)seed && nested.flags[2] == (uint8_t)seed);
  aligned = flat(nested);
  return mix(aligned.first, aligned.second);
}

// Each letter of the format names the type of one argument.
static uint32_t mix_list(const char* format, va_list arguments) {
  uint32_t checksum = 0;
  for (; *format != '\0'; format++) {
    switch (*format) {
    case 'i':
      checksum = mix(checksum, (uint32_t)va_arg(arguments, int));
      break;
    case 'l':
      checksum = mix_u64(checksum, (uint64_t)va_arg(arguments, long long));
      break;
    case 'd':
      checksum = mix_double(checksum, va_arg(arguments, double));
      break;
    case 'p':
      checksum = mix(checksum, *va_arg(arguments, uint32_t*));
      break;
    case 'b': {
      Bytes7 bytes = va_arg(arguments, Bytes7);
      checksum = mix_bytes(checksum, bytes.items, 7);
      break;
    }
    case 't': {
      Tagged tagged = va_arg(arguments, Tagged);
      checksum = mix_double(checksum + (uint32_t)tagged.tag, tagged.weight);
      break;
    }
    default: {
      Doubles5 doubles = va_arg(arguments, Doubles5);
      checksum = mix_double(checksum, doubles.items[0] - doubles.items[4]);
    }
    }
  }
  return checksum;
}

uint32_t mix_arguments(const char* format, ...) {
  va_list arguments;
  va_list again;
  va_start(arguments, format);
  va_copy(again, arguments);
  uint32_t checksum = mix_list(format, arguments);
  CHECK(checksum == mix_list(format, again));
  va_end(again);
  va_end(arguments);
  return checksum;
}

static uint32_t test_varargs(uint32_t seed) {
  int word = (int)(seed >> 1);
  long long wide = (long long)word * -100003;
  double real = (double)word / 16;
  Bytes7 bytes = {{1, (uint8_t)seed, 3, 4, 5, 6, (uint8_t)(seed >> 8)}};
  Tagged tagged = {(int8_t)seed, real};
  Doubles5 doubles = {{real, 1, 2, 3, 0.5}};
  uint32_t checksum = mix_arguments("lid", wide, word, real);
  CHECK(checksum == mix_double(mix(mix_u64(0, (uint64_t)wide), (uint32_t)word), real));
  checksum +=
      mix_arguments("iildpil", (int8_t)seed, (uint16_t)seed, wide, (float)real, &seed, 7, 9LL);
  checksum +=
      mix_arguments("ddddddddddi", real, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, -real, 9.0, word);
  return checksum + mix_arguments("btiDlt", bytes, tagged, word, doubles, wide, tagged);
}

uint64_t weigh_integers(int8_t a, uint64_t b, int16_t c, uint8_t d, int64_t e, uint32_t f, bool g,
                        uint16_t h, int64_t i, int8_t j, int32_t k, uint64_t l) {
  int narrow = a + (3 * c) + (5 * d) + (7 * g) + (11 * h) + (13 * j);
  return (uint64_t)narrow + b + (17 * (uint64_t)e) + f + (uint64_t)(i ^ k) + (l << 3);
}

double weigh_reals(float a, double b, int c, float d, double e, double f, float g, int64_t h,
                   double i, float j, double k, double l, float m) {
  return a + (2 * b) + c - d + (4 * e) - (8 * f) + (16 * g) + (int32_t)h + (32 * i) - (64 * j) +
         (128 * k) - (256 * l) + (512 * m);
}

static uint32_t test_long_lists(uint32_t seed) {
  uint64_t (*volatile integers)(int8_t, uint64_t, int16_t, uint8_t, int64_t, uint32_t, bool,
                                uint16_t, int64_t, int8_t, int32_t, uint64_t) = weigh_integers;
  double (*volatile reals)(float, double, int, float, double, double, float, int64_t, double, float,
                           double, double, float) = weigh_reals;
  uint64_t wide = seed;
  for (int i = 0; i < 4; i++) {
    wide = integers((int8_t)wide, wide << 9, (int16_t)seed, (uint8_t)(wide >> 8), -(int64_t)seed,
                    seed, seed % 2 == 0, (uint16_t)wide, (int64_t)wide, -5, (int32_t)seed, ~wide);
  }
  float small = (float)(seed & 255);
  double total = reals(small, 0.5, -7, small + 1, small + 2, 3, 0.25F, -11, small, 5, 6, small, 1);
  CHECK(total == 930 - (220 * small));
  return mix_double(mix_u64(0, wide), total);
}

// A chain of tail calls through a table. It is short enough to run without their optimisation.
typedef uint32_t Stage(uint32_t value, uint32_t other, int remaining);

static Stage* stages[4];

static uint32_t next_stage(uint32_t value, uint32_t other, int remaining) {
  return remaining == 0 ? value ^ other : stages[value >> 30](value, other, remaining - 1);
}

uint32_t stage_add(uint32_t value, uint32_t other, int remaining) {
  return next_stage(value + other + 0x61C88647U, value, remaining);
}

uint32_t stage_multiply(uint32_t value, uint32_t other, int remaining) {
  return next_stage(other * 69069U, value, remaining);
}

uint32_t stage_shift(uint32_t value, uint32_t other, int remaining) {
  return stage_add(value ^ (value << 7), other >> 1, remaining);
}

uint32_t shuffle_left(int depth, uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint64_t e);

// The pair permutes arguments that are on the stack on ARM, so a tail call must not clobber them.
NOINLINE uint32_t shuffle_right(int depth, uint32_t a, uint32_t b, uint32_t c, uint32_t d,
                                uint64_t e) {
  return depth == 0 ? mix_u64(a + (b ^ c) - d, e)
                    : shuffle_left(depth - 1, d, a, b, (uint32_t)e, e + c);
}

NOINLINE uint32_t shuffle_left(int depth, uint32_t a, uint32_t b, uint32_t c, uint32_t d,
                               uint64_t e) {
  return shuffle_right(depth, b, c + 1, d, a, (e << 5) ^ a);
}

static uint32_t test_tail_calls(uint32_t seed) {
  return next_stage(seed, 1, 60) + shuffle_left((int)(seed & 31), seed, 2, 3, ~seed, seed);
}

NOINLINE uint32_t trace(int rows, int columns, void* cells) {
  uint32_t(*matrix)[columns] = cells;
  uint32_t sum = 0;
  for (int i = 0; i < rows && i < columns; i++) {
    sum += matrix[i][i];
  }
  return sum;
}

// Each level's array must survive the deeper ones, and each iteration must release its own.
NOINLINE uint32_t nest_arrays(uint32_t seed, int depth) {
  int length = 1 + (int)(seed & 15);
  uint8_t bytes[length];
  for (int i = 0; i < length; i++) {
    bytes[i] = (uint8_t)(seed >> i);
  }
  for (int rows = 1; rows <= depth; rows++) {
    int columns = 1 + (int)(seed & 3);
    uint32_t matrix[rows][columns];
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        matrix[row][column] = seed + (uint32_t)(row * column);
      }
    }
    seed = mix(seed, trace(rows, columns, matrix));
  }
  return mix_bytes(depth == 0 ? seed : nest_arrays(seed, depth - 1), bytes, length);
}

static uint32_t test_variable_arrays(uint32_t seed) {
  return nest_arrays(seed, 3);
}

static jmp_buf escape;
static uint32_t thrown;

NOINLINE uint32_t descend(uint32_t value, int depth) {
  if (value % 8 == 0) {
    thrown = value;
    longjmp(escape, 1 + (depth & 1));
  }
  return depth == 0 ? value : mix(descend(mix(value, 5), depth - 1), value);
}

static uint32_t test_long_jumps(uint32_t seed) {
  volatile uint32_t progress = seed;
  switch (setjmp(escape)) {
  case 0:
    progress = mix(progress, 1);
    progress = descend(progress, 6);
    return descend(progress, 3);
  case 1:
    return mix(progress, thrown);
  default:
    return mix(thrown, ~progress);
  }
}

int main(void) {
  static const struct {
    const char* name;
    uint32_t (*run)(uint32_t seed);
  } tests[] = {
      {"uniform structs", test_uniform_structs},
      {"mixed structs", test_mixed_structs},
      {"varargs", test_varargs},
      {"long argument lists", test_long_lists},
      {"tail calls", test_tail_calls},
      {"variable-length arrays", test_variable_arrays},
      {"long jumps", test_long_jumps},
  };
  stages[0] = stages[3] = stage_add;
  stages[1] = stage_multiply;
  stages[2] = stage_shift;
  Random random = random_seeded(7);
  for (int test = 0; test < COUNT_OF(tests); test++) {
    uint32_t checksum = 0;
    for (int round = 0; round < ROUNDS; round++) {
      checksum = mix(checksum, tests[test].run(random_u32(&random)));
    }
    printf("%s: %08" PRIx32 "\n", tests[test].name, checksum);
  }
  return 0;
}
