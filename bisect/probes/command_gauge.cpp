#include "bisect/probes/command_gauge.h"

#include "harness/support/process.h"

namespace nightjar {

std::optional<Reading> CommandGauge::take(const std::string& revision, Effort effort) {
  constexpr int cannotTest = 125;
  const bool clean = effort == Effort::Confirm || distrustsBuilds();
  const Build build = compiler_.build(revision, clean ? Freshness::Clean : Freshness::Any);
  lastProblem_ = build.failure;
  couldNotRun_ = false;
  if (!build.succeeded())
    return std::nullopt;

  ++measurements_;
  const Outcome outcome = run({.words = shell(command_),
                               .folder = build.checkout,
                               .environment = build.scriptEnvironment,
                               .limits = {.seconds = timeout_}});
  const bool exited = outcome.ending == Ending::Exited;
  couldNotRun_ = exited && (outcome.code == 126 || outcome.code == 127);
  lastProblem_ = trim("the command ended with " + outcome.describe() + "\n" +
                      indent(lastLines(outcome.errors, 5), "    "));
  if (!outcome.succeeded())
    requireFreeSpace(build.checkout);
  if (kind_ == Kind::Script) {
    if (exited && outcome.code == cannotTest)
      return std::nullopt;
    return outcome.succeeded() ? Reading{0} : Reading{1, exited ? outcome.describe() : "stopped"};
  }
  if (!outcome.succeeded())
    return std::nullopt;
  const std::string line = trim(lastLines(outcome.output, 1));
  const std::optional<double> value = parseNumber(line);
  if (!value) {
    lastProblem_ = "the last line that the command printed is not a number: \"" + line + "\"";
    return std::nullopt;
  }
  return Reading{kind_ == Kind::NegatedValue ? -*value : *value};
}

} // namespace nightjar
