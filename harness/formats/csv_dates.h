// Dates in a table, which a spreadsheet rewrites in the manner of its country on saving.
//
// 01/02/2025 could be in January or in February, so every cell is looked at before any is read: one
// 13/02/2025 settles the whole file, and without one it is refused.
#pragma once

#include "harness/input/place.h"
#include "harness/store/submission.h"

namespace nightjar {

class CsvDates {
public:
  void observe(std::string_view cell);
  /// Nothing for an empty cell.
  std::optional<Timestamp> read(std::string_view cell, const Place& place) const;

private:
  bool dayFirst_ = false;
  bool monthFirst_ = false;
};

} // namespace nightjar
