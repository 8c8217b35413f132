#include "harness/detect/series_gauge.h"

#include "harness/detect/signature.h"

namespace nightjar {
namespace {

std::string kindOf(const Result& result) {
  std::string ending(nameOf(result.status));
  const Strings words = splitWords(firstLine(result.detail));
  for (std::size_t i = 1; i < words.size(); ++i)
    if (words[i - 1] == "signal" && parseNumber(words[i]))
      ending += " by signal " + words[i];
  // A wrong output is quoted in the detail, and may say anything.
  return result.status == Status::WrongOutput ? ending : failureKind(ending, result.detail);
}

} // namespace

SeriesGauge::SeriesGauge(Runner& runner, const Change& change, std::string purpose)
    : SeriesGauge(runner, *runner.findJob(change.job),
                  runner.findProgram(*runner.findJob(change.job), change.test), change,
                  std::move(purpose)) {}

SeriesGauge::SeriesGauge(Runner& runner, const Job& job, const Program* program, Change change,
                         std::string purpose)
    : runner_(runner), change_(std::move(change)), purpose_(std::move(purpose)), job_(job),
      program_(program),
      rule_(ruleFor(change_.metric, job_.target, runner.config().thresholds).value()) {
  if (program_ != nullptr && program_->isPerIteration())
    rule_.scale.floor = 0;
}

bool SeriesGauge::isMeasurable(Runner& runner, const Change& change) {
  const Job* job = runner.findJob(change.job);
  return job != nullptr && ruleFor(change.metric, job->target, runner.config().thresholds) &&
         (change.test == buildTest || runner.findProgram(*job, change.test) != nullptr) &&
         runner.compiler(job->compiler).has(change.good);
}

std::optional<Reading> SeriesGauge::interpret(const Result& result) const {
  if (change_.isFailure()) {
    if (result.status == change_.statusAfter)
      return Reading{1, result.outputHash + signatureOf(result.detail), kindOf(result),
                     result.compilerHash};
    // A program that crashes has compiled, so it is good in a search for a compile error.
    return stageOf(result.status) < stageOf(change_.statusAfter)
               ? std::optional(Reading{.identity = result.compilerHash})
               : std::nullopt;
  }
  const Samples* samples = result.find(change_.metric);
  if (samples == nullptr || (rule_.ofRun && result.behaviour() != change_.behaviour))
    return std::nullopt;
  return Reading{.value = samples->median(),
                 .identity = rule_.ofRun ? result.executableHash : result.compilerHash};
}

void SeriesGauge::forget(const std::string& revision) {
  Gauge::forget(revision);
  runner_.forgetFailure(job_.compiler, revision);
}

Status SeriesGauge::statusAt(const std::string& revision) {
  if (program_ == nullptr)
    return read(revision)->value == 0 ? Status::Pass : Status::Unbuildable;
  return runner_.measure(revision, job_, {program_}, {purpose_, rule_.aspects, 1})
      .at(program_->test)
      .status;
}

std::optional<Reading> SeriesGauge::take(const std::string& revision, Effort effort) {
  const bool clean = effort == Effort::Confirm || distrustsBuilds();
  if (program_ == nullptr) {
    Compiler& compiler = runner_.compiler(job_.compiler);
    const int buildsBefore = compiler.builds();
    Build build = compiler.build(revision, clean ? Freshness::Clean : Freshness::Any);
    const bool remembered = compiler.builds() == buildsBefore;
    if (remembered &&
        (effort == Effort::Sample || (effort == Effort::Confirm && !build.succeeded())))
      build = compiler.build(revision, Freshness::Again);
    account_ = {build.succeeded(), build.failure};
    return build.succeeded() ? Reading{0} : Reading{1, signatureOf(build.failure)};
  }
  // What should be exact is sampled only to find out whether it is, and the compiler may be the
  // part that varies.
  const Plan plan{.purpose = purpose_,
                  .aspects = rule_.aspects,
                  .repeats = 1,
                  .anew = effort != Effort::Recall,
                  .recompile =
                      effort == Effort::Confirm || (effort == Effort::Sample && rule_.exact),
                  .recount = effort == Effort::Sample,
                  .cleanBuild = clean};
  const Result result = runner_.measure(revision, job_, {program_}, plan).at(program_->test);
  account_ = {result.status != Status::Unbuildable,
              trim(fmt::format("{}\n{}", nameOf(result.status), result.detail))};
  return interpret(result);
}

} // namespace nightjar
