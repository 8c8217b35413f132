// Weighs the samples of the revisions in an interval against its two ends, the references.
//
// The references are sampled again and again between the probes, and a probe is compared only with
// those taken around the same time. How many of them count as "around" is whatever predicts the
// next reference best: all of them on a steady machine, the two neighbours on one that drifts.
#pragma once

#include "bisect/search/notebook.h"

namespace nightjar {

struct Levels {
  struct Probe {
    /// The log of how much likelier its samples are if it is like the bad end than like the good.
    double evidence = 0;
    int samples = 0;
    /// How far it is from the nearer end's level, and the standard error of that.
    double stray = 0;
    double error = 0;
  };

  /// The distance between the ends, and the standard deviation of one sample.
  double step = 0;
  double deviation = 0;
  /// Whether the machine holds still, so that several probes can share a reference.
  bool steady = true;
  std::map<Position, Probe> probes;

  /// The evidence that one more sample of a probe is expected to bring.
  double yield() const;
};

/// The observations must hold samples of both ends close together.
Levels weigh(std::span<const Observation> observations, Position good, Position bad,
             const Scale& scale);

/// The most samples between two references that are still weighed.
constexpr std::size_t longestBlock = 3;

} // namespace nightjar
