#include "harness/formats/submission_builder.h"

#include "harness/formats/lnt_profile.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace nightjar {

std::string checkedName(std::string_view name, std::string_view what, const Place& place) {
  if (name.empty())
    place.refuse("{} is empty", what);
  const auto startsCharacter = [](char c) { return (c & 0xC0) != 0x80; };
  if (static_cast<std::size_t>(std::ranges::count_if(name, startsCharacter)) > limit::name)
    place.refuse("{} is longer than the limit of {} characters: {}", what, limit::name, cite(name));
  std::string text = toUtf8(name);
  if (text != name)
    place.refuse("{} holds a NUL or is not valid Unicode: {}", what, cite(name));
  return text;
}

std::uint32_t knownMetric(const SuiteSchema& schema, std::string_view name, const Place& place) {
  if (const std::optional<std::uint32_t> metric = schema.findMetric(name))
    return *metric;
  Strings known;
  for (const MetricSchema& metric : schema.metrics)
    known.push_back(metric.name);
  place.refuse("the metric {} is unknown in the suite {}{}", cite(name), cite(schema.name),
               suggestion(toUtf8(name.substr(0, limit::name)), known, "metrics"));
}

std::uint32_t SubmissionBuilder::Names::indexOf(std::string_view name, std::string_view what,
                                                const Place& place) {
  const auto [found, isNew] = indexes.try_emplace(std::string(name), list.size());
  if (isNew)
    list.push_back(checkedName(name, what, place));
  return found->second;
}

std::uint32_t SubmissionBuilder::test(std::string_view name, const Place& place) {
  return tests_.indexOf(name, "a test's name", place);
}

void SubmissionBuilder::add(Slot slot, double value, const Place& place) {
  if (entries_.size() == limit::values)
    place.refuse("holds more than the limit of {} values", limit::values);
  entries_.push_back({slot, static_cast<std::uint32_t>(place.line), value});
}

void SubmissionBuilder::addNumber(Slot slot, double value, const Place& place) {
  const MetricSchema& metric = schema_->metrics[slot.metric];
  if (metric.type == MetricType::Hash)
    place.refuse("{} is a hash in the suite {}, not a number", metric.name, cite(schema_->name));
  if (metric.type == MetricType::Status) {
    if (value != std::trunc(value) || std::abs(value) > INT32_MAX)
      place.refuse("{} must be 0 (passed), 1 (failed) or 2 (expected failure), not {}", metric.name,
                   value);
    value = static_cast<std::int32_t>(value);
  }
  add(slot, std::isnan(value) ? std::nan("") : value, place);
}

void SubmissionBuilder::addHash(Slot slot, std::string_view hash, const Place& place) {
  const MetricSchema& metric = schema_->metrics[slot.metric];
  if (metric.type != MetricType::Hash)
    place.refuse("{} must be a number, not {}", metric.name, cite(hash));
  add(slot, hash.empty() ? gapValue : hashes_.indexOf(hash, metric.name, place), place);
}

void SubmissionBuilder::addValue(Slot slot, Value value) {
  const MetricSchema& metric = schema_->metrics[slot.metric];
  if (value.is(Value::Kind::Null))
    addGap(slot, value.place());
  else if (metric.type == MetricType::Hash)
    addHash(slot, value.text(metric.name), value.place());
  else
    addNumber(slot, value.number(metric.name), value.place());
}

std::uint32_t SubmissionBuilder::addValues(Slot slot, Value values) {
  if (!values.is(Value::Kind::List)) {
    addValue(slot, values);
    return 1;
  }
  std::uint32_t count = 0;
  for (const Value value : values.items("")) {
    addValue(slot, value);
    slot.sample += slot.sample == Slot::next ? 0 : 1;
    ++count;
  }
  return count;
}

void SubmissionBuilder::addProfile(std::uint32_t test, std::string_view base64,
                                   const Place& place) {
  std::optional<std::string> profile = checkedProfile(base64);
  if (!profile)
    place.refuse("the profile of {} is not an LNT profile in base64", cite(tests_.list[test]));
  profiles_.emplace(test, std::move(*profile));
}

void SubmissionBuilder::addProfiles(std::uint32_t test, Value profiles) {
  if (profiles.is(Value::Kind::List))
    for (const Value profile : profiles.items(""))
      addProfiles(test, profile);
  else if (!profiles.is(Value::Kind::Null))
    addProfile(test, profiles.text("a profile"), profiles.place());
}

void SubmissionBuilder::addCell(std::span<const Entry> entries, Submission& submission) const {
  std::vector<double>& values = submission.values;
  const std::size_t first = values.size();
  std::size_t sample = 0;
  for (const auto& [slot, line, value] : entries) {
    const Place place{submission.origin, line};
    if (slot.sample < sample)
      place.refuse("{} has two values for one sample of {}", cite(tests_.list[slot.test]),
                   schema_->metrics[slot.metric].name);
    sample = slot.sample == Slot::next ? sample : slot.sample;
    if (!isGap(value)) {
      if (first + sample >= limit::values)
        place.refuse("holds more than the limit of {} values, gaps included", limit::values);
      values.resize(first + sample, gapValue);
      values.push_back(value);
    }
    ++sample;
  }
  if (values.size() > first)
    submission.cells.push_back({entries[0].slot.test, entries[0].slot.metric,
                                static_cast<std::uint32_t>(first),
                                static_cast<std::uint32_t>(values.size() - first)});
}

Submission SubmissionBuilder::finish(Submission head) {
  // The sort must keep the file's order among samples that have no number.
  const auto key = [&](std::uint32_t index) {
    const Slot& slot = entries_[index].slot;
    return std::tuple(slot.test, slot.metric, slot.sample, index);
  };
  std::vector<std::uint32_t> order(entries_.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(order, {}, key))
    std::ranges::sort(order, {}, key);

  head.schema = *schema_;
  head.values.reserve(entries_.size());
  std::vector<Entry> cell;
  for (const std::uint32_t index : order) {
    const Entry& entry = entries_[index];
    if (!cell.empty() &&
        (cell[0].slot.test != entry.slot.test || cell[0].slot.metric != entry.slot.metric)) {
      addCell(cell, head);
      cell.clear();
    }
    cell.push_back(entry);
  }
  if (!cell.empty())
    addCell(cell, head);

  // Tests for which nothing came are dropped, and the others move up.
  auto nextCell = head.cells.begin();
  for (std::uint32_t test = 0; test < tests_.list.size(); ++test) {
    const auto kept = static_cast<std::uint32_t>(head.tests.size());
    const auto firstCell = nextCell;
    for (; nextCell != head.cells.end() && nextCell->test == test; ++nextCell)
      nextCell->test = kept;
    const auto profile = profiles_.find(test);
    if (profile != profiles_.end())
      head.profiles.push_back({kept, std::move(profile->second)});
    if (nextCell != firstCell || profile != profiles_.end())
      head.tests.push_back(std::move(tests_.list[test]));
  }
  head.hashes = std::move(hashes_.list);
  *this = SubmissionBuilder(*schema_);
  return head;
}

} // namespace nightjar
