#include "bisect/probes/one_shot.h"

#include "bisect/probes/bisection.h"
#include "bisect/probes/command_gauge.h"
#include "harness/detect/series_gauge.h"
#include "harness/formats/amounts.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr Patience patience{300, 3600};

CompilerConfig compilerOf(const OneShot& request) {
  CompilerConfig config{.repo = request.repo, .build = request.build, .cc = request.cc};
  if (!isUrl(config.repo)) {
    config.repo = absolutePath(config.repo);
    if (!fs::exists(config.repo))
      throw InputError("--repo: {} does not exist", request.repo);
  }
  config.name = "bisect:" + Path(config.repo).filename().string();
  return config;
}

Quest resolveEnds(Compiler& compiler, const OneShot& request) {
  const Repository& repository = compiler.repository();
  const auto resolve = [&](const char* option, const std::string& name) {
    if (const std::optional<std::string> commit = compiler.resolve(name))
      return *commit;
    throw InputError("{}: \"{}\" names no commit in {}{}", option, name, request.repo,
                     repository.isShallow() ? ", which is shallow; try `git fetch --unshallow`"
                                            : "");
  };
  Quest quest{.good = resolve("--good", request.good),
              .bad = resolve("--bad", request.bad),
              .patience = patience};
  if (quest.good == quest.bad)
    throw InputError("--good and --bad are the same commit, {}", shortId(quest.good));
  if (repository.isAncestor(quest.bad, quest.good))
    throw InputError("--bad ({}) is an ancestor of --good ({}); swap them", request.bad,
                     request.good);
  if (compiler.line(quest.good, quest.bad).empty())
    throw InputError("{} and {} have no history in common{}", request.good, request.bad,
                     repository.isShallow() ? " in this shallow repository" : "");
  return quest;
}

/// Whether repeated readings of both ends agree.
bool isSteady(Gauge& gauge, const Quest& quest) {
  constexpr int repeats = 2;
  for (int i = 0; i < repeats; ++i) {
    for (const std::string& end : {quest.good, quest.bad}) {
      const std::optional<Reading> again = gauge.read(end, Gauge::Effort::Sample);
      if (!again || again->value != gauge.read(end)->value)
        return false;
    }
  }
  return true;
}

Contrast contrastEnds(Gauge& gauge, const Quest& quest) {
  // With no idea of the step, give up on one that is small beside the noise.
  constexpr double smallStepInDeviations = 0.35;
  if (quest.noisy) {
    const double least = quest.scale.leastDistance();
    return interleave(gauge, quest.good, quest.bad, quest.scale,
                      {least, least, smallStepInDeviations}, patience);
  }
  const double before = gauge.read(quest.good)->value;
  const double after = gauge.read(quest.bad)->value;
  return {quest.scale.isWorse(before, after) ? Finding::Worse : Finding::NotWorse, before, after};
}

/// `sign` turns the gauge's values back into the user's.
BisectionReport search(Compiler& compiler, Gauge& gauge, Quest quest, const std::string& metric,
                       double sign = 1) {
  BisectionReport report{.metric = metric};
  const Contrast ends = contrastEnds(gauge, quest);
  quest.before = ends.before;
  quest.after = ends.after;
  // Without a threshold from the user, a step counts if it is a tenth of the whole change.
  if (quest.scale.kind == Scale::Kind::Difference && quest.scale.threshold == 0)
    quest.scale.floor = (ends.after - ends.before) / 10;

  if (ends.finding == Finding::Worse) {
    log::note("bisecting {}", plural(compiler.line(quest.good, quest.bad).size() - 1, "commit"));
    report.suspects = bisect(compiler, gauge, quest);
    if (report.suspects.empty())
      report.note = "the ends differed at first, but not along the history that leads to --bad";
  } else if (ends.finding == Finding::Unclear) {
    report.suspects = {{.good = quest.good,
                        .bad = quest.bad,
                        .before = ends.before,
                        .after = ends.after,
                        .candidates = compiler.repository().between(quest.good, quest.bad, {}),
                        .noisy = true,
                        .note = "the measurements are too noisy to tell the two ends apart"}};
  } else if (metric != metric::status) {
    report.note = "--bad is not worse than --good: " +
                  formatStep(metric, sign * ends.before, sign * ends.after);
  } else {
    report.note = fmt::format("--good fails in {:.0f}% of runs and --bad in {:.0f}%",
                              ends.before * 100, ends.after * 100);
  }
  for (Suspect& suspect : report.suspects) {
    suspect.before *= sign;
    suspect.after *= sign;
    report.revisions[suspect.bad] = compiler.describe(suspect.bad);
  }
  report.builds = compiler.builds();
  return report;
}

BisectionReport bisectCommand(const OneShot& request) {
  const bool isScript = !request.script.empty();
  const CompilerConfig config = compilerOf(request);
  const FileLock lock = lockStateFolder();
  Compiler compiler(config, stateFolder(), Config().cacheBytes);
  Quest quest = resolveEnds(compiler, request);
  CommandGauge gauge(compiler, isScript ? request.script : request.value,
                     isScript                 ? CommandGauge::Kind::Script
                     : request.higherIsBetter ? CommandGauge::Kind::NegatedValue
                                              : CommandGauge::Kind::Value,
                     request.timeout);
  // At the bad end, a command that is not found may be the very regression.
  if (!gauge.read(quest.good) || gauge.couldNotRun())
    throw InputError("--good ({}) cannot be tested: {}", request.good, gauge.lastProblem());
  if (!gauge.read(quest.bad))
    throw InputError("--bad ({}) cannot be tested: {}", request.bad, gauge.lastProblem());

  if (!isScript)
    quest.scale = {Scale::Kind::Difference, std::max(request.threshold, 0.0) / 100};
  quest.noisy = isScript ? request.flaky : !isSteady(gauge, quest);
  BisectionReport report = search(compiler, gauge, quest, isScript ? metric::status : "value",
                                  request.higherIsBetter ? -1 : 1);
  report.measurements = gauge.measurements();
  return report;
}

Job jobOf(const OneShot& request, const CompilerConfig& compiler) {
  Strings names;
  for (const Target& target : builtInTargets())
    names.push_back(target.name);
  const auto target = std::ranges::find(builtInTargets(), request.target, &Target::name);
  if (target == builtInTargets().end())
    throw InputError("--target: there is no target \"{}\"{}", request.target,
                     suggestion(request.target, names, "targets"));
  Job job{.name = compiler.name, .compiler = compiler.name, .target = *target};
  for (const std::string& flags : request.flags)
    append(job.flags, shellSplit(flags).value_or(splitWords(flags)));
  return job;
}

Program programOf(const OneShot& request) {
  for (const std::string& file : {request.source, request.expect})
    if (!file.empty() && !isFile(file))
      throw InputError("{} does not exist", file);
  const Path source = absolutePath(request.source);
  Program program{.test = "bisect/" + source.stem().string(),
                  .folder = source.parent_path(),
                  .sources = {source.filename()},
                  .libraries = {"m"},
                  .compileSample = {source.filename()},
                  .expectedOutput = request.expect.empty() ? "" : absolutePath(request.expect)};
  if (request.timeout > 0)
    program.timeout = request.timeout;
  computeKeys(program);
  return program;
}

BisectionReport bisectProgram(const OneShot& request) {
  Config config{.compilers = {compilerOf(request)}};
  config.jobs = {jobOf(request, config.compilers[0])};
  if (request.threshold >= 0)
    config.thresholds = {request.threshold / 100, request.threshold / 100, request.threshold / 100};
  const std::optional<MetricRule> rule =
      ruleFor(request.metric, config.jobs[0].target, config.thresholds);
  if (!rule)
    throw InputError("--metric: there is no metric \"{}\"{}", request.metric,
                     suggestion(request.metric,
                                {metric::status, metric::runInstructions, metric::runTime,
                                 metric::runMemory, metric::compileInstructions,
                                 metric::compileTime, metric::compileMemory, metric::textSize},
                                "metrics"));
  const Program program = programOf(request);

  Runner runner(config);
  const Job& job = runner.config().jobs[0];
  Compiler& compiler = runner.compiler(job.compiler);
  Quest quest = resolveEnds(compiler, request);
  const auto measureEnd = [&](const std::string& revision) {
    return runner.measure(revision, job, {&program}, {"probe", rule->aspects, 1, true})
        .at(program.test);
  };
  const Result good = measureEnd(quest.good);
  const Result bad = measureEnd(quest.bad);
  const bool isStatus = request.metric == metric::status;
  const bool newFailure = stageOf(bad.status) > stageOf(good.status);
  // A bad end that does not build asks which commit broke the build.
  SeriesGauge gauge(runner, job, bad.status == Status::Unbuildable && isStatus ? nullptr : &program,
                    {.metric = request.metric,
                     .statusBefore = good.status,
                     .statusAfter = newFailure ? bad.status : Status::Unbuildable,
                     .behaviour = "pass"},
                    "probe");
  for (const auto& [option, result] : {std::pair("--good", &good), std::pair("--bad", &bad)}) {
    const bool broken = result == &good && stageOf(good.status) >= Stage::Compiling;
    if (broken || !gauge.interpret(*result))
      throw InputError("{} cannot be tested: {}", option,
                       result->status == Status::Pass
                           ? "it gives no " + request.metric
                           : fmt::format("{}: {}", nameOf(result->status), result->detail));
  }
  quest.scale = rule->scale;
  quest.noisy = !rule->exact;
  BisectionReport report = search(compiler, gauge, quest, request.metric);
  if (isStatus && !newFailure)
    report.note =
        fmt::format("--good ends as {} and --bad as {}", nameOf(good.status), nameOf(bad.status));
  report.measurements = runner.measurements();
  return report;
}

} // namespace

BisectionReport bisectOnce(const OneShot& request) {
  return request.cc.empty() ? bisectCommand(request) : bisectProgram(request);
}

} // namespace nightjar
