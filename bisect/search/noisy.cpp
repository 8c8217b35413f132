#include "bisect/search/noisy.h"

#include "bisect/search/confirmation.h"
#include "bisect/search/contrast.h"
#include "bisect/search/locator.h"

#include <algorithm>

namespace nightjar {
namespace {

/// In standard deviations of a pair's difference; this is half of one sample's.
constexpr double smallestSoughtStep = 0.35;
constexpr int mostSetbacks = 4;

class NoisySearch {
public:
  NoisySearch(Notebook& notebook, const Search& search)
      : notebook_(notebook), search_(search), least_(search.scale.leastDistance()) {}

  NoisyOutcome run();

private:
  /// Why a stretch is looked at.
  enum class Reason {
    /// Something in it or beside it must explain a difference.
    Unexplained,
    /// It lies beside a confirmed step, and may hold another.
    Beside,
  };

  Question question(Reason reason) const;
  Contrast explore(Position good, Position bad, Reason reason, std::size_t since);
  void explore(Position good, Position bad, Reason reason) {
    if (good < bad)
      explore(good, bad, reason, notebook_.size());
  }
  void resolve(const Step& whole, std::size_t since);
  void settle(const Step& whole, Step step, const Levels& levels);

  Notebook& notebook_;
  const Search& search_;
  double least_;
  Positions untestable_;
  NoisyOutcome outcome_;
  int setbacks_ = 0;
};

Question NoisySearch::question(Reason reason) const {
  if (reason == Reason::Unexplained)
    return {least_, least_, smallestSoughtStep, 0.003};
  constexpr double smallestSecondRate = 0.15;
  return {least_, notebook_.isBinary() ? smallestSecondRate : least_, 2 * smallestSoughtStep, 0.05};
}

Contrast NoisySearch::explore(Position good, Position bad, Reason reason, std::size_t since) {
  Contrast ends;
  Step::Kind unclear = Step::Kind::Diffuse;
  try {
    ends = contrastPair(notebook_, good, bad, question(reason), since);
  } catch (const OutOfBudget&) {
    unclear = Step::Kind::Unfinished;
  }
  if (ends.finding == Finding::Worse) {
    if (least_ == 0)
      least_ = search_.scale.distance(ends.before, ends.after) / 10;
    resolve({good, bad, Step::Kind::Diffuse, ends.before, ends.after}, since);
  } else if (ends.finding == Finding::Unclear && reason == Reason::Unexplained) {
    outcome_.steps.push_back({good, bad, unclear, ends.before, ends.after});
  }
  return ends;
}

/// Confirms or dismisses `step`, and goes on with what is left of `whole`.
void NoisySearch::settle(const Step& whole, Step step, const Levels& levels) {
  // Another series has shown a hinted commit to be a culprit; here it is only to be tied to this
  // one.
  const bool hinted = step.kind == Step::Kind::Single && search_.hints.contains(step.bad);
  const Wager wager{.size = levels.step,
                    .deviation = levels.deviation,
                    .least = std::min(least_, 0.6 * levels.step),
                    .risk = (hinted ? 0.01 : 0.001) / (setbacks_ + 1)};
  const bool confirmed = confirmNoisyStep(notebook_, step, wager);
  if (confirmed) {
    step.confidence = 1 - (1 - step.confidence) * (setbacks_ + 1);
    outcome_.steps.push_back(step);
    if (hinted && search_.scale.distance(step.before, step.after) > 0.8 * levels.step)
      return;
  } else {
    ++setbacks_;
    outcome_.misled = true;
    if (step.good == whole.good && step.bad == whole.bad)
      return;
  }
  const Reason reason = confirmed ? Reason::Beside : Reason::Unexplained;
  explore(whole.good, step.good, reason);
  explore(step.bad, whole.bad, reason);
}

void NoisySearch::resolve(const Step& whole, std::size_t since) {
  Steps& steps = outcome_.steps;
  if (setbacks_ >= mostSetbacks) {
    steps.push_back(whole);
    return;
  }
  const std::size_t known = steps.size();
  const int setbacksBefore = setbacks_;
  Locator locator(notebook_, whole.good, whole.bad, since, search_.hints, untestable_);
  try {
    const Locator::Found found = locator.run(least_);
    if (found.kind == Locator::Found::Kind::Step) {
      const bool adjacent = found.bad == found.good + 1;
      settle(whole, {found.good, found.bad, adjacent ? Step::Kind::Single : Step::Kind::Hidden},
             locator.levels());
    } else if (found.kind == Locator::Found::Kind::ThirdLevel) {
      explore(whole.good, found.good, Reason::Unexplained);
      explore(found.bad, whole.bad, Reason::Unexplained);
    }
  } catch (const OutOfBudget&) {
    const Belief::Gap left = locator.remaining();
    steps.push_back({left.good, left.bad, Step::Kind::Unfinished, whole.before, whole.after});
  }
  if (steps.size() == known) {
    setbacks_ = std::max(setbacks_, setbacksBefore + 1);
    explore(whole.good, whole.bad, Reason::Unexplained);
  }
}

NoisyOutcome NoisySearch::run() {
  outcome_.ends = explore(0, search_.last, Reason::Unexplained, 0);
  Steps& steps = outcome_.steps;
  const auto isDiffuse = [](const Step& step) { return step.kind == Step::Kind::Diffuse; };
  if (!steps.empty() && std::ranges::all_of(steps, isDiffuse))
    steps = {{0, search_.last, Step::Kind::Diffuse, outcome_.ends.before, outcome_.ends.after}};
  std::ranges::sort(steps, {}, &Step::good);
  return outcome_;
}

} // namespace

NoisyOutcome findNoisySteps(Notebook& notebook, const Search& search) {
  return NoisySearch(notebook, search).run();
}

} // namespace nightjar
