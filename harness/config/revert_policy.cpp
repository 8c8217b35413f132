#include "harness/config/revert_policy.h"

#include "harness/config/toml_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace nightjar {
namespace {

bool isWordOf(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           punctuation.find(c) != std::string_view::npos;
  });
}

/// Whether git takes it for a branch once a hash has been appended.
bool isBranchPrefix(const std::string& prefix) {
  return isWordOf(prefix, "-_./") && !prefix.starts_with('-') &&
         std::ranges::none_of(Strings{"//", "/.", "..", ".lock/"},
                              [&](const std::string& bad) { return contains("/" + prefix, bad); });
}

bool isIdentity(const std::string& text) {
  const std::size_t open = text.find_first_of("<>");
  return open != std::string::npos && text.ends_with('>') && printable(text) == text &&
         !contains(text, "\n") && text.substr(0, open + 1).ends_with(" <") &&
         !trim(text.substr(0, open)).empty() &&
         text.find_first_of("<>", open + 1) == text.size() - 1;
}

RevertPolicy::Action readAction(const TomlTable& table) {
  const Strings actions = {"patch", "push", "land"};
  const std::string name = table.text("action", "patch");
  const auto action = std::ranges::find(actions, name);
  if (action == actions.end())
    table.fail("action", fmt::format(R"("action" is "patch", "push" or "land", not "{}")", name));
  // An explicit "patch" switches the rest off without having to remove it.
  for (const char* key : {"remote", "pull_request", "branch_prefix"})
    if (table.has(key) && !table.has("action"))
      table.fail(key, fmt::format(R"("{}" has no effect without action = "push" or "land")", key));
  return static_cast<RevertPolicy::Action>(action - actions.begin());
}

} // namespace

RevertPolicy readRevertPolicy(const TomlTable& table) {
  table.allowOnly({"action", "remote", "branch_prefix", "pull_request", "author", "max_dependents",
                   "daily_limit", "max_age_days", "opt_out_trailer"});
  RevertPolicy policy{.action = readAction(table),
                      .remote = table.text("remote", ""),
                      .pullRequest = table.text("pull_request", "")};
  policy.branchPrefix = table.text("branch_prefix", policy.branchPrefix);
  if (!isBranchPrefix(policy.branchPrefix))
    table.fail("branch_prefix",
               R"("branch_prefix" must start a branch's name, as "users/bot/revert-" does)");
  policy.author = table.text("author", policy.author);
  if (!isIdentity(policy.author))
    table.fail("author", R"("author" has the form "Name <mail@example.org>")");
  policy.maxDependents = table.integer("max_dependents", policy.maxDependents, 0, 100);
  policy.dailyLimit = table.integer("daily_limit", policy.dailyLimit, 0, 1000);
  policy.maxAgeDays = table.number("max_age_days", policy.maxAgeDays, 0, 1e5);
  policy.optOutTrailer = table.text("opt_out_trailer", policy.optOutTrailer);
  if (!isWordOf(policy.optOutTrailer.substr(0, policy.optOutTrailer.find(':')), "-_"))
    table.fail("opt_out_trailer", R"("opt_out_trailer" is a trailer's name, as "No-Auto-Revert" )"
                                  R"(is, or a whole trailer, as "Auto-Revert: no" is)");
  return policy;
}

} // namespace nightjar
