// What the C++ programs share: a seeded generator, a checksum and a self-check. Results have fixed
// widths and never depend on the order of a hash table, so the output is the same on every target.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// Ends the program with status 1 unless the condition holds. NDEBUG does not turn it off.
#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))

[[noreturn]] inline void fail(const char* what, int line) {
  std::printf("self-check failed at line %d: %s\n", line, what);
  std::exit(1);
}

class Random {
public:
  // Through a volatile, so that the optimiser cannot run the program for us.
  explicit Random(std::uint32_t seed) {
    const volatile std::uint32_t hidden = seed;
    state_ = hidden * 0x9E3779B97F4A7C15ULL;
  }

  std::uint32_t next() {
    state_ = (state_ * 6364136223846793005ULL) + 1442695040888963407ULL;
    return static_cast<std::uint32_t>(state_ >> 32);
  }
  std::uint32_t below(std::uint32_t limit) {
    return static_cast<std::uint32_t>((std::uint64_t{next()} * limit) >> 32);
  }

private:
  std::uint64_t state_;
};

class Checksum {
public:
  void add(std::uint32_t value) {
    sum_ = (sum_ ^ value) * 0x9E3779B1U;
    sum_ = (sum_ ^ (sum_ >> 15)) + 1;
  }
  void print(const char* what) const {
    std::printf("%s: %08x\n", what, static_cast<unsigned>(sum_));
  }

private:
  std::uint32_t sum_ = 0;
};
