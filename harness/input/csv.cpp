#include "harness/input/csv.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr std::size_t mostTitleLines = 100;
constexpr std::size_t longestHeader = 1 << 20;

bool isOneOf(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

/// Whether some spreadsheet would start a cell at this offset.
bool startsCell(std::string_view text, std::size_t at) {
  return at == 0 || isOneOf(text[at - 1], ";\t\r\n");
}

/// Apostrophes do not change the answer, which is what lets the guard be taken off exactly.
bool looksLikeFormula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("'\" "), text.size()));
  const auto starts = [&](std::string_view sign) { return text.starts_with(sign); };
  return !text.empty() && (isOneOf(text[0], "=+-@\t\r\n") || starts("＝") || starts("＋") ||
                           starts("－") || starts("＠"));
}

void removeGuards(std::string& cell) {
  if (cell.find('\'') == std::string::npos)
    return;
  const std::string guarded = std::exchange(cell, {});
  for (std::size_t at = 0; at < guarded.size(); ++at)
    if (guarded[at] != '\'' || !startsCell(guarded, at) ||
        !looksLikeFormula(std::string_view(guarded).substr(at)))
      cell += guarded[at];
}

/// Splits text into rows of cells.
class Scanner {
public:
  Scanner(std::string_view text, char separator, Place place)
      : text_(text), separator_(separator), place_(place) {}

  bool atEnd() const { return at_ == text_.size(); }
  const Place& place() const { return place_; }

  void readRow(Strings& cells) {
    std::size_t count = 0;
    do {
      if (count == limit::columns)
        place_.refuse("has more than the limit of {} columns", limit::columns);
      if (count == cells.size())
        cells.emplace_back();
      readCell(cells[count++]);
    } while (take(separator_));
    cells.resize(count);
    take('\r');
    take('\n');
    ++place_.line;
  }

private:
  bool take(char wanted) {
    const bool there = !atEnd() && text_[at_] == wanted;
    at_ += there ? 1 : 0;
    return there;
  }

  bool atCellEnd() const {
    return atEnd() || text_[at_] == separator_ || text_[at_] == '\n' || text_[at_] == '\r';
  }

  void skipBlanks() {
    while (!atCellEnd() && (text_[at_] == ' ' || text_[at_] == '\t'))
      ++at_;
  }

  void readCell(std::string& cell) {
    skipBlanks();
    if (take('"')) {
      readQuoted(cell);
    } else {
      const std::size_t first = at_;
      while (!atCellEnd())
        ++at_;
      cell.assign(text_.substr(first, at_ - first));
      cell.erase(cell.find_last_not_of(" \t") + 1);
    }
    removeGuards(cell);
  }

  void readQuoted(std::string& cell) {
    const Place opened = place_;
    cell.clear();
    for (;;) {
      if (atEnd())
        opened.refuse("a quote opens here and is never closed");
      const char c = text_[at_++];
      if (c == '"' && !take('"'))
        break;
      if (c == '\r' || (c == '\n' && text_[at_ - 2] != '\r'))
        ++place_.line;
      cell += c;
    }
    skipBlanks();
    if (!atCellEnd())
      opened.refuse("text follows the closing quote of {}; write a quote inside a cell as \"\"",
                    cite(cell));
  }

  std::string_view text_;
  std::size_t at_ = 0;
  char separator_;
  Place place_;
};

std::string columnName(std::string_view cell) {
  return join(splitWords(lowerCase(replaceAll(std::string(cell), "\u00A0", " "))), "_");
}

Strings columnNames(std::string_view line, char separator) {
  Strings names;
  try {
    Scanner(line, separator, {}).readRow(names);
  } catch (const InputError&) {
    return {}; // A title may use quotes as it likes.
  }
  std::ranges::transform(names, names.begin(), columnName);
  while (!names.empty() && names.back().empty())
    names.pop_back();
  return names;
}

bool allEmpty(Strings::const_iterator first, Strings::const_iterator last) {
  return std::all_of(first, last, [](const std::string& cell) { return cell.empty(); });
}

} // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower)
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view takeLine(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

std::optional<CsvTable> CsvTable::open(std::string_view text, std::string_view origin,
                                       const IsHeader& isHeader) {
  for (std::size_t number = 1; number <= mostTitleLines && !text.empty(); ++number) {
    const std::string_view line = takeLine(text);
    if (line.size() > longestHeader)
      break;
    for (const char separator : {',', ';', '\t', '|'}) {
      CsvTable table;
      table.columns_ = columnNames(line, separator);
      if (!isHeader(table.columns_))
        continue;
      table.body_ = text;
      table.origin_ = origin;
      table.separator_ = separator;
      table.headerLine_ = number;
      return table;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> CsvTable::column(const Strings& names) const {
  for (const std::string& name : names) {
    if (std::ranges::count(columns_, name) > 1)
      header().refuse("two columns are named {}; rename or remove one", cite(name));
    if (const auto found = std::ranges::find(columns_, name); found != columns_.end())
      return found - columns_.begin();
  }
  return std::nullopt;
}

void CsvTable::forEachRow(const std::function<void(const Row&)>& visit) const {
  Scanner scanner(body_, separator_, {origin_, headerLine_ + 1});
  const std::size_t width = columns_.size();
  Row row;
  Strings& cells = row.cells;
  while (!scanner.atEnd()) {
    row.place = scanner.place();
    scanner.readRow(cells);
    if (allEmpty(cells.begin(), cells.end()))
      continue;
    if (cells.size() < width)
      row.place.refuse("has {}, but the header on line {} has {}; the row starts with {}",
                       plural(cells.size(), "cell"), headerLine_, width, cite(cells[0]));
    if (!allEmpty(cells.begin() + width, cells.end()))
      row.place.refuse("has {} cells, but the header on line {} has {}; a cell that holds {}, "
                       "such as a number, needs quotes",
                       cells.size(), headerLine_, width, cite({&separator_, 1}));
    cells.resize(width);
    const auto namesColumn = [](const std::string& cell, const std::string& name) {
      return cell.size() == name.size() && columnName(cell) == name;
    };
    if (!std::ranges::equal(cells, columns_, namesColumn))
      visit(row);
  }
}

const Strings& revisionColumns() {
  static const Strings names = {"revision", "order", "llvm_project_revision", "rev", "commit"};
  return names;
}

bool isRounded(std::string_view revision) {
  return contains(revision, "E+") && parseNumber(replaceAll(std::string(revision), ",", "."));
}

void checkRevision(std::string_view revision, const Place& place) {
  static const Strings others = {"-",    "n/a",   "#n/a", "na",      "nan",  "null",
                                 "none", "total", "sum",  "average", "mean", "median"};
  if (revision.empty())
    place.refuse("the revision is empty");
  if (contains(others, lowerCase(revision)) ||
      (revision.starts_with('#') && revision.ends_with('!')))
    place.refuse("{} is no revision; remove the row or fill the revision in", cite(revision));
  if (isRounded(revision))
    place.refuse("the revision {} looks rounded by a spreadsheet; format that column as text",
                 cite(revision));
}

std::string csvCell(std::string_view text) {
  std::string cell;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (startsCell(text, at) && looksLikeFormula(text.substr(at)))
      cell += '\'';
    cell += text[at];
  }
  const bool plain = cell.find_first_of("\",;\t\r\n") == std::string::npos &&
                     !cell.starts_with(' ') && !cell.ends_with(' ');
  return plain ? cell : '"' + replaceAll(cell, "\"", "\"\"") + '"';
}

} // namespace nightjar
