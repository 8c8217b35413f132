// Narrows one interval of a noisy line down to its likeliest step.
//
// At each turn it either samples the built revision whose side is most in doubt, or builds the
// middle of the likeliest gap. It builds once the chance of that build being wasted, times its
// cost, is less than the cost of the samples that would lower the chance.
#pragma once

#include "bisect/search/belief.h"

namespace nightjar {

class Locator {
public:
  struct Found {
    enum class Kind {
      /// Nothing between `good` and `bad` can be tested, and the step is almost surely there.
      Step,
      /// `good`, which equals `bad`, is at the level of neither end: there is more than one step.
      ThirdLevel,
      /// With more samples the ends no longer differ.
      Nothing,
    } kind;
    Position good = 0;
    Position bad = 0;
  };

  /// The notebook must hold pairs of the two ends from `since` on. `untestable` is added to.
  Locator(Notebook& notebook, Position good, Position bad, std::size_t since,
          const Positions& hints, Positions& untestable);

  /// A level counts as a third one if it is `least` away from both ends. May throw OutOfBudget.
  Found run(double least);

  const Levels& levels() const { return levels_; }
  /// Where the step is, as far as is known now.
  Belief::Gap remaining() const;

private:
  Belief belief() const { return {tested_, levels_, notebook_, hints_}; }
  double certaintyToBuild() const;
  std::optional<Position> strayProbe(double least) const;
  void tryOut(Position position, Gauge::Effort effort);
  void sampleBlock(Position position);
  void sampleReference();

  Notebook& notebook_;
  Position good_;
  Position bad_;
  std::size_t since_;
  const Positions& hints_;
  Positions& untestable_;
  Positions tested_;
  Levels levels_;
  bool badReferenceNext_ = false;
  /// Whether no build has come between the last reference and now.
  bool referenceIsFresh_ = false;
};

} // namespace nightjar
