#include "bisect/probes/command_gauge.h"

#include "harness/detect/signature.h"
#include "harness/support/hash.h"
#include "harness/support/process.h"
#include "harness/toolchain/git.h"

namespace nightjar {
namespace {

std::string endOf(const std::string& stream) {
  constexpr std::size_t keptLines = 20;
  constexpr std::size_t keptBytes = 4000;
  const std::string end = lastLines(stream, keptLines);
  return end.empty()
             ? ""
             : "\n" + indent(end.substr(end.size() - std::min(end.size(), keptBytes)), "    ");
}

std::string filesIn(const Path& checkout) {
  Hasher files;
  for (const Path& file : listTree(checkout))
    files.add(file.string());
  return files.add(run(gitCommand(checkout, {"diff", "HEAD"})).output).hex();
}

/// Exit statuses below 126 are all one kind: a script may count its failures in them.
std::string endingOf(const Outcome& outcome) {
  constexpr int shellSignals = 128;
  constexpr int lastSignal = 64;
  if (outcome.ending == Ending::Signalled)
    return fmt::format("signal {}", outcome.code);
  if (outcome.ending != Ending::Exited)
    return "stopped";
  if (outcome.code > shellSignals && outcome.code <= shellSignals + lastSignal)
    return fmt::format("signal {}", outcome.code - shellSignals);
  return outcome.code == 126 || outcome.code == 127 ? "command not found" : "failure";
}

} // namespace

void CommandGauge::forget(const std::string& revision) {
  Gauge::forget(revision);
  compiler_.forgetFailure(revision);
}

std::optional<Reading> CommandGauge::take(const std::string& revision, Effort effort) {
  constexpr int cannotTest = 125;
  // Once an answer has not held, the command may not meet its own leftovers again.
  const Freshness freshness = distrustsBuilds() && !untouched_.contains(revision) ? Freshness::Again
                              : distrustsBuilds() || effort == Effort::Confirm    ? Freshness::Clean
                                                                                  : Freshness::Any;
  const Build build = compiler_.build(revision, freshness);
  account_ = {build.succeeded(), build.failure};
  couldNotRun_ = false;
  if (!build.succeeded())
    return std::nullopt;

  ++measurements_;
  const std::string filesBefore = distrustsBuilds() ? filesIn(build.checkout) : "";
  const Outcome outcome = run({.words = shell(command_),
                               .folder = build.checkout,
                               .environment = build.scriptEnvironment,
                               .limits = {.seconds = timeout_}});
  if (distrustsBuilds() && filesIn(build.checkout) == filesBefore)
    untouched_.insert(revision);
  else
    untouched_.erase(revision);
  const std::string ending = endingOf(outcome);
  couldNotRun_ = ending == "command not found";
  account_.log = "the command ended with " + outcome.describe() + endOf(outcome.output) +
                 endOf(outcome.errors);
  if (!outcome.succeeded())
    requireFreeSpace(build.checkout);
  if (kind_ == Kind::Script) {
    if (outcome.succeeded())
      return Reading{0};
    if (outcome.ending == Ending::Exited && outcome.code == cannotTest)
      return std::nullopt;
    const std::string kind = failureKind(ending, outcome.errors + "\n" + outcome.output);
    const std::string lastWords =
        lastLines(outcome.errors.empty() ? outcome.output : outcome.errors, 1);
    return Reading{
        1, fmt::format("{} {}\n{}", kind, outcome.code, signatureOf(lastWords.substr(0, 500))),
        kind};
  }
  if (!outcome.succeeded())
    return std::nullopt;
  const std::string line = trim(lastLines(outcome.output, 1));
  const std::optional<double> value = parseNumber(line);
  if (!value) {
    account_.log =
        "the last line that the command printed is not a number: \"" + line.substr(0, 200) + "\"";
    return std::nullopt;
  }
  return Reading{kind_ == Kind::NegatedValue ? -*value : *value};
}

} // namespace nightjar
