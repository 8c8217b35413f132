// Reverts, the steps taken with them, and the cures that closed regressions.
#pragma once

#include "harness/store/connection.h"
#include "harness/store/revert.h"

namespace nightjar {

/// A revert is saved and loaded with its regression.
void saveRevert(Connection& database, std::int64_t regression, const std::optional<Revert>& revert);
std::optional<Revert> loadRevert(Connection& database, std::int64_t regression);

/// Replaces the culprit's action of the same kind.
void saveAction(Connection& database, const std::string& compiler, const std::string& culprit,
                const RevertAction& action);
/// In the order of their kinds.
std::vector<RevertAction> loadActions(Connection& database, const std::string& compiler,
                                      const std::string& culprit);
/// For how many other culprits a step was taken, or may have been, in the last 24 hours.
int othersActedOnToday(Connection& database, const std::string& compiler,
                       const std::string& culprit);

/// How a regression went away. It is kept to recognise the regression if it returns.
struct Cure {
  /// Empty if the regression had none.
  std::string culprit;
  /// The cure is among the commits that `until` has and `since` lacks.
  std::string since;
  std::string until;
};

void addCure(Connection& database, std::int64_t regression, const Cure& cure);
/// Oldest first. An open regression has some if it has been reopened.
std::vector<Cure> loadCures(Connection& database, std::int64_t regression);

} // namespace nightjar
