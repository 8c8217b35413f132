#include "bisect/explain/isolate.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <set>

namespace nightjar::explain {
namespace {

using Condition = std::function<bool(const Parts&)>;

Parts with(const Parts& some, const Parts& more) {
  Parts all;
  std::ranges::set_union(some, more, std::back_inserter(all));
  return all;
}

Parts without(const Parts& some, const Parts& dropped) {
  Parts rest;
  std::ranges::set_difference(some, dropped, std::back_inserter(rest));
  return rest;
}

/// Drops single parts, and pairs: two that only agree with each other leave together or not at all.
Parts prune(const Parts& parts, const Condition& holds) {
  for (std::size_t i = 0; i < parts.size(); ++i)
    for (std::size_t j = i; j < parts.size(); ++j)
      if (const Parts fewer = without(parts, with({parts[i]}, {parts[j]}));
          !fewer.empty() && holds(fewer))
        return prune(fewer, holds);
  return parts;
}

/// A small subset for which `holds`, given that it does for all. Each member costs one halving.
std::optional<Parts> shrink(Parts rest, const Condition& holds) {
  Parts needed;
  while (!holds(needed)) {
    if (rest.empty() || needed.size() == largestIsolation)
      return std::nullopt;
    const std::size_t length =
        halve(0, rest.size(), [&](std::size_t first) {
          return showing(holds(with(needed, {rest.begin(), rest.begin() + std::ptrdiff_t(first)})));
        }).second;
    needed = with(needed, {rest[length - 1]});
    rest.resize(length - 1);
  }
  return prune(needed, holds);
}

std::optional<Isolation> search(const Parts& all, const std::function<Showing(const Parts&)>& mix) {
  const Condition shows = [&](const Parts& bad) { return mix(bad) == Showing::Present; };
  const Condition cures = [&](const Parts& good) {
    return mix(without(all, good)) == Showing::Absent;
  };
  if (!shows(all) || !cures(all))
    return std::nullopt;
  const std::optional<Parts> enough = shrink(all, shows);
  if (enough && cures(*enough))
    return Isolation{*enough};
  const std::optional<Parts> cure = shrink(all, cures);
  if (!cure)
    return enough ? std::optional(Isolation{*enough, false}) : std::nullopt;
  const std::optional<Parts> accomplices =
      shrink(without(all, *cure), [&](const Parts& more) { return shows(with(*cure, more)); });
  if (!accomplices || !cures(with(*cure, *accomplices)))
    return std::nullopt;
  return Isolation{with(*cure, *accomplices)};
}

} // namespace

std::optional<Isolation> isolate(std::size_t count, const std::function<Showing(const Parts&)>& mix,
                                 int rechecks) {
  Parts all(count);
  std::iota(all.begin(), all.end(), 0);
  std::map<Parts, Showing> tried;
  std::optional<Isolation> found = search(all, [&](const Parts& bad) {
    if (!tried.contains(bad))
      tried.emplace(bad, mix(bad));
    return tried.at(bad);
  });
  for (int i = 0; found && i < rechecks; ++i)
    if (!found->cures || mix(found->parts) != Showing::Present ||
        mix(without(all, found->parts)) != Showing::Absent)
      return std::nullopt;
  return found;
}

std::pair<std::size_t, std::size_t> halve(std::size_t low, std::size_t high,
                                          const std::function<Showing(std::size_t)>& showsAt) {
  std::set<std::size_t> unclear;
  const auto narrow = [&] {
    // Unclear points come in stretches, so the tries after the middle are far apart.
    for (const std::size_t eighths : {4, 2, 6, 1, 7, 0, 8}) {
      const std::size_t at = std::clamp(low + (high - low) * eighths / 8, low + 1, high - 1);
      const Showing seen = unclear.contains(at) ? Showing::Unclear : showsAt(at);
      if (seen != Showing::Unclear) {
        (seen == Showing::Present ? high : low) = at;
        return true;
      }
      unclear.insert(at);
    }
    return false;
  };
  constexpr std::size_t mostUnclear = 16;
  while (high - low > 1 && unclear.size() < mostUnclear && narrow()) {
  }
  return {low, high};
}

} // namespace nightjar::explain
