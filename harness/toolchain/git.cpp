#include "harness/toolchain/git.h"

#include "harness/support/error.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

bool suggestsDamage(const std::string& complaints) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"corrupt", "object file", "inflate:", "packfile",
                                              "index file", "pack index", "commit-graph",
                                              "unable to read", "Could not read", "bad tree",
                                              "broken ref", "hash mismatch"},
      [&](std::string_view sign) { return contains(complaints, sign); });
}

/// The clone of ours whose objects `folder` uses; empty if there is none.
Path cloneBehind(const Path& folder) {
  const Path alternates = folder / ".git/objects/info/alternates";
  const Path clone =
      isFile(alternates) ? Path(firstLine(readFile(alternates))).parent_path() : folder;
  return clone.parent_path().filename() == "clones" && isFile(clone / "fetched") ? clone : Path();
}

} // namespace

Command gitCommand(const Path& folder, const Strings& arguments) {
  Command command{.words = {"git"}, .folder = folder};
  for (const char* setting :
       {"core.hooksPath=/dev/null", "core.autocrlf=false", "core.fsmonitor=false", "gc.auto=0",
        "maintenance.auto=false", "log.showSignature=false", "log.follow=false",
        "i18n.logOutputEncoding=UTF-8", "color.ui=false", "safe.bareRepository=all",
        "submodule.recurse=false"})
    append(command.words, {"-c", setting});
  append(command.words, arguments);
  command.environment["LC_ALL"] = "C";
  // If `folder` is damaged, git must not go on to a repository around it, which may be the watched
  // one. The variable cannot hold a path with a colon, hence the way through /proc.
  command.environment["GIT_CEILING_DIRECTORIES"] = "/proc/self/cwd/..";
  return command;
}

Outcome runGit(const Command& command) {
  Outcome outcome = run(command);
  if (!suggestsDamage(outcome.errors))
    return outcome;
  const Path clone = cloneBehind(command.folder);
  if (clone.empty() || run(gitCommand(clone, {"fsck", "--no-dangling"})).succeeded())
    return outcome;
  log::note("our clone {} is damaged: {}", clone.string(), firstLine(outcome.errors));
  writeFile(clone / "damaged", "");
  throw StartAgain();
}

std::string checkedGit(const Command& command, std::string_view purpose) {
  return checkedOutput(command, runGit(command), purpose);
}

bool isMarkedDamaged(const Path& clone) {
  return isFile(clone / "damaged");
}

std::string git(const Path& folder, const Strings& arguments) {
  return trim(checkedGit(gitCommand(folder, arguments),
                         "run git " + arguments.at(0) + " in " + folder.string()));
}

void removeGitLocks(const Path& gitFolder) {
  for (const std::vector<Path>& entries :
       {listFolder(gitFolder), listTree(gitFolder / "refs"), listTree(gitFolder / "objects/info")})
    for (const Path& entry : entries)
      if (entry.extension() == ".lock")
        fs::remove(entry);
}

} // namespace nightjar
