// The suites of imported runs: their schemas and their tests. A suite only grows, so that a
// metric's index and a test's id mean the same for ever.
#pragma once

#include "harness/store/source.h"

namespace nightjar {

struct StoredSuite {
  /// 0 for a stock suite that nothing has been stored in.
  Id id = 0;
  SuiteSchema schema;
};

struct StoredTest {
  Id id = 0;
  std::string name;
};

class SuiteStore {
public:
  explicit SuiteStore(Connection& database) : database_(database) {}

  /// The stock suites are always there.
  std::optional<StoredSuite> find(const std::string& name);
  std::vector<StoredSuite> all();
  /// For the parsers. It must not outlive the connection.
  FindSchema schemaFinder();

  /// Creates the suite, or updates it: new metrics and fields are added, and metrics that it has
  /// take the new direction, names and units. Nothing is removed. Another type for a metric, or
  /// other order fields once there are runs, is an InputError.
  StoredSuite save(const SuiteSchema& schema);
  /// Like save, but leaves alone what the suite has.
  StoredSuite extend(const SuiteSchema& schema);

  /// By id.
  std::vector<StoredTest> tests(Id suite);
  /// The id of each name; 0 for those that the suite lacks.
  std::vector<Id> findTests(Id suite, const Strings& names);
  /// Under lockImported.
  std::vector<Id> findOrAddTests(Id suite, const Strings& names, std::size_t& added);
  /// The name of each id, which must ascend; empty for those that the suite lacks.
  Strings testNames(Id suite, const std::vector<Id>& ids);

private:
  StoredSuite store(const SuiteSchema& schema, bool overwrite);

  Connection& database_;
};

/// Waits until nobody else writes imported data, and keeps it so until the transaction ends. Every
/// write takes this one lock, so writers cannot deadlock, and each sees all that came before it.
void lockImported(Connection& database);

} // namespace nightjar
