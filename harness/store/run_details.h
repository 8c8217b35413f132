// What a run holds beyond its series: why tests failed, the cost of each file and function, and the
// facts of its machine. Of these an imported run has only the facts.
#pragma once

#include "harness/measure/result.h"
#include "harness/store/source.h"

namespace nightjar {

struct Failure {
  std::string status;
  std::string detail;
};

class RunDetails {
public:
  RunDetails(Connection& database, Reference source, RunInfo run)
      : database_(database), source_(source), run_(std::move(run)) {}

  /// By test.
  std::map<std::string, Failure> failures();
  /// Each amount is from the newest measurement that has it.
  std::vector<FileResult> files(const std::string& test);
  /// Instructions executed, by function.
  std::map<std::string, double> functions(const std::string& test);
  /// Values are JSON.
  Keys facts();

private:
  /// `statement` has the job, the revision and the machine as $1 to $3.
  Rows select(const char* statement, std::vector<Parameter> more = {});

  Connection& database_;
  Reference source_;
  RunInfo run_;
};

/// The name of the machine that measured the job's newest revision; empty if none has.
std::string lastMachineOf(Connection& database, Id job);

/// Bytes that sort as the orders of a source's runs do, by RunInfo::orderId. Those of the sources
/// of one suite or compiler can be compared.
std::map<Id, std::string> orderKeys(Connection& database, Reference source);

/// The runs whose order starts with `text`, or whose commit's subject holds all its words, with
/// their sources; the newest first.
std::vector<std::pair<Reference, RunInfo>> searchRuns(Connection& database, const std::string& text,
                                                      std::size_t limit);

} // namespace nightjar
