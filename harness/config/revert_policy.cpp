#include "harness/config/revert_policy.h"

#include "harness/config/toml_table.h"

#include <algorithm>

namespace nightjar {

RevertPolicy readRevertPolicy(const TomlTable& table) {
  table.allowOnly(
      {"action", "remote", "pull_request", "daily_limit", "max_age_days", "opt_out_trailer"});
  const Strings actions = {"patch", "push", "land"};
  const auto action = std::ranges::find(actions, table.text("action", "patch"));
  if (action == actions.end())
    table.fail("action", R"("action" is "patch", "push" or "land")");
  RevertPolicy policy{.action = static_cast<RevertPolicy::Action>(action - actions.begin()),
                      .remote = table.text("remote", ""),
                      .pullRequest = table.text("pull_request", "")};
  policy.dailyLimit = table.integer("daily_limit", policy.dailyLimit, 0, 1000);
  policy.maxAgeDays = table.number("max_age_days", policy.maxAgeDays, 0, 1e5);
  policy.optOutTrailer = table.text("opt_out_trailer", policy.optOutTrailer);
  return policy;
}

} // namespace nightjar
