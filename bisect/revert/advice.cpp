#include "bisect/revert/advice.h"

#include "harness/measure/result.h"
#include "harness/store/regression.h"
#include "harness/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace nightjar {
namespace {

using Kind = RevertEffect::Kind;
using Effects = std::vector<RevertEffect>;

bool has(const Effects& effects, Kind kind) {
  return std::ranges::count(effects, kind, &RevertEffect::kind) != 0;
}

/// "suite/one", or "suite/one and 2 more tests".
std::string testsOf(const Effects& effects, Kind kind) {
  Strings names;
  for (const RevertEffect& effect : effects) {
    const std::string& name = effect.test.empty() ? effect.job : effect.test;
    if (effect.kind == kind && !name.empty() && !contains(names, name))
      names.push_back(name == buildTest ? "the build" : name);
  }
  if (names.empty())
    return "the regression";
  return names.size() == 1
             ? names[0]
             : fmt::format("{} and {}", names[0], plural(names.size() - 1, "more test"));
}

/// A metric that the revert is meant to cure, and in which it loses more than it gains over all
/// tests; or real time that it loses for a gain in counts alone.
std::string netLoss(const Effects& effects, RealTime realTime) {
  std::map<std::string, double> logRatios;
  for (const RevertEffect& effect : effects)
    if (effect.kind == Kind::Cures)
      logRatios[effect.metric] = 0;
  for (const RevertEffect& effect : effects) {
    if (effect.kind == Kind::Slows && effect.metric.ends_with(".time") &&
        realTime != RealTime::Worse)
      return effect.metric;
    const bool moves =
        effect.kind == Kind::Cures || effect.kind == Kind::Slows || effect.kind == Kind::Improves;
    if (moves && logRatios.contains(effect.metric) && effect.with > 0 && effect.without > 0)
      logRatios[effect.metric] += std::log(effect.with.value_or(1) / effect.without.value_or(1));
  }
  for (const auto& [name, sum] : logRatios)
    if (sum > 0 && has(effects, Kind::Slows))
      return name;
  return "";
}

std::string whyNotRecommend(const Effects& effects, const ClockVerdict& clock) {
  if (has(effects, Kind::Breaks))
    return "it breaks " + testsOf(effects, Kind::Breaks);
  if (has(effects, Kind::DoesNotCure))
    return "it does not cure " + testsOf(effects, Kind::DoesNotCure);
  if (has(effects, Kind::Unchecked))
    return testsOf(effects, Kind::Unchecked) + " could not be checked";
  if (!has(effects, Kind::Cures))
    return "the measurements are too noisy to show a cure";
  if (curesFailure(effects))
    return "";
  if (clock.finding == RealTime::NotWorse)
    return fmt::format("the counts got worse, but real time did not ({})", clock.evidence);
  if (clock.finding == RealTime::Unclear)
    return fmt::format("the counts got worse, but real time does not show it ({})", clock.evidence);
  if (const std::string metric = netLoss(effects, clock.finding); !metric.empty())
    return fmt::format("in {} it loses more than it gains", metric);
  return "";
}

std::string whyRecommend(const Effects& effects, const ClockVerdict& clock) {
  if (curesFailure(effects))
    return "it cures a failure";
  if (clock.finding == RealTime::Worse)
    return fmt::format("it wins back real time ({})", clock.evidence);
  return "it wins back the counts; real time was not compared";
}

std::string normalised(std::string_view text) {
  std::string result;
  for (const unsigned char c : text)
    if (std::isspace(c) == 0)
      result += static_cast<char>(std::tolower(c));
  return result;
}

} // namespace

bool isVerified(const Effects& effects) {
  return has(effects, Kind::Cures) && !has(effects, Kind::DoesNotCure) &&
         !has(effects, Kind::Breaks) && !has(effects, Kind::Unchecked);
}

bool curesFailure(const Effects& effects) {
  return std::ranges::any_of(effects, [](const RevertEffect& effect) {
    return effect.kind == Kind::Cures && effect.metric == metric::status;
  });
}

void advise(Revert& revert, const ClockVerdict& clock) {
  revert.verified = isVerified(revert.effects);
  revert.realTime = clock.finding;
  revert.reason = whyNotRecommend(revert.effects, clock);
  revert.recommended = revert.reason.empty();
  if (revert.recommended)
    revert.reason = whyRecommend(revert.effects, clock);
}

std::string whyNotLand(const Revert& revert) {
  const bool slowdown = !curesFailure(revert.effects);
  if (slowdown && revert.realTime != RealTime::Worse)
    return "a slowdown's revert never lands on counts alone";
  if (slowdown && has(revert.effects, Kind::Slows))
    return fmt::format("it makes {} worse", testsOf(revert.effects, Kind::Slows));
  if (!revert.measuredWithout.empty())
    return "another failure hides its cure at the tip itself";
  if (!revert.dependents.empty())
    return "it takes back other commits too";
  if (has(revert.effects, Kind::LeftOut))
    return testsOf(revert.effects, Kind::LeftOut) + " could not be run with it";
  return "";
}

bool hasTrailer(std::string_view message, std::string_view trailer) {
  const std::string sought = normalised(trailer);
  const bool anyValue = !contains(sought, ":") || sought.ends_with(':');
  const std::string name = sought.substr(0, sought.find(':')) + ":";
  return std::ranges::any_of(split(message, '\n'), [&](const std::string& line) {
    return anyValue ? normalised(line).starts_with(name) : normalised(line) == sought;
  });
}

} // namespace nightjar
