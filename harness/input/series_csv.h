// One series in a `revision,value` file, as `nightjar detect` reads it.
#pragma once

#include "harness/support/text.h"

namespace nightjar {

struct SeriesRow {
  /// As written.
  std::string revision;
  /// Nothing for a gap: an empty cell, NaN, NA, null or an infinity.
  std::optional<double> value;
  std::size_t line = 0;
};

/// The rows in the file's order; a revision may repeat. The file may be saved in any of the ways
/// that docs/formats.md lists. What is ambiguous is an InputError with `origin`, line and cause.
/// `decimalMark` is '.' or ',', or 0 to tell it from the file.
std::vector<SeriesRow> readSeriesCsv(std::string_view bytes, const std::string& origin,
                                     char decimalMark = 0);

} // namespace nightjar
