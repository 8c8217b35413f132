// The samples of a noisy search in the order in which they were taken, which is what lets a change
// of the machine be told from a change of the code.
#pragma once

#include "bisect/search/oracle.h"

#include <map>
#include <span>

namespace nightjar {

struct Observation {
  Position position;
  double value;
};

struct SamplePair {
  double before;
  double after;
};

class Notebook {
public:
  Notebook(Oracle& oracle, const Scale& scale) : oracle_(oracle), scale_(scale) {}

  /// Notes a reading, which may be one that was taken before the search was interrupted.
  void add(Position position, const Reading& reading);
  /// Takes a sample. Throws OutOfBudget after so many that more would not help.
  std::optional<double> sample(Position position);
  /// Builds the revision and returns whether it can be read. An amount is not kept: right after a
  /// build the caches are cold and the processor is hot.
  bool warmUp(Position position, Gauge::Effort effort);
  /// Two samples, one right after the other.
  std::optional<SamplePair> samplePair(Position earlier, Position later, bool laterFirst);

  Oracle& oracle() const { return oracle_; }
  const Scale& scale() const { return scale_; }
  bool isBinary() const { return scale_.kind == Scale::Kind::Failure; }
  std::size_t size() const { return observations_.size(); }
  std::span<const Observation> since(std::size_t start) const {
    return std::span(observations_).subspan(start);
  }
  /// Whether both ran the same bytes, so that they cannot differ.
  bool areIdentical(Position one, Position other) const;

private:
  std::optional<Reading> read(Position position, Gauge::Effort effort);
  void identify(Position position, const Reading& reading);

  Oracle& oracle_;
  Scale scale_;
  std::vector<Observation> observations_;
  /// Empty where it is unknown, or was not always the same.
  std::map<Position, std::string> identities_;
  int attempts_ = 0;
};

/// The mean of the middle two thirds, which a few spikes do not move.
double trimmedMean(std::vector<double> values);
double mean(std::span<const double> values);

} // namespace nightjar
