// Decides what becomes of each run of an import that meets another of its machine and revision.
//
// Unless the user gives a rule, importing a file twice changes nothing, and nothing that is stored
// is overwritten or mixed up with a correction of itself: such a run is refused.
#pragma once

#include "harness/formats/import.h"

#include <set>
#include <tuple>

namespace nightjar {

/// Works within the caller's transaction, which holds lockImported.
class RunImporter {
public:
  RunImporter(Connection& database, const ImportOptions& options, ImportSummary& summary);

  void addRepository(const std::string& repository);
  void add(ResultsFile file);
  /// Stores the runs that waited for more of their parts.
  void finish();

private:
  using Kind = ResultsFile::Kind;
  /// A suite and the name of a machine.
  using MachineName = std::pair<std::string, std::string>;
  /// The ids of runs by their orders.
  using RunsByOrder = std::map<std::string, std::vector<Id>>;

  /// A metric's direction may change, and then its history is judged anew.
  void saveSchema(const SuiteSchema& schema);
  void setDirections();
  void store(Submission run, Kind kind);
  /// Nothing if the run is there already.
  std::optional<MergeRule> chooseMerge(const Submission& run, Kind kind);
  /// Of the stored runs that a part would replace, those that only stand beside the one it
  /// corrects.
  std::vector<Id> bystandersOf(const Submission& run);
  Receipt submit(Submission& run, Kind kind, MergeRule merge);
  RunsByOrder& runsOf(const Submission& run);

  Connection& database_;
  ImportedStore store_;
  const ImportOptions& options_;
  ImportSummary& summary_;

  std::map<MachineName, RunsByOrder> stored_;
  /// Runs that this import has stored or found again. One more like them is their sibling.
  std::set<Id> accountedFor_;
  /// The machines that a copy has added, by name and namesake number.
  std::map<std::pair<MachineName, std::string>, Id> addedMachines_;

  /// The parts of each run that waits.
  std::vector<std::vector<Submission>> parts_;
  /// Into parts_, by machine, order, and how many such runs came before in the same file.
  std::map<std::tuple<MachineName, std::string, int>, std::size_t> partIndexes_;
  Timestamp clock_;
};

} // namespace nightjar
