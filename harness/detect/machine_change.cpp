#include "harness/detect/machine_change.h"

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

double fractionOf(double before, double after) {
  return before == 0 ? 0 : (after - before) / std::abs(before);
}

/// A small step shows in few of the noisy series one by one, but it shows in the signs of all.
bool moveTogether(Values moves) {
  constexpr std::size_t fewest = 10;
  const double typical = middleOf(moves);
  const auto alike = std::ranges::count_if(moves, [&](double move) { return move * typical > 0; });
  return moves.size() >= fewest && std::abs(typical) >= leastStep &&
         5 * alike >= 4 * std::ssize(moves);
}

} // namespace

MachineChanges::MachineChanges(const Window& window) : window_(window) {
  for (std::size_t run = 1; run < window.runs.size(); ++run)
    if (window.runs[run].descriptionId != window.runs[run - 1].descriptionId)
      changes_.push_back({run});
  // One that changes at most runs, as it would with an uptime in it, says nothing.
  if (changes_.size() > std::max<std::size_t>(2, window.runs.size() / 2))
    changes_.clear();
}

void MachineChanges::observe(std::uint32_t metric, std::span<const std::size_t> runs,
                             Values values) {
  constexpr std::size_t vicinity = 5;
  for (Change& change : changes_) {
    const std::size_t at = std::ranges::lower_bound(runs, change.run) - runs.begin();
    const std::size_t before = std::min(vicinity, at);
    const std::size_t after = std::min(vicinity, values.size() - at);
    if (before != 0 && after != 0)
      change.moves[metric].push_back(fractionOf(middleOf(values.subspan(at - before, before)),
                                                middleOf(values.subspan(at, after))));
  }
}

void MachineChanges::observeTest(std::span<const std::size_t> passed) {
  for (Change& change : changes_)
    change.testsPassingBefore += std::ranges::binary_search(passed, change.run - 1) ? 1 : 0;
}

void MachineChanges::blameFor(const Change& change, std::uint32_t metric,
                              const std::vector<Sighting*>& sightings, bool biggerIsBetter) {
  // A series that fares so much worse than the rest has a cause of its own as well.
  constexpr std::size_t fewestToCompare = 5;
  constexpr double deviations = 9;
  constexpr double leastExcess = 0.05;
  double typical = 0;
  double mostExcess = HUGE_VAL;
  if (const auto found = change.moves.find(metric); found != change.moves.end()) {
    const std::vector<double>& moves = found->second;
    if (2 * sightings.size() <= moves.size() && !moveTogether(moves))
      return;
    typical = middleOf(moves);
    std::vector<double> distances;
    distances.reserve(moves.size());
    for (const double move : moves)
      distances.push_back(std::abs(move - typical));
    if (moves.size() >= fewestToCompare)
      mostExcess = std::max(leastExcess, deviations * middleOf(distances));
  } else if (2 * sightings.size() <= change.testsPassingBefore) {
    return;
  }
  for (Sighting* sighting : sightings) {
    const double excess =
        (fractionOf(sighting->before, sighting->after) - typical) * (biggerIsBetter ? -1 : 1);
    if (!sighting->worse || excess < mostExcess)
      sighting->state = AlertState::Machine;
  }
}

void MachineChanges::blame(std::vector<Sighting>& sightings) const {
  for (const Change& change : changes_) {
    const auto spans = [&](const Sighting::Place& place) {
      return place.good < change.run && change.run <= place.bad;
    };
    std::map<std::uint32_t, std::vector<Sighting*>> byMetric;
    for (Sighting& sighting : sightings)
      if (std::ranges::any_of(sighting.places, spans))
        byMetric[sighting.metric].push_back(&sighting);
    for (const auto& [metric, there] : byMetric)
      blameFor(change, metric, there, window_.metrics[metric].biggerIsBetter);
  }
}

} // namespace nightjar
