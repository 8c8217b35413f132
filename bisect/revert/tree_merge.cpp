#include "bisect/revert/tree_merge.h"

#include "harness/support/error.h"
#include "harness/support/places.h"
#include "harness/toolchain/git.h"

#include <array>
#include <map>
#include <set>

namespace nightjar {
namespace {

/// The objects of a conflicting file in the ancestor and on the two sides; empty where it is
/// absent.
using Versions = std::array<std::string, 3>;

/// Reads the entries "MODE OBJECT STAGE\tFILE".
std::map<std::string, Versions> readConflicts(const Strings& entries) {
  std::map<std::string, Versions> conflicts;
  for (const std::string& entry : entries) {
    const std::size_t tab = entry.find('\t');
    if (tab == std::string::npos)
      continue;
    const Strings words = splitWords(entry.substr(0, tab));
    conflicts[entry.substr(tab + 1)].at(std::stoul(words.at(2)) - 1) = words[1];
  }
  return conflicts;
}

/// git calls it a conflict if one side removes a file and the other only renames it.
bool isRemovedAndRenamed(const Versions& versions) {
  const auto& [ancestor, first, second] = versions;
  return !ancestor.empty() &&
         ((first == ancestor && second.empty()) || (second == ancestor && first.empty()));
}

/// Where a file meets a folder of its name, git sets it aside as FILE~COMMIT.
std::string withoutLabel(const std::string& file, const Strings& commits) {
  for (const std::string& commit : commits)
    if (file.ends_with("~" + commit))
      return file.substr(0, file.size() - commit.size() - 1);
  return file;
}

std::string treeOf(const Repository& repository, const std::string& object) {
  return git(repository.folder(), {"rev-parse", object + "^{tree}"});
}

/// `entries` is the input of `git update-index -z --index-info`.
std::string editTree(const Repository& repository, const std::string& tree,
                     const std::string& entries) {
  const ScratchFolder scratch;
  const auto withIndex = [&](const Strings& arguments, std::optional<std::string> input) {
    Command command = gitCommand(repository.folder(), arguments);
    command.environment["GIT_INDEX_FILE"] = scratch.path() / "index";
    command.input = std::move(input);
    return trim(runChecked(command, "settle a conflict"));
  };
  withIndex({"read-tree", tree}, std::nullopt);
  withIndex({"update-index", "-z", "--index-info"}, entries);
  return withIndex({"write-tree"}, std::nullopt);
}

std::string removals(const Strings& files, const std::string& someHash) {
  std::string entries;
  for (const std::string& file : files)
    entries += "0 " + std::string(someHash.size(), '0') + "\t" + file + '\0';
  return entries;
}

} // namespace

std::string writeCommit(const Repository& repository, const std::string& tree,
                        const std::string& parent, const std::string& message,
                        const Signature& signature) {
  Command command =
      gitCommand(repository.folder(), {"hash-object", "-t", "commit", "-w", "--stdin"});
  command.input =
      fmt::format("tree {0}\nparent {1}\nauthor {2} {3} +0000\n"
                  "committer {2} {3} +0000\n\n{4}\n",
                  treeOf(repository, tree), parent, signature.who, signature.date, toUtf8(message));
  return trim(runChecked(command, "write a commit"));
}

Strings changedFiles(const Repository& repository, const std::string& one, const std::string& other,
                     const Strings& paths) {
  Strings arguments = {"diff-tree", "-r", "-z", "--name-only", one, other, "--"};
  append(arguments, repository.withSubmodules(paths, one));
  return split(checkedGit(gitCommand(repository.folder(), arguments), "compare two trees"), '\0');
}

std::string replaceFiles(const Repository& repository, const std::string& tree,
                         const std::string& source, const Strings& files) {
  if (files.empty())
    return tree;
  Strings listing = {"--literal-pathspecs", "ls-tree", "-r", "-z", source, "--"};
  append(listing, files);
  return editTree(repository, tree,
                  removals(files, tree) +
                      checkedGit(gitCommand(repository.folder(), listing), "list a tree"));
}

TreeMerge mergeCommits(const Repository& repository, const std::string& first,
                       const std::string& second, const Strings& paths) {
  const Outcome merged = runGit(gitCommand(
      repository.folder(),
      {"-c", "merge.renames=true", "-c", "merge.directoryRenames=true", "-c", "merge.default=text",
       "-c", "core.attributesFile=/dev/null", "merge-tree", "--write-tree", "--no-messages",
       "--allow-unrelated-histories", "-z", first, second}));
  const Strings fields = split(merged.output, '\0');
  if (merged.ending != Ending::Exited || merged.code > 1 || fields.empty())
    throw Fault("git merge-tree failed (it needs git 2.38 or later): {}", firstLine(merged.errors));
  TreeMerge merge{fields[0]};
  if (merged.code == 0)
    return merge;
  const std::map<std::string, Versions> conflicts = readConflicts(fields);
  if (conflicts.empty()) {
    merge.conflicts = {"a folder that was split or renamed"};
    return merge;
  }

  std::set<std::string> inside;
  if (!paths.empty())
    for (const std::string& other : {merge.tree, second})
      for (std::string& file : changedFiles(repository, first, other, paths))
        inside.insert(std::move(file));
  Strings removed;
  for (const auto& [entry, versions] : conflicts) {
    const std::string file = withoutLabel(entry, {first, second});
    if (isRemovedAndRenamed(versions)) {
      removed.push_back(entry);
    } else if (paths.empty() || inside.contains(file) || inside.contains(entry)) {
      merge.conflicts.push_back(file);
    } else {
      merge.keptFiles.push_back(file);
      removed.push_back(entry);
    }
  }
  if (!removed.empty())
    merge.tree = editTree(repository, merge.tree, removals(removed, merge.tree));
  merge.tree = replaceFiles(repository, merge.tree, first, merge.keptFiles);
  return merge;
}

TreeMerge carryChange(const Repository& repository, const std::string& from, const std::string& to,
                      const std::string& onto, const Strings& paths) {
  // merge-tree finds the ancestor itself, so both sides are given to it as children of that.
  return mergeCommits(repository, writeCommit(repository, onto, from, "first"),
                      writeCommit(repository, to, from, "second"), paths);
}

} // namespace nightjar
