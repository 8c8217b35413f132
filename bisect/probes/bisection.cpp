#include "bisect/probes/bisection.h"

#include "bisect/probes/beyond_paths.h"
#include "bisect/probes/descent.h"
#include "bisect/search/confirmation.h"
#include "harness/detect/signature.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

class Bisection {
public:
  Bisection(Prober& prober, Quest quest)
      : prober_(prober), quest_(std::move(quest)), sought_(prober.record().bad) {}

  Findings run();

private:
  /// Ordered by how much must be doubted.
  enum class Doubt { None, Untestable, Builds, Readings };

  Doubt check(Suspect& suspect);
  Doubt confirmExact(Suspect& suspect);
  Doubt repeat(Suspect& suspect, const std::string& good);
  std::vector<ProbeRecord> hiding(const Suspect& range) const;
  bool staysHidden(const Suspect& range);
  void requireWorkingOracle();

  Prober& prober_;
  Quest quest_;
  SoughtFailure sought_;
};

std::string describeHiding(const std::vector<ProbeRecord>& probes) {
  std::map<std::string, int> reasons;
  for (const ProbeRecord& probe : probes)
    ++reasons[!probe.built  ? "no build"
              : probe.value ? fmt::format("another failure ({})", probe.kind)
                            : "no answer"];
  Strings parts;
  for (const auto& [reason, count] : reasons)
    parts.push_back(fmt::format("{} at {}", reason, plural(count, "revision")));
  return "what comes before the last of these cannot be tested: " + join(parts, ", ");
}

std::vector<ProbeRecord> Bisection::hiding(const Suspect& range) const {
  std::vector<ProbeRecord> probes;
  for (const std::string& revision : range.candidates)
    if (const auto probe = prober_.latest().find(revision);
        revision != range.bad && probe != prober_.latest().end())
      probes.push_back(probe->second);
  return probes;
}

/// Tries one revision of each way of failing again, and then a good one. A failure that was the
/// machine's either has passed by now, or hits the good one too.
bool Bisection::staysHidden(const Suspect& range) {
  constexpr std::size_t mostRetries = 3;
  std::map<std::string, Strings> alike;
  bool unbuildable = false;
  for (const ProbeRecord& probe : hiding(range)) {
    if (!probe.value)
      alike[signatureOf(probe.log)].push_back(probe.revision);
    unbuildable = unbuildable || !probe.built;
  }
  std::size_t retries = 0;
  for (const auto& [signature, revisions] : alike) {
    if (++retries > mostRetries)
      break;
    prober_.forget(revisions[0]);
    if (!prober_.read(revisions[0], Gauge::Effort::Sample))
      continue;
    log::note("{} can be tested after all; trying its like again", shortId(revisions[0]));
    for (const std::string& revision : std::span(revisions).subspan(1))
      prober_.forget(revision);
    return false;
  }
  if (unbuildable)
    prober_.checkMachine(range.good);
  return true;
}

Bisection::Doubt Bisection::repeat(Suspect& suspect, const std::string& good) {
  constexpr double quickSeconds = 2;
  const bool mayBeFlaky = quest_.scale.kind == Scale::Kind::Failure && prober_.samplesCheaply();
  const int rounds = !mayBeFlaky ? 1 : prober_.sampleSeconds() < quickSeconds ? 5 : 3;
  log::progress("confirming " + shortId(suspect.bad));
  const Strings sides = {good, suspect.bad};
  LineOracle oracle(prober_, sought_, sides);
  Step step{0, 1, Step::Kind::Single, suspect.before, suspect.after};
  const Repeat outcome = confirmExactStep(oracle, quest_.scale, step, rounds);
  if (outcome != Repeat::Holds) {
    log::note("the step at {} did not hold up when measured again", shortId(suspect.bad));
    return outcome == Repeat::Varies ? Doubt::Readings : Doubt::Builds;
  }
  // A build that fails proves nothing unless its parent still builds afterwards.
  if (!prober_.latest().at(suspect.bad).built)
    prober_.checkMachine(good);
  suspect.confidence = step.confidence;
  return Doubt::None;
}

Bisection::Doubt Bisection::confirmExact(Suspect& suspect) {
  const std::string parent = trueParent(prober_.compiler(), suspect);
  Doubt doubt = repeat(suspect, parent);
  if (doubt != Doubt::Builds || parent == suspect.good)
    return doubt;
  doubt = repeat(suspect, suspect.good);
  if (doubt == Doubt::None)
    widenBeyondPaths(suspect, prober_.compiler(), suspect.good, parent);
  return doubt;
}

Bisection::Doubt Bisection::check(Suspect& suspect) {
  if (suspect.unfinished)
    return Doubt::None;
  const bool isRange = suspect.verdict == Verdict::Range;
  try {
    if (isRange && !staysHidden(suspect))
      return Doubt::Untestable;
    if (isRange && suspect.note.empty())
      suspect.note = describeHiding(hiding(suspect));
    if (quest_.noisy) {
      if (const std::string parent = trueParent(prober_.compiler(), suspect);
          parent != suspect.good && !risesFrom(parent, suspect, prober_, sought_, quest_.scale))
        widenBeyondPaths(suspect, prober_.compiler(), suspect.good, parent);
      return Doubt::None;
    }
    // Releases are not built by us, and both sides of the step were measured twice already.
    if (prober_.compiler().hasHistory())
      return confirmExact(suspect);
    suspect.confidence = 1;
  } catch (const OutOfBudget&) {
    markUnfinished(suspect, prober_);
    suspect.note = "not confirmed: " + suspect.note;
  }
  return Doubt::None;
}

void Bisection::requireWorkingOracle() {
  constexpr int tries = 3;
  const std::string& good = prober_.record().good;
  try {
    for (int attempt = 0; attempt < tries; ++attempt)
      if (prober_.read(good, Gauge::Effort::Sample))
        return;
  } catch (const OutOfBudget&) {
    return;
  }
  const std::string problem = prober_.latest().at(good).log;
  for (const auto& [revision, probe] : std::map(prober_.latest()))
    if (!probe.value)
      prober_.forget(revision);
  throw Fault("{} could be tested before and cannot now, so this machine is at fault, not the "
              "commits: {}",
              shortId(good), problem);
}

Findings Bisection::run() {
  constexpr int mostPasses = 6;
  prober_.resume(quest_.noisy);
  for (int pass = 1;; ++pass) {
    Findings findings = descend(prober_, sought_, quest_);
    Doubt doubt = Doubt::None;
    for (Suspect& suspect : findings.suspects) {
      const Doubt own = check(suspect);
      doubt = std::max(doubt, own);
      if (own != Doubt::None) {
        suspect.verdict = Verdict::Inconclusive;
        suspect.candidates = prober_.compiler().line(prober_.record().good, prober_.record().bad);
        suspect.candidates.erase(suspect.candidates.begin());
        suspect.note = "revisions give another answer each time they are tried";
      }
    }
    const bool vague = std::ranges::any_of(findings.suspects, [](const Suspect& suspect) {
      return suspect.verdict == Verdict::Inconclusive && !suspect.unfinished;
    });
    if (vague)
      requireWorkingOracle();
    if (vague && findings.misled && prober_.usedIncrementalBuilds() && !prober_.distrustsBuilds())
      doubt = Doubt::Builds;
    findings.repeated = pass > 1;
    if (findings.suspects.empty() && !quest_.noisy)
      if (const std::optional<Suspect> late = stepAfterPaths(prober_, quest_.scale))
        findings.suspects = {*late};
    if (doubt == Doubt::None || pass == mostPasses)
      return findings;
    if (doubt == Doubt::Untestable)
      continue;
    if (!quest_.noisy && !prober_.resumed().empty()) {
      prober_.startOver();
    } else if (doubt == Doubt::Builds && !prober_.distrustsBuilds()) {
      prober_.distrustBuilds();
    } else {
      log::note("the readings vary, so each revision is sampled as often as it takes");
      quest_.noisy = true;
    }
  }
}

} // namespace

Findings bisect(Prober& prober, Quest quest) {
  return Bisection(prober, std::move(quest)).run();
}

} // namespace nightjar
