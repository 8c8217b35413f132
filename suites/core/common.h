// What every program of the suite shares: a seeded generator, a checksum and a self-check.
//
// Output must be the same on every target, so results have fixed widths and no expression draws
// two random numbers (the order in which operands are evaluated is unspecified).
#ifndef NIGHTJAR_SUITES_CORE_COMMON_H
#define NIGHTJAR_SUITES_CORE_COMMON_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __GNUC__
#define NOINLINE __attribute__((noinline))
#else
#define NOINLINE
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Ends the program with status 1 unless the condition holds. NDEBUG does not turn it off.
#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))

_Noreturn static inline void fail(const char* what, int line) {
  printf("self-check failed at line %d: %s\n", line, what);
  exit(1);
}

// Returns its argument in a way that the optimiser cannot see through.
static inline int opaque(int value) {
  volatile int hidden = value;
  return hidden;
}

// A 64-bit linear congruential generator, of which only the upper half is used.
typedef struct {
  uint64_t state;
} Random;

static inline Random random_seeded(int seed) {
  Random random = {(uint64_t)opaque(seed) * 0x9E3779B97F4A7C15ULL};
  return random;
}

static inline uint32_t random_u32(Random* random) {
  random->state = (random->state * 6364136223846793005ULL) + 1442695040888963407ULL;
  return (uint32_t)(random->state >> 32);
}

static inline uint64_t random_u64(Random* random) {
  uint64_t high = random_u32(random);
  return (high << 32) | random_u32(random);
}

// In [0, limit). It multiplies, because a division is a library call on ARMv6.
static inline int random_below(Random* random, int limit) {
  return (int)(((uint64_t)random_u32(random) * (uint32_t)limit) >> 32);
}

// In [-1, 1), and exact.
static inline double random_signed_unit(Random* random) {
  return (double)(int32_t)random_u32(random) / 2147483648.0;
}

// Adds a value to a checksum. Both order and every bit of the value matter.
static inline uint32_t mix(uint32_t checksum, uint32_t value) {
  checksum = (checksum ^ value) * 0x9E3779B1U;
  return (checksum ^ (checksum >> 15)) + 1;
}

static inline uint32_t mix_u64(uint32_t checksum, uint64_t value) {
  return mix(mix(checksum, (uint32_t)value), (uint32_t)(value >> 32));
}

// The value must not be a NaN, whose bits differ between targets.
static inline uint32_t mix_double(uint32_t checksum, double value) {
  union {
    double value;
    uint64_t bits;
  } pun = {value};
  return mix_u64(checksum, pun.bits);
}

static inline uint32_t mix_bytes(uint32_t checksum, const uint8_t* bytes, int count) {
  for (int i = 0; i < count; i++) {
    checksum = mix(checksum, bytes[i]);
  }
  return checksum;
}

#endif
