// What is derived from a source's runs so that pages need not read them all.
//
// Runs are stored run by run, which makes a series of 2,000 runs cost 2,000 probes of an index, and
// a geomean of each cost everything. So each run gets a digest, and older runs are turned sideways
// in blocks, with one strip for each series. Both name the versions of the runs that they were made
// from: one that is out of date is passed over, and no write of a run needs to know of them.
#pragma once

#include "harness/store/source.h"

namespace nightjar {

struct RunDigest {
  struct Geomean {
    std::string metric;
    /// Logarithms: of the geomean's ratio to the night before, and of the geomean itself.
    double step = 0;
    double level = 0;
  };

  Id run = 0;
  std::int64_t stamp = 0;
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::vector<Geomean> geomeans;

  const Geomean* find(std::string_view metric) const;
};

/// A run's id, and a number that changes with its samples.
using RunVersion = std::pair<Id, std::int64_t>;
RunVersion versionOf(const RunInfo& run);

struct Block {
  Id id = 0;
  std::vector<RunVersion> runs;
};

struct Strip {
  Id block = 0;
  /// From stripKey().
  std::int64_t series = 0;
  std::string method;
  std::string cells;
};

std::int64_t stripKey(std::string_view test, std::string_view metric);

class SummaryStore {
public:
  SummaryStore(Connection& database, Reference source)
      : database_(database), source_(source.text()) {}

  /// Those that there are, by run.
  std::map<Id, RunDigest> digests(const std::vector<Id>& runs);
  void save(const std::vector<RunDigest>& digests);
  void keepOnlyDigests(const std::vector<Id>& runs);

  /// Oldest first.
  std::vector<Block> blocks();
  std::vector<Strip> strips(const std::vector<Id>& blocks, std::int64_t series);
  void addBlock(const std::vector<RunVersion>& runs, const std::vector<Strip>& strips);
  void removeBlock(Id block);

private:
  Connection& database_;
  std::string source_;
};

/// For each source that has runs, a text that changes whenever they or their order do.
std::map<std::string, std::string> sourceStamps(Connection& database);
/// Removes the summaries of all other sources.
void keepOnlySummaries(Connection& database, const Strings& sources);

} // namespace nightjar
