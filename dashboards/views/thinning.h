// Chooses the points of a long series that are worth drawing.
//
// Averaging would blunt a step and swallow a spike, so points are only ever dropped. Each stretch
// keeps its first, last, least and greatest; beyond that, both sides of every jump that stands out
// of the noise stay, however many there are, and so do the ends of gaps.
#pragma once

#include <span>
#include <vector>

namespace nightjar::views {

/// Which to keep: about `wanted`, and more if the series has more to show. NaN is a gap.
std::vector<bool> thin(std::span<const double> values, std::size_t wanted);

} // namespace nightjar::views
