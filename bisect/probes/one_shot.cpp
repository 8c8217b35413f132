#include "bisect/probes/one_shot.h"

#include "bisect/explain/explain.h"
#include "bisect/probes/command_gauge.h"
#include "bisect/probes/one_shot_session.h"
#include "bisect/search/oracle.h"
#include "harness/detect/series_gauge.h"
#include "harness/store/database.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/toolchain/surroundings.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace nightjar {
namespace {

constexpr const char* whereCommandsRun =
    "it runs in a checkout of that commit, after --build; name any other file by its full path";

/// A bisection of a command is worth having on a machine without PostgreSQL too.
std::optional<Connection> databaseIfAny() {
  try {
    return openDatabase();
  } catch (const Fault& fault) {
    if (chosenDatabase())
      throw;
    log::warning("the probes are not stored, so this search cannot be resumed: {}", fault.what());
    return std::nullopt;
  }
}

/// Whether repeated readings of both ends agree.
bool isSteady(Prober& prober) {
  constexpr int repeats = 2;
  try {
    for (int i = 0; i < repeats; ++i) {
      for (const std::string& end : {prober.record().good, prober.record().bad}) {
        const std::optional<Reading> again = prober.read(end, Gauge::Effort::Sample);
        if (!again || again->value != prober.read(end)->value)
          return false;
      }
    }
  } catch (const OutOfBudget&) {
    return false;
  }
  return true;
}

/// A command may give no answer now and then, unless it is an exact script.
void requireTestable(Prober& prober, const char* option, const std::string& revision, int tries) {
  for (; tries > 0; --tries) {
    if (prober.read(revision))
      return;
    if (!prober.account().built)
      break;
    if (tries > 1)
      prober.forget(revision);
  }
  prober.finish();
  throw InputError("{} ({}) cannot be tested: {}", option, shortId(revision), prober.account().log);
}

BisectionReport bisectCommand(const OneShot& request) {
  const bool isScript = !request.script.empty();
  const std::string& command = isScript ? request.script : request.value;
  const CompilerConfig config = compilerOf(request);
  const FileLock lock = lockStateFolder();
  Compiler compiler(config, stateFolder(), Config().cacheBytes);
  BisectionRecord record = recordOf(compiler, request);
  record.test = command;
  record.metric = isScript ? metric::status : request.higherIsBetter ? "negated value" : "value";
  record.key =
      hashOf(config.repo, compiler.provenance(record.bad), command, record.metric, request.flaky,
             request.timeout, hashScriptsNamedIn(request.build + " " + command));
  CommandGauge gauge(compiler, command,
                     isScript                 ? CommandGauge::Kind::Script
                     : request.higherIsBetter ? CommandGauge::Kind::NegatedValue
                                              : CommandGauge::Kind::Value,
                     request.timeout);
  std::optional<Connection> database = databaseIfAny();
  Allowance allowance(compiler, request.budget);
  Prober prober(compiler, gauge, allowance, database ? &*database : nullptr, record);
  const int tries = isScript && !request.flaky ? 1 : 3;
  requireTestable(prober, "--good", record.good, tries);
  // At the bad end, a command that is not found may be the very regression.
  if (gauge.couldNotRun()) {
    prober.finish();
    throw InputError("--good ({}) cannot be tested: {}\n{}", shortId(record.good),
                     prober.account().log, whereCommandsRun);
  }
  requireTestable(prober, "--bad", record.bad, tries);

  // Checkouts from an earlier search hold what its script left there.
  const bool differ = prober.read(record.good)->value < prober.read(record.bad)->value;
  if (tries == 1 && !differ && compiler.builds() < 2) {
    prober.distrustBuilds();
    requireTestable(prober, "--good", record.good, tries);
    requireTestable(prober, "--bad", record.bad, tries);
  }

  Quest quest{.noisy = isScript ? request.flaky : !isSteady(prober)};
  if (!isScript)
    quest.scale.kind = Scale::Kind::Difference;
  // A floor of 0 would ask for the default.
  if (!isScript && request.threshold >= 0)
    quest.scale.floor =
        std::max(request.threshold / 100 * std::abs(prober.read(record.good)->value),
                 std::numeric_limits<double>::min());
  BisectionReport report = conclude(prober, gauge, quest, request, request.higherIsBetter ? -1 : 1);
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
  BisectionRecord record = recordOf(compiler, request);
  record.test = program.test;
  record.metric = request.metric;
  record.key =
      hashOf(config.compilers[0].repo, runner.context(record.bad, job, program), request.metric);
  Allowance allowance(compiler, request.budget);
  const auto measureEnd = [&](const std::string& revision) {
    return runner.measure(revision, job, {&program}, {"probe", rule->aspects, 1, true})
        .at(program.test);
  };
  const Result good = measureEnd(record.good);
  const Result bad = measureEnd(record.bad);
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
  Prober prober(compiler, gauge, allowance, &runner.database(), record);
  BisectionReport report = conclude(prober, gauge, {rule->scale, !rule->exact}, request);
  for (const Suspect& suspect : report.suspects)
    if (request.explain && suspect.verdict == Verdict::Culprit)
      report.explanations.push_back(explainChange(runner, job, program,
                                                  {.metric = request.metric,
                                                   .good = suspect.good,
                                                   .bad = suspect.bad,
                                                   .before = suspect.before,
                                                   .after = suspect.after,
                                                   .noisy = suspect.noisy}));
  if (isStatus && !newFailure)
    report.note =
        fmt::format("--good ends as {} and --bad as {}", nameOf(good.status), nameOf(bad.status));
  report.builds = compiler.builds();
  report.measurements = runner.measurements();
  return report;
}

} // namespace

BisectionReport bisectOnce(const OneShot& request) {
  return request.cc.empty() ? bisectCommand(request) : bisectProgram(request);
}

} // namespace nightjar
