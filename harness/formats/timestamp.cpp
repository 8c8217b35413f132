#include "harness/formats/timestamp.h"

#include <fmt/core.h>

#include <chrono>

namespace nightjar {
namespace {

using namespace std::chrono;

/// Takes pieces off the front of a text. One that is missing makes the whole text invalid.
class Cursor {
public:
  explicit Cursor(std::string_view text) : text_(text) {}

  bool take(std::string_view anyOf) {
    const bool there = !text_.empty() && anyOf.find(text_[0]) != std::string_view::npos;
    text_.remove_prefix(there ? 1 : 0);
    return there;
  }

  bool atDigit() const { return !text_.empty() && text_[0] >= '0' && text_[0] <= '9'; }

  int number(int digits, int most) {
    int value = 0;
    for (; digits > 0 && atDigit(); --digits, text_.remove_prefix(1))
      value = 10 * value + (text_[0] - '0');
    valid_ = valid_ && digits == 0 && value <= most;
    return value;
  }

  bool done() const { return valid_ && text_.empty(); }

private:
  std::string_view text_;
  bool valid_ = true;
};

microseconds timeOfDay(Cursor& cursor) {
  microseconds time = hours(cursor.number(2, 24));
  if (cursor.take(":") || cursor.atDigit())
    time += minutes(cursor.number(2, 59));
  if (cursor.take(":") || cursor.atDigit())
    time += seconds(cursor.number(2, 60));
  if (cursor.take(".,"))
    for (std::int64_t weight = 100'000; cursor.atDigit(); weight /= 10)
      time += microseconds(weight * cursor.number(1, 9));
  return time;
}

minutes zoneOffset(Cursor& cursor) {
  cursor.take(" ");
  const bool west = cursor.take("-");
  if (!west && !cursor.take("+")) {
    cursor.take("Zz");
    return {};
  }
  minutes offset = hours(cursor.number(2, 23));
  if (cursor.take(":") || cursor.atDigit())
    offset += minutes(cursor.number(2, 59));
  return west ? -offset : offset;
}

} // namespace

std::optional<Timestamp> parseTimestamp(std::string_view text) {
  const std::string trimmed = trim(text);
  Cursor cursor(trimmed);
  const year theYear(cursor.number(4, 9999));
  cursor.take("-/");
  const month theMonth(cursor.number(2, 12));
  cursor.take("-/");
  const year_month_day date = theYear / theMonth / cursor.number(2, 31);
  if (!date.ok())
    return std::nullopt;
  sys_time<microseconds> time = sys_days(date);
  if (cursor.take("Tt ")) {
    time += timeOfDay(cursor);
    time -= zoneOffset(cursor);
  }
  const bool writable = time >= sys_days(year(1) / 1 / 1) && time < sys_days(year(10000) / 1 / 1);
  if (!cursor.done() || !writable)
    return std::nullopt;
  return time.time_since_epoch().count();
}

std::string formatTimestamp(Timestamp time) {
  const sys_time<microseconds> point{microseconds(time)};
  const sys_days midnight = floor<days>(point);
  const year_month_day date(midnight);
  const hh_mm_ss clock(point - midnight);
  const auto fraction = clock.subseconds().count();
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     fraction == 0 ? "" : fmt::format(".{:06}", fraction));
}

} // namespace nightjar
