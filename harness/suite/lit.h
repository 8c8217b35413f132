// Calling lit: to list a build folder's tests, and to run one of them.
//
// Each test gets a lit of its own under the guard. That costs a few tenths of a second, and in
// return a test has our limits, and runs in a night just as it does in a probe.
#pragma once

#include "harness/measure/execution.h"
#include "harness/support/environment.h"

namespace nightjar {

struct LitEntry {
  /// The test's path from the build folder, without a final ".test".
  std::string name;
  /// What lit is given to run it, and the file with its commands.
  Path address;
  Path script;
};

struct LitRun {
  Status status = Status::Pass;
  std::string detail;
  std::string outputHash;
  /// False if lit skipped it, or it failed as expected, or it ran for as long as its own clock
  /// said.
  bool hasCost = false;
  Samples time;
  /// lit's other metrics, by its names.
  std::map<std::string, double> numbers;
};

class Lit {
public:
  Lit(Program whole, Path buildFolder, Environment environment);

  /// By name. If there are none, `problem` says why.
  std::vector<LitEntry> list(std::string& problem) const;
  /// `slowdown` stretches the time limit. A lit that gives no verdict is a Fault.
  LitRun run(const LitEntry& entry, double slowdown) const;

private:
  Program whole_;
  Path buildFolder_;
  Environment environment_;
};

} // namespace nightjar
