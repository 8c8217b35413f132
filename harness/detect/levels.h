// Fits a series with flat stretches. These are the parts that `nightjar detect` (change_points.h)
// and the alerts (series_judge.h) share: the series' own noise, spikes cut down to size, and the
// partition with the least squared error for a penalty on each boundary.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace nightjar {

using Values = std::span<const double>;

/// The smallest step and the smallest drift that count, as fractions.
constexpr double leastStep = 0.005;
constexpr double leastDrift = 0.015;
/// No series is taken to be steadier than this.
constexpr double leastNoise = leastStep / 8;

/// The median; of an even number, the upper one, so that it is a value that was measured.
double middleOf(Values values);

/// The least and the greatest.
std::pair<double, double> extremesOf(Values values);

/// The values on a scale where a difference of 0.01 is about 1%: logarithms, or, if the values
/// lie close together or are not all positive, fractions of the largest.
std::vector<double> onRelativeScale(Values values);
inline bool isLogarithmic(double least, double most) {
  return least > 0 && most > 1.2 * least;
}

/// The standard deviation of one point, from the differences between neighbours, of which steps
/// and spikes are left out. It is 0 if three quarters of the points repeat the one before.
double noiseOf(Values values);

/// Moves each point to within `limit` of the median of its `reach` neighbours on either side.
/// Steps stay sharp, and excursions of up to `reach` points vanish. The first point is kept.
std::vector<double> clipSpikes(Values values, std::size_t reach, double limit);

/// Sums over any stretch [from, to) of a series, in constant time.
class Sums {
public:
  explicit Sums(Values values);

  std::size_t size() const { return sums_.size() - 1; }
  double sum(std::size_t from, std::size_t to) const { return sums_[to] - sums_[from]; }
  double mean(std::size_t from, std::size_t to) const {
    return sum(from, to) / static_cast<double>(to - from);
  }
  /// What a level of its own takes off the stretch's sum of squares.
  double explained(std::size_t from, std::size_t to) const {
    return sum(from, to) * mean(from, to);
  }

private:
  std::vector<double> sums_;
};

/// The index at which each stretch starts, and lastly the size of the series.
using Bounds = std::vector<std::size_t>;

/// Optimal partitioning, with the pruning of Killick, Fearnhead and Eckley (PELT).
Bounds partition(const Sums& sums, double penalty);

/// Whether partition() could find a boundary, in linear time. It errs towards yes.
bool mayHaveBoundary(const Sums& sums, double penalty);

} // namespace nightjar
