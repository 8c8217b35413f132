// A revert as people and scripts read it.
#pragma once

#include "harness/store/revert.h"
#include "harness/support/files.h"

#include <nlohmann/json_fwd.hpp>

namespace nightjar {

/// What was reverted and what that did, under headings; empty parts are left out. Long lists are
/// cut short.
std::string describeTrial(const Revert& revert);

/// "landed on main as 1a2b3c4d5e", "not pushed: …".
std::string describeAction(const RevertAction& action);

/// The field "revert" of a regression or a bisection. `patch` is empty if there is none.
std::string renderRevert(const Revert& revert, const Path& patch, bool colour);

/// Sets the keys `revert`, `revert_report` and `revert_obstacles`.
void addRevertKeys(nlohmann::ordered_json& object, const std::optional<Revert>& revert,
                   const Path& patch);
/// The same keys as text, without the braces of an object.
std::string revertMembers(const std::optional<Revert>& revert, const Path& patch);

} // namespace nightjar
