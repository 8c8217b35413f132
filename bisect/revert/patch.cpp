#include "bisect/revert/patch.h"

#include "bisect/revert/tree_merge.h"
#include "harness/formats/revert_report.h"
#include "harness/support/log.h"
#include "harness/toolchain/git.h"

#include <algorithm>
#include <ctime>

namespace nightjar {
namespace {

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

std::string formatPatch(const Repository& repository, const std::string& commit) {
  // Each option undoes a setting that a user's git config could hold.
  const std::string mail = runChecked(
      gitCommand(repository.folder(),
                 {"format-patch", "-1", "--stdout", "--binary", "--no-signature",
                  "--no-cover-letter", "--no-numbered", "--no-attach", "--no-base", "--no-from",
                  "--no-signoff", "--no-notes", "--no-ext-diff", "--subject-prefix=PATCH",
                  "--unified=3", "--src-prefix=a/", "--dst-prefix=b/", commit}),
      "write the patch");
  return contains(mail, "\r") ? protectCarriageReturns(mail) : mail;
}

std::string withoutLogPaths(const std::string& report) {
  Strings lines = split(report, '\n');
  std::erase_if(lines,
                [](const std::string& line) { return trim(line).starts_with("full log: "); });
  return join(lines, "\n");
}

/// In git's own words, which other tools look for.
std::string revertLine(const Repository& repository, const std::string& commit) {
  const Strings parents = repository.parents(commit);
  return fmt::format("This reverts commit {}{}.", commit,
                     parents.size() > 1 ? ", reversing\nchanges made to " + parents[0] : "");
}

std::string messageFor(const Repository& repository, const RevertPlan& plan, const Grounds& grounds,
                       const Revert& revert) {
  // Others' text is indented or quoted: a line that starts with "---" would end the message, and
  // their trailers must not become ours.
  Strings parts = {
      fmt::format("Revert \"{}\"", repository.describe(grounds.culprit).subject),
      revertLine(repository, grounds.culprit),
      "Against its parent, that commit changes:", indent(join(grounds.changes, "\n"), "  ")};
  for (const std::string& commit : plan.dependents)
    parts.push_back(contains(plan.resolutions, commit)
                        ? fmt::format("The files in which the merge {}\nmet that commit are merged "
                                      "anew without it.",
                                      commit)
                        : fmt::format("{}\nIt depends on the culprit: \"{}\".",
                                      revertLine(repository, commit),
                                      repository.describe(commit).subject));
  append(
      parts,
      {fmt::format("{} at {}, this revert", revert.verified ? "Verified" : "NOT verified: measured",
                   shortId(revert.tip)),
       indent(withoutLogPaths(revert.report), "  "),
       fmt::format("It is {}recommended: {}.", revert.recommended ? "" : "NOT ", revert.reason)});
  if (!grounds.reproduction.empty())
    append(parts, {"To reproduce:", indent(grounds.reproduction, "  ")});
  append(parts, {"The original message:", indent(repository.message(grounds.culprit), "> ")});
  return printable(join(parts, "\n\n"));
}

} // namespace

RevertPlan planBuildingRevert(Compiler& compiler, const std::string& tip,
                              const std::string& culprit, const Strings& known) {
  const Repository& repository = compiler.repository();
  const auto plan = [&](const Acceptance& accepts) {
    return planRevert(repository, compiler.config(), tip, culprit, accepts);
  };
  const auto builds = [&](const RevertPlan& candidate) {
    return !candidate.commit.empty() &&
           compiler.build(candidate.commit, Freshness::Clean).succeeded();
  };
  RevertPlan textual = plan({});
  if (textual.commit.empty() || builds(textual) || !compiler.build(tip).succeeded())
    return textual;

  if (!known.empty()) {
    RevertPlan asBefore = plan([&](const std::string& base, const auto&, const Strings& leftOut) {
      return std::ranges::all_of(known, [&](const std::string& commit) {
        return contains(leftOut, commit) || !repository.isAncestor(commit, base);
      });
    });
    if (builds(asBefore))
      return asBefore;
  }
  // One failure may be the machine's, and must not cost innocent commits their place.
  if (compiler.build(textual.commit, Freshness::Again).succeeded())
    return textual;
  log::note("without {} the tip does not build; looking for the commits that need it",
            shortId(culprit));
  RevertPlan wider = plan([&](const std::string& base, const std::string& reverted, const auto&) {
    return compiler.build(reverted).succeeded() || !compiler.build(base).succeeded();
  });
  return builds(wider) ? wider : textual;
}

Revert revertOf(const RevertPlan& plan, const std::string& tip) {
  return {.tip = tip,
          .report = plan.obstacle,
          .reason = plan.commit.empty() ? "there is no revert that applies" : "",
          .dependents = plan.dependents,
          .keptFiles = plan.keptFiles,
          .conflicts = plan.conflicts};
}

void handOver(Compiler& compiler, const RevertPlan& plan, const Grounds& grounds,
              const std::string& branch, Revert& revert) {
  const Repository& repository = compiler.repository();
  revert.report = describeTrial(revert);
  revert.commit = writeCommit(repository, plan.commit, revert.tip,
                              messageFor(repository, plan, grounds, revert),
                              {compiler.config().revert.author, std::time(nullptr)});
  revert.patch = formatPatch(repository, revert.commit);
  revert.branch = branch;
  revert.clone = repository.folder();
  updateBranch(repository, branch, revert);
}

void updateBranch(const Repository& repository, const std::string& branch, const Revert& revert) {
  const std::string ref = "refs/heads/" + branch;
  git(repository.folder(), revert.commit.empty() ? Strings{"update-ref", "-d", ref}
                                                 : Strings{"update-ref", ref, revert.commit});
}

Path writePatchFile(const Revert& revert, const Path& stateFolder, const std::string& name) {
  if (revert.patch.empty())
    return {};
  Path file = stateFolder / "reverts" / (name + ".patch");
  if (!isFile(file) || readFile(file) != revert.patch)
    writeFile(file, revert.patch);
  return file;
}

} // namespace nightjar
