// `nightjar export`: stored runs, imported or the nightly's own, in a form that `import` reads
// back. Runs are loaded and written one at a time, so the size of the database does not matter.
#pragma once

#include "harness/store/connection.h"
#include "harness/support/files.h"

#include <functional>

namespace nightjar {

enum class ExportFormat { Csv, Json, Lnt, Schema };

/// "csv", "json", "lnt" and "schema".
const Strings& exportFormatNames();
ExportFormat exportFormatNamed(const std::string& name);

/// Each list that is not empty narrows the choice. A name that chooses nothing is an InputError.
struct ExportChoice {
  Strings suites;
  /// Of the nightly's runs, a job's name will do.
  Strings machines;
  /// A commit may be abbreviated.
  Strings revisions;
};

struct ExportSummary {
  std::size_t runs = 0;
  std::size_t values = 0;
  std::size_t bytes = 0;
};

/// In the format `lnt`, a line for each run; with `oneDocument`, several make a JSON list.
ExportSummary exportResults(Connection& database, const ExportChoice& choice, ExportFormat format,
                            bool oneDocument, const std::function<void(const std::string&)>& write);
/// Into a file, whole or not at all. If `path` is a folder or ends in a slash, a file for each run.
ExportSummary exportResults(Connection& database, const ExportChoice& choice, ExportFormat format,
                            const Path& path);

std::string renderExport(const ExportSummary& summary, ExportFormat format, const Path& path);
std::string exportJson(const ExportSummary& summary, const Path& path);

} // namespace nightjar
