#include "bisect/revert/reverted_tree.h"

#include "harness/support/error.h"
#include "harness/toolchain/git.h"

#include <ctime>

namespace nightjar {
namespace {

std::string treeOf(const Repository& repository, const std::string& commit) {
  return git(repository.folder(), {"rev-parse", commit + "^{tree}"});
}

std::string writeCommit(const Repository& repository, const std::string& tree,
                        const std::string& parent, const std::string& message, std::time_t date) {
  const std::string who = fmt::format("Nightjar <nightjar@localhost> {} +0000", date);
  Command command =
      gitCommand(repository.folder(), {"hash-object", "-t", "commit", "-w", "--stdin"});
  command.input = fmt::format("tree {}\nparent {}\nauthor {}\ncommitter {}\n\n{}\n", tree, parent,
                              who, who, toUtf8(message));
  return trim(runChecked(command, "write a commit"));
}

/// `git am` strips the carriage returns of a plain mail, and a patch to a CRLF file needs them.
std::string protectCarriageReturns(const std::string& mail) {
  const std::size_t headerEnd = mail.find("\n\n");
  Strings headers = split(mail.substr(0, headerEnd), '\n');
  std::erase_if(headers, [](const std::string& header) {
    return header.starts_with("MIME-Version:") || header.starts_with("Content-");
  });
  append(headers, {"MIME-Version: 1.0", "Content-Type: text/plain; charset=UTF-8",
                   "Content-Transfer-Encoding: quoted-printable"});
  return join(headers, "\n") +
         replaceAll(replaceAll(mail.substr(headerEnd), "=", "=3D"), "\r", "=0D");
}

} // namespace

RevertedTree applyRevert(const Repository& repository, const std::string& base,
                         const std::string& culprit) {
  // A revert is a merge whose common ancestor is the culprit. merge-tree finds the ancestor itself,
  // so both sides are given to it as children of the culprit.
  const std::string baseTree = treeOf(repository, base);
  const std::string ours = writeCommit(repository, baseTree, culprit, "ours", 0);
  const std::string theirs =
      writeCommit(repository, treeOf(repository, culprit + "^"), culprit, "theirs", 0);
  const Outcome merged =
      run(gitCommand(repository.folder(), {"merge-tree", "--write-tree", "--name-only",
                                           "--no-messages", "-z", ours, theirs}));
  const Strings fields = split(merged.output, '\0');
  if (merged.ending != Ending::Exited || merged.code > 1 || fields.empty())
    throw Fault("git merge-tree failed (it needs git 2.38 or later): {}", firstLine(merged.errors));
  if (merged.code == 1)
    return {RevertedTree::Kind::Conflict, "", {fields.begin() + 1, fields.end()}};
  if (fields[0] == baseTree)
    return {RevertedTree::Kind::AlreadyGone};
  const Revision reverted = repository.describe(culprit);
  return {RevertedTree::Kind::Applied,
          writeCommit(repository, fields[0], base, "Revert \"" + reverted.subject + "\"",
                      reverted.date)};
}

std::string formatPatch(const Repository& repository, const std::string& commit,
                        const std::string& message) {
  const std::string described =
      writeCommit(repository, treeOf(repository, commit), repository.parents(commit).at(0), message,
                  std::time(nullptr));
  // Each option undoes a setting that a user's git config could hold.
  const std::string mail = runChecked(
      gitCommand(repository.folder(),
                 {"format-patch", "-1", "--stdout", "--binary", "--no-signature",
                  "--no-cover-letter", "--no-numbered", "--no-attach", "--no-base", "--no-from",
                  "--no-signoff", "--no-notes", "--no-ext-diff", "--subject-prefix=PATCH",
                  "--unified=3", "--src-prefix=a/", "--dst-prefix=b/", described}),
      "write the patch");
  return contains(mail, "\r") ? protectCarriageReturns(mail) : mail;
}

} // namespace nightjar
