// Runs as a table with one row for each value. What belongs to a whole run or suite (its keys, its
// schema) stands as JSON in the last columns of its first row; csv_results.h reads it all back, in
// whatever order a spreadsheet has sorted the rows.
#pragma once

#include "harness/store/submission.h"

namespace nightjar {

/// Gives the table in pieces, so that no more than one run is ever in memory.
class CsvExport {
public:
  std::string add(const Submission& run);
  std::string finish() const;

private:
  std::size_t runs_ = 0;
  /// The schema that was last written for each suite.
  std::map<std::string, SuiteSchema> written_;
};

} // namespace nightjar
