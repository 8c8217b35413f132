// Big natural numbers: schoolbook and Karatsuba products, long division, modular powers and pi.
//
// Stresses widening 32 x 32 -> 64-bit multiplication, carry and borrow chains, and tight loops
// over several arrays.
#include "common.h"

enum { MAX_LIMBS = 1100, KARATSUBA_THRESHOLD = 16, PI_DIGITS = 2700, CHUNK_DIGITS = 9 };

// Least significant limb first, with no leading zero limbs.
typedef struct {
  int length;
  uint32_t limbs[MAX_LIMBS];
} Natural;

// The functions on bare limbs update the target and return what carries or borrows out of it.
static uint32_t add_limbs(uint32_t* target, int length, const uint32_t* source, int count) {
  uint64_t carry = 0;
  int i = 0;
  for (; i < count; i++) {
    carry += (uint64_t)target[i] + source[i];
    target[i] = (uint32_t)carry;
    carry >>= 32;
  }
  for (; carry != 0 && i < length; i++) {
    carry = ++target[i] == 0;
  }
  return (uint32_t)carry;
}

static uint32_t subtract_limbs(uint32_t* target, int length, const uint32_t* source, int count) {
  uint32_t borrow = 0;
  int i = 0;
  for (; i < count; i++) {
    uint32_t difference = target[i] - source[i];
    uint32_t next_borrow = (target[i] < source[i]) | (difference < borrow);
    target[i] = difference - borrow;
    borrow = next_borrow;
  }
  for (; borrow != 0 && i < length; i++) {
    borrow = target[i]-- == 0;
  }
  return borrow;
}

static uint32_t add_multiple(uint32_t* target, const uint32_t* source, int count, uint32_t factor) {
  uint32_t carry = 0;
  for (int i = 0; i < count; i++) {
    uint64_t sum = ((uint64_t)source[i] * factor) + target[i] + carry;
    target[i] = (uint32_t)sum;
    carry = (uint32_t)(sum >> 32);
  }
  return carry;
}

static uint32_t subtract_multiple(uint32_t* target, const uint32_t* source, int count,
                                  uint32_t factor) {
  uint32_t borrow = 0;
  for (int i = 0; i < count; i++) {
    uint64_t product = ((uint64_t)source[i] * factor) + borrow;
    borrow = (uint32_t)(product >> 32) + (target[i] < (uint32_t)product);
    target[i] -= (uint32_t)product;
  }
  return borrow;
}

static void schoolbook(uint32_t* product, const uint32_t* left, int left_count,
                       const uint32_t* right, int right_count) {
  memset(product, 0, (size_t)left_count * sizeof *product);
  for (int i = 0; i < right_count; i++) {
    product[left_count + i] = add_multiple(product + i, left, left_count, right[i]);
  }
}

// Both factors have count limbs; the scratch space needs about four times as many.
static void karatsuba(uint32_t* product, const uint32_t* left, const uint32_t* right, int count,
                      uint32_t* scratch) {
  if (count < KARATSUBA_THRESHOLD) {
    schoolbook(product, left, count, right, count);
    return;
  }
  int low = count / 2;
  int high = count - low;
  int sum_count = high + 1;
  uint32_t* left_sum = scratch;
  uint32_t* right_sum = left_sum + sum_count;
  uint32_t* middle = right_sum + sum_count;
  uint32_t* upper = product + low + low;
  karatsuba(product, left, right, low, scratch);
  karatsuba(upper, left + low, right + low, high, scratch);
  for (int i = 0; i < high; i++) {
    left_sum[i] = left[low + i];
    right_sum[i] = right[low + i];
  }
  left_sum[high] = add_limbs(left_sum, high, left, low);
  right_sum[high] = add_limbs(right_sum, high, right, low);
  karatsuba(middle, left_sum, right_sum, sum_count, middle + sum_count + sum_count);
  subtract_limbs(middle, 2 * sum_count, product, 2 * low);
  subtract_limbs(middle, 2 * sum_count, upper, 2 * high);
  add_limbs(product + low, count + high, middle, 2 * sum_count);
}

static void trim(Natural* number) {
  while (number->length > 0 && number->limbs[number->length - 1] == 0) {
    number->length--;
  }
}

static void append_limb(Natural* number, uint32_t limb) {
  CHECK(number->length < MAX_LIMBS);
  number->limbs[number->length++] = limb;
}

static void set_small(Natural* number, uint32_t value) {
  number->limbs[0] = value;
  number->length = value != 0;
}

static void set_random(Natural* number, int length, Random* random) {
  number->length = 0;
  for (int i = 0; i < length; i++) {
    // Limbs of all ones make carries travel and quotient estimates miss.
    uint32_t limb = random_u32(random);
    append_limb(number, limb % 4 == 0 ? UINT32_MAX : limb);
  }
}

static void copy(Natural* target, const Natural* source) {
  target->length = source->length;
  memcpy(target->limbs, source->limbs, (size_t)source->length * sizeof(uint32_t));
}

static bool equal(const Natural* left, const Natural* right) {
  bool same = left->length == right->length;
  for (int i = 0; same && i < left->length; i++) {
    same = left->limbs[i] == right->limbs[i];
  }
  return same;
}

static uint32_t mix_natural(uint32_t checksum, const Natural* number) {
  for (int i = 0; i < number->length; i++) {
    checksum = mix(checksum, number->limbs[i]);
  }
  return checksum;
}

static void add(Natural* target, const Natural* source) {
  while (target->length < source->length) {
    append_limb(target, 0);
  }
  append_limb(target, add_limbs(target->limbs, target->length, source->limbs, source->length));
  trim(target);
}

static void subtract(Natural* target, const Natural* source) {
  CHECK(target->length >= source->length);
  CHECK(subtract_limbs(target->limbs, target->length, source->limbs, source->length) == 0);
  trim(target);
}

static void scale(Natural* number, uint32_t factor) {
  append_limb(number, add_multiple(number->limbs, number->limbs, number->length, factor - 1));
  trim(number);
}

static void multiply(Natural* product, const Natural* left, const Natural* right) {
  product->length = left->length + right->length;
  CHECK(product->length <= MAX_LIMBS);
  schoolbook(product->limbs, left->limbs, left->length, right->limbs, right->length);
  trim(product);
}

// A divisor with its top bit set, and floor((2^64 - 1) / limb) - 2^32. With it, dividing two limbs
// by one takes only multiplications, so 32-bit targets do not spend their time in a library.
typedef struct {
  uint32_t limb;
  uint32_t inverse;
} Reciprocal;

static Reciprocal reciprocal_of(uint32_t limb) {
  CHECK(limb >> 31 != 0);
  return (Reciprocal){limb, (uint32_t)(UINT64_MAX / limb)};
}

// The high limb must be below the divisor. The estimate is never too big, and at most 3 too small.
static uint32_t divide_two_limbs(uint32_t high, uint32_t low, Reciprocal divisor) {
  uint32_t quotient = high + (uint32_t)(((uint64_t)high * divisor.inverse) >> 32);
  uint64_t rest = (((uint64_t)high << 32) | low) - ((uint64_t)quotient * divisor.limb);
  for (; rest >= divisor.limb; rest -= divisor.limb) {
    quotient++;
  }
  return quotient;
}

// Long division. The number is replaced by the remainder.
static void divide(Natural* number, const Natural* divisor, Natural* quotient) {
  static Natural scaled;
  int count = divisor->length;
  CHECK(count > 0);
  quotient->length = 0;
  if (number->length < count) {
    return;
  }
  int shift = 0;
  while ((divisor->limbs[count - 1] << shift) >> 31 == 0) {
    shift++;
  }
  copy(&scaled, divisor);
  scale(&scaled, 1U << shift);
  scale(number, 1U << shift);
  append_limb(number, 0);
  Reciprocal top = reciprocal_of(scaled.limbs[count - 1]);
  quotient->length = number->length - count;
  for (int place = quotient->length - 1; place >= 0; place--) {
    uint32_t* window = number->limbs + place;
    uint32_t digit = window[count] >= top.limb
                         ? UINT32_MAX
                         : divide_two_limbs(window[count], window[count - 1], top);
    window[count] -= subtract_multiple(window, scaled.limbs, count, digit);
    for (; window[count] != 0; digit--) {
      window[count] += add_limbs(window, count, scaled.limbs, count);
    }
    quotient->limbs[place] = digit;
  }
  for (int i = 0; i < count; i++) {
    uint64_t pair = ((uint64_t)number->limbs[i + 1] << 32) | number->limbs[i];
    number->limbs[i] = (uint32_t)(pair >> shift);
  }
  trim(number);
  trim(quotient);
}

// Replaces the number by the quotient and returns the remainder.
static uint32_t divide_small(Natural* number, uint32_t value) {
  static Natural divisor;
  static Natural rest;
  set_small(&divisor, value);
  copy(&rest, number);
  divide(&rest, &divisor, number);
  return rest.length == 0 ? 0 : rest.limbs[0];
}

static void multiply_modulo(Natural* target, const Natural* factor, const Natural* modulus) {
  static Natural product;
  static Natural quotient;
  multiply(&product, target, factor);
  divide(&product, modulus, &quotient);
  copy(target, &product);
}

static void power_modulo(Natural* result, const Natural* base, const Natural* exponent,
                         const Natural* modulus) {
  set_small(result, 1);
  for (int bit = (32 * exponent->length) - 1; bit >= 0; bit--) {
    multiply_modulo(result, result, modulus);
    if (((exponent->limbs[bit / 32] >> (bit % 32)) & 1) != 0) {
      multiply_modulo(result, base, modulus);
    }
  }
}

static void test_products(Random* random) {
  static Natural left;
  static Natural right;
  static Natural slow;
  static Natural fast;
  static uint32_t scratch[4 * MAX_LIMBS];
  uint32_t checksum = 0;
  for (int length = 5; length < MAX_LIMBS / 2; length += 31) {
    set_random(&left, length, random);
    set_random(&right, length, random);
    multiply(&slow, &left, &right);
    karatsuba(fast.limbs, left.limbs, right.limbs, length, scratch);
    fast.length = 2 * length;
    trim(&fast);
    CHECK(equal(&slow, &fast));
    checksum = mix_natural(checksum, &fast);
  }
  printf("products: %08" PRIx32 "\n", checksum);
}

static void test_quotients(Random* random) {
  static Natural dividend;
  static Natural divisor;
  static Natural quotient;
  static Natural rest;
  static Natural restored;
  uint32_t checksum = 0;
  for (int round = 0; round < 200; round++) {
    set_random(&dividend, 1 + random_below(random, 200), random);
    set_random(&divisor, 1 + random_below(random, 90), random);
    copy(&rest, &dividend);
    divide(&rest, &divisor, &quotient);
    multiply(&restored, &quotient, &divisor);
    add(&restored, &rest);
    CHECK(equal(&restored, &dividend) && rest.length <= divisor.length);
    checksum = mix_natural(mix_natural(checksum, &quotient), &rest);
  }
  printf("quotients: %08" PRIx32 "\n", checksum);
}

// Fermat's test, to base 3, of 2^bits - 1. The bit count must not be a multiple of 32.
static bool mersenne_seems_prime(int bits) {
  static Natural modulus;
  static Natural base;
  static Natural result;
  modulus.length = 0;
  for (int rest = bits; rest > 0; rest -= 32) {
    append_limb(&modulus, rest >= 32 ? UINT32_MAX : (1U << rest) - 1);
  }
  set_small(&base, 3);
  power_modulo(&result, &base, &modulus, &modulus);
  bool prime = equal(&result, &base);
  printf("2^%d - 1: %s, residue %08" PRIx32 "\n", bits, prime ? "probably prime" : "composite",
         mix_natural(0, &result));
  return prime;
}

// multiple * arctan(1 / inverse) * 10^digits, with one more chunk of digits as a guard.
static void arctangent(Natural* sum, uint32_t multiple, uint32_t inverse) {
  static Natural power;
  static Natural term;
  set_small(&power, multiple);
  for (int digits = 0; digits <= PI_DIGITS; digits += CHUNK_DIGITS) {
    scale(&power, 1000000000);
  }
  divide_small(&power, inverse);
  set_small(sum, 0);
  for (uint32_t odd = 1; power.length > 0; odd += 2) {
    copy(&term, &power);
    divide_small(&term, odd);
    (odd % 4 == 1 ? add : subtract)(sum, &term);
    divide_small(&power, inverse * inverse);
  }
}

// Machin's formula: pi = 16 arctan(1/5) - 4 arctan(1/239).
static void test_pi(void) {
  static Natural pi;
  static Natural correction;
  static char digits[PI_DIGITS + 1];
  arctangent(&pi, 16, (uint32_t)opaque(5));
  arctangent(&correction, 4, (uint32_t)opaque(239));
  subtract(&pi, &correction);
  divide_small(&pi, 1000000000);
  for (int place = PI_DIGITS; place > 0;) {
    uint32_t chunk = divide_small(&pi, 1000000000);
    for (int i = 0; i < CHUNK_DIGITS; i++, chunk /= 10) {
      digits[--place] = (char)('0' + (chunk % 10));
    }
  }
  printf("pi: %" PRIu32 ".%.30s...%s, checksum %08" PRIx32 "\n", pi.limbs[0], digits,
         digits + PI_DIGITS - 20, mix_bytes(0, (const uint8_t*)digits, PI_DIGITS));
  CHECK(strncmp(digits, "14159265358979323846", 20) == 0);
  // Six nines start at the 762nd decimal.
  CHECK(strncmp(digits + 761, "999999", 6) == 0);
}

int main(void) {
  Random random = random_seeded(5);
  test_products(&random);
  test_quotients(&random);
  CHECK(mersenne_seems_prime(opaque(521)));
  CHECK(!mersenne_seems_prime(opaque(523)));
  CHECK(mersenne_seems_prime(opaque(607)));
  test_pi();
  return 0;
}
