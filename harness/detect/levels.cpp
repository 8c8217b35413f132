#include "harness/detect/levels.h"

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

double middleInPlace(std::span<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// Without branches: every point of every series passes through here at each submission.
double middleOfFive(const double* values) {
  const double low = std::max(std::min(values[0], values[1]), std::min(values[2], values[3]));
  const double high = std::min(std::max(values[0], values[1]), std::max(values[2], values[3]));
  return std::max(std::min(low, high), std::min(std::max(low, high), values[4]));
}

} // namespace

double middleOf(Values values) {
  std::vector<double> copy(values.begin(), values.end());
  return middleInPlace(copy);
}

std::pair<double, double> extremesOf(Values values) {
  // std::ranges::minmax branches on every pair, and noise makes half of the guesses wrong.
  double least = values[0];
  double most = values[0];
  for (const double value : values) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  return {least, most};
}

std::vector<double> onRelativeScale(Values values) {
  std::vector<double> scaled(values.begin(), values.end());
  if (values.empty())
    return scaled;
  const auto [least, most] = extremesOf(values);
  if (isLogarithmic(least, most)) {
    const double origin = std::log(values[0]);
    for (double& value : scaled)
      value = std::log(value) - origin;
  } else if (const double unit = std::max(most, -least); std::isnormal(unit)) {
    const double factor = 1 / unit;
    const double origin = values[0] * factor;
    for (double& value : scaled)
      value = value * factor - origin;
  }
  return scaled;
}

double noiseOf(Values values) {
  if (values.size() < 3)
    return 0;
  std::vector<double> jumps(values.size() - 1);
  for (std::size_t i = 0; i < jumps.size(); ++i)
    jumps[i] = std::abs(values[i + 1] - values[i]);
  const auto quartile = jumps.begin() + (std::ssize(jumps) - 1) * 3 / 4;
  std::nth_element(jumps.begin(), quartile, jumps.end());
  // For normal noise this is 3.5 standard deviations of a jump.
  const double limit = 3 * *quartile;
  double squares = 0;
  double count = 0;
  for (const double jump : jumps) {
    if (jump <= limit) {
      squares += jump * jump;
      ++count;
    }
  }
  return std::sqrt(squares / count / 2);
}

std::vector<double> clipSpikes(Values values, std::size_t reach, double limit) {
  std::vector<double> clipped(values.size());
  std::vector<double> scratch;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t width = std::min(2 * std::min(reach, i) + 1, values.size());
    const Values around =
        values.subspan(std::min(i - std::min(reach, i), values.size() - width), width);
    if (width != 5)
      scratch.assign(around.begin(), around.end());
    const double middle = width == 5 ? middleOfFive(around.data()) : middleInPlace(scratch);
    clipped[i] = std::min(std::max(values[i], middle - limit), middle + limit);
  }
  return clipped;
}

Sums::Sums(Values values) : sums_(values.size() + 1) {
  for (std::size_t i = 0; i < values.size(); ++i)
    sums_[i + 1] = sums_[i] + values[i];
}

Bounds partition(const Sums& sums, double penalty) {
  // A long flat stretch prunes nothing, and would take quadratic time. Past this many starts, the
  // worse half is dropped.
  constexpr std::size_t mostStarts = 2048;
  struct Start {
    std::size_t index;
    double costBefore;
    double cost;
  };
  std::vector<Start> starts = {{0, 0, 0}};
  std::vector<std::size_t> lastStart(sums.size() + 1);
  for (std::size_t end = 1; end <= sums.size(); ++end) {
    for (Start& start : starts)
      start.cost = start.costBefore - sums.explained(start.index, end);
    const Start best = std::ranges::min(starts, {}, &Start::cost);
    lastStart[end] = best.index;
    std::erase_if(starts, [&](const Start& start) { return start.cost > best.cost + penalty; });
    if (starts.size() > mostStarts) {
      std::ranges::nth_element(starts, starts.begin() + mostStarts / 2, {}, &Start::cost);
      starts.resize(mostStarts / 2);
    }
    starts.push_back({end, best.cost + penalty, 0});
  }
  Bounds bounds = {sums.size()};
  while (bounds.back() != 0)
    bounds.push_back(lastStart[bounds.back()]);
  std::ranges::reverse(bounds);
  return bounds;
}

bool mayHaveBoundary(const Sums& sums, double penalty) {
  const std::size_t size = sums.size();
  const double mean = sums.mean(0, size);
  const auto standsOut = [&](std::size_t from, std::size_t length, double gain) {
    const auto inside = static_cast<double>(length);
    const double excess = sums.sum(from, from + length) - inside * mean;
    return excess * excess * static_cast<double>(size) >
           gain * inside * static_cast<double>(size - length);
  };
  for (std::size_t length = 1; length < size; ++length)
    if (standsOut(0, length, penalty * 0.75))
      return true;
  // A stretch in the middle must pay two penalties, and one of these covers over half of it.
  for (std::size_t length = 3; length < size; length *= 2)
    for (std::size_t from = 1; from + length < size; from += length / 3)
      if (standsOut(from, length, penalty))
        return true;
  return false;
}

} // namespace nightjar
