#include "compiler/regalloc/disjoint_sets.h"
#include "compiler/regalloc/live_ranges.h"

namespace nj {
namespace {

using Stretch = RegisterRanges::Stretch;
using Run = std::span<const Stretch>;

/// Both runs are sorted, and neither overlaps itself.
bool conflict(Run few, Run many) {
  auto at = many.begin();
  for (const Stretch& stretch : few) {
    if (at != many.end() && at->end <= stretch.start)
      at = std::ranges::upper_bound(at, many.end(), stretch.start, {}, &Stretch::end);
    for (auto other = at; other != many.end() && other->start < stretch.end; ++other)
      if (other->contents != stretch.contents)
        return true;
  }
  return false;
}

void mergeRuns(Run left, Run right, std::vector<Stretch>& merged) {
  merged.clear();
  merged.reserve(left.size() + right.size());
  // Most often the left one is short, so the right one is copied in long stretches.
  const auto append = [&](Run run) {
    for (; !run.empty() && !merged.empty() && merged.back().end > run[0].start;
         run = run.subspan(1))
      merged.back().end = std::max(merged.back().end, run[0].end);
    merged.insert(merged.end(), run.begin(), run.end());
  };
  for (const Stretch& stretch : left) {
    const auto later = std::ranges::find_if(
        right, [&](const Stretch& other) { return other.start > stretch.start; });
    if (later != right.begin())
      append({right.begin(), later});
    right = {later, right.end()};
    if (!merged.empty() && merged.back().end > stretch.start)
      merged.back().end = std::max(merged.back().end, stretch.end);
    else
      merged.push_back(stretch);
  }
  append(right);
}

class Coalescer {
public:
  explicit Coalescer(const RegisterRanges& registers)
      : registers_(registers), sets_(registers.starts.size()),
        groupOf_(registers.starts.size(), noIndex) {}

  std::uint32_t find(std::uint32_t index) { return sets_.find(index); }

  void tryJoin(std::uint32_t large, std::uint32_t small) {
    large = find(large);
    small = find(small);
    if (large == small)
      return;
    if (sizeOf(large) < sizeOf(small))
      std::swap(large, small);
    const Run added = whole(small);
    if (conflict(added, settled(large)) || conflict(added, recent(large)))
      return;
    if (groupOf_[large] == noIndex) {
      mergeRuns(added, settled(large), scratch_);
      groupOf_[large] = groups_.size();
      groups_.emplace_back().settled.swap(scratch_);
    } else {
      extend(large, added);
    }
    if (groupOf_[small] != noIndex)
      groups_[groupOf_[small]] = {};
    sets_.join(large, small);
  }

  Run whole(std::uint32_t root) {
    if (!recent(root).empty()) {
      Group& group = groups_[groupOf_[root]];
      mergeRuns(group.settled, group.recent, scratch_);
      group.settled.swap(scratch_);
      group.recent.clear();
    }
    return settled(root);
  }

private:
  /// Small additions wait in a run of their own, or a phi with 10,000 inputs would take quadratic
  /// time.
  struct Group {
    std::vector<Stretch> settled;
    std::vector<Stretch> recent;
  };

  void extend(std::uint32_t root, Run added) {
    Group& group = groups_[groupOf_[root]];
    if (added.empty())
      return;
    // Copies of equal cost come in the order of their code, so most additions go at an end.
    for (std::vector<Stretch>* run : {&group.settled, &group.recent})
      if (run->empty() || run->back().end <= added.front().start) {
        run->insert(run->end(), added.begin(), added.end());
        return;
      }
    mergeRuns(added, group.recent, scratch_);
    group.recent.swap(scratch_);
    if (group.recent.size() * group.recent.size() > 4 * group.settled.size())
      whole(root);
  }

  Run settled(std::uint32_t root) const {
    return groupOf_[root] == noIndex ? registers_.of(root) : Run(groups_[groupOf_[root]].settled);
  }
  std::size_t sizeOf(std::uint32_t root) const {
    return settled(root).size() + recent(root).size();
  }
  Run recent(std::uint32_t root) const {
    return groupOf_[root] == noIndex ? Run() : Run(groups_[groupOf_[root]].recent);
  }

  const RegisterRanges& registers_;
  DisjointSets sets_;
  std::vector<std::uint32_t> groupOf_;
  std::vector<Group> groups_;
  std::vector<Stretch> scratch_;
};

void addValue(LiveRanges& ranges, Run stretches, ClassId registerClass) {
  std::vector<Segment>& segments = ranges.segments;
  const auto first = static_cast<std::uint32_t>(segments.size());
  for (const Stretch& stretch : stretches) {
    if (segments.size() != first && segments.back().block == stretch.block &&
        segments.back().end >= stretch.start)
      segments.back().end = stretch.end;
    else
      segments.push_back({stretch.start, stretch.end, stretch.block});
  }
  ranges.values.push_back({.firstSegment = first,
                           .endSegment = static_cast<std::uint32_t>(segments.size()),
                           .registerClass = registerClass});
}

} // namespace

std::vector<ValueId> coalesce(const Function& function, RegisterRanges& registers,
                              LiveRanges& ranges) {
  Coalescer coalescer(registers);
  std::ranges::sort(registers.affinities, {}, [](const RegisterRanges::Affinity& affinity) {
    return std::pair(-affinity.cost, affinity.rank);
  });
  for (const RegisterRanges::Affinity& affinity : registers.affinities)
    coalescer.tryJoin(affinity.to, affinity.from);

  std::vector<ValueId> valueOf(function.registerClasses.size(), noIndex);
  ranges.values.reserve(valueOf.size());
  ranges.segments.reserve(registers.stretches.size());
  for (std::uint32_t index = 0; index < valueOf.size(); ++index) {
    if (registers.of(index).empty())
      continue;
    const std::uint32_t root = coalescer.find(index);
    if (valueOf[root] == noIndex) {
      valueOf[root] = ranges.values.size();
      addValue(ranges, coalescer.whole(root), function.registerClasses[root]);
    }
    valueOf[index] = valueOf[root];
  }
  return valueOf;
}

} // namespace nj
