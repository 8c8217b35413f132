#include "bisect/revert/revert.h"

#include "bisect/revert/reverted_tree.h"
#include "bisect/revert/trial.h"
#include "harness/formats/amounts.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

std::string reproductionCommand(const Runner& runner, const Regression& regression) {
  const Change first = bySeverity(regression.changes).front();
  Strings words = {"nightjar", "compare", first.good, first.bad, "--config", runner.config().file};
  Strings named;
  for (const Change& change : regression.changes) {
    for (const auto& [option, name] :
         {std::pair("--job", change.job), std::pair("--test", change.test)}) {
      if (name != buildTest && !contains(named, option + name)) {
        named.push_back(option + name);
        append(words, {option, name});
      }
    }
  }
  return shellJoin(words);
}

std::string messageFor(Runner& runner, const Regression& regression, const Revert& revert) {
  const Repository& repository = runner.compiler(regression.compiler).repository();
  const std::string culprit = regression.culprit();
  Strings changes;
  for (const Change& change : bySeverity(regression.changes)) {
    changes.push_back(fmt::format("{} {} {}", change.job, change.test, formatChange(change, true)));
    if (change.isFailure())
      changes.push_back(indent(change.detail.substr(0, change.detail.find("\nfull log: ")), "  "));
  }
  // Others' text is indented or quoted: a line that starts with "---" would end the message.
  return printable(fmt::format(
      "Revert \"{}\"\n\nThis reverts commit {}.\n\nAgainst its parent, that commit "
      "changes:\n\n{}\n\n"
      "{} at {}, this revert\n\n{}\n\nTo reproduce:\n\n  {}\n\nThe original message:\n\n{}",
      runner.describe(regression.compiler, culprit).subject, culprit,
      indent(join(changes, "\n"), "  "), revert.verified ? "Verified" : "NOT verified: measured",
      shortId(revert.tip), indent(revert.report, "  "), reproductionCommand(runner, regression),
      indent(repository.message(culprit), "> ")));
}

/// The tip, with the other open failures reverted. Names them in `stacked`.
std::string withoutOtherFailures(Runner& runner, const Regression& regression, Strings& stacked) {
  Compiler& compiler = runner.compiler(regression.compiler);
  std::string base = compiler.tip();
  for (const Regression& other : runner.regressions().list(true, regression.compiler)) {
    if (other.id == regression.id || other.culprit().empty() || !compiler.has(other.culprit()) ||
        std::ranges::none_of(other.changes, &Change::isFailure))
      continue;
    const RevertedTree tree = applyRevert(compiler.repository(), base, other.culprit());
    if (tree.kind == RevertedTree::Kind::Applied) {
      base = tree.commit;
      stacked.push_back(shortId(other.culprit()));
    }
  }
  return base;
}

} // namespace

bool isAlreadyReverted(Compiler& compiler, const std::string& culprit) {
  return applyRevert(compiler.repository(), compiler.tip(), culprit).kind ==
         RevertedTree::Kind::AlreadyGone;
}

Revert prepareRevert(Runner& runner, const Regression& regression) {
  Compiler& compiler = runner.compiler(regression.compiler);
  const Repository& repository = compiler.repository();
  const std::string culprit = regression.culprit();
  Revert revert{.tip = compiler.tip()};
  if (!repository.isAncestor(culprit, revert.tip)) {
    revert.report = "the culprit is not on the branch any more";
    return revert;
  }
  const RevertedTree tree = applyRevert(repository, revert.tip, culprit);
  if (tree.kind != RevertedTree::Kind::Applied) {
    revert.report = tree.kind == RevertedTree::Kind::Conflict
                        ? "it conflicts with later commits in " + join(tree.conflicts, ", ")
                        : fmt::format("the culprit's change is already gone at {}; a later commit "
                                      "has moved it, or does the same harm",
                                      shortId(revert.tip));
    return revert;
  }
  log::note("regression {}: testing the revert of {} at {}", regression.id, shortId(culprit),
            shortId(revert.tip));

  std::string base = revert.tip;
  std::string tested = tree.commit;
  std::string remark;
  if (!isObservable(runner, regression, base)) {
    Strings stacked;
    const std::string mended = withoutOtherFailures(runner, regression, stacked);
    const RevertedTree onTop = applyRevert(repository, mended, culprit);
    if (!stacked.empty() && onTop.kind == RevertedTree::Kind::Applied) {
      base = mended;
      tested = onTop.commit;
      remark = fmt::format("\nwas measured with {} reverted too, whose failure hides it",
                           join(stacked, ", "));
    }
  }
  const Trial trial = tryRevert(runner, regression, base, tested);
  revert.verified = trial.verified();
  revert.report = trial.describe() + remark;
  revert.patch = formatPatch(repository, tree.commit, messageFor(runner, regression, revert));
  return revert;
}

RegressionReport reportOn(Regression regression, RunStore& runs, const Path& stateFolder) {
  RegressionReport report{.culprit = runs.findRevision(regression.compiler, regression.culprit())};
  if (regression.revert && !regression.revert->patch.empty()) {
    report.patch = stateFolder / "reverts" /
                   fmt::format("{}-revert-{}.patch", regression.id, shortId(regression.culprit()));
    if (!isFile(report.patch) || readFile(report.patch) != regression.revert->patch)
      writeFile(report.patch, regression.revert->patch);
  }
  report.regression = std::move(regression);
  return report;
}

} // namespace nightjar
