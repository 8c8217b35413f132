#include "bisect/night/relapse.h"

#include "bisect/night/closing.h"
#include "bisect/night/follow_up.h"
#include "bisect/probes/history.h"
#include "harness/detect/difference.h"
#include "harness/detect/examine.h"
#include "harness/detect/series_gauge.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr const char* purpose = "probe";

std::optional<std::string> findCure(Runner& runner, const Regression& regression,
                                    const Change& change, const Strings& line) {
  constexpr std::size_t mostCandidates = 32;
  Compiler& compiler = runner.compiler(regression.compiler);
  SeriesGauge gauge(runner, change, purpose);
  if (change.isFailure() && !change.noisy) {
    // A failure at an earlier stage hides the tip, and is a regression of its own.
    if (stageOf(gauge.statusAt(line.back())) != stageOf(change.statusAfter))
      return std::nullopt;
    return findPass(compiler, gauge, change.bad, line);
  }
  if (change.isFailure() || regression.candidates.size() > mostCandidates)
    return std::nullopt;
  for (const std::string& candidate : regression.candidates) {
    const std::optional<std::size_t> undoing =
        compiler.has(candidate) ? findUndoing(compiler, candidate, line) : std::nullopt;
    if (!undoing)
      continue;
    if (hasRecovered(runner, change, line.back()))
      break;
    // The revert of a culprit is believed, unless exact readings show that it only moved the code.
    const std::optional<Reading> with =
        change.noisy ? std::nullopt : gauge.read(line[*undoing - 1]);
    const std::optional<Reading> without = with ? gauge.read(line[*undoing]) : std::nullopt;
    if (without ? undoesStep(change, gauge.rule().scale, with->value, without->value)
                : regression.verdict == Verdict::Culprit)
      return line[*undoing];
  }
  return std::nullopt;
}

/// What got worse in the cured series, on either side of the cure.
Changes changesBeside(Runner& runner, const Change& cured, const std::string& cure,
                      const Strings& line) {
  const Job& job = *runner.findJob(cured.job);
  const Programs programs = cured.test == buildTest ? runner.allPrograms(job)
                                                    : Programs{runner.findProgram(job, cured.test)};
  Changes found;
  const auto look = [&](const std::string& from, const std::string& to) {
    if (from != to)
      for (Change& change : examine(runner, job, from, to, programs, purpose).changes)
        if (change.sameSeries(cured))
          found.push_back(std::move(change));
  };
  // The revision nearest to the cure that can be compared with one end of the line.
  const auto nearest = [&](const auto& from, const auto& to, const std::string& end) {
    Change like = cured;
    if (!cured.isFailure())
      like.behaviour = runner.measure(end, job, programs, {purpose}).at(cured.test).behaviour();
    SeriesGauge gauge(runner, like, purpose);
    if (!gauge.read(end))
      return end;
    return *std::find_if(from, to,
                         [&](const std::string& each) { return gauge.read(each).has_value(); });
  };
  const auto at = std::ranges::find(line, cure);
  if (!cured.isFailure())
    look(line.front(), nearest(std::reverse_iterator(at), line.rend(), line.front()));
  look(cured.isFailure() ? cure : nearest(at, line.end(), line.back()), line.back());
  return found;
}

} // namespace

void separateRelapses(Runner& runner, Regression& regression) {
  Compiler& compiler = runner.compiler(regression.compiler);
  const std::string& tip = compiler.tip();
  if (!compiler.hasHistory() || regression.checked == tip || regression.drift ||
      regression.verdict == Verdict::Pending ||
      !compiler.repository().isAncestor(regression.checked, tip))
    return;
  const Strings line = lineFrom(compiler, regression.checked, tip);
  Changes relapses;
  Changes remaining;
  std::string lastCure;
  for (const Change& change : regression.changes) {
    const std::optional<std::string> cure =
        SeriesGauge::isMeasurable(runner, change) && compiler.has(change.bad)
            ? findCure(runner, regression, change, line)
            : std::nullopt;
    if (!cure) {
      remaining.push_back(change);
      continue;
    }
    lastCure = *cure;
    std::ranges::move(changesBeside(runner, change, *cure, line), std::back_inserter(relapses));
  }
  if (lastCure.empty())
    return;
  Transaction transaction(runner.database());
  if (remaining.empty()) {
    closeRegression(runner, regression, regression.checked, lastCure);
  } else {
    regression.changes = std::move(remaining);
    runner.regressions().save(regression);
  }
  // One each, since two of them may be of the same series. Bisecting groups them by cause.
  for (const Change& change : relapses) {
    Regression relapse{.compiler = regression.compiler,
                       .candidates = compiler.repository().between(change.good, change.bad,
                                                                   compiler.config().paths),
                       .checked = tip,
                       .changes = {change}};
    runner.regressions().save(relapse);
  }
  transaction.commit();
}

} // namespace nightjar
