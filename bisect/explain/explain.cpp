#include "bisect/explain/explain.h"

#include "harness/formats/amounts.h"
#include "harness/store/explanation_store.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace nightjar {
namespace {

/// "status", "run", "compile" or "size". A target's own metric is one of the run.
std::string kindOf(const Change& change) {
  const std::string prefix = change.metric.substr(0, change.metric.find('.'));
  return change.isFailure() || prefix == "compile" || prefix == "size" ? prefix : "run";
}

/// The worst first, but what is exact before what is noisy, and size last: it seldom is the point.
Changes byPromise(const Changes& changes) {
  Changes ordered;
  const auto rank = [](const Change& change) {
    return change.isFailure() ? int{change.noisy}
           : change.noisy     ? 4
                              : 2 + int{change.metric == metric::textSize};
  };
  const Changes sorted = bySeverity(changes);
  for (int wanted = 0; wanted <= 4; ++wanted)
    std::ranges::copy_if(sorted, std::back_inserter(ordered),
                         [&](const Change& change) { return rank(change) == wanted; });
  return ordered;
}

Explanation explainStored(Runner& runner, const Regression& regression, const Change& change,
                          const ExplainOptions& options) {
  const Job* job = runner.findJob(change.job);
  const Program* program =
      job == nullptr || change.test == buildTest ? nullptr : runner.findProgram(*job, change.test);
  Explanation explanation{change.job,    change.target, change.test,
                          change.metric, change.good,   change.bad};
  if (program != nullptr) {
    log::note("regression {}: explaining {} of {}", regression.id, change.metric, change.test);
    explanation = explainChange(runner, *job, *program, change, options);
  } else {
    explanation.steps = {{"file", false,
                          change.test == buildTest
                              ? "the compiler itself does not build, so there is no program to "
                                "look into\n" +
                                    change.detail
                              : "the config no longer has this job or test"}};
  }
  const auto saidMore = [&](const Explanation& old) {
    return std::tie(old.job, old.test, old.metric) ==
               std::tie(change.job, change.test, change.metric) &&
           old.namesAnything() && !explanation.namesAnything();
  };
  if (std::ranges::none_of(loadExplanations(runner.database(), regression.id), saidMore))
    saveExplanation(runner.database(), regression.id, explanation);
  return explanation;
}

} // namespace

Explanations explainRegression(Runner& runner, const Regression& regression,
                               const ExplainOptions& options) {
  const auto matches = [](const std::string& wanted, const std::string& name) {
    return wanted.empty() || wanted == name;
  };
  Explanations explanations;
  std::set<std::string> kinds;
  Strings series;
  for (const Change& change : byPromise(regression.changes)) {
    series.push_back(fmt::format("{} {} {}", change.job, change.test, change.metric));
    if (matches(options.job, change.job) && matches(options.test, change.test) &&
        matches(options.metric, change.metric) && kinds.insert(kindOf(change)).second)
      explanations.push_back(explainStored(runner, regression, change, options));
  }
  if (series.empty())
    throw InputError("regression {} has no change to explain", regression.id);
  if (explanations.empty())
    throw InputError("regression {} has no such change; it has:\n{}", regression.id,
                     indent(join(series, "\n"), "  "));
  return explanations;
}

void explainNewCulprit(Runner& runner, const Regression& regression, double seconds) {
  if (seconds <= 0 || regression.culprit().empty() || regression.changes.empty() ||
      !loadExplanations(runner.database(), regression.id).empty())
    return;
  const Change worst = byPromise(regression.changes).front();
  if (worst.test != buildTest)
    explainStored(runner, regression, worst, {.seconds = seconds});
}

} // namespace nightjar
