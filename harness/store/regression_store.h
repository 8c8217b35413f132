// Regressions, and how far the nights have got. With both in the database, a night that was killed
// goes on where it was, and a finished one is not reported again.
#pragma once

#include "harness/store/connection.h"
#include "harness/store/regression.h"

namespace nightjar {

struct Baseline {
  /// The newest revision that has been examined, and the newest of those at which the test passed.
  std::string seen;
  std::string passed;
};

class RegressionStore {
public:
  explicit RegressionStore(Connection& database) : database_(database) {}

  /// By test.
  std::map<std::string, Baseline> baselines(std::int64_t job);
  void setBaseline(std::int64_t job, const std::string& test, const Baseline& baseline);
  /// The revision up to which a night last examined any job of the compiler, and found it to build.
  std::string lastExamined(const std::string& compiler);

  bool wasExamined(const std::string& pairKey);
  void markExamined(const std::string& pairKey);

  /// Inserts it if its id is 0, and sets the id. Replaces its changes and revert. If someone has
  /// accepted or ignored it in the meantime, it stays so.
  void save(Regression& regression);
  std::optional<Regression> find(std::int64_t id);
  /// An InputError if there is none.
  Regression require(std::int64_t id);
  /// Oldest first. If no compiler is named: of every compiler and imported machine, with
  /// improvements, and provisional ones count as open.
  std::vector<Regression> list(bool onlyOpen, const std::string& compiler = "");

private:
  Regression load(const Row& row);

  Connection& database_;
};

} // namespace nightjar
