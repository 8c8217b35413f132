// Every probe of every bisection, with its log. Each is committed as it is taken, so a search that
// is killed loses at most the one that was running.
#pragma once

#include "harness/store/connection.h"

namespace nightjar {

struct BisectionRecord {
  std::int64_t id = 0;
  /// Probes carry over between two searches only if this is equal.
  std::string key;
  std::string compiler;
  /// 0 if there is none.
  std::int64_t regression = 0;
  std::string job;
  std::string test;
  std::string metric;
  std::string good;
  std::string bad;
  bool finished = false;
  std::int64_t probes = 0;
};

struct ProbeRecord {
  std::string revision;
  bool built = true;
  std::optional<double> value;
  std::string signature;
  std::string kind;
  std::string identity;
  std::string log;
  double seconds = 0;
  bool trusted = true;

  /// "read", "unbuildable" or "untestable".
  const char* outcome() const { return !built ? "unbuildable" : value ? "read" : "untestable"; }
};

class ProbeStore {
public:
  explicit ProbeStore(Connection& database) : database_(database) {}

  /// The id of last week's unfinished search with the same key, or else of a new one.
  std::int64_t open(const BisectionRecord& bisection);
  /// The revisions between its ends. A search that goes on within its old line keeps that.
  void setLine(std::int64_t bisection, const Strings& line);
  /// Until the next probe is added.
  void setProbing(std::int64_t bisection, const std::string& revision);
  void finish(std::int64_t bisection);
  /// For a search without a regression.
  void setVerdict(std::int64_t bisection, const Strings& culprits, const std::string& report);
  void add(std::int64_t bisection, const ProbeRecord& probe);
  /// All of its probes so far, or those of one revision, are not to be used again.
  void distrust(std::int64_t bisection, const std::string& revision = "");

  /// Oldest first; those of one regression if it is not 0.
  std::vector<BisectionRecord> list(std::int64_t regression = 0);
  std::optional<BisectionRecord> find(std::int64_t bisection);
  std::vector<ProbeRecord> probes(std::int64_t bisection);
  /// The revisions that last week's searches probed, and whose builds may so be cached.
  Strings recentRevisions(const std::string& compiler);

private:
  std::vector<BisectionRecord> select(std::int64_t bisection, std::int64_t regression);

  Connection& database_;
};

} // namespace nightjar
