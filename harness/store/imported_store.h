// Imported machines and their runs, whole: storing, fetching, renaming, merging and deleting.
// source.h reads series across runs.
//
// Each write is one transaction, or part of the caller's, under lockImported. What cannot be done
// is an InputError that says why.
#pragma once

#include "harness/store/suite_store.h"

namespace nightjar {

/// What to do if the machine already has a run with this order.
enum class MergeRule { Reject, Replace, Append };
/// What to do if a key that both have differs between the report and the machine of that name.
enum class MachineRule { Match, Update, Split };

/// By LNT's words: "reject", "match" and so on. Any other is an InputError.
MergeRule mergeRuleNamed(const std::string& name);
MachineRule machineRuleNamed(const std::string& name);

struct SubmitOptions {
  MergeRule merge = MergeRule::Reject;
  MachineRule machine = MachineRule::Match;
  /// Runs of the same machine and order that are not replaced.
  std::vector<Id> spared;
};

struct Receipt {
  Id suiteId = 0;
  Id machineId = 0;
  Id runId = 0;
  bool addedMachine = false;
  /// The run took the place of all that had its order, and the id of the first. Rows that referred
  /// to those with ON DELETE CASCADE are gone.
  bool replaced = false;
  std::size_t addedTests = 0;
  /// Machines whose earlier runs now sort differently, as their commits have become known.
  std::vector<Id> reorderedMachines;
};

struct ImportedMachine {
  Id id = 0;
  Id suiteId = 0;
  std::string suite;
  std::string name;
  Keys keys;
};

struct ImportedRun : RunInfo {
  Id machineId = 0;
  Keys keys;
};

struct LoadedRun {
  ImportedRun run;
  /// Its machine keys are those that the machine had when the run was stored. Its tests are in the
  /// order of their ids.
  Submission submission;
  /// Of submission.tests.
  std::vector<Id> testIds;
};

class ImportedStore {
public:
  explicit ImportedStore(Connection& database) : database_(database) {}

  Receipt submit(const Submission& submission, const SubmitOptions& options);

  /// By id. An empty suite or name stands for any.
  std::vector<ImportedMachine> machines(const std::string& suite = "",
                                        const std::string& name = "");
  std::optional<ImportedMachine> findMachine(Id machine);
  /// Oldest order first.
  std::vector<ImportedRun> runs(Id machine);
  std::optional<ImportedRun> findRun(Id run);
  /// Bit for bit what was submitted.
  std::optional<LoadedRun> loadRun(Id run, bool withProfiles = true);
  std::optional<std::string> findOrder(Id suite, Id order);

  /// Refuses a name that another machine of the suite has.
  void renameMachine(Id machine, const std::string& name);
  void setMachineKeys(Id machine, const Keys& keys);
  /// Gives all runs of `machine` to `into`, of the same suite, and deletes it.
  void mergeMachine(Id machine, Id into);
  /// With its runs.
  void deleteMachine(Id machine);
  void deleteRun(Id run);

private:
  ImportedMachine requireMachine(Id machine);

  Connection& database_;
};

} // namespace nightjar
