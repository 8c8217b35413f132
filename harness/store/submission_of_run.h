// The nightly's own runs in the shape of imported ones, so that one set of writers exports both.
//
// They make up the suite `nightjar`, in which a machine is a job on a host: "arm-O2@builder".
#pragma once

#include "harness/store/connection.h"
#include "harness/store/submission.h"

namespace nightjar {

constexpr const char* nightlySuite = "nightjar";

struct NightlyRun {
  std::int64_t id = 0;
  std::string job;
  std::string host;
  std::string revision;

  std::string machine() const { return job + '@' + host; }
};

/// By job and host, then oldest revision first. Trials of reverts are no history, and are left out.
std::vector<NightlyRun> listNightlyRuns(Connection& database);
/// With every metric that any run has.
SuiteSchema nightlySchema(Connection& database);
Submission submissionOfRun(Connection& database, const NightlyRun& run, const SuiteSchema& schema);

} // namespace nightjar
