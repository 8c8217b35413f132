// The recent history of a job's series, for judging drift. Unlike a Source, it gives only what can
// be set side by side: passing results in today's context.
#pragma once

#include "harness/store/connection.h"

namespace nightjar {

struct NightPoint {
  std::string revision;
  std::vector<double> samples;
  std::string compilerHash;
  std::string executableHash;
};

struct NightSeries {
  std::string test;
  std::string metric;
  /// That of its newest samples; those of other methods are left out.
  std::string method;
  /// One a revision, oldest first.
  std::vector<NightPoint> points;
};

/// The last `count` revisions at which the job was run whole, not as a probe; oldest first.
Strings recentRevisions(Connection& database, std::int64_t job, std::size_t count);

/// `contexts` is by test.
std::vector<NightSeries> nightHistory(Connection& database, std::int64_t job,
                                      const Strings& revisions,
                                      const std::map<std::string, std::string>& contexts);

} // namespace nightjar
