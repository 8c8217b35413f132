#include "harness/store/imported_rows.h"

#include "harness/support/error.h"
#include "harness/support/hash.h"

#include <chrono>

namespace nightjar {

Strings flatten(const Keys& keys) {
  Strings flat;
  for (const auto& [name, value] : keys)
    append(flat, {name, value});
  return flat;
}

Keys keysOf(const Row& row) {
  const Strings flat = row.texts("keys");
  Keys keys;
  for (std::size_t i = 0; i + 1 < flat.size(); i += 2)
    keys[flat[i]] = flat[i + 1];
  return keys;
}

Id findOrAddDescription(Connection& database, const Keys& keys) {
  const Strings flat = flatten(keys);
  const std::string hash = hashOf(flat);
  Rows rows = database.query("SELECT id FROM imported_description WHERE hash = $1", {hash});
  if (rows.empty())
    rows = database.query(
        "INSERT INTO imported_description (hash, keys) VALUES ($1, $2) RETURNING id", {hash, flat});
  return rows.at(0).integer("id");
}

std::string checkedName(const std::string& name, std::string_view what) {
  constexpr std::size_t limit = 1024;
  std::string stored = toUtf8(name);
  if (stored.empty())
    throw InputError("{} is empty", what);
  if (stored.size() > limit)
    throw InputError("{} is longer than {} bytes: \"{}...\"", what, limit,
                     printable(stored.substr(0, 60)));
  return stored;
}

Timestamp timestampOf(const Row& row, int column) {
  constexpr Timestamp year2000 = 946'684'800'000'000;
  return row.rawInteger(column) + year2000;
}

std::string timestampText(Timestamp time) {
  using namespace std::chrono;
  const sys_time<microseconds> moment{microseconds(time)};
  const sys_days day = floor<days>(moment);
  const year_month_day date(day);
  const hh_mm_ss clock(moment - day);
  const int number = static_cast<int>(date.year());
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}.{:06}+00{}",
                     number > 0 ? number : 1 - number, static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count(),
                     number > 0 ? "" : " BC");
}

std::string literalPattern(const std::string& text) {
  return replaceAll(replaceAll(replaceAll(text, "\\", "\\\\"), "%", "\\%"), "_", "\\_");
}

Strings wordPatterns(const std::string& text) {
  Strings patterns = splitWords(text);
  for (std::string& word : patterns)
    word = "%" + literalPattern(word) + "%";
  return patterns;
}

RunInfo runInfoOf(const Row& row) {
  return {.id = row.rawInteger(0),
          .order = std::string(row.raw(1)),
          .orderId = row.rawInteger(2),
          .start = timestampOf(row, 3),
          .end = timestampOf(row, 4),
          .descriptionId = row.rawInteger(5),
          .version = row.rawInteger(6)};
}

ChunkView chunkOf(const Row& row) {
  return {.firstTest = row.rawInteger(0),
          .lastTest = row.rawInteger(1),
          .metric = static_cast<std::uint32_t>(row.rawInteger(2)),
          .encoding = static_cast<int>(row.rawInteger(3)),
          .width = static_cast<std::size_t>(row.rawInteger(4)),
          .cells = row.raw(5),
          .samples = row.raw(6)};
}

std::vector<MetricSchema> readMetrics(Connection& database, Id suite) {
  std::vector<MetricSchema> metrics;
  for (const Row& row : database.queryBinary(R"(
           SELECT name, type, bigger_is_better, ignore_same_hash, display_name, unit,
                  unit_abbreviation
           FROM imported_metric WHERE suite_id = $1 ORDER BY position)",
                                             {suite}))
    metrics.push_back({.name = std::string(row.raw(0)),
                       .type = metricTypeNamed(row.raw(1)).value(),
                       .biggerIsBetter = row.rawInteger(2) != 0,
                       .ignoreSameHash = row.rawInteger(3) != 0,
                       .displayName = std::string(row.raw(4)),
                       .unit = std::string(row.raw(5)),
                       .unitAbbreviation = std::string(row.raw(6))});
  return metrics;
}

} // namespace nightjar
