// Numbers in a table, whose decimal mark may be a point or a comma.
//
// "1,234" alone could be either of two numbers a thousand times apart, so every cell is looked at
// before any is read: one "0,5" or "1,234.5" settles the whole file. Where nothing does, the
// separator decides if custom allows only one reading, and otherwise the file is refused.
#pragma once

#include "harness/input/place.h"

#include <array>
#include <optional>

namespace nightjar {

class CsvNumbers {
public:
  /// `decimalMark` is '.' or ',', or 0 to tell it from the cells.
  CsvNumbers(char separator, char decimalMark) : separator_(separator), mark_(decimalMark) {}

  /// Whether a cell says that there is no value: empty, NA, n/a, null, None or a dash.
  static bool isMissing(std::string_view cell);
  /// Whether a cell is a number with one mark or the other.
  static bool isNumber(std::string_view cell);

  /// First show it every cell that will be read, then call settle(), then read them.
  void observe(std::string_view cell, const Place& place);
  void settle();
  /// Nothing if the value is missing. It may be NaN or infinite.
  std::optional<double> read(std::string_view cell, const Place& place) const;

private:
  struct Example {
    std::string cell;
    Place place;
  };
  /// The first cell of each kind, by the mark in it: [0] for a point and [1] for a comma.
  using ByMark = std::array<std::optional<Example>, 2>;

  [[noreturn]] static void refuseAmbiguous(const Example& example);

  char separator_;
  char mark_;
  /// Cells in which the mark can only be decimal, can only group thousands, or could do either.
  ByMark decimal_;
  ByMark grouping_;
  ByMark either_;
  bool hasPlainInteger_ = false;
};

} // namespace nightjar
