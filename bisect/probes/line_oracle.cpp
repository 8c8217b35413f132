#include "bisect/probes/line_oracle.h"

#include <algorithm>

namespace nightjar {
namespace {

Strings traitsOf(const Reading& reading) {
  return split(reading.signature + "\n", '\n');
}

} // namespace

void SoughtFailure::see(const std::string& revision, const Reading& reading) {
  if (revision != badEnd_ || reading.kind.empty())
    return;
  ++atBadEnd_[reading.kind];
  for (const std::string& trait : traitsOf(reading))
    traits_.insert(trait);
}

bool SoughtFailure::matches(const Reading& reading) const {
  if (reading.kind.empty() || atBadEnd_.empty() || admitted_.contains(reading.kind))
    return true;
  if (const Strings traits = traitsOf(reading);
      traits.size() > 1 && std::ranges::none_of(traits, [&](const std::string& trait) {
        return traits_.contains(trait);
      }))
    return false;
  // One fault can end in two ways, by chance.
  const auto seen = atBadEnd_.find(reading.kind);
  return seen != atBadEnd_.end() && std::ranges::all_of(atBadEnd_, [&](const auto& other) {
           return 3 * seen->second >= other.second;
         });
}

LineOracle::LineOracle(Prober& prober, SoughtFailure& sought, const Strings& line)
    : prober_(prober), sought_(sought), line_(line) {
  for (const std::string& revision : line) {
    if (prober.built().contains(revision))
      built_.insert(positions_.size());
    positions_.emplace(revision, positions_.size());
  }
}

std::optional<Reading> LineOracle::read(Position position, Gauge::Effort effort) {
  std::optional<Reading> reading = prober_.read(line_[position], effort);
  built_.insert(position);
  if (reading)
    sought_.see(line_[position], *reading);
  return reading && sought_.matches(*reading) ? reading : std::nullopt;
}

void LineOracle::buildTogether(const Positions& positions) {
  Strings revisions;
  for (const Position position : positions)
    revisions.push_back(line_[position]);
  prober_.buildTogether(revisions);
  built_.insert(positions.begin(), positions.end());
}

std::optional<Position> LineOracle::find(const std::string& revision) const {
  const auto found = positions_.find(revision);
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

} // namespace nightjar
