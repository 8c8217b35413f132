#include "bisect/night/adopt.h"

#include "bisect/night/blame.h"
#include "bisect/night/night.h"
#include "harness/detect/examine.h"
#include "harness/store/commit_numbers.h"
#include "harness/store/database.h"
#include "harness/store/imported_store.h"
#include "harness/support/error.h"

#include <algorithm>

namespace nightjar {
namespace {

/// The commit on the branch of which `git rev-list --count` prints `number`.
std::optional<std::string> commitNumbered(Compiler& compiler, std::int64_t number) {
  const Repository& repository = compiler.repository();
  const auto numberOf = [&](const std::string& commit) {
    return numberCommits(repository.folder(), {commit}).at(commit);
  };
  const std::int64_t distance = numberOf(compiler.tip()) - number;
  if (distance <= 0)
    return distance == 0 ? std::optional(compiler.tip()) : std::nullopt;
  const Strings older = repository.ancestors(compiler.tip(), static_cast<int>(distance), {});
  const auto found = std::ranges::lower_bound(older, number, std::greater(), numberOf);
  return found != older.end() && numberOf(*found) == number ? std::optional(*found) : std::nullopt;
}

/// LNT's users send a hash, a tag, or a count of commits with the hash in another key of the run.
std::string revisionOf(Runner& runner, Compiler& compiler, const Alert& alert,
                       const std::string& order) {
  constexpr std::size_t shortestHash = 7;
  constexpr std::size_t longestCount = 9;
  const bool isCount = !order.empty() && order.size() <= longestCount &&
                       order.find_first_not_of("0123456789") == std::string::npos;
  if (!isCount || !compiler.hasHistory())
    if (const std::optional<std::string> named = compiler.resolve(order))
      return *named;
  for (const ImportedRun& run : ImportedStore(runner.database()).runs(alert.machineId)) {
    if (run.order != order || !compiler.hasHistory())
      continue;
    for (const auto& [key, json] : run.keys) {
      const std::string value = replaceAll(json, "\"", "");
      if (value.size() >= shortestHash && value != order &&
          value.find_first_not_of("0123456789abcdef") == std::string::npos)
        if (const std::optional<std::string> named = compiler.resolve(value))
          return *named;
    }
  }
  if (isCount && compiler.hasHistory())
    if (const std::optional<std::string> counted = commitNumbered(compiler, std::stoll(order)))
      return *counted;
  if (isCount && order.size() >= shortestHash)
    if (const std::optional<std::string> abbreviated = compiler.resolve(order))
      return *abbreviated;
  throw InputError("the order \"{}\" of {} is no revision of {}: it names none, no key of its run "
                   "holds a commit's hash, and it is no commit's count",
                   order, alert.machine, compiler.name());
}

/// Of the same name, or the only one whose name differs by leading folders.
const Program* programFor(const Programs& programs, const std::string& test) {
  Programs alike;
  for (const Program* program : programs) {
    if (program->test == test)
      return program;
    const std::string bare = program->test.substr(program->test.find('/') + 1);
    if (program->test.ends_with("/" + test) || test.ends_with("/" + bare))
      alike.push_back(program);
  }
  return alike.size() == 1 ? alike[0] : nullptr;
}

/// Another cost of the same test may have gone up in the same range for a cause of its own.
bool isSameCost(const Alert& alert, const Change& change) {
  if (alert.kind == AlertKind::Failure || change.isFailure())
    return alert.kind == AlertKind::Failure && change.isFailure();
  if (contains(alert.metric, "size"))
    return change.metric == metric::textSize;
  if (contains(alert.metric, "mem") || change.metric == metric::textSize)
    return false;
  const bool ofCompiler = contains(alert.metric, "compile") || alert.suite == "compile";
  return ofCompiler == change.metric.starts_with("compile.");
}

class Adoption {
public:
  Adoption(Runner& runner, Regression regression)
      : runner_(runner), regression_(std::move(regression)) {}

  /// Returns why not, or nothing if it is now the nightly's.
  std::optional<std::string> run();

private:
  void measure(const Job& job);

  Runner& runner_;
  Regression regression_;
  Strings measured_;
};

void Adoption::measure(const Job& job) {
  Compiler& compiler = runner_.compiler(job.compiler);
  const Programs programs = runner_.programs(job);
  using Ends = std::pair<std::string, std::string>;
  std::map<Ends, std::multimap<const Program*, const Alert*>> byRange;
  for (const Alert& alert : regression_.alerts)
    if (const Program* program = programFor(programs, alert.test);
        program != nullptr && contains(job.machines, alert.machine))
      byRange[{alert.surelyGood, alert.candidates.back()}].emplace(program, &alert);

  for (const auto& [ends, alerts] : byRange) {
    const std::string good = revisionOf(runner_, compiler, *alerts.begin()->second, ends.first);
    const std::string bad = revisionOf(runner_, compiler, *alerts.begin()->second, ends.second);
    const Strings line = compiler.line(good, bad);
    measured_.push_back(fmt::format("{} from {} to {}", job.name, shortId(good), shortId(bad)));
    if (line.size() < 2)
      continue;
    Programs chosen;
    for (const Program* program : programs)
      if (alerts.contains(program))
        chosen.push_back(program);
    for (const Change& change : examine(runner_, job, good, bad, chosen, "confirm").changes) {
      if (std::ranges::none_of(alerts, [&](const auto& entry) {
            return entry.first->test == change.test && isSameCost(*entry.second, change);
          }))
        continue;
      if (regression_.changes.empty()) {
        regression_.compiler = job.compiler;
        regression_.candidates.assign(line.begin() + 1, line.end());
        regression_.checked = bad;
      }
      regression_.changes.push_back(change);
    }
  }
}

std::optional<std::string> Adoption::run() {
  const Alert first = regression_.alerts.at(0);
  bool mapped = false;
  for (const Job* job : runner_.jobs()) {
    if (std::ranges::none_of(regression_.alerts, [&](const Alert& alert) {
          return contains(job->machines, alert.machine);
        }))
      continue;
    mapped = true;
    if (regression_.compiler.empty() || regression_.compiler == job->compiler)
      measure(*job);
  }
  if (!mapped)
    throw InputError("regression {} is on the imported machine {}; to bisect it, add machines = "
                     "[{}] to a job of {} that runs the same tests",
                     regression_.id, first.machine, jsonString(first.machine),
                     runner_.config().file.string());
  if (measured_.empty())
    throw InputError("no job that names the machine {} has a test like \"{}\"", first.machine,
                     first.test);
  if (regression_.changes.empty())
    return fmt::format("regression {} does not show here ({}); it stays {}", regression_.id,
                       join(measured_, "; "), nameOf(regression_.state));

  lockCompiler(runner_.database(), regression_.compiler);
  Transaction transaction(runner_.database());
  lockImported(runner_.database());
  // Someone else may have bisected or merged it while we measured.
  if (const Regression now = runner_.regressions().require(regression_.id);
      now.compiler.empty() && now.state != RegressionState::Merged) {
    regression_.state = RegressionState::Open;
    regression_.drift = false;
    runner_.regressions().save(regression_);
  }
  transaction.commit();
  return std::nullopt;
}

} // namespace

BisectionReport bisectById(Runner& runner, std::int64_t id) {
  const Regression regression = runner.regressions().require(id);
  if (regression.compiler.empty()) {
    if (regression.improvement)
      throw InputError("{} is an improvement, and only regressions are bisected", id);
    if (!regression.isStanding())
      throw InputError("regression {} is {}, so it is not bisected", id, nameOf(regression.state));
    if (const std::optional<std::string> reason = Adoption(runner, regression).run())
      return {.note = *reason, .measurements = runner.measurements()};
  }
  return bisectRegression(runner, claimRegression(runner, id));
}

} // namespace nightjar
