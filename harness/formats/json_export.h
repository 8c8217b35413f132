// Nightjar's own JSON for runs of any suites and machines. docs/formats.md shows its shape.
#pragma once

#include "harness/formats/results_file.h"
#include "harness/input/document.h"

namespace nightjar {

/// Gives the document in pieces, so that no more than one run is ever in memory.
class JsonExport {
public:
  std::string add(const Submission& run);
  std::string finish();

private:
  /// By name, with the metrics of all their runs.
  std::map<std::string, SuiteSchema> suites_;
};

bool isJsonExport(Value root);
void readJsonExport(Value root, const ReadOptions& options, ResultsFile& file);

} // namespace nightjar
