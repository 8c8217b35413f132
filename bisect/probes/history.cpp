#include "bisect/probes/history.h"

#include "bisect/revert/revert_plan.h"
#include "bisect/revert/reverted_tree.h"
#include "harness/support/log.h"

#include <set>

namespace nightjar {
namespace {

bool hasParent(Compiler& compiler, const std::string& commit) {
  return compiler.hasHistory() && !compiler.repository().parents(commit).empty();
}

} // namespace

Strings lineFrom(Compiler& compiler, const std::string& good, const std::string& bad) {
  Strings line = compiler.line(good, bad);
  if (line.empty() || line.front() == good || !compiler.hasHistory() ||
      !compiler.repository().isAncestor(good, bad))
    return line;
  return descent(compiler.repository(), good, bad);
}

std::optional<std::size_t> findUndoing(Compiler& compiler, const std::string& culprit,
                                       const Strings& line, std::size_t start) {
  // Each try is a merge. Only a change that is known to have gone is worth any number of them.
  constexpr int mostTries = 64;
  if (!hasParent(compiler, culprit) || start + 1 >= line.size())
    return std::nullopt;
  const Repository& repository = compiler.repository();
  const auto isGoneAt = [&](const std::string& commit) {
    return applyRevert(repository, commit, culprit).kind == RevertedTree::Kind::AlreadyGone;
  };
  const Strings later = repository.touchingFilesOf(culprit, line.back());
  const std::set<std::string> touching(later.begin(), later.end());
  int tries = 0;
  for (std::size_t i = start + 1; i < line.size(); ++i) {
    if (!touching.contains(line[i]))
      continue;
    if (isGoneAt(line[i]))
      return isGoneAt(line[start]) ? std::nullopt : std::optional(i);
    if (++tries == mostTries && !isGoneAt(line.back()))
      break;
  }
  return std::nullopt;
}

std::optional<std::string> findPass(Compiler& compiler, Gauge& gauge, const std::string& culprit,
                                    const Strings& line) {
  const auto passes = [&](const std::string& revision) {
    log::progress("probing " + shortId(revision));
    const std::optional<Reading> reading = gauge.read(revision);
    return reading && reading->value == 0;
  };
  const auto signatureAt = [&](const std::string& revision) {
    const std::optional<Reading> reading = gauge.read(revision);
    return reading ? std::optional(reading->signature) : std::nullopt;
  };
  if (line.size() < 3)
    return std::nullopt;
  if (const std::optional<std::size_t> undoing = findUndoing(compiler, culprit, line);
      undoing && passes(line[*undoing]))
    return line[*undoing];
  if (hasParent(compiler, culprit))
    for (const std::string& fix : compiler.repository().possibleFixes(culprit, line.back()))
      if (contains(line, fix) && passes(fix))
        return fix;
  const std::optional<std::string> sought = signatureAt(line.back());
  if (signatureAt(line.front()) == sought)
    return std::nullopt;
  for (std::size_t low = 0, high = line.size() - 1; low + 1 < high;) {
    const std::size_t middle = low + (high - low) / 2;
    if (passes(line[middle]))
      return line[middle];
    (signatureAt(line[middle]) == sought ? high : low) = middle;
  }
  return std::nullopt;
}

} // namespace nightjar
