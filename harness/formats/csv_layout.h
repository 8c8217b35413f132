// What the columns of a table of results mean.
//
// A long table has a `value` column, and `metric` says what each value is. A wide one has a column
// for each metric instead.
#pragma once

#include "harness/input/csv.h"

namespace nightjar {

/// Nothing if the text has no header that names tests or revisions.
std::optional<CsvTable> openResultsTable(std::string_view text, std::string_view origin);

struct CsvLayout {
  using Column = std::optional<std::size_t>;

  /// Reads the rows of a wide table, to tell columns of numbers from columns of remarks.
  /// `isTextMetric` says whether a column of this name is a metric even without numbers.
  CsvLayout(const CsvTable& table, const std::function<bool(const std::string&)>& isTextMetric);

  /// Whether `nightjar export` wrote it.
  bool isExport() const { return machineKeys && runKeys; }

  Column suite;
  Column machine;
  Column revision;
  /// Tells apart the runs of one machine and revision.
  Column run;
  Column start;
  Column end;
  Column test;
  Column metric;
  Column sample;
  Column unit;
  Column machineKeys;
  Column runKeys;
  Column schema;
  /// The one column of a long table, or those of a wide table's metrics.
  std::vector<std::size_t> values;
};

} // namespace nightjar
