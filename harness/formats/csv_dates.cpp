#include "harness/formats/csv_dates.h"

#include "harness/formats/timestamp.h"
#include "harness/input/csv.h"

#include <algorithm>

namespace nightjar {
namespace {

/// A date whose year comes last: 31/01/2025, 1/31/2025 9:05 PM, 31.01.2025, 31 Jan 2025.
struct LocalDate {
  int first = 0;
  int second = 0;
  int year = 0;
  /// Points, or a month's name, are only ever written after the day.
  bool surelyDayFirst = false;
  /// As ISO 8601 has it, with its `T`; may be empty.
  std::string time;
};

int wholeNumber(const std::string& word, std::size_t mostDigits) {
  const bool digits = !word.empty() && word.find_first_not_of("0123456789") == std::string::npos;
  return digits && word.size() <= mostDigits ? std::stoi(word) : -1;
}

std::optional<std::string> isoTime(const Strings& words) {
  if (words.empty())
    return "";
  const std::size_t colon = words[0].find(':');
  int hour = wholeNumber(words[0].substr(0, colon), 2);
  const bool twelveHours = words.size() == 2 && (words[1] == "am" || words[1] == "pm");
  if (colon == std::string::npos || hour < 0 || (words.size() > 1 && (!twelveHours || hour > 12)))
    return std::nullopt;
  if (twelveHours)
    hour = hour % 12 + (words[1] == "pm" ? 12 : 0);
  return fmt::format("T{:02}{}", hour, words[0].substr(colon));
}

std::optional<LocalDate> splitLocalDate(std::string_view cell) {
  static const Strings months = {"jan", "feb", "mar", "apr", "may", "jun",
                                 "jul", "aug", "sep", "oct", "nov", "dec"};
  std::string text = lowerCase(cell);
  const std::size_t mark = text.find_first_not_of("0123456789");
  if (mark == 0 || mark > 2 || !contains("/.- ", text.substr(mark, 1)))
    return std::nullopt;
  const char separator = text[mark];
  text[mark] = ' ';
  if (const std::size_t again = text.find(separator, mark + 1); again != std::string::npos)
    text[again] = ' ';
  const Strings words = splitWords(text);
  if (words.size() < 3 || words[2].size() != 4)
    return std::nullopt;
  const auto month = std::ranges::find(months, words[1].substr(0, 3));
  const bool named = month != months.end();
  const std::optional<std::string> time = isoTime({words.begin() + 3, words.end()});
  const LocalDate date{.first = wholeNumber(words[0], 2),
                       .second = named ? static_cast<int>(month - months.begin()) + 1
                                       : wholeNumber(words[1], 2),
                       .year = wholeNumber(words[2], 4),
                       .surelyDayFirst = named || separator == '.',
                       .time = time.value_or("")};
  return time && date.second > 0 && date.year > 0 ? std::optional(date) : std::nullopt;
}

} // namespace

void CsvDates::observe(std::string_view cell) {
  if (const std::optional<LocalDate> date = splitLocalDate(cell); date && !date->surelyDayFirst) {
    dayFirst_ = dayFirst_ || date->first > 12;
    monthFirst_ = monthFirst_ || date->second > 12;
  }
}

std::optional<Timestamp> CsvDates::read(std::string_view cell, const Place& place) const {
  if (cell.empty())
    return std::nullopt;
  std::optional<Timestamp> time = parseTimestamp(cell);
  if (const std::optional<LocalDate> date = time ? std::nullopt : splitLocalDate(cell)) {
    if (!date->surelyDayFirst && date->first != date->second && dayFirst_ == monthFirst_)
      place.refuse("the file leaves open whether the day or the month comes first in {}; write "
                   "dates as 2025-01-31",
                   cite(cell));
    const bool dayFirst = date->surelyDayFirst || dayFirst_;
    time = parseTimestamp(fmt::format("{:04}-{:02}-{:02}{}", date->year,
                                      dayFirst ? date->second : date->first,
                                      dayFirst ? date->first : date->second, date->time));
  }
  if (!time)
    place.refuse("{} is not a date such as 2025-01-31 or 2025-01-31T23:59:00", cite(cell));
  return time;
}

} // namespace nightjar
