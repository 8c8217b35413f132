#include "harness/toolchain/git.h"

namespace nightjar {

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

std::string git(const Path& folder, const Strings& arguments) {
  return trim(runChecked(gitCommand(folder, arguments),
                         "run git " + arguments.at(0) + " in " + folder.string()));
}

void removeGitLocks(const Path& gitFolder) {
  for (const std::vector<Path>& entries : {listFolder(gitFolder), listTree(gitFolder / "refs")})
    for (const Path& entry : entries)
      if (entry.extension() == ".lock")
        fs::remove(entry);
}

} // namespace nightjar
