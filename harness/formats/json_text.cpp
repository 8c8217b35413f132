#include "harness/formats/json_text.h"

#include "harness/formats/submission_builder.h"
#include "harness/formats/timestamp.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nightjar {
namespace {

std::string checkedString(std::string_view text, const Place& place) {
  if (toUtf8(text) != text)
    place.refuse("{} holds a NUL or is not valid Unicode", cite(text));
  return jsonString(text);
}

std::string numberJson(Value value) {
  const std::string_view spelling = value.spelling();
  const double number = value.number("a key's value");
  // Every digit of an integer is kept, even where a double could not hold it.
  const std::string_view digits = spelling.substr(spelling.starts_with('-') ? 1 : 0);
  if (!digits.starts_with('0') && digits.find_first_not_of("0123456789") == std::string_view::npos)
    return std::string(spelling);
  return std::isfinite(number) ? exactNumber(number) : jsonString(exactNumber(number));
}

} // namespace

std::string compactJson(Value value) {
  Strings parts;
  switch (value.kind()) {
  case Value::Kind::Null:
    return "null";
  case Value::Kind::Boolean:
    return std::string(value.spelling());
  case Value::Kind::Number:
    return numberJson(value);
  case Value::Kind::Text:
    return checkedString(value.spelling(), value.place());
  case Value::Kind::List:
    for (const Value item : value.items(""))
      parts.push_back(compactJson(item));
    return '[' + join(parts, ",") + ']';
  case Value::Kind::Object:
    break;
  }
  Keys members;
  for (const auto [key, member] : value.members("")) {
    checkedString(key, member.place());
    members[std::string(key)] = compactJson(member);
  }
  return keysAsJson(members);
}

Keys keysOf(Value object, std::string_view what, const Strings& leftOut) {
  Keys keys;
  for (const auto [key, value] : object.members(what)) {
    if (value.is(Value::Kind::Null) || contains(leftOut, key))
      continue;
    if (!keys.emplace(checkedName(key, "a key", value.place()), compactJson(value)).second)
      value.place().refuse("{} is given twice", cite(key));
  }
  return keys;
}

std::optional<Timestamp> findTime(Value object, std::string_view key) {
  const std::optional<Value> value = object.find(key);
  if (!value || (value->is(Value::Kind::Text) && value->spelling().empty()))
    return std::nullopt;
  const std::optional<Timestamp> time = parseTimestamp(value->spelling());
  if (!time)
    value->place().refuse("{} must be a time such as 2025-01-31T23:59:00, not {}", key,
                          value->describe());
  return time;
}

void setTimes(Submission& submission, std::optional<Timestamp> start,
              std::optional<Timestamp> end) {
  submission.start = start;
  submission.end = start && end ? end : start;
}

std::string exactNumber(double value) {
  if (std::isfinite(value))
    return fmt::format("{}", value);
  return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
}

void appendSamples(std::string& json, const Submission& submission,
                   std::span<const Submission::Cell> cells) {
  for (const Submission::Cell& cell : cells) {
    const MetricSchema& metric = submission.schema.metrics[cell.metric];
    json.append(&cell == cells.data() ? "" : ",").append(jsonString(metric.name)).append(":[");
    for (const double value : submission.samples(cell)) {
      if (isGap(value))
        json += "null";
      else if (metric.type == MetricType::Hash)
        json += jsonString(submission.hash(value));
      else
        json += std::isfinite(value) ? exactNumber(value) : jsonString(exactNumber(value));
      json += ',';
    }
    json.back() = ']';
  }
}

std::vector<TestSamples> samplesByTest(const Submission& submission) {
  std::vector<std::uint32_t> order(submission.tests.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::uint32_t test) -> std::string_view { return submission.tests[test]; });
  std::vector<TestSamples> tests;
  tests.reserve(order.size());
  for (const std::uint32_t test : order) {
    const auto cells =
        std::ranges::equal_range(submission.cells, test, {}, &Submission::Cell::test);
    const auto profiles =
        std::ranges::equal_range(submission.profiles, test, {}, &Submission::Profile::test);
    tests.push_back({submission.tests[test],
                     {cells.begin(), cells.end()},
                     profiles.empty() ? nullptr : &profiles.front().base64});
  }
  return tests;
}

} // namespace nightjar
