// A made-up history with a made-up machine, for the simulator and the tests of the search.
#pragma once

#include "bisect/search/oracle.h"

#include <map>
#include <random>

namespace nightjar {

/// The builds of one night, which all its series share. Every build but the first is incremental,
/// unless a clean one is asked for.
struct MadeUpBuilder {
  Positions unbuildable;
  Positions built;
  Positions clean;
  int builds = 0;
  int mostBuilds = Budget().builds;

  bool build(Position position, bool cleanly);
};

struct MadeUpSeries {
  /// The value, or the chance of a failure, from each position on.
  std::map<Position, double> levels;
  bool binary = false;
  double deviation = 0;
  /// The share of samples that are 5 to 25 deviations too high.
  double spikes = 0;
  /// Added by each sample, and once, at the sample `jumpAt`.
  double drift = 0;
  double jump = 0;
  int jumpAt = 0;

  bool isNoisy() const;
};

class World : public Oracle {
public:
  World(MadeUpSeries series, MadeUpBuilder& builder, std::uint64_t seed)
      : series_(std::move(series)), builder_(builder), random_(seed) {}

  std::optional<Reading> read(Position position, Gauge::Effort effort) override;
  const Positions& built() const override { return builder_.built; }
  double buildCost() const override { return 100; }

  const MadeUpSeries& series() const { return series_; }
  MadeUpBuilder& builder() { return builder_; }
  int measurements() const { return measurements_; }

private:
  MadeUpSeries series_;
  MadeUpBuilder& builder_;
  std::mt19937_64 random_;
  std::map<Position, double> firstValues_;
  int measurements_ = 0;
};

struct Answer {
  Steps steps;
  /// Only for an exact series.
  int buildsBeforeConfirming = 0;
};

/// Nightjar's search, from checking the ends to confirming.
Answer searchWorld(World& world, Position last, const Positions& hints = {});

/// Plain halving with `measurements` spread evenly over its probes: a probe is bad if its mean is
/// nearer to the bad end's. It names a position whenever the bad end's mean is the higher, and like
/// `git bisect run` under a script that does not exit with 125, takes a failed build for bad.
std::optional<Position> halveWorld(World& world, Position last, int measurements);

} // namespace nightjar
