// Tells by its content what kind of results a file holds, and reads it. Names and extensions play
// no part, and no database does either, which is what lets the fuzzers call it.
#pragma once

#include "harness/input/place.h"
#include "harness/store/submission.h"

namespace nightjar {

/// What the user says about the files. Each of these overrides what a file says.
struct ReadOptions {
  std::string suite;
  std::string machine;
  std::string revision;
  Keys machineKeys;
  Keys runKeys;
  /// For metrics that a file introduces.
  Strings higherIsBetter;
  /// Of files without a byte-order mark.
  std::string encoding = "UTF-8";
  /// '.' or ',', or 0 to tell it from each file.
  char decimalMark = 0;
  FindSchema findSchema = findStockSchema;
};

/// Several machines may have one name. In a copy, this machine key numbers them.
constexpr const char* namesakeKey = "nightjar_namesake";

struct ResultsFile {
  enum class Kind {
    /// An LNT report is a whole run.
    Report,
    /// A tool's output is part of one: other files may hold more tests of the same revision.
    Part,
    /// A copy of a database, in which several runs may share a revision.
    Copy,
  };

  /// For people: "LNT report", "CSV".
  std::string format;
  Kind kind = Kind::Part;
  /// Suites that the file defines on purpose.
  std::vector<SuiteSchema> schemas;
  std::vector<Submission> runs;

  /// Refuses a run that takes the file past the limits.
  void add(Submission run);

private:
  std::size_t values_ = 0;
};

/// What cannot be read, or could be read in two ways, is an InputError with line and cause.
ResultsFile readResults(std::string_view bytes, const std::string& origin,
                        const ReadOptions& options);

/// A metric of which only the name is known: `status`, `hash`, `score` and `*_per_second` are what
/// they sound like, also as the last word of a name.
MetricSchema guessMetric(const std::string& name, const ReadOptions& options);
/// The schema of the chosen suite, or else of `fallback`; without metrics if the suite is new.
SuiteSchema openSchema(const std::string& fallback, const ReadOptions& options, const Place& place);
/// The same for a suite that the file describes.
SuiteSchema openSchema(SuiteSchema described, const ReadOptions& options, const Place& place);

} // namespace nightjar
