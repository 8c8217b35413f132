// What the files that read and write the imported_* tables share. Not for use outside the store.
#pragma once

#include "harness/store/chunk.h"
#include "harness/store/suite_store.h"

namespace nightjar {

/// A column `keys` from Keys, and back.
Strings flatten(const Keys& keys);
Keys keysOf(const Row& row);

/// The id of the description with these keys.
Id findOrAddDescription(Connection& database, const Keys& keys);

/// The name as it is stored. One that is empty or too long for an index is an InputError.
std::string checkedName(const std::string& name, std::string_view what);

/// A Timestamp from a timestamptz in a binary result, and a parameter for such a column.
Timestamp timestampOf(const Row& row, int column);
std::string timestampText(Timestamp time);
/// 0 for NULL.
inline Timestamp optionalTimestampOf(const Row& row, int column) {
  return row.raw(column).empty() ? 0 : timestampOf(row, column);
}

/// A double precision in a binary result.
inline double numberOf(const Row& row, int column) {
  return std::bit_cast<double>(row.rawInteger(column));
}

/// For LIKE: a pattern that matches just `text`, and for each word one that matches it anywhere.
std::string literalPattern(const std::string& text);
Strings wordPatterns(const std::string& text);

/// The columns that runInfoOf expects at the start of a binary row.
constexpr std::string_view runColumns =
    "id, order_name, order_id, started, finished, description_id, version";
RunInfo runInfoOf(const Row& row);

/// The columns that chunkOf expects at the start of a binary row.
constexpr std::string_view chunkColumns =
    "first_test, last_test, metric, encoding, width, cells, samples";
constexpr int chunkColumnCount = 7;
ChunkView chunkOf(const Row& row);

std::vector<MetricSchema> readMetrics(Connection& database, Id suite);

/// From a row of `job`.
SourceInfo jobInfoOf(const Row& row);

std::unique_ptr<Source> openImportedSource(Connection& database, Id machine);
std::unique_ptr<Source> openNightlySource(Connection& database, Id job);

} // namespace nightjar
