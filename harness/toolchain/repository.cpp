#include "harness/toolchain/repository.h"

#include "harness/config/config.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/toolchain/git.h"
#include "harness/toolchain/submodules.h"

#include <algorithm>

namespace nightjar {
namespace {

Strings withPaths(Strings arguments, const Strings& paths) {
  arguments.emplace_back("--");
  append(arguments, paths);
  return arguments;
}

void createClone(const Path& folder, const std::string& objectFormat) {
  const Path partial = folder.string() + ".partial";
  removeTree(partial);
  // Without its HEAD first, so that what a kill leaves of it is not taken for a clone.
  fs::remove(folder / "HEAD");
  removeTree(folder);
  fs::create_directories(partial);
  git(partial, {"init", "--quiet", "--bare", "--template=", "--object-format=" + objectFormat});
  fs::rename(partial, folder);
}

/// Whether the newest commit of every branch and tag can be read with all its files.
bool isSound(const Path& clone) {
  return run(gitCommand(clone, {"rev-list", "--quiet", "--objects", "--no-walk", "--all"}))
      .succeeded();
}

} // namespace

std::string withoutCredentials(const std::string& url) {
  const std::size_t start = url.find("://");
  const std::size_t at = url.find('@');
  if (start == std::string::npos || at == std::string::npos || at > url.find('/', start + 3))
    return url;
  return url.substr(0, start + 3) + url.substr(at + 1);
}

Repository::Repository(std::string origin, const Path& stateFolder)
    : origin_(std::move(origin)),
      folder_(stateFolder / "clones" / (hashBytes(origin_).substr(0, 16) + ".git")) {}

Repository Repository::sibling(std::string origin) const {
  return {std::move(origin), folder_.parent_path().parent_path()};
}

std::string Repository::objectFormat() const {
  return contains(readFile(folder_ / "config"), "objectformat = sha256") ? "sha256" : "sha1";
}

void Repository::fetchRefs(const Strings& refs) {
  // A shallow history may gain commits between two that it had.
  if (isShallow())
    walks_.clear();
  Strings arguments = {"fetch",     "--quiet", "--prune", "--update-shallow",
                       "--no-tags", "--force", "--",      origin_};
  append(arguments, refs);
  // A clone that began shallow follows its origin when that gains the older history.
  if (isShallow())
    arguments.insert(arguments.begin() + 1, "--unshallow");
  Command command = gitCommand(folder_, arguments);
  command.limits.seconds = 4 * 3600;
  const Outcome outcome = run(command);
  if (outcome.succeeded())
    return;
  const std::string cause = indent(lastLines(outcome.errors, 6), "    ");
  if (contains(cause, "couldn't find remote ref HEAD"))
    throw InputError("the HEAD of {} names no commit; set \"branch\"", withoutCredentials(origin_));
  if (!isUrl(origin_) && contains(cause, "does not appear to be a git repository") &&
      !contains(cause, "dubious ownership"))
    throw InputError("{} is not a git repository; name the top folder of one", origin_);
  throw Fault("cannot fetch {}:\n{}", withoutCredentials(origin_), cause);
}

void Repository::fetch() {
  if (fetched_)
    return;
  log::progress("fetching " + withoutCredentials(origin_));
  // The branches of our reverts exist only in the clone, and must not be pruned.
  const Strings refs = {"refs/heads/*:refs/heads/*",
                        fmt::format("^refs/heads/{}*", revertBranchPrefix),
                        "refs/tags/*:refs/tags/*"};
  if (!isFile(folder_ / "HEAD") || isMarkedDamaged(folder_))
    createClone(folder_, "sha1");
  removeGitLocks(folder_);
  try {
    fetchRefs(refs);
  } catch (const Fault& fault) {
    std::string format = objectFormat();
    // Which hash the origin uses shows at the first fetch.
    if (contains(fault.what(), "mismatched algorithms") || contains(fault.what(), "object format"))
      format = format == "sha1" ? "sha256" : "sha1";
    else if (isSound(folder_))
      throw;
    else
      log::note("our clone of {} is damaged; cloning it again", withoutCredentials(origin_));
    createClone(folder_, format);
    fetchRefs(refs);
  }
  // With this index, listing a range reads no commits. Without it git works too.
  runGit(gitCommand(folder_, {"commit-graph", "write", "--reachable", "--split", "--changed-paths",
                              "--max-new-filters=50000"}));
  writeFile(folder_ / "fetched", "");
  fetched_ = true;
}

bool Repository::fetchCommit(const std::string& commit) {
  fetch();
  if (has(commit))
    return true;
  try {
    fetchRefs({commit});
  } catch (const Fault&) {
    fetched_ = false;
    fetch(); // If this fails too, it was no refusal.
  }
  return has(commit);
}

bool Repository::wasFetched() const {
  return isFile(folder_ / "fetched");
}

Strings Repository::withSubmodules(Strings paths, const std::string& commit) const {
  Strings folders;
  for (const std::string& path : paths)
    if (!path.starts_with(':'))
      for (Path folder = absolutePath(path, "/").parent_path().relative_path(); !folder.empty();
           folder = folder.parent_path())
        folders.push_back(folder);
  if (!folders.empty())
    for (const auto& [path, unused] : gitlinks(folder_, commit, folders))
      if (contains(folders, path))
        paths.push_back(":(literal)" + path);
  return paths;
}

std::optional<std::string> Repository::lookUp(const Path& repository,
                                              const std::string& name) const {
  const Outcome outcome = runGit(gitCommand(
      repository, {"rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}"}));
  return outcome.succeeded() ? std::optional(trim(outcome.output)) : std::nullopt;
}

std::string Repository::tip(const std::string& branch) {
  fetch();
  if (branch.empty()) {
    fetchRefs({"HEAD:refs/nightjar/head"});
    return git(folder_, {"rev-parse", "refs/nightjar/head"});
  }
  if (const std::optional<std::string> commit = lookUp(folder_, "refs/heads/" + branch))
    return *commit;
  const Strings known = split(
      git(folder_, {"for-each-ref", "--count=20", "--format=%(refname:lstrip=2)", "refs/heads"}),
      '\n');
  throw InputError("{} has no branch \"{}\"{}", withoutCredentials(origin_), branch,
                   suggestion(branch, known, "branches"));
}

std::optional<std::string> Repository::resolve(const std::string& name, const std::string& branch) {
  fetch();
  if (isFolder(origin_)) {
    if (std::optional<std::string> commit = lookUp(origin_, name)) {
      if (!has(*commit))
        fetchRefs({*commit});
      return commit;
    }
  }
  return lookUp(folder_, name.starts_with("HEAD") ? tip(branch) + name.substr(4) : name);
}

bool Repository::has(const std::string& commit) const {
  return lookUp(folder_, commit) == commit;
}

bool Repository::isAncestor(const std::string& older, const std::string& newer) const {
  return runGit(gitCommand(folder_, {"merge-base", "--is-ancestor", older, newer})).succeeded();
}

bool Repository::isShallow() const {
  return isFile(folder_ / "shallow");
}

Revision Repository::describe(const std::string& commit) const {
  Strings fields = split(git(folder_, {"log", "-1", "--format=%at%n%an <%ae>%n%s", commit}), '\n');
  fields.resize(3);
  return {.id = commit,
          .order = std::stoll(git(folder_, {"rev-list", "--count", commit})),
          .author = fields[1],
          .date = static_cast<std::int64_t>(parseNumber(fields[0]).value_or(0)),
          .subject = fields[2]};
}

std::string Repository::message(const std::string& commit) const {
  return git(folder_, {"log", "-1", "--format=%B", commit});
}

Strings Repository::parents(const std::string& commit) const {
  return splitWords(git(folder_, {"rev-parse", commit + "^@"}));
}

Strings Repository::walk(Strings options, const std::string& older, const std::string& newer,
                         const Strings& paths) const {
  constexpr std::size_t remembered = 8;
  options.insert(options.begin(), "rev-list");
  append(options, {newer, "^" + older});
  const Strings arguments = withPaths(std::move(options), paths);
  for (const auto& [known, output] : walks_)
    if (known == arguments)
      return splitWords(output);
  std::string output = git(folder_, arguments);
  Strings commits = splitWords(output);
  if (isCommitHash(older) && isCommitHash(newer)) {
    walks_.emplace_front(arguments, std::move(output));
    walks_.resize(std::min(walks_.size(), remembered));
  }
  return commits;
}

Strings Repository::line(const std::string& good, const std::string& bad,
                         const Strings& paths) const {
  const Strings options = {"--reverse", "--first-parent"};
  Strings commits = walk(options, good, bad);
  if (commits.empty())
    return {bad};
  const Strings below = parents(commits.front());
  if (below.empty())
    return {};
  if (!paths.empty())
    commits = walk(options, good, bad, withSubmodules(paths, bad));
  commits.insert(commits.begin(), below.front());
  return commits;
}

Strings Repository::between(const std::string& good, const std::string& bad,
                            const Strings& paths) const {
  return walk({"--reverse", "--topo-order", "--full-history"}, good, bad,
              withSubmodules(paths, bad));
}

Strings Repository::filesOf(const std::string& commit) const {
  constexpr std::size_t mostFiles = 200;
  Strings files =
      split(git(folder_, {"diff-tree", "-r", "-z", "--name-only", commit + "^", commit}), '\0');
  files.resize(std::min(files.size(), mostFiles));
  for (std::string& file : files)
    file.insert(0, ":(literal)");
  return files;
}

Strings Repository::touchingFilesOf(const std::string& commit, const std::string& last) const {
  const Strings files = filesOf(commit);
  return files.empty() ? Strings() : walk({"--full-history"}, commit, last, files);
}

Strings Repository::ancestors(const std::string& commit, int count, const Strings& paths) const {
  Strings commits = splitWords(git(
      folder_, withPaths({"rev-list", "--first-parent", "-n", std::to_string(count + 1), commit},
                         withSubmodules(paths, commit))));
  std::erase(commits, commit);
  return commits;
}

Strings Repository::possibleFixes(const std::string& commit, const std::string& last) const {
  constexpr std::size_t mostNeighbours = 2;
  Strings fixes = walk({"--reverse", "--first-parent"}, commit, last, filesOf(commit));
  fixes.resize(std::min(fixes.size(), mostNeighbours));
  append(fixes,
         walk({"--reverse", "--first-parent", "--grep=" + commit.substr(0, 7)}, commit, last));
  return fixes;
}

std::string Repository::contentKey(const std::string& commit, const Strings& paths) const {
  if (paths.empty())
    return git(folder_, {"rev-parse", commit + "^{tree}"});
  // Unlike ls-tree, a difference from the empty tree understands every kind of pathspec.
  const std::string nothing = git(folder_, {"hash-object", "-t", "tree", "/dev/null"});
  const std::string files =
      git(folder_, withPaths({"diff-tree", "-r", "--ignore-submodules=none", nothing, commit},
                             withSubmodules(paths, commit)));
  return files.empty() ? "" : hashBytes(files);
}

void Repository::checkout(const std::string& commit, const Path& workTree, bool clean) const {
  // A repository of its own that borrows our objects: nothing a build does can harm the clone.
  const Path gitFolder = workTree / ".git";
  const Path alternates = gitFolder / "objects/info/alternates";
  const std::string objects = (folder_ / "objects").string() + "\n";
  if (!isFile(alternates) || readFile(alternates) != objects) {
    removeTree(workTree);
    fs::create_directories(workTree);
    git(workTree, {"init", "--quiet", "--template=", "--object-format=" + objectFormat()});
    git(workTree, {"config", "--", "remote.origin.url", origin_});
    writeFile(alternates, objects);
  }
  removeGitLocks(gitFolder);
  fs::remove(gitFolder / "shallow");
  if (isShallow())
    fs::copy_file(folder_ / "shallow", gitFolder / "shallow");
  // Builds ask `git describe` for their version.
  writeFile(gitFolder / "packed-refs",
            checkedGit(gitCommand(folder_, {"for-each-ref", "--format=%(objectname) %(refname)",
                                            "refs/tags"}),
                       "list tags"));
  removeOldSubmodules(commit, workTree);
  try {
    git(workTree, {"checkout", "--quiet", "--force", "--detach", commit});
  } catch (const Fault& fault) {
    if (contains(fault.what(), "invalid path") || contains(fault.what(), "File name too long"))
      throw BrokenCommit("{}", fault.what());
    throw;
  }
  if (clean)
    git(workTree, {"clean", "-ffdxq"});
  checkOutSubmodules(*this, commit, workTree, clean);
}

} // namespace nightjar
