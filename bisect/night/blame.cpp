#include "bisect/night/blame.h"

#include "bisect/probes/bisection.h"
#include "harness/detect/examine.h"
#include "harness/detect/series_gauge.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr const char* purpose = "probe";

class Blame {
public:
  Blame(Runner& runner, const Regression& original);
  std::vector<Regression> run();

private:
  void bisectChange(const Change& change);
  void lookBehind(const Change& failure, const Suspect& suspect);
  bool discountKnown(const Change& change, Suspect& suspect) const;
  void file(Change change, Suspect suspect);
  std::vector<Regression> store();

  Runner& runner_;
  const Regression& original_;
  Compiler& compiler_;
  Allowance allowance_;
  Changes queue_;
  /// The compiler's other regressions, and the new ones (with id 0).
  std::vector<Regression> groups_;
  std::set<std::size_t> touched_;
  /// Those that are finished once their findings are stored.
  std::vector<std::int64_t> finished_;
};

Blame::Blame(Runner& runner, const Regression& original)
    : runner_(runner), original_(original), compiler_(runner.compiler(original.compiler)),
      allowance_(compiler_, runner.config().budget), queue_(original.changes),
      groups_(runner.regressions().list(false, original.compiler)) {
  std::erase_if(groups_, [&](const Regression& other) {
    return other.id == original.id || other.verdict == Verdict::Pending || other.drift ||
           (other.state != RegressionState::Open && other.state != RegressionState::Fixed &&
            !other.isDecided());
  });
}

/// A failure hides what else happened to its program. Before the culprit the program can be
/// compared as usual, and after it too as long as it runs to the end with the same wrong output.
void Blame::lookBehind(const Change& failure, const Suspect& suspect) {
  const Job& job = *runner_.findJob(failure.job);
  const Programs programs = failure.test == buildTest
                                ? runner_.programs(job)
                                : Programs{runner_.findProgram(job, failure.test)};
  const auto look = [&](const std::string& from, const std::string& to) {
    if (compiler_.line(from, to).size() < 2)
      return;
    for (Change& change : examine(runner_, job, from, to, programs, purpose).changes)
      if (std::ranges::none_of(original_.changes, [&](const Change& known) {
            return known.sameSeries(change) &&
                   (!change.isFailure() || known.statusAfter == change.statusAfter);
          }))
        queue_.push_back(std::move(change));
  };
  look(failure.good, suspect.lineGood);
  if (!failure.behaviour.empty())
    look(suspect.lineBad, failure.bad);
}

/// Takes the known culprits of the series, and their steps, out of a vague finding. Returns whether
/// anything is left of it.
bool Blame::discountKnown(const Change& change, Suspect& suspect) const {
  bool discounted = false;
  for (const Regression& known : groups_) {
    if (known.state == RegressionState::Fixed || !contains(suspect.candidates, known.culprit()))
      continue;
    for (const Change& other : known.changes) {
      if (suspect.noisy && !change.isFailure() && other.test == change.test)
        return false;
      if (!change.sameSeries(other))
        continue;
      if (change.isFailure() || other.noisy)
        return false;
      // The step may have been measured at another level, so take the larger way of sizing it.
      suspect.before = std::max(suspect.before + other.after - other.before,
                                suspect.before * other.after / other.before);
      std::erase(suspect.candidates, known.culprit());
      discounted = true;
    }
  }
  return !discounted ||
         (!suspect.candidates.empty() && SeriesGauge::isMeasurable(runner_, change) &&
          SeriesGauge(runner_, change, purpose)
              .rule()
              .scale.isWorse(suspect.before, suspect.after));
}

void Blame::file(Change change, Suspect suspect) {
  if (suspect.verdict != Verdict::Culprit && !discountKnown(change, suspect))
    return;
  // An unfinished search goes on from its probes, and a noisy one needs its old ends for that.
  if (!suspect.unfinished || !suspect.noisy) {
    change.good = suspect.good;
    change.bad = suspect.bad;
  }
  change.noisy = suspect.noisy;
  if (suspect.after > suspect.before) {
    change.before = suspect.before;
    change.after = suspect.after;
  }
  auto group = std::ranges::find(groups_, suspect.candidates, &Regression::candidates);
  if (group == groups_.end())
    group = groups_.insert(group, {.compiler = original_.compiler,
                                   .verdict = suspect.verdict,
                                   .candidates = suspect.candidates,
                                   .note = suspect.note,
                                   .checked = original_.checked});
  if (group->state == RegressionState::Fixed) {
    group->state = RegressionState::Open;
    group->announced = false;
    group->checked = original_.checked;
    group->note = suspect.note;
    group->changes.clear();
  }
  group->confidence = std::max(group->confidence, suspect.confidence);
  if (std::ranges::none_of(group->changes,
                           [&](const Change& known) { return known.sameSeries(change); })) {
    group->changes.push_back(std::move(change));
    group->revert.reset();
  }
  if (suspect.verdict == Verdict::Culprit)
    runner_.describe(original_.compiler, suspect.bad);
  touched_.insert(group - groups_.begin());
}

void Blame::bisectChange(const Change& change) {
  const std::size_t length = compiler_.line(change.good, change.bad).size();
  if (length > 2)
    log::note("{}: bisecting {} of {} over {}", change.job, change.metric, change.test,
              plural(length - 1, "revision"));
  SeriesGauge gauge(runner_, change, purpose);
  const Job& job = *runner_.findJob(change.job);
  const Program* program = runner_.findProgram(job, change.test);
  const std::string context = program == nullptr ? compiler_.provenance(change.bad)
                                                 : runner_.context(change.bad, job, *program);
  Prober prober(compiler_, gauge, allowance_, &runner_.database(),
                {.key = hashOf(change.job, change.test, change.metric, nameOf(change.statusAfter),
                               change.behaviour, context),
                 .compiler = original_.compiler,
                 .regression = original_.id,
                 .job = change.job,
                 .test = change.test,
                 .metric = change.metric,
                 .good = change.good,
                 .bad = change.bad});
  Quest quest{gauge.rule().scale, change.noisy};
  for (const Regression& known : groups_)
    quest.hints.push_back(known.culprit());
  // Two releases that are neighbours have been sampled against each other already.
  const std::vector<Suspect> suspects =
      change.noisy && length == 2 && !compiler_.hasHistory()
          ? std::vector<Suspect>{{.verdict = Verdict::Culprit,
                                  .good = change.good,
                                  .bad = change.bad,
                                  .candidates = {change.bad},
                                  .confidence = 1 - falseAlarmRisk,
                                  .noisy = true}}
          : bisect(prober, quest).suspects;
  const bool finished = std::ranges::none_of(suspects, &Suspect::unfinished);
  if (finished)
    finished_.push_back(prober.record().id);
  for (const Suspect& suspect : suspects) {
    Change step = change;
    if (change.isFailure() && !suspect.noisy && !suspect.unfinished)
      step.statusBefore = gauge.statusAt(suspect.good);
    file(std::move(step), suspect);
  }
  if (finished && change.isFailure() && !change.noisy && !suspects.empty() &&
      compiler_.hasHistory())
    lookBehind(change, suspects.front());
}

std::vector<Regression> Blame::store() {
  std::vector<Regression> stored;
  bool idTaken = false;
  Transaction transaction(runner_.database());
  for (const std::size_t index : touched_) {
    Regression& group = groups_[index];
    if (group.id == 0 && !std::exchange(idTaken, true)) {
      group.id = original_.id;
      group.announced = original_.announced && (original_.verdict == Verdict::Pending ||
                                                group.candidates == original_.candidates);
    }
    runner_.regressions().save(group);
    stored.push_back(group);
  }
  if (!idTaken) {
    Regression closed = original_;
    closed.revert.reset();
    closed.state = stored.empty() ? RegressionState::Withdrawn : RegressionState::Merged;
    closed.verdict = Verdict::NoChange;
    closed.candidates.clear();
    closed.note = stored.empty() ? "no revision made it worse when it was bisected"
                                 : fmt::format("it has the cause of regression {}", stored[0].id);
    runner_.regressions().save(closed);
  }
  for (const std::int64_t bisection : finished_)
    ProbeStore(runner_.database()).finish(bisection);
  transaction.commit();
  return stored;
}

std::vector<Regression> Blame::run() {
  while (!queue_.empty()) {
    // Exact changes first: their culprits save the noisy ones most of their search.
    const auto next = std::ranges::min_element(queue_, {}, &Change::noisy);
    const Change change = std::move(*next);
    queue_.erase(next);
    if (SeriesGauge::isMeasurable(runner_, change) && compiler_.has(change.bad))
      bisectChange(change);
    else
      file(change, {.good = change.good,
                    .bad = change.bad,
                    .candidates = original_.candidates,
                    .noisy = change.noisy,
                    .note = "its job, test or revisions are no longer at hand"});
  }
  return store();
}

} // namespace

std::vector<Regression> assignBlame(Runner& runner, const Regression& regression) {
  return Blame(runner, regression).run();
}

BisectionReport bisectRegression(Runner& runner, const Regression& regression) {
  const bool settled = regression.verdict == Verdict::Culprit || regression.drift ||
                       regression.state != RegressionState::Open;
  BisectionReport report;
  if (regression.state != RegressionState::Open)
    report.note = fmt::format("regression {} is {}: {}", regression.id, nameOf(regression.state),
                              regression.note);
  for (const Regression& found :
       settled ? std::vector{regression} : assignBlame(runner, regression)) {
    if (found.verdict == Verdict::NoChange)
      continue;
    report.suspects.push_back(
        {.verdict = found.verdict,
         .bad = found.culprit(),
         .candidates = found.candidates,
         .confidence = found.confidence,
         .note = trim(fmt::format("regression {}{}{}", found.id, found.note.empty() ? "" : ": ",
                                  found.note))});
    if (!found.culprit().empty())
      report.revisions[found.culprit()] =
          runner.runs().findRevision(found.compiler, found.culprit()).value();
  }
  for (const BisectionRecord& bisection : ProbeStore(runner.database()).list(regression.id))
    report.bisections.push_back(bisection.id);
  report.builds = runner.compiler(regression.compiler).builds();
  report.measurements = runner.measurements();
  return report;
}

} // namespace nightjar
