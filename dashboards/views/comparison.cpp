#include "dashboards/views/comparison.h"

#include "dashboards/views/geomeans.h"
#include "harness/store/run_details.h"

#include <algorithm>

namespace nightjar::views {
namespace {

RunDetails detailsOf(const ChosenRun& chosen) {
  return {chosen.history->database(), chosen.history->reference(), chosen.run};
}

struct Side {
  explicit Side(const ChosenRun& run)
      : chosen(run), noise(run.history->noise()), read(run.history->snapshots({&run.run, 1})),
        catalogue(*read.catalogue), snapshot(*read.runs[0]) {
    if (std::ranges::count(snapshot.states, TestState::Failed) != 0)
      failures = detailsOf(run).failures();
    // Every test has the build's whole log, which the run's page shows once.
    for (auto& [test, failure] : failures)
      if (failure.status == nightjar::nameOf(Status::Unbuildable))
        failure.detail = firstLine(failure.detail);
  }

  TestState state(const std::optional<std::uint32_t>& test) const {
    return test ? snapshot.state(*test) : TestState::Absent;
  }

  bool fails(const std::string& test) const {
    return state(catalogue.findTest(test)) == TestState::Failed;
  }

  Failure status(const std::string& test) const {
    const TestState found = state(catalogue.findTest(test));
    if (found != TestState::Failed)
      return {found == TestState::Passed ? "pass" : ""};
    return failures.contains(test) ? failures.at(test) : Failure{"fail"};
  }

  Reading reading(const std::optional<std::uint32_t>& series) const {
    return series ? Reading{snapshot.soundCell(*series, catalogue), noise->of(*series)} : Reading();
  }

  const ChosenRun& chosen;
  std::shared_ptr<const NoiseTable> noise;
  Snapshots read;
  const Catalogue& catalogue;
  const Snapshot& snapshot;
  std::map<std::string, Failure> failures;
};

class Tally {
public:
  explicit Tally(Metric metric) : summary_{std::move(metric)} {}

  const Metric& metric() const { return summary_.metric; }

  void add(const Reading& before, const Reading& after, const Judgement& judgement) {
    if (judgement.significant)
      ++(judgement.worse ? summary_.worse : summary_.better);
    if (const bool hasRatio = before.cell.value > 0 && after.cell.value > 0; !hasRatio)
      return;
    const double step = std::log(after.cell.value) - std::log(before.cell.value);
    const double half = (std::log1p(judgement.high) - std::log1p(judgement.low)) / 2;
    steps_ += step;
    ++count_;
    if (std::isfinite(half)) {
      squares_ += half * half;
      ++judged_;
    }
  }

  /// Tests move together when their machine does, which only the geomean's own `noise` shows.
  MetricSummary finish(Noise noise) {
    if (count_ == 0)
      return summary_;
    double half = std::sqrt(squares_ / judged_ / count_);
    if (noise.isKnown() && !metric().exact)
      half = std::fmax(half, std::sqrt(2.0) * noise.reach * noise.deviation);
    summary_.geomean = std::expm1(steps_ / count_);
    summary_.low = std::expm1(steps_ / count_ - half);
    summary_.high = std::expm1(steps_ / count_ + half);
    return summary_;
  }

private:
  MetricSummary summary_;
  double steps_ = 0;
  double squares_ = 0;
  double count_ = 0;
  double judged_ = 0;
};

Noise geomeanNoise(std::span<const RunDigest> digests, const Metric& metric) {
  std::vector<double> geomeans = chainGeomeans(digests, metric.name);
  std::erase_if(geomeans, [](double value) { return !std::isfinite(value); });
  return estimateNoise(geomeans);
}

std::vector<StatusChange> statusChanges(const Side& before, const Side& after) {
  Strings tests;
  for (const Side* side : {&before, &after})
    for (std::uint32_t test = 0; test < side->snapshot.states.size(); ++test)
      if (side->snapshot.state(test) == TestState::Failed)
        tests.push_back(side->catalogue.tests[test]);
  std::ranges::sort(tests);
  tests.erase(std::unique(tests.begin(), tests.end()), tests.end());
  std::vector<StatusChange> changes;
  for (const std::string& test : tests)
    if (Failure now = after.status(test); !now.status.empty())
      changes.push_back({test, before.status(test).status, now.status, std::move(now.detail)});
  std::ranges::sort(changes, {}, [](const StatusChange& change) {
    const int rank = change.after == "pass" ? 1 : change.before == change.after ? 2 : 0;
    return std::pair(rank, std::string_view(change.test));
  });
  return changes;
}

/// Calls `take` with the test, the metric and the number of each series that either side has.
void pairSeries(const Side& before, const Side& after, const auto& take) {
  for (const Side* own : {&after, &before}) {
    const Side& other = own == &after ? before : after;
    const Catalogue& catalogue = own->catalogue;
    for (std::uint32_t test = 0; test < own->snapshot.states.size(); ++test) {
      const std::optional<std::uint32_t> otherTest =
          other.catalogue.findTest(catalogue.tests[test]);
      for (const std::uint32_t series : catalogue.seriesOfTest[test]) {
        if (!own->snapshot.cell(series).exists())
          continue;
        const std::string& metric = catalogue.metrics[catalogue.series[series].metric];
        std::optional<std::uint32_t> match;
        if (otherTest)
          match = other.catalogue.findSeries(*otherTest, metric, catalogue.series[series].method);
        if (own == &after)
          take(catalogue.tests[test], metric, match, std::optional(series));
        else if (!match || !other.snapshot.cell(*match).exists())
          take(catalogue.tests[test], metric, std::optional(series),
               std::optional<std::uint32_t>());
      }
    }
  }
}

std::vector<ComparedPart> byDifference(std::map<std::string, ComparedPart> named,
                                       const Strings& metrics) {
  std::vector<ComparedPart> parts;
  for (auto& [name, part] : named)
    parts.emplace_back(std::move(part)).name = name;
  // The first metric decides, and the next only among those that lack it.
  const auto rank = [&](const ComparedPart& part) {
    for (std::size_t i = 0; i < metrics.size(); ++i)
      if (const auto found = part.amounts.find(metrics[i]); found != part.amounts.end())
        return std::tuple(i, -std::abs(found->second.growth()), -found->second.after.value_or(0));
    return std::tuple(metrics.size(), 0.0, 0.0);
  };
  std::ranges::sort(parts, {}, [&](const ComparedPart& part) {
    return std::pair(rank(part), std::string_view(part.name));
  });
  return parts;
}

} // namespace

RunComparison compare(const ChosenRun& before, const ChosenRun& after, const std::string& metric) {
  const Side earlier(before);
  const Side later(after);
  Metrics metrics = after.history->metricsIn(later.read);
  for (const Metric& other : before.history->metricsIn(earlier.read))
    if (std::ranges::count(metrics, other.name, &Metric::name) == 0)
      metrics.push_back(other);
  RunComparison comparison{.failures = statusChanges(earlier, later)};
  if (const auto named = std::ranges::find(metrics, metric, &Metric::name); named != metrics.end())
    comparison.metric = *named;
  else if (!metric.empty())
    comparison.metric = after.history->metric(metric);
  else if (const Metric* main = mainMetric(metrics))
    comparison.metric = *main;

  std::vector<Tally> tallies(metrics.begin(), metrics.end());
  pairSeries(earlier, later,
             [&](const std::string& test, const std::string& name,
                 std::optional<std::uint32_t> first, std::optional<std::uint32_t> second) {
               const auto known = std::ranges::find(metrics, name, &Metric::name);
               if (known == metrics.end())
                 return;
               const Reading old = earlier.reading(first);
               const Reading now = later.reading(second);
               const Judgement judgement = judgeChange(old, now, *known);
               tallies[known - metrics.begin()].add(old, now, judgement);
               if (name == comparison.metric->name && !earlier.fails(test) && !later.fails(test))
                 comparison.rows.push_back({test, old.cell.value, now.cell.value, judgement});
             });
  std::ranges::sort(comparison.rows, {}, [](const ComparedTest& row) {
    const Judgement& judgement = row.judgement;
    const bool unknown = std::isnan(judgement.change);
    const double gain = unknown ? 0 : std::abs(judgement.change) * (judgement.worse ? -1 : 1);
    return std::tuple(!judgement.significant, unknown, gain, std::string_view(row.test));
  });

  const std::vector<RunDigest> oldDigests = lastNights(*before.history, noiseNights).digests;
  const std::vector<RunDigest> newDigests = before.history == after.history
                                                ? oldDigests
                                                : lastNights(*after.history, noiseNights).digests;
  for (Tally& tally : tallies)
    comparison.metrics.push_back(tally.finish(std::ranges::max(
        geomeanNoise(oldDigests, tally.metric()), geomeanNoise(newDigests, tally.metric()), {},
        [](Noise noise) { return noise.reach * noise.deviation; })));
  return comparison;
}

std::vector<ComparedPart> compareFiles(const ChosenRun& before, const ChosenRun& after,
                                       const std::string& test) {
  std::map<std::string, ComparedPart> files;
  for (const auto& [run, side] :
       {std::pair(&before, &BeforeAfter::before), std::pair(&after, &BeforeAfter::after)})
    for (const FileResult& file : detailsOf(*run).files(test))
      for (const auto& [name, amount] : {std::pair(metric::compileInstructions, file.instructions),
                                         std::pair(metric::compileTime, file.seconds),
                                         std::pair(metric::compileMemory, file.peakBytes),
                                         std::pair(metric::textSize, file.textBytes)})
        if (amount)
          files[file.source].amounts[name].*side = amount;
  return byDifference(std::move(files), {metric::compileInstructions, metric::compileTime});
}

std::vector<ComparedPart> compareFunctions(const ChosenRun& before, const ChosenRun& after,
                                           const std::string& test) {
  std::map<std::string, ComparedPart> functions;
  for (const auto& [run, side] :
       {std::pair(&before, &BeforeAfter::before), std::pair(&after, &BeforeAfter::after)})
    for (const auto& [name, count] : detailsOf(*run).functions(test))
      functions[name].amounts[metric::runInstructions].*side = count;
  return byDifference(std::move(functions), {metric::runInstructions});
}

} // namespace nightjar::views
