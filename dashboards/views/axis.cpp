#include "dashboards/views/axis.h"

#include <unordered_set>

namespace nightjar::views {

Axis mergeAxes(const Axis& first, const Axis& second) {
  const auto ordersOf = [](const Axis& axis) {
    std::unordered_set<std::string_view> orders;
    for (const Stop& stop : axis)
      orders.insert(stop.order);
    return orders;
  };
  const auto inFirst = ordersOf(first);
  const auto inSecond = ordersOf(second);
  const auto secondGoesFirst = [&](const Stop& one, const Stop& other) {
    // A stop that both have waits for the other axis to reach it.
    if (inSecond.contains(one.order) || inFirst.contains(other.order))
      return !inFirst.contains(other.order);
    return one.family == other.family ? other.key < one.key : other.time < one.time;
  };

  Axis merged;
  std::unordered_set<std::string_view> placed;
  auto one = first.begin();
  auto other = second.begin();
  while (one != first.end() || other != second.end()) {
    const bool takeSecond =
        one == first.end() ||
        (other != second.end() && (placed.contains(other->order) || secondGoesFirst(*one, *other)));
    const Stop& stop = takeSecond ? *other++ : *one++;
    if (placed.insert(stop.order).second)
      merged.push_back(stop);
  }
  return merged;
}

} // namespace nightjar::views
