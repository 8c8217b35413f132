#include "bisect/probes/bisection.h"

#include "bisect/probes/history.h"
#include "bisect/search/search.h"
#include "harness/support/log.h"
#include "harness/support/stopwatch.h"

#include <algorithm>

namespace nightjar {
namespace {

using Suspects = std::vector<Suspect>;

/// An interval is followed at this share of the threshold, so that a small improvement beside a
/// step does not hide it.
constexpr double followedShare = 0.5;

class Bisection {
public:
  Bisection(Compiler& compiler, Gauge& gauge, Quest quest)
      : compiler_(compiler), gauge_(gauge), quest_(std::move(quest)) {}

  Suspects run();
  bool testable(const std::string& revision);
  Contrast contrast(const std::string& earlier, const std::string& later, double share = 1);

private:
  bool isFailure() const { return quest_.scale.kind == Scale::Kind::Failure; }
  Suspects search(const std::string& good, const std::string& bad);
  std::vector<Interval> findIntervals(const Strings& line);
  bool stands(const Strings& line, const Interval& step, const std::vector<Interval>& all);
  Suspect suspect(const std::string& good, const std::string& bad, Interval::Kind kind);
  Suspects withinMerge(const Suspect& merge);
  std::optional<std::size_t> revertOf(const Suspect& step, const Strings& line,
                                      std::size_t position);
  bool confirm(Suspect& suspect);

  Compiler& compiler_;
  Gauge& gauge_;
  Quest quest_;
  std::map<std::pair<std::string, std::string>, Contrast> sampled_;
};

class LineProbes : public Probes {
public:
  LineProbes(Bisection& bisection, const Strings& line) : bisection_(bisection), line_(line) {}

  bool testable(std::size_t position) override { return bisection_.testable(line_[position]); }
  Finding compare(std::size_t earlier, std::size_t later) override {
    return bisection_.contrast(line_[earlier], line_[later], followedShare).finding;
  }

private:
  Bisection& bisection_;
  const Strings& line_;
};

bool Bisection::testable(const std::string& revision) {
  log::progress("probing " + shortId(revision));
  return gauge_.read(revision).has_value();
}

Contrast Bisection::contrast(const std::string& earlier, const std::string& later, double share) {
  if (!testable(earlier) || !testable(later))
    return {};
  if (!quest_.noisy) {
    const double before = gauge_.read(earlier)->value;
    const double after = gauge_.read(later)->value;
    return {quest_.scale.isWorse(before, after, share) ? Finding::Worse : Finding::NotWorse, before,
            after, 1};
  }
  const std::pair pair(earlier, later);
  if (!sampled_.contains(pair))
    sampled_[pair] =
        interleave(gauge_, earlier, later, quest_.scale,
                   questionAbout(quest_.scale, quest_.scale.distance(quest_.before, quest_.after)),
                   quest_.patience);
  return sampled_[pair];
}

Suspect Bisection::suspect(const std::string& good, const std::string& bad, Interval::Kind kind) {
  const Contrast step = contrast(good, bad);
  Suspect found{.good = good,
                .bad = bad,
                .before = step.before,
                .after = step.after,
                .lineGood = good,
                .lineBad = bad,
                .candidates = {bad},
                .noisy = quest_.noisy};
  if (kind == Interval::Kind::Step) {
    found.verdict = Verdict::Culprit;
    return found;
  }
  if (compiler_.hasHistory()) {
    found.candidates = compiler_.repository().between(good, bad, compiler_.config().paths);
  } else {
    found.candidates = compiler_.line(good, bad);
    found.candidates.erase(found.candidates.begin());
  }
  if (kind == Interval::Kind::Hidden) {
    found.verdict = Verdict::Range;
    found.note = "the revisions before the last of these do not build, or fail in another way";
  } else {
    found.note = quest_.noisy
                     ? "the measurements are too noisy to narrow it further"
                     : "it is spread over several revisions, and none reaches the threshold";
  }
  return found;
}

std::vector<Interval> Bisection::findIntervals(const Strings& line) {
  const double whole = quest_.scale.distance(quest_.before, quest_.after);
  for (std::size_t i = 1; quest_.noisy && i < line.size(); ++i) {
    if (!contains(quest_.hints, line[i]))
      continue;
    const Contrast step = contrast(line[i - 1], line[i]);
    if (step.finding == Finding::Worse &&
        quest_.scale.distance(step.before, step.after) > whole * 0.6)
      return {{i - 1, i, Interval::Kind::Step}};
  }
  LineProbes probes(*this, line);
  return findSteps(line.size() - 1, probes);
}

/// Whether a step is large enough, and was not taken back later on the line.
bool Bisection::stands(const Strings& line, const Interval& step,
                       const std::vector<Interval>& all) {
  const auto isWorseAt = [&](std::size_t position) {
    return contrast(line[step.good], line[position]).finding == Finding::Worse;
  };
  if (quest_.noisy)
    return true;
  return isWorseAt(step.bad) && isWorseAt(line.size() - 1) &&
         std::ranges::all_of(all, [&](const Interval& later) {
           return later.good <= step.bad || isWorseAt(later.good);
         });
}

/// The commits of a merged branch that are to blame; none if only the merge itself is.
Suspects Bisection::withinMerge(const Suspect& merge) {
  if (merge.verdict != Verdict::Culprit || !compiler_.hasHistory())
    return {};
  const Repository& repository = compiler_.repository();
  Strings parents = repository.parents(merge.bad);
  // The main line is the one that the search came along.
  if (const auto main = std::ranges::find(parents, merge.good); main != parents.end())
    std::iter_swap(parents.begin(), main);
  Suspects found;
  for (std::size_t i = 1; i < parents.size(); ++i) {
    for (Suspect& inner : search(parents[0], parents[i])) {
      // The branch may have merged an old regression from the main line.
      if (repository.isAncestor(inner.bad, parents[0]))
        continue;
      inner.lineGood = merge.lineGood;
      inner.lineBad = merge.lineBad;
      found.push_back(std::move(inner));
    }
  }
  return found;
}

/// Halving can land on a step that was reverted later, and then misses the one that the revert
/// cancels. Returns the position of such a revert.
std::optional<std::size_t> Bisection::revertOf(const Suspect& step, const Strings& line,
                                               std::size_t position) {
  if (step.verdict != Verdict::Culprit)
    return std::nullopt;
  const std::optional<std::size_t> undoing = findUndoing(compiler_, step.bad, line, position);
  if (!undoing)
    return std::nullopt;
  // Code that has only moved is gone from its place too, but that gains nothing.
  const Contrast gain = contrast(line[*undoing], line[*undoing - 1], followedShare);
  return gain.finding == Finding::Worse ? undoing : std::nullopt;
}

Suspects Bisection::search(const std::string& good, const std::string& bad) {
  Strings line = lineFrom(compiler_, good, bad);
  if (line.size() < 2)
    return {};
  if (line.front() != good && !testable(line.front()))
    line.front() = good;
  // The ends of the whole quest were told apart before it began, which is dear if they are noisy.
  const bool settled = quest_.noisy && quest_.before < quest_.after && line.size() > 2 &&
                       line.front() == quest_.good && bad == quest_.bad &&
                       !gauge_.distrustsBuilds();
  const Finding ends = settled ? Finding::Worse : contrast(line.front(), line.back()).finding;
  if (ends == Finding::Unclear && quest_.noisy && bad == quest_.bad)
    return {suspect(line.front(), line.back(), Interval::Kind::Diffuse)};
  if (ends != Finding::Worse)
    return {};

  const std::vector<Interval> intervals = findIntervals(line);
  if (isFailure() && !quest_.noisy) {
    const Strings failing(line.begin() + intervals[0].bad, line.end());
    if (const std::optional<std::string> pass = findPass(compiler_, gauge_, failing[0], failing))
      return search(*pass, bad);
  }

  Suspects found;
  const auto add = [&](const Suspect& step) {
    if (std::ranges::count(found, step.candidates, &Suspect::candidates) == 0)
      found.push_back(step);
  };
  Suspects besideReverts;
  for (const Interval& interval : intervals) {
    if (!stands(line, interval, intervals))
      continue;
    const Suspect outer = suspect(line[interval.good], line[interval.bad], interval.kind);
    const Suspects inner = withinMerge(outer);
    for (const Suspect& step : inner.empty() ? Suspects{outer} : inner) {
      const std::optional<std::size_t> revert = revertOf(step, line, interval.bad);
      if (!revert) {
        add(step);
        continue;
      }
      std::ranges::move(search(outer.bad, line[*revert - 1]), std::back_inserter(besideReverts));
      std::ranges::move(search(line[*revert], bad), std::back_inserter(besideReverts));
    }
  }
  for (const Suspect& step : besideReverts)
    if (!revertOf(step, line, std::ranges::find(line, step.lineBad) - line.begin()))
      add(step);
  if (found.empty())
    found.push_back(suspect(line.front(), line.back(), Interval::Kind::Diffuse));
  return found;
}

bool Bisection::confirm(Suspect& suspect) {
  constexpr int failureRounds = 4;
  constexpr double patienceSeconds = 20;
  const Scale& scale = quest_.scale;
  suspect.confidence = suspect.noisy ? contrast(suspect.good, suspect.bad).confidence : 1;
  // Releases are not built by us, and both sides of the step were measured twice already.
  if (!compiler_.hasHistory() || (suspect.verdict == Verdict::Inconclusive && suspect.noisy))
    return true;

  log::progress("confirming " + shortId(suspect.bad));
  std::optional<Reading> before = gauge_.read(suspect.good, Gauge::Effort::Confirm);
  std::optional<Reading> after = gauge_.read(suspect.bad, Gauge::Effort::Confirm);
  if (suspect.noisy) {
    sampled_.erase({suspect.good, suspect.bad});
    const Contrast again = contrast(suspect.good, suspect.bad);
    suspect.before = again.before;
    suspect.after = again.after;
    suspect.confidence = again.confidence;
    return again.finding == Finding::Worse;
  }
  const auto repeats = [&] {
    const double tolerance = (suspect.after - suspect.before) / 5;
    return before && after && scale.isWorse(before->value, after->value, followedShare) &&
           std::abs(before->value - suspect.before) <= tolerance &&
           std::abs(after->value - suspect.after) <= tolerance;
  };
  const Stopwatch watch;
  for (int round = 1; isFailure() && gauge_.samplesCheaply() && round < failureRounds &&
                      watch.seconds() < patienceSeconds && repeats();
       ++round) {
    before = gauge_.read(suspect.good, Gauge::Effort::Sample);
    after = gauge_.read(suspect.bad, Gauge::Effort::Sample);
  }
  return repeats();
}

Suspects Bisection::run() {
  // Two releases that are neighbours have been sampled against each other already.
  if (quest_.noisy && !compiler_.hasHistory())
    sampled_[{quest_.good, quest_.bad}] = {Finding::Worse, quest_.before, quest_.after,
                                           1 - falseAlarmRisk};
  for (;;) {
    Suspects found = search(quest_.good, quest_.bad);
    Suspects confirmed;
    for (Suspect& suspect : found) {
      if (confirm(suspect))
        confirmed.push_back(suspect);
      else
        log::note("the step at {} did not hold up when measured again", shortId(suspect.bad));
    }
    if (confirmed.size() == found.size())
      return confirmed;
    sampled_.clear();
    if (!gauge_.distrustsBuilds()) {
      gauge_.distrustBuilds();
    } else if (!quest_.noisy) {
      quest_.noisy = true;
      if (isFailure())
        quest_.after = 0.5; // It has just proved flaky, so expect no full step.
    } else {
      if (confirmed.empty())
        confirmed.push_back(suspect(quest_.good, quest_.bad, Interval::Kind::Diffuse));
      return confirmed;
    }
  }
}

} // namespace

std::vector<Suspect> bisect(Compiler& compiler, Gauge& gauge, Quest quest) {
  return Bisection(compiler, gauge, std::move(quest)).run();
}

} // namespace nightjar
