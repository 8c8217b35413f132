// A step in everything, at a run where the machine's description changed, is the machine. Neither
// is enough alone: a commit can slow every test, and most changes of a description slow none.
#pragma once

#include "harness/detect/levels.h"
#include "harness/detect/window.h"

namespace nightjar {

class MachineChanges {
public:
  explicit MachineChanges(const Window& window);

  /// To be called for every series, and for every test with the runs in which it passed.
  void observe(std::uint32_t metric, std::span<const std::size_t> runs, Values values);
  void observeTest(std::span<const std::size_t> passed);

  /// Gives the state Machine to the sightings that such a change explains.
  void blame(std::vector<Sighting>& sightings) const;

private:
  struct Change {
    /// The first run with the new description.
    std::size_t run = 0;
    /// By metric, how far each series moved there, as a fraction.
    std::map<std::uint32_t, std::vector<double>> moves;
    std::size_t testsPassingBefore = 0;
  };

  static void blameFor(const Change& change, std::uint32_t metric,
                       const std::vector<Sighting*>& sightings, bool biggerIsBetter);

  const Window& window_;
  std::vector<Change> changes_;
};

} // namespace nightjar
