#include "harness/store/commit_numbers.h"

#include "harness/config/config.h"
#include "harness/support/error.h"
#include "harness/support/log.h"
#include "harness/support/places.h"
#include "harness/toolchain/git.h"
#include "harness/toolchain/repository.h"

#include <strings.h>

namespace nightjar {

Path readableRepository(const std::string& origin) {
  if (!isUrl(origin))
    return origin;
  // Apart from the nightly's clones, which belong to whoever holds the state folder's lock.
  const FileLock lock(stateFolder() / "orders.lock", "another nightjar to fetch");
  Repository clone(origin, stateFolder() / "orders");
  if (!clone.wasFetched()) {
    clone.fetch();
    log::clearProgress();
    return clone.folder();
  }
  // Submissions wait for this, so an origin that is down or slow is given up soon.
  removeGitLocks(clone.folder());
  Command fetch = gitCommand(clone.folder(), {"fetch", "--quiet", "--update-shallow", "--force",
                                              "--", origin, "refs/heads/*:refs/heads/*"});
  fetch.limits.seconds = 60;
  if (const Outcome outcome = run(fetch); !outcome.succeeded())
    log::warning("cannot fetch into {} ({}); new commits sort by arrival until it can",
                 clone.folder().string(), outcome.describe());
  return clone.folder();
}

bool isRepository(const Path& folder) {
  return isFolder(folder) && run(gitCommand(folder, {"rev-parse", "--git-dir"})).succeeded();
}

std::map<std::string, std::int64_t> numberCommits(const Path& repository, const Strings& hashes) {
  Command lookUp = gitCommand(repository, {"cat-file", "--batch-check=%(objectname)"});
  lookUp.input = join(hashes, "^{commit}\n") + "^{commit}\n";
  const Strings answers =
      split(runChecked(lookUp, "look up commits in " + repository.string()), '\n');

  std::map<std::string, std::int64_t> numbers;
  std::string previous;
  std::int64_t number = 0;
  for (std::size_t i = 0; i < std::min(hashes.size(), answers.size()); ++i) {
    const std::string& commit = answers[i];
    // "NAME missing", or a branch that happens to be named like a hash.
    if (contains(commit, " ") ||
        strncasecmp(commit.c_str(), hashes[i].c_str(), hashes[i].size()) != 0)
      continue;
    if (previous.empty()) {
      number = std::stoll(git(repository, {"rev-list", "--count", commit, "--"}));
    } else {
      // Counting from the last commit spares a walk through the whole history.
      const Strings sides =
          splitWords(git(repository, {"rev-list", "--count", "--left-right",
                                      fmt::format("{}...{}", previous, commit), "--"}));
      number += std::stoll(sides.at(1)) - std::stoll(sides.at(0));
    }
    numbers[hashes[i]] = number;
    previous = commit;
  }
  return numbers;
}

} // namespace nightjar
