#include "bisect/night/night.h"

#include "bisect/explain/explain.h"
#include "bisect/night/blame.h"
#include "bisect/night/drift.h"
#include "bisect/night/follow_up.h"
#include "bisect/night/night_journal.h"
#include "bisect/night/queue.h"
#include "bisect/night/relapse.h"
#include "bisect/night/watch.h"
#include "bisect/revert/revert.h"
#include "harness/detect/examine.h"
#include "harness/store/database.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

#include <functional>

namespace nightjar {
namespace {

/// Does one piece of work; an error in it is noted in the report. Returns whether it was done.
bool attempt(Report& report, const std::string& subject, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::runtime_error& error) {
    report.errors.push_back(subject + ": " + error.what());
    report.faulted = report.faulted || dynamic_cast<const InputError*>(&error) == nullptr;
    log::error(report.errors.back());
    return false;
  }
}

void forEachOpen(Runner& runner, const std::string& compiler, Report& report,
                 const std::function<void(Regression&)>& work) {
  for (const Regression& listed : runner.regressions().list(true, compiler)) {
    if (listed.drift)
      continue; // It has no culprit, and watchDrift() follows it up.
    // Work on an earlier one may have added to this one.
    Regression regression = runner.regressions().find(listed.id).value();
    attempt(report, fmt::format("regression {}", regression.id), [&] { work(regression); });
  }
}

void watchCompiler(Runner& runner, const std::string& compiler, const NightOptions& options,
                   NightJournal& journal, Report& report) {
  if (!attempt(report, compiler, [&] {
        journal.recordTip();
        chooseStarts(runner, compiler, options.since);
      }))
    return;
  for (const Job* job : runner.jobs(compiler))
    attempt(report, job->name, [&] { watchJob(runner, *job, report); });
  const std::vector<Regression> wereOpen = runner.regressions().list(true, compiler);
  for (const Job* job : runner.jobs(compiler))
    attempt(report, job->name, [&] { watchDrift(runner, *job); });
  std::set<std::int64_t> sought;
  const auto blame = [&](Regression& regression) {
    if (options.bisect && regression.verdict == Verdict::Pending &&
        sought.insert(regression.id).second)
      assignBlame(runner, regression);
  };
  forEachOpen(runner, compiler, report, blame);
  forEachOpen(runner, compiler, report, [&](Regression& regression) {
    separateRelapses(runner, regression);
    if (options.bisect && regression.state == RegressionState::Open &&
        hasOutlivedCulprit(runner, regression))
      assignBlame(runner, regression);
  });
  forEachOpen(runner, compiler, report, blame);
  forEachOpen(runner, compiler, report,
              [&](Regression& regression) { followUp(runner, regression, options.revert); });
  if (options.explain)
    forEachOpen(runner, compiler, report,
                [&](Regression& regression) { explainNewCulprit(runner, regression); });
  for (const Regression& before : wereOpen) {
    const Regression now = runner.regressions().find(before.id).value();
    if (now.state == RegressionState::Fixed && now.announced)
      report.regressions.push_back(reportOn(now, runner.runs(), runner.stateFolder()));
  }
}

/// The selected jobs whose compiler knows all of `names`, with the ids of those names.
std::vector<std::pair<const Job*, Strings>> jobsKnowing(Runner& runner, const Strings& names,
                                                        Report& report) {
  std::vector<std::pair<const Job*, Strings>> found;
  Strings complaints;
  for (const Job* job : runner.jobs()) {
    attempt(report, job->name, [&] {
      Compiler& compiler = runner.compiler(job->compiler);
      Strings ids;
      for (const std::string& name : names) {
        const std::optional<std::string> id =
            name.empty() ? compiler.tip() : compiler.resolve(name);
        if (id) {
          ids.push_back(*id);
          continue;
        }
        Strings releases;
        for (const Release& release : compiler.config().releases)
          releases.push_back(release.name);
        const std::string complaint =
            fmt::format("{} has no revision \"{}\"{}", compiler.name(), name,
                        releases.empty() ? "" : " (it has " + join(releases, ", ") + ")");
        if (!contains(complaints, complaint))
          complaints.push_back(complaint);
        return;
      }
      found.emplace_back(job, std::move(ids));
    });
  }
  if (found.empty() && report.errors.empty())
    throw InputError("{}", join(complaints, "; "));
  for (const std::string& complaint : complaints)
    log::note("{}, so its jobs are left out", complaint);
  return found;
}

} // namespace

Report runNight(Runner& runner, const NightOptions& options) {
  // In order of name, so that two nights cannot each wait for the other.
  std::set<std::string> compilers;
  for (const Job* job : runner.jobs())
    compilers.insert(job->compiler);
  for (const std::string& compiler : compilers)
    lockCompiler(runner.database(), compiler);

  Report report;
  for (const std::string& compiler : compilers) {
    NightJournal journal(runner, compiler);
    watchCompiler(runner, compiler, options, journal, report);
    journal.finish(report);
  }
  if (options.bisect)
    attempt(report, "the queue", [&] { workQueue(runner); });
  for (const std::string& compiler : compilers) {
    for (const Regression& regression : runner.regressions().list(true, compiler)) {
      report.regressions.push_back(reportOn(regression, runner.runs(), runner.stateFolder()));
      report.regressions.back().isNew = !regression.announced;
    }
  }
  report.skipped = runner.skipped();
  return report;
}

void markAnnounced(Runner& runner, const Report& report) {
  Transaction transaction(runner.database());
  for (const RegressionReport& entry : report.regressions) {
    if (entry.isNew) {
      Regression regression = entry.regression;
      regression.announced = true;
      runner.regressions().save(regression);
    }
  }
  transaction.commit();
}

Report runJobs(Runner& runner, const std::string& revision, bool withFunctions) {
  Report report;
  for (const auto& entry : jobsKnowing(runner, {revision}, report)) {
    const Job& job = *entry.first;
    attempt(report, job.name, [&] {
      Comparison measured = survey(runner, job, entry.second[0], runner.programs(job),
                                   {.purpose = "run", .anew = true});
      if (withFunctions)
        for (auto& [test, result] : measured.after)
          result.functions = runner.runs().functionCounts(result.countKey);
      report.comparisons.push_back(std::move(measured));
    });
  }
  report.skipped = runner.skipped();
  return report;
}

Report compareJobs(Runner& runner, const std::string& earlier, const std::string& later) {
  Report report;
  for (const auto& entry : jobsKnowing(runner, {earlier, later}, report)) {
    const Job& job = *entry.first;
    attempt(report, job.name, [&] {
      report.comparisons.push_back(
          examine(runner, job, entry.second[0], entry.second[1], runner.programs(job), "compare"));
    });
  }
  report.skipped = runner.skipped();
  return report;
}

Regression claimRegression(Runner& runner, std::int64_t id) {
  const std::string compiler = runner.regressions().require(id).compiler;
  if (compiler.empty())
    throw InputError("regression {0} is of an imported machine and has no culprit yet; see "
                     "`nightjar bisect {0}`",
                     id);
  lockCompiler(runner.database(), compiler);
  return runner.regressions().find(id).value();
}

} // namespace nightjar
