// Bit tricks, each checked against a naive version.
//
// Stresses idiom recognition and instruction selection: population counts, bit scans, rotates,
// byte swaps, wide constants, division by constants, bit fields and saturating arithmetic.
#include "common.h"

// Every pair of inputs goes into the checksum; one pair in CHECK_EVERY meets the naive versions.
enum { INPUTS = 150000, CHECK_EVERY = 32 };

static uint64_t inputs[INPUTS + 1];

static int popcount32(uint32_t value) {
  value -= (value >> 1) & 0x55555555U;
  value = (value & 0x33333333U) + ((value >> 2) & 0x33333333U);
  return (int)((((value + (value >> 4)) & 0x0F0F0F0FU) * 0x01010101U) >> 24);
}

static int popcount64(uint64_t value) {
#ifdef __GNUC__
  return __builtin_popcountll(value);
#else
  return popcount32((uint32_t)value) + popcount32((uint32_t)(value >> 32));
#endif
}

static int leading_zeros(uint64_t value) {
#ifdef __GNUC__
  return value == 0 ? 64 : __builtin_clzll(value);
#else
  for (int shift = 1; shift < 64; shift *= 2) {
    value |= value >> shift;
  }
  return popcount64(~value);
#endif
}

static int trailing_zeros(uint64_t value) {
#ifdef __GNUC__
  return value == 0 ? 64 : __builtin_ctzll(value);
#else
  return popcount64(~value & (value - 1));
#endif
}

static uint32_t parity(uint32_t value) {
  value ^= value >> 16;
  value ^= value >> 8;
  value ^= value >> 4;
  return (0x6996U >> (value & 15)) & 1;
}

static int naive_popcount(uint64_t value) {
  int count = 0;
  for (; value != 0; value >>= 1) {
    count += (int)(value & 1);
  }
  return count;
}

static int naive_zeros(uint64_t value, int start, int direction) {
  int count = 0;
  while (count < 64 && ((value >> (start + (count * direction))) & 1) == 0) {
    count++;
  }
  return count;
}

static uint32_t test_counts(uint64_t left, uint64_t right, bool check) {
  int all = popcount64(left);
  int low = popcount32((uint32_t)right);
  int leading = leading_zeros(left);
  int trailing = trailing_zeros(right);
  uint32_t odd = parity((uint32_t)left);
  if (check) {
    CHECK(all == naive_popcount(left) && low == naive_popcount((uint32_t)right));
    CHECK(leading == naive_zeros(left, 63, -1) && trailing == naive_zeros(right, 0, 1));
    CHECK((int)odd == naive_popcount((uint32_t)left) % 2);
  }
  return (uint32_t)(all | (low << 7) | (leading << 14) | (trailing << 21)) | (odd << 31);
}

static uint64_t rotate64(uint64_t value, unsigned count) {
  return (value << (count & 63)) | (value >> ((0 - count) & 63));
}

static uint32_t rotate32(uint32_t value, unsigned count) {
  return (value << (count & 31)) | (value >> ((0 - count) & 31));
}

static uint16_t rotate16(uint16_t value, unsigned count) {
  return (uint16_t)((value << (count & 15)) | (value >> ((0 - count) & 15)));
}

static uint64_t naive_rotate(uint64_t value, unsigned count, int width) {
  uint64_t mask = ~0ULL >> (64 - width);
  value &= mask;
  for (; count > 0; count--) {
    value = ((value << 1) & mask) | (value >> (width - 1));
  }
  return value;
}

static uint32_t test_rotates(uint64_t left, uint64_t right, bool check) {
  unsigned count = (unsigned)popcount32((uint32_t)right) * 5 % 70;
  uint64_t wide = rotate64(left, count);
  uint32_t word = rotate32((uint32_t)left, count);
  uint16_t half = rotate16((uint16_t)left, count);
  if (check) {
    CHECK(wide == naive_rotate(left, count, 64) && word == naive_rotate(left, count, 32));
    CHECK(half == naive_rotate(left, count, 16));
  }
  return mix_u64(word + half, wide);
}

static uint32_t swap_bytes32(uint32_t value) {
  return (value << 24) | ((value & 0xFF00) << 8) | ((value >> 8) & 0xFF00) | (value >> 24);
}

static uint64_t swap_bytes64(uint64_t value) {
  return ((uint64_t)swap_bytes32((uint32_t)value) << 32) | swap_bytes32((uint32_t)(value >> 32));
}

static uint64_t reverse_bits(uint64_t value) {
  value = ((value >> 1) & 0x5555555555555555ULL) | ((value & 0x5555555555555555ULL) << 1);
  value = ((value >> 2) & 0x3333333333333333ULL) | ((value & 0x3333333333333333ULL) << 2);
  value = ((value >> 4) & 0x0F0F0F0F0F0F0F0FULL) | ((value & 0x0F0F0F0F0F0F0F0FULL) << 4);
  return swap_bytes64(value);
}

static uint64_t naive_reverse(uint64_t value, int width, int group) {
  uint64_t result = 0;
  for (int done = 0; done < width; done += group) {
    result = (result << group) | ((value >> done) & ((1U << group) - 1));
  }
  return result;
}

static uint32_t test_reversals(uint64_t left, uint64_t right, bool check) {
  uint64_t bytes = swap_bytes64(left);
  uint64_t bits = reverse_bits(right);
  int16_t half = (int16_t)(((uint16_t)right << 8) | ((uint16_t)right >> 8));
  if (check) {
    CHECK(bytes == naive_reverse(left, 64, 8) && bits == naive_reverse(right, 64, 1));
    CHECK(half == (int16_t)naive_reverse(right, 16, 8));
  }
  return mix_u64((uint32_t)half, bytes + bits);
}

static uint64_t spread_bits(uint32_t word) {
  uint64_t value = word;
  value = (value | (value << 16)) & 0x0000FFFF0000FFFFULL;
  value = (value | (value << 8)) & 0x00FF00FF00FF00FFULL;
  value = (value | (value << 4)) & 0x0F0F0F0F0F0F0F0FULL;
  value = (value | (value << 2)) & 0x3333333333333333ULL;
  return (value | (value << 1)) & 0x5555555555555555ULL;
}

static uint32_t gather_bits(uint64_t value) {
  value &= 0x5555555555555555ULL;
  value = (value | (value >> 1)) & 0x3333333333333333ULL;
  value = (value | (value >> 2)) & 0x0F0F0F0F0F0F0F0FULL;
  value = (value | (value >> 4)) & 0x00FF00FF00FF00FFULL;
  value = (value | (value >> 8)) & 0x0000FFFF0000FFFFULL;
  return (uint32_t)(value | (value >> 16));
}

static uint32_t test_morton(uint64_t left, uint64_t right, bool check) {
  uint64_t code = spread_bits((uint32_t)left) | (spread_bits((uint32_t)right) << 1);
  CHECK(gather_bits(code) == (uint32_t)left && gather_bits(code >> 1) == (uint32_t)right);
  if (check) {
    for (int i = 0; i < 64; i++) {
      CHECK(((code >> i) & 1) == (((i % 2 == 0 ? left : right) >> (i / 2)) & 1));
    }
  }
  return mix_u64(0, code);
}

// The naive version hides the divisor, which forces a real division.
#define DIVIDE(type, value, divisor)                                                               \
  do {                                                                                             \
    type quotient = (type)((type)(value) / (divisor));                                             \
    type remainder = (type)((type)(value) % (divisor));                                            \
    CHECK(!check || (quotient == (type)(value) / (type)opaque(divisor) &&                          \
                     remainder == (type)(value) % (type)opaque(divisor)));                         \
    checksum = mix(checksum, (uint32_t)quotient) + (uint32_t)remainder;                            \
  } while (0)

static uint32_t test_unsigned_division(uint64_t left, uint64_t right, bool check) {
  uint32_t checksum = 0;
  DIVIDE(uint8_t, left, 9);
  DIVIDE(uint16_t, right, 100);
  DIVIDE(uint32_t, left, 7);
  DIVIDE(uint32_t, right, 10);
  DIVIDE(uint32_t, left, 641);
  DIVIDE(uint32_t, right, 1000000007);
  DIVIDE(uint64_t, left, 15);
  DIVIDE(uint64_t, right, 4096);
  return checksum;
}

static uint32_t test_signed_division(uint64_t left, uint64_t right, bool check) {
  uint32_t checksum = 0;
  DIVIDE(int8_t, left, -3);
  DIVIDE(int16_t, right, 60);
  DIVIDE(int32_t, left, 2);
  DIVIDE(int32_t, right, -7);
  DIVIDE(int32_t, left, -16);
  DIVIDE(int32_t, right, 86400);
  DIVIDE(int64_t, left, 1 << 20);
  if (check) {
    DIVIDE(int64_t, right, -1000);
  }
  return checksum;
}

typedef struct {
  unsigned kind : 3;
  signed offset : 11;
  unsigned flag : 1;
  signed scale : 17;
  unsigned address : 23;
  signed adjustment : 9;
} Fields;

static NOINLINE void update_fields(Fields* fields, uint32_t amount) {
  fields->kind += amount & 7;
  fields->offset = fields->adjustment - 300;
  fields->flag ^= 1;
  fields->scale /= 2;
  fields->address -= amount >> 9;
}

static int32_t signed_field(uint64_t value, int start, int width) {
  return (int32_t)((int64_t)(value << (64 - start - width)) >> (64 - width));
}

static int32_t naive_signed_field(uint64_t value, int start, int width) {
  int32_t field = (int32_t)((value >> start) % (1U << width));
  return field >= (1 << (width - 1)) ? field - (1 << width) : field;
}

static uint32_t test_fields(uint64_t left, uint64_t right, bool check) {
  uint32_t amount = (uint32_t)right;
  Fields fields = {left & 7,
                   0,
                   (left >> 14) & 1,
                   signed_field(left, 15, 17),
                   (left >> 32) & 0x7FFFFF,
                   signed_field(left, 55, 9)};
  update_fields(&fields, amount);
  int start = (int)(amount & 31);
  int width = 1 + (int)((amount >> 5) & 15);
  int32_t moving = signed_field(left, start, width);
  if (check) {
    CHECK(fields.kind == (left + amount) % 8 && fields.flag != ((left >> 14) & 1));
    CHECK(fields.offset == naive_signed_field(left, 55, 9) - 300);
    CHECK(fields.scale == naive_signed_field(left, 15, 17) / 2);
    CHECK(fields.address == ((left >> 32) - (amount >> 9)) % (1U << 23));
    CHECK(moving == naive_signed_field(left, start, width));
  }
  int total = fields.kind + fields.offset + fields.flag + fields.scale + fields.address;
  return mix((uint32_t)total, (uint32_t)moving);
}

static int32_t saturating_add(int32_t left, int32_t right) {
  uint32_t sum = (uint32_t)left + (uint32_t)right;
  bool overflowed = ((sum ^ (uint32_t)left) & (sum ^ (uint32_t)right)) >> 31;
  return overflowed ? (left >> 31) ^ INT32_MAX : (int32_t)sum;
}

// Adds eight pairs of unsigned bytes at once.
static uint64_t saturating_add_bytes(uint64_t left, uint64_t right) {
  const uint64_t tops = 0x8080808080808080ULL;
  uint64_t partial = (left & ~tops) + (right & ~tops);
  uint64_t carries = ((left & right) | ((left | right) & partial)) & tops;
  return (partial ^ ((left ^ right) & tops)) | ((carries >> 7) * 255);
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
  value = value < low ? low : value;
  return value > high ? high : value;
}

static uint32_t test_saturation(uint64_t left, uint64_t right, bool check) {
  int32_t sum = saturating_add((int32_t)left, (int32_t)right);
  uint32_t difference = (uint32_t)left > (uint32_t)right ? (uint32_t)left - (uint32_t)right : 0;
  uint64_t bytes = saturating_add_bytes(left, right);
  if (check) {
    CHECK(sum == clamp((int64_t)(int32_t)left + (int32_t)right, INT32_MIN, INT32_MAX));
    CHECK(difference == clamp((int64_t)(uint32_t)left - (uint32_t)right, 0, UINT32_MAX));
    for (int shift = 0; shift < 64; shift += 8) {
      int lane = (uint8_t)(left >> shift) + (uint8_t)(right >> shift);
      CHECK((uint8_t)(bytes >> shift) == clamp(lane, 0, 255));
    }
  }
  return mix_u64(mix((uint32_t)sum, difference), bytes);
}

// Plain random numbers rarely have long runs of equal bits or sit on a boundary.
static uint64_t draw_input(Random* random) {
  uint64_t value = random_u64(random);
  int shift = random_below(random, 64);
  switch (random_below(random, 8)) {
  case 0:
    return value >> shift;
  case 1:
    return value << shift;
  case 2:
    return ~(value >> shift);
  case 3:
    return (1ULL << shift) - (value & 1);
  default:
    return value;
  }
}

int main(void) {
  static const struct {
    const char* name;
    uint32_t (*run)(uint64_t left, uint64_t right, bool check);
  } tests[] = {
      {"counts", test_counts},
      {"rotates", test_rotates},
      {"reversals", test_reversals},
      {"Morton codes", test_morton},
      {"unsigned division", test_unsigned_division},
      {"signed division", test_signed_division},
      {"bit fields", test_fields},
      {"saturation", test_saturation},
  };
  Random random = random_seeded(3);
  // The first two inputs stay zero.
  for (int i = 2; i <= INPUTS; i++) {
    inputs[i] = draw_input(&random);
  }
  for (int test = 0; test < COUNT_OF(tests); test++) {
    uint32_t checksum = 0;
    for (int i = 0; i < INPUTS; i++) {
      checksum = mix(checksum, tests[test].run(inputs[i], inputs[i + 1], i % CHECK_EVERY == 0));
    }
    printf("%s: %08" PRIx32 "\n", tests[test].name, checksum);
  }
  return 0;
}
