#include "bisect/probes/descent.h"

#include "bisect/probes/history.h"
#include "bisect/search/contrast.h"
#include "bisect/search/exact.h"
#include "bisect/search/noisy.h"

#include <algorithm>

namespace nightjar {
namespace {

using Suspects = std::vector<Suspect>;

class Descent {
public:
  Descent(Prober& prober, SoughtFailure& sought, const Quest& quest)
      : prober_(prober), compiler_(prober.compiler()), sought_(sought), quest_(quest) {}

  Findings run();

private:
  struct Branch {
    Suspects steps;
    /// Commits that could be neither blamed nor cleared.
    Strings unseen;
  };

  bool isFailure() const { return quest_.scale.kind == Scale::Kind::Failure; }
  double sizeOf(const Suspect& step) const {
    return quest_.scale.distance(step.before, step.after);
  }
  bool testable(const std::string& revision);
  Suspects search(const std::string& good, const std::string& bad);
  Steps findSteps(const Strings& line, Contrast& ends);
  bool admitsAnotherKind(const Strings& line, const Step& step);
  Suspect suspect(const Strings& line, const Step& step);
  Suspects follow(const Strings& line, const Step& step);
  Suspects withinMerges(Suspect outer, const Strings& commits);
  Branch searchBranch(const std::string& main, const std::string& tip);
  std::optional<Position> revertOf(const Suspect& step, const Strings& line, Position position);

  Prober& prober_;
  Compiler& compiler_;
  SoughtFailure& sought_;
  const Quest& quest_;
  Findings findings_;
};

bool Descent::testable(const std::string& revision) {
  const Strings line = {revision};
  LineOracle oracle(prober_, sought_, line);
  return oracle.read(0, Gauge::Effort::Recall) ||
         (quest_.noisy && oracle.read(0, Gauge::Effort::Sample));
}

Steps Descent::findSteps(const Strings& line, Contrast& ends) {
  LineOracle oracle(prober_, sought_, line);
  Search search{line.size() - 1, quest_.scale};
  for (const std::string& hint : quest_.hints)
    if (const std::optional<Position> position = oracle.find(hint))
      search.hints.insert(*position);
  if (quest_.noisy) {
    Notebook notebook(oracle, quest_.scale);
    for (const ProbeRecord& probe : prober_.resumed())
      if (const std::optional<Position> position = oracle.find(probe.revision))
        if (const std::optional<Reading> reading = readingOf(probe);
            reading && sought_.matches(*reading))
          notebook.add(*position, *reading);
    const NoisyOutcome outcome = findNoisySteps(notebook, search);
    ends = outcome.ends;
    findings_.misled = findings_.misled || outcome.misled;
    return outcome.steps;
  }
  const std::optional<Reading> after = oracle.read(search.last, Gauge::Effort::Recall);
  const std::optional<Reading> before = oracle.read(0, Gauge::Effort::Recall);
  if (!before || !after)
    return {};
  const bool worse = quest_.scale.isWorse(before->value, after->value);
  ends = {worse ? Finding::Worse : Finding::NotWorse, before->value, after->value};
  return worse ? findExactSteps(oracle, search) : Steps{};
}

/// A kind of failure that hides the step, but also turns up after it, comes and goes with the
/// sought one. It is taken for the same fault.
bool Descent::admitsAnotherKind(const Strings& line, const Step& step) {
  const auto kindsIn = [&](Position first, Position end) {
    std::set<std::string> kinds;
    for (const std::string& revision : std::span(line).subspan(first, end - first))
      if (const auto probe = prober_.latest().find(revision); probe != prober_.latest().end())
        if (const std::optional<Reading> reading = readingOf(probe->second);
            reading && !sought_.matches(*reading))
          kinds.insert(reading->kind);
    return kinds;
  };
  bool admitted = false;
  const std::set<std::string> later = kindsIn(step.bad, line.size());
  for (const std::string& kind : kindsIn(step.good, step.bad)) {
    if (later.contains(kind)) {
      sought_.admit(kind);
      admitted = true;
    }
  }
  return admitted;
}

Suspect Descent::suspect(const Strings& line, const Step& step) {
  Suspect found{.verdict = Verdict::Culprit,
                .good = line[step.good],
                .bad = line[step.bad],
                .before = step.before,
                .after = step.after,
                .lineGood = line[step.good],
                .lineBad = line[step.bad],
                .candidates = {line[step.bad]},
                .confidence = step.confidence,
                .noisy = quest_.noisy};
  if (step.kind == Step::Kind::Single)
    return found;
  found.candidates =
      compiler_.hasHistory()
          ? compiler_.repository().between(found.good, found.bad, compiler_.config().paths)
          : Strings(line.begin() + step.good + 1, line.begin() + step.bad + 1);
  found.verdict = step.kind == Step::Kind::Hidden ? Verdict::Range : Verdict::Inconclusive;
  if (step.kind == Step::Kind::Unfinished)
    markUnfinished(found, prober_);
  else if (step.kind == Step::Kind::Diffuse)
    found.note = quest_.noisy
                     ? "the measurements are too noisy to narrow it further, or it is spread over "
                       "several revisions"
                     : "it is spread over several revisions, and none reaches the threshold";
  return found;
}

/// Searches a merged branch by itself, from where it left the main line.
Descent::Branch Descent::searchBranch(const std::string& main, const std::string& tip) {
  const Repository& repository = compiler_.repository();
  const auto commitsAfter = [&](const std::string& commit) {
    return repository.between(commit, tip, compiler_.config().paths);
  };
  const Strings all = commitsAfter(main);
  Strings line = lineFrom(compiler_, main, tip);
  const bool unrelated = line.empty() && !all.empty();
  if (unrelated && testable(tip))
    line = lineFrom(compiler_, all.front(), tip);
  while (line.size() > 1 && !testable(line.back()))
    line.pop_back();
  if (line.size() < 2)
    return {.unseen = all};
  if (isFailure() && !quest_.noisy && prober_.read(line.back())->value == 0)
    return {.unseen = commitsAfter(line.back())};
  // A branch that started out failing, or broken, says nothing about its own commits.
  if (!testable(line.front()) ||
      (isFailure() && !quest_.noisy && prober_.read(line.front())->value != 0))
    return {.unseen = all};
  Branch branch{search(line.front(), line.back()), commitsAfter(line.back())};
  if (unrelated)
    branch.unseen.insert(branch.unseen.begin(), all.front());
  // The branch may have merged an old regression from the main line.
  std::erase_if(branch.steps,
                [&](const Suspect& step) { return repository.isAncestor(step.bad, main); });
  return branch;
}

/// Goes from a step or a hidden range on the main line, `commits`, into the branches that it
/// merges.
Suspects Descent::withinMerges(Suspect outer, const Strings& commits) {
  if (outer.verdict == Verdict::Inconclusive || !compiler_.hasHistory())
    return {outer};
  Suspects found;
  Strings candidates;
  bool merges = false;
  for (std::size_t i = 1; i < commits.size(); ++i) {
    Strings parents = compiler_.repository().parents(commits[i]);
    // The main line is the one that the search came along.
    if (const auto main = std::ranges::find(parents, commits[i - 1]); main != parents.end())
      std::iter_swap(parents.begin(), main);
    for (std::size_t side = 1; side < parents.size(); ++side) {
      Branch branch = searchBranch(parents[0], parents[side]);
      std::ranges::move(branch.steps, std::back_inserter(found));
      append(candidates, branch.unseen);
      merges = true;
    }
    candidates.push_back(commits[i]);
  }
  if (!merges)
    return {outer};
  double explained = 0;
  std::erase_if(found, [&](const Suspect& inner) {
    return inner.verdict != Verdict::Inconclusive && sizeOf(inner) < sizeOf(outer) / 10;
  });
  for (Suspect& inner : found) {
    inner.lineGood = outer.lineGood;
    inner.lineBad = outer.lineBad;
    explained += inner.verdict == Verdict::Inconclusive ? sizeOf(outer) : sizeOf(inner);
    if (inner.verdict == Verdict::Inconclusive)
      append(inner.candidates, candidates);
  }
  if (explained >= sizeOf(outer) / 2)
    return found;
  outer.candidates = candidates;
  if (outer.verdict == Verdict::Culprit && candidates.size() > 1) {
    outer.verdict = Verdict::Range;
    outer.note =
        "the merge makes it worse, and these commits of its branch cannot be judged by themselves";
  } else if (outer.verdict == Verdict::Culprit) {
    outer.note = found.empty()
                     ? "what it merges is no worse by itself; the harm comes with the merge"
                     : "most of the harm comes with the merge, not with its branch";
  }
  found.push_back(outer);
  return found;
}

/// The search can land on a step that was reverted later, and then misses the one that the revert
/// cancels. Returns the position of such a revert.
std::optional<Position> Descent::revertOf(const Suspect& step, const Strings& line,
                                          Position position) {
  if (step.verdict != Verdict::Culprit)
    return std::nullopt;
  const std::optional<Position> undoing = findUndoing(compiler_, step.bad, line, position);
  if (!undoing || !testable(line[*undoing]) || !testable(line[*undoing - 1]))
    return std::nullopt;
  // Code that has only moved is gone from its place too, but that gains nothing.
  LineOracle oracle(prober_, sought_, line);
  Notebook notebook(oracle, quest_.scale);
  const bool gains = quest_.noisy ? contrastPair(notebook, *undoing, *undoing - 1,
                                                 questionAbout(quest_.scale, sizeOf(step)), 0)
                                            .finding == Finding::Worse
                                  : quest_.scale.distance(prober_.read(line[*undoing])->value,
                                                          prober_.read(line[*undoing - 1])->value) >
                                        sizeOf(step) / 4;
  return gains ? undoing : std::nullopt;
}

/// From a step on the line to those that are to be named for it.
Suspects Descent::follow(const Strings& line, const Step& step) {
  if (isFailure() && !quest_.noisy &&
      (step.kind == Step::Kind::Single || step.kind == Step::Kind::Hidden)) {
    const Strings failing(line.begin() + step.bad, line.end());
    if (const std::optional<std::string> pass = findPass(compiler_, prober_, failing[0], failing))
      return search(*pass, line.back());
    if (admitsAnotherKind(line, step))
      return search(line.front(), line.back());
  }
  Suspects found;
  for (const Suspect& inner :
       withinMerges(suspect(line, step), {line.begin() + step.good, line.begin() + step.bad + 1})) {
    const std::optional<Position> revert = revertOf(inner, line, step.bad);
    if (!revert) {
      found.push_back(inner);
      continue;
    }
    for (const Suspects& side :
         {search(line[step.bad], line[*revert - 1]), search(line[*revert], line.back())})
      for (const Suspect& beside : side)
        if (!revertOf(beside, line, std::ranges::find(line, beside.lineBad) - line.begin()))
          found.push_back(beside);
  }
  return found;
}

Suspects Descent::search(const std::string& good, const std::string& bad) {
  Strings line = lineFrom(compiler_, good, bad);
  if (line.size() < 2)
    return {};
  if (line.front() != good && !testable(line.front()))
    line.front() = good;
  if (isFailure() && !quest_.noisy && !testable(line.front()) && prober_.read(line.front()))
    if (const std::optional<std::string> pass = findPass(compiler_, prober_, line.front(), line))
      return search(*pass, bad);
  Contrast ends;
  const Steps steps = findSteps(line, ends);
  if (findings_.start.empty()) {
    findings_.start = line.front();
    findings_.ends = ends;
  }
  Suspects found;
  for (const Step& step : steps) {
    Suspects named;
    try {
      named = follow(line, step);
    } catch (const OutOfBudget&) {
      named = {
          suspect(line, {step.good, step.bad, Step::Kind::Unfinished, step.before, step.after})};
    }
    for (const Suspect& each : named)
      if (std::ranges::count(found, each.candidates, &Suspect::candidates) == 0)
        found.push_back(each);
  }
  if (found.empty() && !steps.empty())
    found.push_back(
        suspect(line, {0, line.size() - 1, Step::Kind::Diffuse, ends.before, ends.after}));
  return found;
}

Findings Descent::run() {
  const BisectionRecord& record = prober_.record();
  try {
    testable(record.bad); // This shows which failure is sought.
    findings_.suspects = search(record.good, record.bad);
  } catch (const OutOfBudget&) {
    Strings line = compiler_.line(record.good, record.bad);
    findings_.suspects = {suspect(line, {0, line.size() - 1, Step::Kind::Unfinished})};
  }
  return findings_;
}

} // namespace

Findings descend(Prober& prober, SoughtFailure& sought, const Quest& quest) {
  return Descent(prober, sought, quest).run();
}

void markUnfinished(Suspect& suspect, const Prober& prober) {
  const std::string& complaint = prober.allowance().complaint();
  suspect.verdict = Verdict::Inconclusive;
  suspect.confidence = 0;
  suspect.unfinished = true;
  suspect.note = (complaint.empty() ? "thousands of samples did not settle it" : complaint) +
                 "; bisecting again goes on from here";
}

} // namespace nightjar
