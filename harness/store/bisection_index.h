// Bisections as the dashboard draws them: over their range, and while they run.
#pragma once

#include "harness/store/source.h"

namespace nightjar {

struct ListedBisection {
  Id id = 0;
  /// 0 if there is none.
  Id regression = 0;
  std::string compiler;
  std::string job;
  std::string test;
  std::string metric;
  std::string good;
  std::string bad;
  bool finished = false;
  bool running = false;
  /// The revision that is being tested; empty unless it is running.
  std::string probing;
  Timestamp started = 0;
  std::size_t probes = 0;
};

struct ListedProbe {
  std::string revision;
  std::string outcome;
  /// NaN if it has none.
  double value = 0;
  std::string failure;
  double seconds = 0;
  bool trusted = true;
  Timestamp taken = 0;
  /// Its end.
  std::string log;
};

/// Empty unless a search without a regression has come to an end.
struct ListedVerdict {
  Strings culprits;
  std::string report;
};

class BisectionIndex {
public:
  explicit BisectionIndex(Connection& database) : database_(database) {}

  std::optional<ListedBisection> find(Id bisection);
  /// Those that run first.
  std::vector<ListedBisection> newest(std::size_t limit);
  /// The newest, oldest first. A search that split its regression belongs to each part that it
  /// found.
  std::vector<ListedBisection> ofRegression(Id regression, std::size_t limit);

  /// From the good end to the bad one; empty for a search from before lines were kept.
  Strings line(Id bisection);
  std::vector<ListedProbe> probes(Id bisection);
  ListedVerdict verdict(Id bisection);

private:
  std::vector<ListedBisection> select(std::string_view rest,
                                      const std::vector<Parameter>& parameters);

  Connection& database_;
};

} // namespace nightjar
