#include "bisect/night/watch.h"

#include "harness/detect/examine.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr const char* purpose = "nightly";

using Baselines = std::map<std::string, Baseline>;

void recordChanges(Runner& runner, const Job& job, const Comparison& comparison) {
  if (comparison.changes.empty())
    return;
  Regression regression{
      .compiler = job.compiler, .checked = comparison.later.id, .changes = comparison.changes};
  regression.candidates =
      runner.compiler(job.compiler).line(comparison.earlier->id, regression.checked);
  regression.candidates.erase(regression.candidates.begin());
  runner.regressions().save(regression);
}

void reportIdle(Report& report, const Job& job, const std::string& tip, Results results) {
  const auto failing = std::ranges::count_if(
      results, [](const auto& entry) { return entry.second.status != Status::Pass; });
  report.idle.push_back(
      fmt::format("{}: nothing new at {}{}", job.name, shortId(tip),
                  failing == 0 ? "" : fmt::format("; {} failing", plural(failing, "test"))));
  report.unchanged.push_back({.job = job.name, .after = std::move(results)});
}

class HistoryWatch {
public:
  HistoryWatch(Runner& runner, const Job& job, Report& report)
      : runner_(runner), job_(job), report_(report), compiler_(runner.compiler(job.compiler)),
        tip_(compiler_.tip()), programs_(runner.programs(job)), id_(runner.runs().jobId(job)),
        baselines_(runner.regressions().baselines(id_)) {}

  void run();

private:
  std::string usable(const std::string& revision);
  std::string lastBuildable();
  void watchBrokenTip();
  bool getsFurther(const Program& program, const std::string& failed);
  void compareAndAdvance(const std::string& from, const Programs& programs);
  std::string brokenTipKey() const {
    return hashOf(job_.name, tip_, runner_.context(tip_, job_, *programs_.front()));
  }

  Runner& runner_;
  const Job& job_;
  Report& report_;
  Compiler& compiler_;
  const std::string& tip_;
  const Programs programs_;
  const std::int64_t id_;
  Baselines baselines_;
  std::map<std::string, std::string> usable_;
};

/// `revision` if the tip can be compared with it, otherwise nothing.
std::string HistoryWatch::usable(const std::string& revision) {
  if (revision.empty() || revision == tip_)
    return "";
  if (!usable_.contains(revision)) {
    const Repository& repository = compiler_.repository();
    const bool known = repository.has(revision);
    const bool behind = known && repository.isAncestor(revision, tip_);
    const bool related = behind || (known && repository.line(revision, tip_, {}).size() > 1);
    if (!behind)
      log::note("{}: {} is not an ancestor of the tip any more; {}", job_.name, shortId(revision),
                related ? "searching from where the histories part" : "starting afresh");
    usable_[revision] = related ? revision : "";
  }
  return usable_[revision];
}

/// With no earlier night to go by: an ancestor that builds, 1, 2, 4… commits back.
std::string HistoryWatch::lastBuildable() {
  constexpr int farthest = 1024;
  const Strings older = compiler_.repository().ancestors(tip_, farthest, compiler_.config().paths);
  for (std::size_t back = 1; back / 2 < older.size(); back *= 2) {
    const std::string& revision = older[std::min(back, older.size()) - 1];
    if (compiler_.build(revision).succeeded())
      return revision;
  }
  throw Fault("no revision of {} that was tried builds; check \"build\" and \"cc\". At the tip, {}",
              compiler_.name(), compiler_.build(tip_).failure);
}

void HistoryWatch::watchBrokenTip() {
  Baseline build = baselines_[buildTest];
  const bool known = build.seen != build.passed;
  build.passed = usable(build.passed);
  if (build.passed.empty())
    build.passed = lastBuildable();
  Comparison comparison = examine(runner_, job_, build.passed, tip_, programs_, purpose);
  if (buildFailure(comparison.after).empty())
    return; // It built at the second try.
  if (known)
    comparison.changes.clear();
  build.seen = tip_;
  Transaction transaction(runner_.database());
  recordChanges(runner_, job_, comparison);
  runner_.regressions().setBaseline(id_, buildTest, build);
  runner_.regressions().markExamined(brokenTipKey());
  transaction.commit();
  report_.comparisons.push_back(std::move(comparison));
}

void HistoryWatch::compareAndAdvance(const std::string& from, const Programs& programs) {
  const int measuredBefore = runner_.measurements();
  const bool seenBefore = std::ranges::all_of(
      programs, [&](const Program* program) { return baselines_[program->test].seen == tip_; });
  Comparison comparison = from.empty() ? survey(runner_, job_, tip_, programs, {purpose})
                                       : examine(runner_, job_, from, tip_, programs, purpose);
  if (const std::string failure = buildFailure(comparison.after); !failure.empty())
    throw Fault("{} built before and does not now: {}", shortId(tip_), failure);
  if (const std::string failure = buildFailure(comparison.before); !failure.empty())
    comparison.notes.push_back(
        fmt::format("{} does not build, so nothing was compared; name a revision that does with "
                    "`nightjar nightly --since REV`. At {}, {}",
                    shortId(from), shortId(from), failure));
  if (seenBefore && from.empty() && runner_.measurements() == measuredBefore) {
    reportIdle(report_, job_, tip_, std::move(comparison.after));
    return;
  }
  Transaction transaction(runner_.database());
  recordChanges(runner_, job_, comparison);
  for (const auto& [test, result] : comparison.after) {
    Baseline& baseline = baselines_[test];
    if (comparison.earlier && comparison.before.at(test).status == Status::Pass)
      baseline.passed = from;
    if (result.status == Status::Pass)
      baseline.passed = tip_;
    baseline.seen = comparison.unsettled.contains(test) ? from : tip_;
    runner_.regressions().setBaseline(id_, test, baseline);
  }
  transaction.commit();
  report_.comparisons.push_back(std::move(comparison));
}

bool HistoryWatch::getsFurther(const Program& program, const std::string& failed) {
  const auto stageAt = [&](const std::string& revision) {
    return stageOf(runner_.measure(revision, job_, {&program}, {purpose}).at(program.test).status);
  };
  const Stage now = stageAt(tip_);
  return now == Stage::Passed || (!usable(failed).empty() && now < stageAt(failed));
}

void HistoryWatch::run() {
  const Baseline build = baselines_[buildTest];
  if (build.seen == tip_ && build.passed != tip_ &&
      runner_.regressions().wasExamined(brokenTipKey())) {
    report_.idle.push_back(fmt::format("{}: {} still does not build", job_.name, shortId(tip_)));
    report_.unchanged.push_back(
        {.job = job_.name, .after = {{buildTest, {buildTest, Status::Unbuildable}}}});
    return;
  }
  if (build.passed != tip_ && !compiler_.build(tip_).succeeded()) {
    watchBrokenTip();
    if (!compiler_.build(tip_).succeeded())
      return;
  }

  // A test that is new to the job starts where the job is. One that has been failing and gets
  // further now is compared with its last pass, or a slowdown or a later failure could hide behind
  // that.
  std::map<std::string, Programs> byStart;
  for (const Program* program : programs_) {
    const Baseline& own = baselines_[program->test];
    std::string from = own.seen.empty() ? build.passed : own.seen;
    if (own.seen != tip_ && !own.passed.empty() && own.passed != own.seen &&
        getsFurther(*program, own.seen))
      from = own.passed;
    byStart[usable(from)].push_back(program);
  }
  for (const auto& [from, programs] : byStart)
    compareAndAdvance(from, programs);
  if (build.passed != tip_ || build.seen != tip_)
    runner_.regressions().setBaseline(id_, buildTest, {tip_, tip_});
}

/// Each release is compared with the one before it, once for every state of the two and the suite.
void watchReleases(Runner& runner, const Job& job, Report& report) {
  const std::vector<Release>& releases = runner.compiler(job.compiler).config().releases;
  const Programs programs = runner.programs(job);
  const std::size_t shown = report.comparisons.size();
  std::map<std::string, std::string> lastPass;
  Results results;
  for (std::size_t i = 0; i < releases.size(); ++i) {
    const std::string& release = releases[i].name;
    const int measuredBefore = runner.measurements();
    Comparison alone = survey(runner, job, release, programs, {purpose});
    results = alone.after;
    if (releases.size() == 1 && runner.measurements() != measuredBefore)
      report.comparisons.push_back(std::move(alone));

    const auto pairKey = [&](const std::string& from, const Program& program) {
      return hashOf(job.name, program.test, from, release, runner.context(from, job, program),
                    runner.context(release, job, program));
    };
    std::map<std::string, Programs> byStart;
    for (const Program* program : programs) {
      const bool passes = results.at(program->test).status == Status::Pass;
      std::string& passed = lastPass[program->test];
      if (i > 0) {
        const std::string from = passes && !passed.empty() ? passed : releases[i - 1].name;
        if (!runner.regressions().wasExamined(pairKey(from, *program)))
          byStart[from].push_back(program);
      }
      if (passes)
        passed = release;
    }
    for (const auto& [from, group] : byStart) {
      Comparison comparison = examine(runner, job, from, release, group, purpose);
      Transaction transaction(runner.database());
      recordChanges(runner, job, comparison);
      for (const Program* program : group)
        runner.regressions().markExamined(pairKey(from, *program));
      transaction.commit();
      report.comparisons.push_back(std::move(comparison));
    }
  }
  if (report.comparisons.size() == shown)
    reportIdle(report, job, releases.back().name, std::move(results));
}

std::string inheritedStart(Runner& runner, Compiler& compiler) {
  if (std::string last = runner.regressions().lastExamined(compiler.name()); !last.empty())
    return last;
  for (const std::string& revision : runner.runs().revisionsRunByHand(compiler.name()))
    if (revision != compiler.tip() && compiler.repository().isAncestor(revision, compiler.tip()))
      return revision;
  return "";
}

} // namespace

void chooseStarts(Runner& runner, const std::string& compilerName, const std::string& since) {
  Compiler& compiler = runner.compiler(compilerName);
  if (!compiler.hasHistory())
    return;
  const std::optional<std::string> named = since.empty() ? std::nullopt : compiler.resolve(since);
  if (!since.empty() && !named)
    throw InputError("--since: \"{}\" names no commit of {}", since, compilerName);
  const std::string start = named ? *named : inheritedStart(runner, compiler);
  for (const Job* job : runner.jobs(compilerName)) {
    const std::int64_t id = runner.runs().jobId(*job);
    Baselines baselines = runner.regressions().baselines(id);
    if (start.empty() || (!named && !baselines.empty()))
      continue;
    baselines[buildTest];
    for (const auto& [test, baseline] : baselines)
      runner.regressions().setBaseline(id, test, {start, start});
  }
}

void watchJob(Runner& runner, const Job& job, Report& report) {
  if (runner.compiler(job.compiler).hasHistory())
    HistoryWatch(runner, job, report).run();
  else
    watchReleases(runner, job, report);
}

} // namespace nightjar
