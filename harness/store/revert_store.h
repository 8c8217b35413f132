// A revert is saved and loaded with its regression.
#pragma once

#include "harness/store/connection.h"
#include "harness/store/revert.h"

namespace nightjar {

void saveRevert(Connection& database, std::int64_t regression, const std::optional<Revert>& revert);
std::optional<Revert> loadRevert(Connection& database, std::int64_t regression);

} // namespace nightjar
