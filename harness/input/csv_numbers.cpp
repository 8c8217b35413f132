#include "harness/input/csv_numbers.h"

#include "harness/input/csv.h"
#include "harness/input/document.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr std::size_t point = 0;
constexpr std::size_t comma = 1;
constexpr std::array<char, 2> marks = {'.', ','};
constexpr std::size_t longestNumber = 400;

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

/// With ASCII for the typographic minus, and a space for every kind of space or apostrophe.
std::string simplified(std::string_view cell) {
  std::string text(cell);
  if (std::ranges::any_of(cell, [](char c) { return c == '\'' || (c & 0x80) != 0; })) {
    for (const char* space : {"\u00A0", "\u202F", "\u2009", "'", "\u2019"})
      text = replaceAll(text, space, " ");
    text = replaceAll(text, "\u2212", "-");
  }
  return trim(text);
}

/// "1", "12" or "123", then groups of three digits, each after the same separator.
bool isGrouped(std::string_view digits, char separator) {
  const std::size_t first = digits.find(separator);
  if (first == 0 || first > 3 || digits[0] == '0' || (digits.size() - first) % 4 != 0)
    return false;
  for (std::size_t at = 0; at < digits.size(); ++at)
    if (at % 4 == first ? digits[at] != separator : !isDigit(digits[at]))
      return false;
  return true;
}

std::optional<double> readWith(std::size_t mark, std::string text) {
  if (text.empty() || text.size() > longestNumber)
    return std::nullopt;
  const std::size_t first = text[0] == '-' || text[0] == '+' ? 1 : 0;
  const std::size_t end = std::min(text.find(marks[mark]), text.size());
  for (const char separator : {marks[1 - mark], ' '}) {
    if (text.find(separator) == std::string::npos)
      continue;
    if (text.rfind(separator) >= end ||
        !isGrouped(std::string_view(text).substr(first, end - first), separator))
      return std::nullopt;
    std::erase(text, separator);
    break;
  }
  std::ranges::replace(text, ',', '.');
  return parseAnyNumber(text);
}

} // namespace

bool CsvNumbers::isMissing(std::string_view cell) {
  static const Strings words = {"", "na", "n/a", "#n/a", "null", "none", "-"};
  return cell.size() <= 8 && (cell.empty() || !isDigit(cell[0])) &&
         contains(words, lowerCase(trim(cell)));
}

bool CsvNumbers::isNumber(std::string_view cell) {
  const std::string text = simplified(cell);
  return readWith(point, text) || readWith(comma, text);
}

void CsvNumbers::observe(std::string_view cell, const Place& place) {
  const std::string text = simplified(cell);
  const std::array<bool, 2> holds = {contains(text, "."), contains(text, ",")};
  if (!holds[point] && !holds[comma]) {
    hasPlainInteger_ = hasPlainInteger_ || (!text.empty() && isDigit(text.back()));
    return;
  }
  const std::array<bool, 2> fits = {readWith(point, text).has_value(),
                                    readWith(comma, text).has_value()};
  if (!fits[point] && !fits[comma])
    return;
  for (const std::size_t mark : {point, comma}) {
    ByMark& kind = !fits[mark] ? grouping_ : fits[1 - mark] ? either_ : decimal_;
    if (holds[mark] && !kind[mark])
      kind[mark] = Example{std::string(cell), place};
  }
}

void CsvNumbers::refuseAmbiguous(const Example& example) {
  example.place.refuse("{} could be a fraction or thousands; name the decimal mark with "
                       "--decimal point or --decimal comma",
                       cite(example.cell));
}

void CsvNumbers::settle() {
  if (mark_ != 0)
    return;
  const std::optional<Example>& forPoint = decimal_[point] ? decimal_[point] : grouping_[comma];
  const std::optional<Example>& forComma = decimal_[comma] ? decimal_[comma] : grouping_[point];
  if (forPoint && forComma) {
    const bool pointFirst = forPoint->place.line <= forComma->place.line;
    const Example& earlier = pointFirst ? *forPoint : *forComma;
    const Example& later = pointFirst ? *forComma : *forPoint;
    later.place.refuse("{} and {} on line {} use different decimal marks; use one throughout",
                       cite(later.cell), cite(earlier.cell), earlier.place.line);
  }
  // Spreadsheets separate by semicolons exactly where the comma is the decimal mark.
  const bool byCustom = !forPoint && separator_ == ';' && either_[comma];
  const std::size_t mark = forComma || byCustom ? comma : point;
  if (either_[1 - mark] && !grouping_[1 - mark])
    refuseAmbiguous(*either_[1 - mark]);
  if (separator_ == ';' && mark == point && !forPoint && either_[point]) {
    // Beside 998, 1.002 is likely a thousand and two. Among its like, the ratios hold either way.
    if (hasPlainInteger_)
      refuseAmbiguous(*either_[point]);
    log::warning(
        "{}: reading {} as a fraction; if the point groups thousands, give --decimal comma",
        either_[point]->place.describe(), cite(either_[point]->cell));
  }
  mark_ = marks[mark];
}

std::optional<double> CsvNumbers::read(std::string_view cell, const Place& place) const {
  if (isMissing(cell))
    return std::nullopt;
  const std::optional<double> value = readWith(mark_ == ',' ? comma : point, simplified(cell));
  if (!value && isNumber(cell))
    place.refuse("{} is not a number with a decimal {}", cite(cell),
                 mark_ == ',' ? "comma" : "point");
  if (!value)
    place.refuse("{} is not a number; leave the cell empty if there is no value", cite(cell));
  return value;
}

} // namespace nightjar
