// One run of a machine that Nightjar does not drive, as plain data: what every parser produces,
// what the store takes and gives back, and what every writer consumes.
//
// A report of 1,000 tests holds some 15,000 values, so they lie in one array, and a Cell names the
// stretch that belongs to one test and metric. Nothing is allocated per value or per cell.
#pragma once

#include "harness/support/text.h"

#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <span>

namespace nightjar {

enum class MetricType { Real, Status, Hash };

/// "Real", "Status" or "Hash", as LNT's schemas spell them.
std::string_view nameOf(MetricType type);
std::optional<MetricType> metricTypeNamed(std::string_view name);

struct MetricSchema {
  std::string name;
  MetricType type = MetricType::Real;
  bool biggerIsBetter = false;
  /// A change does not count while the test's `hash` stays the same.
  bool ignoreSameHash = false;
  std::string displayName;
  std::string unit;
  std::string unitAbbreviation;

  bool operator==(const MetricSchema&) const = default;
};

/// What LNT calls a test suite: the metrics that its runs may have, and what orders them.
struct SuiteSchema {
  std::string name;
  /// In the order of LNT's field indexes.
  std::vector<MetricSchema> metrics;
  Strings machineFields;
  /// Without the order fields.
  Strings runFields;
  /// At least one.
  Strings orderFields = {"llvm_project_revision"};

  std::optional<std::uint32_t> findMetric(std::string_view metric) const;
  bool operator==(const SuiteSchema&) const = default;
};

/// `nts` and `compile`.
const std::vector<SuiteSchema>& stockSchemas();
std::optional<SuiteSchema> findStockSchema(const std::string& suite);
/// How a parser learns the schema of a suite; nothing if there is no such suite.
using FindSchema = std::function<std::optional<SuiteSchema>(const std::string& suite)>;

/// The keys of a machine or a run. Each value is compact JSON (`"linux"` with its quotes, `true`,
/// `[1,2]`), since LNT gives values back with the type that they came with.
using Keys = std::map<std::string, std::string>;

/// `text` as a JSON string, quotes included.
std::string jsonString(std::string_view text);
/// One JSON object.
std::string keysAsJson(const Keys& keys);

/// Values of a metric of the type Status. Absent means passed.
namespace lnt_status {
constexpr double passed = 0;
constexpr double failed = 1;
constexpr double expectedFailure = 2;
} // namespace lnt_status

/// Stands for a sample that lacks this metric. It is a NaN, but not the one that a report can
/// hold, so std::isfinite passes over both and isGap tells them apart.
constexpr std::uint64_t gapBits = 0x7FF8'0000'0000'0001;
constexpr double gapValue = std::bit_cast<double>(gapBits);
inline bool isGap(double value) {
  return std::bit_cast<std::uint64_t>(value) == gapBits;
}

/// Microseconds since 1970, in UTC.
using Timestamp = std::int64_t;

struct Submission {
  /// The samples of one test in one metric. The i-th values of a test's cells make its i-th
  /// sample. A cell is never empty and never ends in a gap.
  struct Cell {
    /// Indexes into `tests` and `schema.metrics`.
    std::uint32_t test = 0;
    std::uint32_t metric = 0;
    /// A stretch of `values`.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  struct Profile {
    std::uint32_t test = 0;
    std::string base64;
  };

  /// The file or address that it came from, for messages.
  std::string origin;

  /// `schema.name` is the suite.
  SuiteSchema schema;
  /// Set if the file brought metrics of its own (CSV, Google Benchmark, an export). `schema` is
  /// then the known schema of the suite, if there was one, with the new metrics at its end; the
  /// store creates the suite or adds them, by name. Never set for a report sent to the server.
  bool extendsSchema = false;

  std::string machine;
  Keys machineKeys;

  /// The value of the order field. Of several order fields, the values joined by ", "; each is
  /// then among `runKeys` as well.
  std::string order;
  /// Both set, or neither: the store then takes the present time.
  std::optional<Timestamp> start;
  std::optional<Timestamp> end;
  /// Without the order, the times and LNT's ids.
  Keys runKeys;

  /// Distinct, and each has a cell or a profile.
  Strings tests;
  /// Sorted by test, then by metric; no pair occurs twice.
  std::vector<Cell> cells;
  /// Real: any double, NaN and infinities included. Status: an integer that fits 32 bits.
  /// Hash: an index into `hashes`. Any of them may be a gap.
  std::vector<double> values;
  /// Distinct.
  Strings hashes;
  /// Sorted by test; at most one for each.
  std::vector<Profile> profiles;

  std::span<const double> samples(const Cell& cell) const {
    return {values.data() + cell.first, cell.count};
  }
  const std::string& hash(double value) const { return hashes[static_cast<std::size_t>(value)]; }
  /// Without the gaps.
  std::size_t valueCount() const;
};

} // namespace nightjar
