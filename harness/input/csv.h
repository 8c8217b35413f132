// Tables as people and spreadsheets save them, and cells as it is safe to hand them back.
//
// Nothing is guessed from counts of commas: the header is the first line that, split at some
// separator, has the columns that the caller needs. That settles the separator too, and whatever
// stands above it is a title. Rows are read one at a time, so a table costs no more than its text.
#pragma once

#include "harness/input/place.h"
#include "harness/support/text.h"

#include <functional>
#include <initializer_list>

namespace nightjar {

class CsvTable {
public:
  struct Row {
    /// One for each column. Blanks around a cell are dropped, unless they are inside its quotes.
    Strings cells;
    Place place;
  };

  /// Given names in lower case, with `_` for each space.
  using IsHeader = std::function<bool(const Strings& columns)>;

  /// Nothing if none of the first lines is a header. `text` and `origin` must outlive the table.
  static std::optional<CsvTable> open(std::string_view text, std::string_view origin,
                                      const IsHeader& isHeader);

  const Strings& columns() const { return columns_; }
  char separator() const { return separator_; }
  Place header() const { return {origin_, headerLine_}; }
  /// The column that has one of these names; of several, the earliest name. Refuses a repeated one.
  std::optional<std::size_t> column(const Strings& names) const;

  /// Passes over blank rows and repeats of the header; refuses rows of another width.
  void forEachRow(const std::function<void(const Row&)>& visit) const;

private:
  std::string_view body_;
  std::string_view origin_;
  char separator_ = ',';
  std::size_t headerLine_ = 0;
  Strings columns_;
};

/// The names that a column of revisions goes by.
const Strings& revisionColumns();
/// Whether a spreadsheet has made something like 1.23457E+11 of a revision.
bool isRounded(std::string_view revision);
/// Refuses that, and what stands in the place of a revision: "n/a", "#REF!", "Total".
void checkRevision(std::string_view revision, const Place& place);

std::string lowerCase(std::string_view text);
/// Removes the first line from `text` and gives it without its end, which is LF, CRLF or CR.
std::string_view takeLine(std::string_view& text);

/// Text as one cell, quoted if need be. An apostrophe goes before whatever a spreadsheet could take
/// for a formula, even one that splits at other separators; CsvTable takes it off again.
std::string csvCell(std::string_view text);

} // namespace nightjar
