#include "bisect/revert/remote.h"

#include "harness/support/places.h"
#include "harness/toolchain/git.h"

namespace nightjar {
namespace {

/// A plain push also succeeds on a branch that was rewound or deleted a moment ago, and would bring
/// the dropped commits back. git shows this hook the state that the remote is going to compare.
constexpr const char* prePushHook = R"(#!/bin/sh
while read -r _ _ _ found; do
  case $found in *[!0]*) ;; *) found= ;; esac
  [ "$found" = "$NIGHTJAR_EXPECTED" ] || { echo "the branch has moved" >&2; exit 1; }
done
)";

Command remoteCommand(const Repository& clone, const Strings& arguments) {
  Command command = gitCommand(clone.folder(), arguments);
  command.environment["GIT_TERMINAL_PROMPT"] = "0";
  command.limits.seconds = 3600;
  return command;
}

} // namespace

std::string Remote::defaultBranch() const {
  constexpr std::string_view start = "ref: refs/heads/";
  const std::string line = firstLine(runChecked(
      remoteCommand(clone_, {"ls-remote", "--symref", "--", address_, "HEAD"}), "read the remote"));
  return line.starts_with(start) ? line.substr(start.size(), line.find('\t') - start.size()) : "";
}

std::string Remote::tipOf(const std::string& branch) const {
  const std::string ref = "refs/heads/" + branch;
  for (const std::string& line : split(
           runChecked(remoteCommand(clone_, {"ls-remote", "--", address_, ref}), "read the remote"),
           '\n'))
    if (line.ends_with("\t" + ref))
      return line.substr(0, line.find('\t'));
  return "";
}

std::string Remote::fetchTip(const std::string& branch) const {
  std::string tip = tipOf(branch);
  if (tip.empty() || clone_.has(tip))
    return tip;
  const std::string own = "refs/nightjar/remote";
  runChecked(remoteCommand(clone_, {"fetch", "--quiet", "--no-tags", "--", address_,
                                    "+refs/heads/" + branch + ":" + own}),
             "fetch the branch " + branch);
  return git(clone_.folder(), {"rev-parse", own});
}

std::string Remote::push(const std::string& commit, const std::string& branch,
                         const std::string& expected) const {
  const ScratchFolder hooks;
  writeFile(hooks.path() / "pre-push", prePushHook);
  fs::permissions(hooks.path() / "pre-push", fs::perms::owner_all);
  Command command = remoteCommand(clone_, {"-c", "core.hooksPath=" + hooks.path().string(), "push",
                                           "--quiet", "--no-follow-tags", "--recurse-submodules=no",
                                           "--", address_, commit + ":refs/heads/" + branch});
  command.environment["NIGHTJAR_EXPECTED"] = expected;
  const Outcome outcome = run(command);
  if (outcome.succeeded())
    return "";
  Strings lines;
  for (const std::string& line : split(lastLines(outcome.errors, 20), '\n'))
    if (!line.starts_with("To ") && !line.starts_with("hint:") && trim(line) != "remote:" &&
        !line.starts_with("error: failed to push"))
      lines.push_back(trim(line));
  // The cause comes first and the verdict last; between them is advice.
  constexpr std::size_t mostLines = 5;
  if (lines.size() > mostLines) {
    lines.erase(lines.begin() + mostLines - 1, lines.end() - 1);
    lines[mostLines - 2] = "...";
  }
  return lines.empty() ? "git ended with " + outcome.describe() : join(lines, "\n");
}

} // namespace nightjar
