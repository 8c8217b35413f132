#include "harness/detect/window.h"

#include <algorithm>

namespace nightjar {

std::size_t Window::countValues(Id test, std::uint32_t metric, std::size_t from,
                                std::size_t to) const {
  const auto key = [](const SummaryCell& cell) {
    return std::pair<Id, std::uint32_t>(cell.test, cell.metric);
  };
  std::size_t count = 0;
  for (std::size_t run = from; run < to; ++run)
    count += std::ranges::binary_search(*summaries[run], std::pair(test, metric), {}, key) ? 1 : 0;
  return count;
}

Window windowAround(Source& machine, Id run) {
  constexpr auto margin = static_cast<std::ptrdiff_t>(Window::margin);
  // One more on either side tells whether history goes on.
  Window window{.metrics = machine.metrics(),
                .runs = machine.runsAround(run, 3 * Window::margin, 2 * Window::margin + 1)};
  std::vector<RunInfo>& runs = window.runs;
  const std::ptrdiff_t before = std::ranges::find(runs, run, &RunInfo::id) - runs.begin();
  const std::ptrdiff_t after = std::ssize(runs) - 1 - before;
  const std::ptrdiff_t wanted = std::max(2 * margin, 3 * margin - 1 - after);
  window.reachesEnd = after <= 2 * margin;
  window.reachesStart = before <= wanted;
  if (!window.reachesEnd)
    runs.pop_back();
  if (!window.reachesStart)
    runs.erase(runs.begin(), runs.begin() + before - wanted);
  window.summaries = summariesOf(machine, runs);
  return window;
}

} // namespace nightjar
