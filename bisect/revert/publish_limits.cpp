#include "bisect/revert/publish_limits.h"

#include "bisect/revert/advice.h"
#include "harness/store/revert_store.h"
#include "harness/toolchain/git.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

namespace nightjar {
namespace {

/// The culprit, or the merge that brought it to the branch.
std::string arrivalOf(const Repository& repository, const std::string& culprit,
                      const std::string& tip) {
  const Strings line = splitWords(git(
      repository.folder(), {"rev-list", "--reverse", "--first-parent", tip, "^" + culprit + "^"}));
  return *std::ranges::partition_point(
      line, [&](const std::string& commit) { return !repository.isAncestor(culprit, commit); });
}

/// A commit that asks not to be reverted, among `commits` and what they merge.
std::string findOptOut(const Repository& repository, const Strings& commits,
                       const std::string& trailer) {
  for (const std::string& commit : commits)
    for (const std::string& entry :
         split(git(repository.folder(),
                   {"log", "-z", "--format=%H%n%B", fmt::format("{0}^..{0}", commit)}),
               '\0'))
      if (hasTrailer(entry, trailer))
        return firstLine(entry);
  return "";
}

} // namespace

std::string whyNotPublish(Runner& runner, const Regression& regression, const Revert& revert) {
  constexpr double secondsOfDay = 24 * 3600;
  // Triage does not wait for a night to end.
  if (const Regression now = runner.regressions().require(regression.id); !now.isStanding())
    return fmt::format("the regression is {}", nameOf(now.state));
  if (revert.commit.empty())
    return firstLine(revert.report);
  if (!revert.recommended)
    return "it is not recommended";
  Compiler& compiler = runner.compiler(regression.compiler);
  const Repository& repository = compiler.repository();
  const RevertPolicy& policy = compiler.config().revert;
  const std::string culprit = regression.culprit();
  const std::string arrival = arrivalOf(repository, culprit, revert.tip);

  Strings reverted = {culprit};
  append(reverted, revert.dependents);
  const std::string optOut = hasTrailer(repository.message(arrival), policy.optOutTrailer)
                                 ? arrival
                                 : findOptOut(repository, reverted, policy.optOutTrailer);
  if (!optOut.empty())
    return fmt::format("{} has the trailer {}", shortId(optOut), policy.optOutTrailer);

  const double committed =
      parseNumber(git(repository.folder(), {"log", "-1", "--format=%ct", arrival})).value_or(0);
  const double days = (static_cast<double>(std::time(nullptr)) - committed) / secondsOfDay;
  if (days > policy.maxAgeDays)
    return fmt::format("the culprit is {:.1f} days old, and max_age_days is {:g}", days,
                       policy.maxAgeDays);

  if (othersActedOnToday(runner.database(), regression.compiler, culprit) >= policy.dailyLimit)
    return fmt::format("the daily_limit of {} is reached", policy.dailyLimit);
  return "";
}

std::string whyLeaveToPeople(Runner& runner, const Regression& regression, const Revert& revert) {
  if (std::string why = whyNotLand(revert); !why.empty())
    return why;
  // Both would answer somebody's deliberate step with its opposite.
  if (!loadCures(runner.database(), regression.id).empty())
    return "the regression was cured once and has been brought back";
  if (contains(runner.compiler(regression.compiler).repository().message(regression.culprit()),
               "\nThis reverts commit "))
    return "the culprit is itself a revert";
  return "";
}

} // namespace nightjar
