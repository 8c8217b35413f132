#include "bisect/night/closing.h"

#include "bisect/revert/publish.h"
#include "bisect/revert/reverted_tree.h"
#include "bisect/revert/tree_merge.h"
#include "harness/store/revert_store.h"

#include <fmt/core.h>

#include <algorithm>

namespace nightjar {
namespace {

using Kind = RevertedTree::Kind;

Kind revertAt(Compiler& compiler, const std::string& base, const std::string& commit) {
  return applyRevert(compiler.repository(), base, commit, compiler.config().paths).kind;
}

/// Narrows the cure to one commit where the history shows it. Returns the note that tells of it.
std::string locate(Compiler& compiler, Cure& cure) {
  if (cure.since == cure.until)
    return fmt::format(
        "gone at {} with no new commit; the config, the suite or the machine changed",
        shortId(cure.until));
  if (!compiler.hasHistory() || !compiler.repository().isAncestor(cure.since, cure.until))
    return "fixed by " + shortId(cure.until);
  Strings line = compiler.repository().between(cure.since, cure.until, compiler.config().paths);
  if (compiler.has(cure.culprit) &&
      revertAt(compiler, cure.until, cure.culprit) == Kind::AlreadyGone) {
    const auto undoing = std::ranges::partition_point(line, [&](const std::string& commit) {
      return !compiler.repository().isAncestor(cure.culprit, commit) ||
             revertAt(compiler, commit, cure.culprit) != Kind::AlreadyGone;
    });
    if (undoing != line.end()) {
      cure.until = *undoing;
      cure.since = compiler.repository().parents(*undoing).at(0);
    }
    return "reverted by " + shortId(cure.until);
  }
  if (line.size() > 1)
    return fmt::format("fixed after {}, by {} at the latest", shortId(cure.since),
                       shortId(cure.until));
  return "fixed by " + shortId(line.empty() ? cure.until : line[0]);
}

bool relands(Compiler& compiler, const std::string& commit, const std::string& culprit) {
  if (!compiler.has(culprit))
    return false;
  const Repository& repository = compiler.repository();
  const Kind before = revertAt(compiler, repository.parents(commit).at(0), culprit);
  const Kind after = revertAt(compiler, commit, culprit);
  if (before == Kind::Applied || after == Kind::AlreadyGone)
    return false;
  // A reland that has been mended no longer has the same lines, but says what it is.
  const std::string message = repository.message(commit);
  return (before == Kind::AlreadyGone && after == Kind::Applied) ||
         contains(message, culprit.substr(0, 7)) ||
         contains(firstLine(message), "\"" + repository.describe(culprit).subject + "\"");
}

bool undoesCure(Compiler& compiler, const std::string& commit, const Cure& cure) {
  constexpr std::size_t mostFiles = 200;
  constexpr std::size_t mostTried = 32;
  if (!compiler.has(cure.since) || !compiler.has(cure.until))
    return false;
  const Repository& repository = compiler.repository();
  Strings files = changedFiles(repository, commit + "^", commit, compiler.config().paths);
  files.resize(std::min(files.size(), mostFiles));
  for (std::string& file : files)
    file.insert(0, ":(literal)");
  Strings fixes = repository.between(cure.since, cure.until, files);
  fixes.resize(std::min(fixes.size(), mostTried));
  return std::ranges::any_of(fixes, [&](const std::string& fix) {
    return !repository.parents(fix).empty() &&
           revertAt(compiler, commit, fix) == Kind::AlreadyGone &&
           revertAt(compiler, repository.parents(commit).at(0), fix) != Kind::AlreadyGone;
  });
}

bool shareSeries(const Regression& one, const Regression& other) {
  return std::ranges::any_of(one.changes, [&](const Change& change) {
    return std::ranges::any_of(other.changes,
                               [&](const Change& each) { return each.sameSeries(change); });
  });
}

} // namespace

void closeRegression(Runner& runner, Regression& regression, const std::string& since,
                     const std::string& until) {
  Compiler& compiler = runner.compiler(regression.compiler);
  Cure cure{regression.culprit(), since, until};
  regression.state = RegressionState::Fixed;
  regression.note = locate(compiler, cure);
  // A night reports the end only of what it has announced, and a landing must not go unreported.
  regression.announced = hasLanded(runner, regression) || regression.announced;
  Transaction transaction(runner.database());
  runner.regressions().save(regression);
  addCure(runner.database(), regression.id, cure);
  transaction.commit();
}

void reopenIfReturned(Runner& runner, Regression& regression) {
  if (!loadCures(runner.database(), regression.id).empty())
    return;
  Compiler& compiler = runner.compiler(regression.compiler);
  const std::string culprit = regression.culprit();
  std::vector<Regression> all = runner.regressions().list(false, regression.compiler);
  std::ranges::reverse(all);
  for (Regression& old : all) {
    if (old.state != RegressionState::Fixed || !shareSeries(old, regression))
      continue;
    const std::vector<Cure> cures = loadCures(runner.database(), old.id);
    if (std::ranges::none_of(cures, [&](const Cure& cure) {
          return compiler.repository().isAncestor(cure.since, culprit) &&
                 (relands(compiler, culprit, cure.culprit) || undoesCure(compiler, culprit, cure));
        }))
      continue;

    const std::string& first = cures.front().culprit;
    old.note = fmt::format("it has returned; it was {}{}", old.note,
                           first.empty() ? "" : ", and its first culprit was " + shortId(first));
    old.state = RegressionState::Open;
    old.verdict = regression.verdict;
    old.candidates = regression.candidates;
    old.confidence = regression.confidence;
    old.checked = regression.checked;
    old.announced = regression.announced;
    old.changes = regression.changes;
    old.revert.reset();
    regression.state = RegressionState::Merged;
    regression.note = fmt::format("it is the return of regression {}", old.id);
    Transaction transaction(runner.database());
    runner.regressions().save(regression);
    runner.regressions().save(old);
    transaction.commit();
    regression = std::move(old);
    return;
  }
}

} // namespace nightjar
