#include "dashboards/views/thinning.h"

#include "harness/detect/levels.h"

#include <algorithm>
#include <cmath>

namespace nightjar::views {

std::vector<bool> thin(std::span<const double> values, std::size_t wanted) {
  constexpr std::size_t keptOfStretch = 4;
  constexpr double deviations = 5;
  constexpr double leastJump = 0.001;
  std::vector<bool> kept(values.size(), values.size() <= wanted);
  if (values.size() <= wanted)
    return kept;

  kept.front() = kept.back() = true;
  std::vector<std::size_t> places;
  std::vector<double> finite;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i > 0 && std::isfinite(values[i]) != std::isfinite(values[i - 1]))
      kept[i - 1] = kept[i] = true;
    if (std::isfinite(values[i])) {
      places.push_back(i);
      finite.push_back(values[i]);
    }
  }

  const std::vector<double> scaled = onRelativeScale(finite);
  const std::size_t stretches = std::max<std::size_t>(wanted / keptOfStretch, 1);
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    const std::size_t first = stretch * scaled.size() / stretches;
    const std::size_t end = (stretch + 1) * scaled.size() / stretches;
    if (first == end)
      continue;
    const auto [least, most] = std::minmax_element(&scaled[first], scaled.data() + end);
    for (const double* point : {&scaled[first], least, most, &scaled[end - 1]})
      kept[places[point - scaled.data()]] = true;
  }

  // A machine may have been quiet for one year and noisy the next.
  constexpr std::size_t era = 100;
  for (std::size_t first = 0; first < scaled.size(); first += era) {
    const std::size_t end = std::min(first + era, scaled.size());
    const std::size_t start = end - std::min(era, end);
    const double jump =
        std::max(leastJump, deviations * noiseOf(std::span(scaled).subspan(start, end - start)));
    for (std::size_t i = std::max<std::size_t>(first, 1); i < end; ++i)
      if (std::abs(scaled[i] - scaled[i - 1]) > jump)
        kept[places[i - 1]] = kept[places[i]] = true;
  }
  return kept;
}

} // namespace nightjar::views
