#include "bisect/search/notebook.h"

#include <algorithm>
#include <numeric>

namespace nightjar {

void Notebook::identify(Position position, const Reading& reading) {
  if (const auto [known, isNew] = identities_.emplace(position, reading.identity);
      !isNew && known->second != reading.identity)
    known->second.clear();
}

void Notebook::add(Position position, const Reading& reading) {
  observations_.push_back({position, reading.value});
  identify(position, reading);
}

std::optional<Reading> Notebook::read(Position position, Gauge::Effort effort) {
  constexpr int mostAttempts = 6000;
  if (++attempts_ > mostAttempts)
    throw OutOfBudget();
  return oracle_.read(position, effort);
}

std::optional<double> Notebook::sample(Position position) {
  const std::optional<Reading> reading = read(position, Gauge::Effort::Sample);
  if (!reading)
    return std::nullopt;
  add(position, *reading);
  return reading->value;
}

bool Notebook::warmUp(Position position, Gauge::Effort effort) {
  const std::optional<Reading> reading = read(position, effort);
  if (reading && isBinary())
    add(position, *reading);
  else if (reading)
    identify(position, *reading);
  return reading.has_value();
}

std::optional<SamplePair> Notebook::samplePair(Position earlier, Position later, bool laterFirst) {
  const std::optional<double> first = sample(laterFirst ? later : earlier);
  const std::optional<double> second = sample(laterFirst ? earlier : later);
  if (!first || !second)
    return std::nullopt;
  return laterFirst ? SamplePair{*second, *first} : SamplePair{*first, *second};
}

bool Notebook::areIdentical(Position one, Position other) const {
  return identities_.contains(one) && identities_.contains(other) && !identities_.at(one).empty() &&
         identities_.at(one) == identities_.at(other);
}

double trimmedMean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t cut = (values.size() + 3) / 6;
  return mean(std::span(values).subspan(cut, values.size() - 2 * cut));
}

double mean(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

} // namespace nightjar
