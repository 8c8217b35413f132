#include "bisect/night/drift.h"

#include "harness/detect/series_gauge.h"
#include "harness/detect/series_judge.h"
#include "harness/store/night_history.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/stopwatch.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr std::size_t mostNights = 96;

/// Those that led to the tip: a rewritten history or a compared branch leaves others in the store.
Strings revisionsBehind(Runner& runner, const Job& job) {
  Compiler& compiler = runner.compiler(job.compiler);
  const Repository& repository = compiler.repository();
  Strings revisions = recentRevisions(runner.database(), runner.runs().jobId(job), mostNights);
  const auto oldest = std::ranges::find_if(revisions, [&](const std::string& revision) {
    return repository.has(revision) && repository.isAncestor(revision, compiler.tip());
  });
  if (oldest == revisions.end())
    return {};
  const Strings since = repository.between(*oldest, compiler.tip(), {});
  std::set<std::string> behind(since.begin(), since.end());
  behind.insert(*oldest);
  std::erase_if(revisions, [&](const std::string& revision) { return !behind.contains(revision); });
  return revisions;
}

class DriftWatch {
public:
  DriftWatch(Runner& runner, const Job& job, Strings revisions);

  void judge(const NightSeries& series, std::size_t among);
  void save();

private:
  /// Its index among the recent revisions, or -1.
  std::ptrdiff_t ageRank(const std::string& revision) const {
    const auto found = std::ranges::find(revisions_, revision);
    return found == revisions_.end() ? -1 : found - revisions_.begin();
  }
  std::ptrdiff_t closeIfBack(const Change& series, Values values);
  bool extendKnown(const Change& change);
  Finding remeasure(const Change& change, const Scale& scale);
  void file(const Change& change, RegressionState state);

  Runner& runner_;
  const Job& job_;
  Compiler& compiler_;
  const Strings revisions_;
  /// The compiler's drifts, the new ones with id 0.
  std::vector<Regression> drifts_;
  std::set<std::size_t> touched_;
  const Stopwatch watch_;
};

DriftWatch::DriftWatch(Runner& runner, const Job& job, Strings revisions)
    : runner_(runner), job_(job), compiler_(runner.compiler(job.compiler)),
      revisions_(std::move(revisions)), drifts_(runner.regressions().list(false, job.compiler)) {
  std::erase_if(drifts_, [](const Regression& regression) { return !regression.drift; });
}

/// Ends the series' open drift if it is back. Returns the rank of the revision up to which closed
/// drifts have dealt with the series.
std::ptrdiff_t DriftWatch::closeIfBack(const Change& series, Values values) {
  const double now =
      middleOf(values.last(series.noisy ? std::min<std::size_t>(values.size(), 5) : 1));
  std::ptrdiff_t settled = -1;
  for (std::size_t i = 0; i < drifts_.size(); ++i) {
    Regression& drift = drifts_[i];
    const auto known = std::ranges::find_if(
        drift.changes, [&](const Change& change) { return change.sameSeries(series); });
    if (known == drift.changes.end())
      continue;
    if (drift.state != RegressionState::Open) {
      settled = std::max(settled, ageRank(known->bad));
    } else if (known->bad != compiler_.tip() &&
               now - known->before <= (known->after - known->before) / 4) {
      // The last to come back stays on record with the regression.
      if (drift.changes.size() > 1) {
        drift.changes.erase(known);
      } else {
        drift.state = RegressionState::Fixed;
        drift.note = "back to the old level by " + shortId(compiler_.tip());
      }
      touched_.insert(i);
      return std::ssize(revisions_);
    }
  }
  return settled;
}

bool DriftWatch::extendKnown(const Change& change) {
  for (std::size_t i = 0; i < drifts_.size(); ++i) {
    for (Change& known : drifts_[i].changes) {
      if (drifts_[i].state != RegressionState::Open || !known.sameSeries(change) ||
          ageRank(known.bad) < ageRank(change.good))
        continue;
      if (ageRank(change.bad) > ageRank(known.bad)) {
        known.bad = change.bad;
        known.after = change.after;
        touched_.insert(i);
      }
      return true;
    }
  }
  return false;
}

/// A machine that gets slower gives the same history, so both ends are timed side by side.
Finding DriftWatch::remeasure(const Change& change, const Scale& scale) {
  constexpr int mostPairs = 100;
  const double seconds = runner_.config().measure.confirmSeconds - watch_.seconds();
  if (seconds <= 0)
    return Finding::Unclear;
  log::note("{}: {} of {} seems to drift; measuring both ends", job_.name, change.metric,
            change.test);
  const double half = scale.distance(change.before, change.after) / 2;
  SeriesGauge gauge(runner_, change, "confirm");
  return interleave(gauge, change.good, change.bad, {scale.kind}, {.least = half, .ruleOut = half},
                    {mostPairs, seconds})
      .finding;
}

void DriftWatch::file(const Change& change, RegressionState state) {
  auto group = std::ranges::find_if(drifts_, [&](const Regression& drift) {
    return drift.state == state && (state == RegressionState::Open || drift.id == 0) &&
           std::ranges::all_of(drift.changes, [&](const Change& other) {
             return !other.sameSeries(change) && ageRank(other.bad) > ageRank(change.good) &&
                    ageRank(change.bad) > ageRank(other.good);
           });
  });
  if (group == drifts_.end())
    group = drifts_.insert(
        group, {.compiler = job_.compiler,
                .state = state,
                .verdict = Verdict::Inconclusive,
                .note = state == RegressionState::Open
                            ? "a slow drift: no single night's change reaches the threshold"
                            : "its ends do not differ when measured side by side",
                .drift = true});
  group->changes.push_back(change);
  touched_.insert(group - drifts_.begin());
}

void DriftWatch::judge(const NightSeries& series, std::size_t among) {
  const std::optional<MetricRule> rule =
      ruleFor(series.metric, job_.target, runner_.config().thresholds);
  if (!rule || !rule->alarms || series.points.back().revision != compiler_.tip())
    return;
  Change change{.job = job_.name,
                .target = job_.target.name,
                .test = series.test,
                .metric = series.metric,
                .behaviour = Result().behaviour(),
                .noisy = !rule->exact};
  std::vector<double> values;
  values.reserve(series.points.size());
  for (const NightPoint& point : series.points)
    values.push_back(summarise(point.samples).value);
  const std::ptrdiff_t settled = closeIfBack(change, values);
  const std::size_t start = std::ranges::count_if(
      series.points, [&](const NightPoint& point) { return ageRank(point.revision) < settled; });

  Sensitivity sensitivity = Sensitivity::among(among);
  sensitivity.step = std::max(rule->scale.threshold, 1e-9);
  // 2% for times, with their default threshold of 5%.
  sensitivity.drift = std::max(leastDrift, 0.4 * rule->scale.threshold);
  const double floor = Samples{series.method}.isPerIteration() ? 0 : rule->scale.floor;
  const SeriesHistory history = {.values = Values(values).subspan(start),
                                 .spreadRuns = rule->exact ? values.size() : 0,
                                 .shouldBeExact = rule->exact};
  for (const Shift& shift : judgeSeries(history, sensitivity)) {
    const NightPoint& good = series.points[start + shift.from];
    const NightPoint& bad = series.points[start + shift.to];
    const bool unchanged = rule->ofRun ? good.executableHash == bad.executableHash
                                       : good.compilerHash == bad.compilerHash;
    if (!shift.drift || unchanged || shift.after - shift.before <= floor)
      continue;
    change.good = good.revision;
    change.bad = bad.revision;
    change.before = shift.before;
    change.after = shift.after;
    if (extendKnown(change))
      continue;
    const Finding finding = rule->exact ? Finding::Worse : remeasure(change, rule->scale);
    if (finding == Finding::Unclear)
      log::note("{}: cannot tell yet whether {} of {} drifts", job_.name, change.metric,
                change.test);
    else
      file(change, finding == Finding::Worse ? RegressionState::Open : RegressionState::Withdrawn);
  }
}

void DriftWatch::save() {
  for (const std::size_t index : touched_) {
    Regression& drift = drifts_[index];
    const auto rankOf = [&](std::string Change::* end) {
      return [this, end](const Change& change) { return ageRank(change.*end); };
    };
    const std::string good = std::ranges::min(drift.changes, {}, rankOf(&Change::good)).good;
    const std::string bad = std::ranges::max(drift.changes, {}, rankOf(&Change::bad)).bad;
    if (compiler_.has(good) && compiler_.has(bad))
      if (const Strings line = compiler_.line(good, bad); !line.empty())
        drift.candidates.assign(line.begin() + 1, line.end());
    drift.checked = compiler_.tip();
    runner_.regressions().save(drift);
  }
}

} // namespace

void watchDrift(Runner& runner, const Job& job) {
  Compiler& compiler = runner.compiler(job.compiler);
  if (!compiler.hasHistory())
    return;
  std::map<std::string, std::string> contexts;
  std::string key = hashOf("drift", job.name, compiler.tip());
  for (const Program* program : runner.programs(job)) {
    contexts[program->test] = runner.context(compiler.tip(), job, *program);
    key = hashOf(key, program->test, contexts[program->test]);
  }
  if (runner.regressions().wasExamined(key))
    return;
  const Strings revisions = revisionsBehind(runner, job);
  const std::vector<NightSeries> history =
      nightHistory(runner.database(), runner.runs().jobId(job), revisions, contexts);
  DriftWatch watch(runner, job, revisions);
  for (const NightSeries& series : history)
    watch.judge(series, history.size());
  Transaction transaction(runner.database());
  watch.save();
  runner.regressions().markExamined(key);
  transaction.commit();
}

} // namespace nightjar
