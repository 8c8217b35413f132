#include "harness/store/chunk.h"
#include "harness/store/order_key.h"
#include "harness/support/error.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <ranges>

namespace nightjar {
namespace {

/// The samples of each test in one metric.
using Column = std::map<Id, std::vector<double>>;

std::vector<Chunk> pack(const Column& column, const Strings& hashes = {}) {
  Submission submission{.hashes = hashes};
  submission.schema.metrics = {{.type = hashes.empty() ? MetricType::Real : MetricType::Hash}};
  std::vector<Id> ids;
  // Backwards: a report's tests need not be in the order of their ids.
  for (const auto& [id, values] : std::views::reverse(column)) {
    submission.cells.push_back({static_cast<std::uint32_t>(ids.size()), 0,
                                static_cast<std::uint32_t>(submission.values.size()),
                                static_cast<std::uint32_t>(values.size())});
    submission.values.insert(submission.values.end(), values.begin(), values.end());
    ids.push_back(id);
  }
  return packChunks(submission, ids, {0});
}

/// Each value as text that tells all doubles apart.
std::map<Id, Strings> spell(const Column& column, const Strings& hashes) {
  std::map<Id, Strings> spelled;
  for (const auto& [test, values] : column)
    for (const double value : values)
      spelled[test].push_back(hashes.empty() || isGap(value)
                                  ? fmt::format("bits {:x}", std::bit_cast<std::uint64_t>(value))
                                  : hashes.at(static_cast<std::size_t>(value)));
  return spelled;
}

void expectRoundTrip(const Column& column, const Strings& hashes = {}) {
  Column unpacked;
  Strings foundHashes;
  HashNumbers numbers(foundHashes);
  for (const Chunk& chunk : pack(column, hashes)) {
    const ChunkReader reader({chunk.firstTest, chunk.lastTest, chunk.metric, chunk.encoding,
                              chunk.width, chunk.cells, chunk.samples});
    EXPECT_EQ(reader.test(reader.cellCount() - 1), chunk.lastTest);
    for (std::size_t cell = 0; cell < reader.cellCount(); ++cell)
      reader.read(cell, unpacked[reader.test(cell)], numbers);
  }
  EXPECT_EQ(spell(unpacked, foundHashes), spell(column, hashes));
}

TEST(Chunk, KeepsEveryBitOfAwkwardNumbers) {
  using Limits = std::numeric_limits<double>;
  const std::vector<double> awkward = {0,
                                       -0.0,
                                       1,
                                       -1,
                                       255,
                                       256,
                                       0.1,
                                       0.1 + 0.2,
                                       1e-12,
                                       1e-13,
                                       0x1p48 - 1,
                                       0x1p48,
                                       0x1p53,
                                       1e300,
                                       gapValue,
                                       Limits::denorm_min(),
                                       281.47,
                                       1. / 3,
                                       Limits::max(),
                                       Limits::infinity(),
                                       Limits::quiet_NaN()};
  for (const double first : awkward)
    for (const double second : awkward)
      expectRoundTrip({{1, {first, second, 7}}, {2, {second, 7}}});
}

TEST(Chunk, KeepsDecimalsOfAnySizeInAnyLayout) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    const std::uint64_t limit = std::uint64_t{2} << random() % 52;
    const std::uint64_t places = 1 + random() % 14;
    Column column;
    for (Id test = 1; column.size() < 100; test += random() % 20 == 0 ? random() % 70'000 : 1)
      for (std::uint64_t count = 1 + random() % 4; count > 0; --count)
        column[test].push_back(
            std::stod(fmt::format("{}e-{}", random() % limit, random() % places)));
    expectRoundTrip(column);
  }
}

TEST(Chunk, KeepsMoreSamplesThanAChunkHolds) {
  expectRoundTrip({{1, {1}}, {2, std::vector<double>(70'000, 2.5)}, {3, {3}}});
}

TEST(Chunk, KeepsHashesOfAnySpelling) {
  const Strings hashes = {"00ff", "a1b2", "A1B2", "abc", "a1b2c3", "é \"x\""};
  for (const double first : {0., 1., 2., 3., 4., 5., gapValue})
    for (const double second : {0., 1., 2., 3., 4., 5.})
      expectRoundTrip({{1, {first, second}}, {5, {second}}}, hashes);
}

TEST(Chunk, IsNoWiderThanItsSamples) {
  EXPECT_EQ(pack({{1, {0, 1, 2}}}).at(0).width, 1);
  EXPECT_EQ(pack({{1, {59.123456, 0.5}}}).at(0).width, 4);
  EXPECT_EQ(pack({{1, {1. / 3}}}).at(0).width, 8);
  EXPECT_EQ(pack({{1, {0}}}, {std::string(32, 'a')}).at(0).width, 16);
}

TEST(Chunk, DamageIsAFault) {
  EXPECT_THROW(ChunkReader({.encoding = 99, .width = 1}), Fault);
  std::vector<double> values;
  Strings hashes;
  HashNumbers numbers(hashes);
  const ChunkReader reader({.width = 1, .cells = {"\0\0\0\0\0\1\0\x09", 8}, .samples = "x"});
  EXPECT_THROW(reader.read(0, values, numbers), Fault);
}

TEST(OrderKey, SortsAsLntDoesAndThenByTime) {
  Strings keys;
  for (const std::string order : {"0", "01", "1", "1.0", "1.9", "1.9.1", "1.10", "v2", "9f3c",
                                  "a10b", "99", "100", "18446744073709551616"})
    keys.push_back(keyByNumbers(order, order));
  keys.push_back(keyByNumbers(std::string(256, '9'), "long"));
  for (const Timestamp time : {-5, 0, 255, 256})
    keys.push_back(keyByTime(time, "trunk"));
  for (std::size_t i = 1; i < keys.size(); ++i)
    EXPECT_LT(keys[i - 1], keys[i]) << i;
}

} // namespace
} // namespace nightjar
