#include "bisect/night/queue.h"

#include "bisect/explain/explain.h"
#include "bisect/night/adopt.h"
#include "bisect/night/follow_up.h"
#include "bisect/night/night.h"
#include "harness/detect/examine.h"
#include "harness/store/database.h"
#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr RevertOptions unpublished{.publish = false};
constexpr double pauseSeconds = 1;

/// Why none of `jobs` can serve the request; empty if one can.
std::string obstacle(Connection& database, const std::vector<const Job*>& jobs,
                     const WorkRequest& request) {
  if (request.regression == 0) {
    const std::string compiler =
        openSource(database, {Origin::Nightly, request.jobId})->info().group;
    const auto isIt = [&](const Job* job) {
      return job->name == request.job && job->compiler == compiler;
    };
    return std::ranges::any_of(jobs, isIt) ? "" : "it needs a config with the job " + request.job;
  }
  const Regression regression = RegressionStore(database).require(request.regression);
  if (!regression.compiler.empty())
    return std::ranges::count(jobs, regression.compiler, &Job::compiler) != 0
               ? ""
               : "it needs a config with a job of the compiler " + regression.compiler;
  for (const Alert& alert : regression.alerts)
    for (const Job* job : jobs)
      if (contains(job->machines, alert.machine))
        return "";
  return regression.alerts.empty()
             ? ""
             : fmt::format("it needs a config in which a job has machines = [{}]",
                           jsonString(regression.alerts[0].machine));
}

/// The others get a note.
std::vector<WorkRequest> waitingFor(Connection& database, const std::vector<const Job*>& jobs) {
  QueueStore queue(database);
  std::vector<WorkRequest> requests = queue.waiting();
  std::erase_if(requests, [&](const WorkRequest& request) {
    const std::string why = obstacle(database, jobs, request);
    if (!why.empty())
      queue.setNote(request.id, why);
    return !why.empty();
  });
  return requests;
}

/// Measures both ends of a series again. Returns the regression that this makes, or 0.
Id confirm(Runner& runner, const WorkRequest& request) {
  const Job& job = *runner.findJob(request.job);
  Compiler& compiler = runner.compiler(job.compiler);
  const Program* program = runner.findProgram(job, request.test);
  if (program == nullptr)
    throw InputError("the job {} no longer has the test {}", job.name, request.test);
  for (const std::string& end : {request.good, request.bad})
    if (!compiler.has(end))
      throw InputError("{} no longer has the revision {}", job.compiler, shortId(end));
  const Strings line = compiler.line(request.good, request.bad);
  if (line.size() < 2)
    throw InputError("no revision after {} and up to {} changes the compiler",
                     shortId(request.good), shortId(request.bad));

  Changes changes = examine(runner, job, request.good, request.bad, {program}, "confirm").changes;
  // Counts stand for times where they moved too, and under emulation.
  const std::string family = request.metric.substr(0, request.metric.find('.'));
  std::erase_if(changes, [&](const Change& change) {
    return !change.isFailure() && !change.metric.starts_with(family);
  });
  if (changes.empty())
    return 0;
  Regression regression{.compiler = job.compiler,
                        .candidates = {line.begin() + 1, line.end()},
                        .checked = request.bad,
                        .changes = changes};
  Transaction transaction(runner.database());
  runner.regressions().save(regression);
  QueueStore(runner.database()).setRegression(request.id, regression.id);
  transaction.commit();
  return regression.id;
}

std::string describeRevert(const Regression& regression) {
  if (regression.state != RegressionState::Open)
    return fmt::format("regression {} is {}: {}", regression.id, nameOf(regression.state),
                       regression.note);
  if (!regression.revert || regression.revert->patch.empty())
    return "its revert does not apply";
  return regression.revert->verified ? "its revert is verified" : "its revert is not verified";
}

/// Goes on from a new culprit as a night would. The culprit stands even if these steps fail.
std::string followCulprit(Runner& runner, Regression regression) {
  try {
    if (regression.state == RegressionState::Open && !regression.revert &&
        runner.compiler(regression.compiler).hasHistory())
      revertAgain(runner, regression, unpublished);
    if (regression.state == RegressionState::Open)
      explainNewCulprit(runner, regression);
  } catch (const std::runtime_error& error) {
    return fmt::format("; then: {}", error.what());
  }
  return regression.revert || regression.state != RegressionState::Open
             ? "; " + describeRevert(regression)
             : "";
}

std::string bisectRequested(Runner& runner, const WorkRequest& request) {
  const Id id = request.regression != 0 ? request.regression : confirm(runner, request);
  if (id == 0)
    return fmt::format("{} is no worse at {} than at {} when both are measured again", request.test,
                       shortId(request.bad), shortId(request.good));
  const BisectionReport report = bisectById(runner, id);
  const Regression bisected = runner.regressions().require(id);
  Strings findings;
  for (const Suspect& suspect : report.suspects) {
    if (suspect.verdict != Verdict::Culprit) {
      findings.push_back(fmt::format("{} left ({})", plural(suspect.candidates.size(), "candidate"),
                                     suspect.note));
      continue;
    }
    findings.push_back("the culprit is " + shortId(suspect.bad));
    for (const Regression& found : runner.regressions().list(true, bisected.compiler)) {
      if (found.culprit() != suspect.bad)
        continue;
      if (bisected.state == RegressionState::Merged)
        QueueStore(runner.database()).setRegression(request.id, found.id);
      findings.back() += followCulprit(runner, found);
    }
  }
  if (findings.empty())
    return report.note.empty() ? bisected.note : report.note;
  return join(findings, "\n");
}

/// Returns what came of it.
std::string carryOut(Runner& runner, const WorkRequest& request) {
  if (request.action == "bisect")
    return bisectRequested(runner, request);
  Regression regression = claimRegression(runner, request.regression);
  if (request.action == "explain")
    return "explained " + plural(explainRegression(runner, regression, {}).size(), "change");
  revertAgain(runner, regression, unpublished);
  return describeRevert(regression);
}

/// A worker outlives a config that someone is still editing. `stamp` becomes that of what was read.
Config awaitConfig(const Path& file, std::string& stamp) {
  for (;;) {
    stamp = fileStamp(file);
    try {
      return loadConfig(file);
    } catch (const InputError& error) {
      log::warning("{}; requests wait until the config is mended", error.what());
    }
    while (fileStamp(file) == stamp)
      sleepFor(pauseSeconds);
  }
}

} // namespace

std::vector<WorkRequest> workQueue(Runner& runner) {
  QueueStore queue(runner.database());
  std::vector<WorkRequest> ended;
  for (const WorkRequest& request : waitingFor(runner.database(), runner.jobs())) {
    const std::unique_ptr<Presence> claim = queue.claim(request.id);
    if (!claim)
      continue;
    const log::Transcript transcript;
    log::note("request {} of {}: {} {}", request.id, request.who, request.action,
              request.regression != 0 ? fmt::format("regression {}", request.regression)
                                      : request.test);
    try {
      const std::string outcome = carryOut(runner, request);
      queue.finish(request.id, true, outcome, transcript.text());
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      log::warning("request {}: {}", request.id, error.what());
      queue.finish(request.id, false, error.what(), transcript.text());
    }
    ended.push_back(queue.find(request.id).value());
  }
  return ended;
}

void work(const Path& configFile, bool follow,
          const std::function<void(const WorkRequest&)>& done) {
  std::string stamp = fileStamp(configFile);
  Config config = loadConfig(configFile);
  Connection database = openDatabase();
  const Presence worker(database, Presence::Worker, 0);
  for (;;) {
    if (follow && fileStamp(configFile) != stamp)
      config = awaitConfig(configFile, stamp);
    std::vector<const Job*> jobs;
    jobs.reserve(config.jobs.size());
    for (const Job& job : config.jobs)
      jobs.push_back(&job);
    std::vector<WorkRequest> ended;
    if (!waitingFor(database, jobs).empty()) {
      Runner runner(config);
      // In the order in which a night takes them.
      std::set<std::string> compilers;
      for (const Job* job : jobs)
        compilers.insert(job->compiler);
      for (const std::string& compiler : compilers)
        lockCompiler(runner.database(), compiler);
      ended = workQueue(runner);
    }
    std::ranges::for_each(ended, done);
    if (ended.empty() && !follow)
      return;
    if (ended.empty())
      sleepFor(pauseSeconds);
  }
}

} // namespace nightjar
