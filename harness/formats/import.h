// `nightjar import`: files and LNT instances into the database, all of them or none.
#pragma once

#include "harness/formats/results_file.h"
#include "harness/store/imported_store.h"

namespace nightjar {

struct ImportOptions {
  ReadOptions read;
  /// Without a rule, a run that is already there is passed over, and nothing is overwritten.
  std::optional<MergeRule> merge;
  std::optional<MachineRule> machine;
  /// Where to look up revisions that are commit hashes.
  Strings repositories;
};

struct ImportSummary {
  struct File {
    std::string origin;
    std::string format;
  };

  struct Run {
    Id id = 0;
    std::string suite;
    std::string machine;
    std::string revision;
    std::size_t tests = 0;
    std::size_t values = 0;
    bool replaced = false;
  };

  std::vector<File> files;
  /// Those whose schemas were imported.
  Strings suites;
  std::vector<Run> runs;
  std::size_t alreadyThere = 0;
};

/// Each source is a file, a folder of files, "-", or the address of an LNT instance.
ImportSummary importResults(Connection& database, const Strings& sources, ImportOptions options);

/// From words of the form KEY=VALUE, given with `option`.
Keys keysOfWords(const Strings& words, std::string_view option);

std::string renderImport(const ImportSummary& summary);
std::string importJson(const ImportSummary& summary);

} // namespace nightjar
