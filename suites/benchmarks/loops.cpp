// Loops that each depend on one optimisation: vectorising, if-conversion, idiom recognition,
// division by a constant, and lowering a switch.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

namespace {

using Word = std::uint32_t;
using Words = std::vector<Word>;

// Each kernel folds one more word into its result.

Word dotProduct(Word result, Word word) {
  return result + ((word & 0xFFFF) * (word >> 16));
}

Word clampedSum(Word result, Word word) {
  if (word < 1U << 30)
    return result + (1U << 30);
  return word > 3U << 30 ? result + (3U << 30) : result + word;
}

Word countBits(Word result, Word word) {
  for (; word != 0; word &= word - 1)
    ++result;
  return result;
}

Word sumDigits(Word result, Word word) {
  for (; word != 0; word /= 10)
    result += word % 10;
  return result;
}

Word dispatch(Word result, Word word) {
  switch (word >> 29) {
  case 0:
    return result + word;
  case 1:
    return result ^ word;
  case 2:
    return result * 33;
  case 3:
    return (result << 5) | (result >> 27);
  case 4:
    return result - (word >> 3);
  case 6:
    return ~result;
  default:
    return result + 1;
  }
}

using Kernel = Word (*)(Word, Word);

template <Kernel kernel>
void fold(benchmark::State& state) {
  Words words(state.range(0));
  Word seed = 1;
  for (Word& word : words)
    word = seed = (seed * 1664525U) + 1013904223U;

  Word result = 0;
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(words.data());
    benchmark::ClobberMemory();
    Word folded = 0;
    for (const Word word : words)
      folded = kernel(folded, word);
    result = folded;
    benchmark::DoNotOptimize(folded);
  }

  // Through a pointer that the optimiser cannot follow, so one word at a time.
  const volatile Kernel plain = kernel;
  Word expected = 0;
  for (const Word word : words)
    expected = plain(expected, word);
  if (result != expected)
    state.SkipWithError("the loop and the plain version differ");
}

BENCHMARK(fold<dotProduct>)->Name("dot_product")->Arg(15)->Arg(4096);
BENCHMARK(fold<clampedSum>)->Name("clamped_sum")->Arg(4096);
BENCHMARK(fold<countBits>)->Name("count_bits")->Arg(256);
BENCHMARK(fold<sumDigits>)->Name("sum_digits")->Arg(256);
BENCHMARK(fold<dispatch>)->Name("dispatch")->Arg(1024);

} // namespace
