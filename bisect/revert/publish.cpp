#include "bisect/revert/publish.h"

#include "bisect/revert/publish_limits.h"
#include "bisect/revert/remote.h"
#include "bisect/revert/revert.h"
#include "harness/formats/revert_report.h"
#include "harness/store/revert_store.h"
#include "harness/support/error.h"
#include "harness/support/log.h"
#include "harness/support/process.h"

#include <algorithm>

namespace nightjar {
namespace {

using Kind = RevertAction::Kind;
using State = RevertAction::State;

RevertAction storedAction(Runner& runner, const Regression& regression, Kind kind) {
  const std::vector<RevertAction> actions =
      loadActions(runner.database(), regression.compiler, regression.culprit());
  const auto found = std::ranges::find(actions, kind, &RevertAction::kind);
  return found == actions.end() ? RevertAction{kind} : *found;
}

class Publisher {
public:
  Publisher(Runner& runner, Regression& regression, Publishing publishing)
      : runner_(runner), regression_(regression), publishing_(publishing),
        compiler_(runner.compiler(regression.compiler)), policy_(compiler_.config().revert) {}

  void run();

private:
  Revert& revert() { return regression_.revert.value(); }
  RevertAction stored(Kind kind) { return storedAction(runner_, regression_, kind); }
  void record(const RevertAction& action);
  /// Records the reason, if there is one.
  bool isHeld(Kind kind, const std::string& reason);
  std::string watchedBranch() const;
  Remote branchRemote() const;

  bool land();
  bool pushOnto(const Remote& remote, RevertAction action, const std::string& expected);
  bool push();
  void openPullRequest();

  Runner& runner_;
  Regression& regression_;
  Publishing publishing_;
  Compiler& compiler_;
  const RevertPolicy& policy_;
  Strings failures_;
};

void Publisher::record(const RevertAction& action) {
  const RevertAction before = stored(action.kind);
  if (action.state == State::Held && before.state == State::Held && before.detail == action.detail)
    return;
  saveAction(runner_.database(), regression_.compiler, regression_.culprit(), action);
  revert().actions = loadActions(runner_.database(), regression_.compiler, regression_.culprit());
  if (action.state == State::Failed)
    failures_.push_back(describeAction(action));
  else if (action.state != State::Started)
    log::note("regression {}: {}", regression_.id, describeAction(action));
}

bool Publisher::isHeld(Kind kind, const std::string& reason) {
  if (!reason.empty())
    record({.kind = kind, .state = State::Held, .detail = reason});
  return !reason.empty();
}

std::string Publisher::watchedBranch() const {
  const CompilerConfig& config = compiler_.config();
  return config.branch.empty() ? Remote(compiler_.repository(), config.repo).defaultBranch()
                               : config.branch;
}

Remote Publisher::branchRemote() const {
  if (policy_.remote.empty())
    return {compiler_.repository(), compiler_.config().repo};
  const bool asWritten = isUrl(policy_.remote) || policy_.remote.starts_with("~/");
  return {compiler_.repository(),
          asWritten ? policy_.remote
                    : absolutePath(policy_.remote, runner_.config().file.parent_path()).string()};
}

/// Returns whether the commit is on the branch now. If it is not because the branch has moved, the
/// action is left held.
bool Publisher::pushOnto(const Remote& remote, RevertAction action, const std::string& expected) {
  action.state = State::Started;
  record(action);
  const std::string complaint = remote.push(action.commit, action.branch, expected);
  // A push can arrive although its answer is lost.
  const std::string now = complaint.empty() ? action.commit : remote.fetchTip(action.branch);
  if (compiler_.repository().isAncestor(action.commit, now)) {
    action.state = State::Done;
  } else {
    action.state = now == expected ? State::Failed : State::Held;
    action.detail = now == expected ? complaint : action.branch + " moved during the push";
  }
  record(action);
  return action.state == State::Done;
}

bool Publisher::land() {
  constexpr int mostRetests = 3;
  const Remote origin(compiler_.repository(), compiler_.config().repo);
  const State proposal = stored(Kind::PullRequest).state;
  if (proposal == State::Done || proposal == State::Started) {
    if (stored(Kind::Land).detail.empty() || stored(Kind::Land).state != State::Held)
      isHeld(Kind::Land, "its pull request leaves that to people");
    return false;
  }
  for (int retests = 0;;) {
    if (isHeld(Kind::Land, whyNotPublish(runner_, regression_, revert())) ||
        isHeld(Kind::Land, whyLeaveToPeople(runner_, regression_, revert())))
      return false;
    const std::string branch = watchedBranch();
    const std::string tip = branch.empty() ? "" : origin.fetchTip(branch);
    if (isHeld(Kind::Land, tip.empty() ? "the repository has no such branch to land on" : ""))
      return false;
    if (tip == revert().tip && publishing_.justTested) {
      if (pushOnto(origin, {.kind = Kind::Land, .commit = revert().commit, .branch = branch}, tip))
        return true;
      if (stored(Kind::Land).state == State::Failed)
        return false;
      publishing_.justTested = false;
      continue;
    }
    if (isHeld(Kind::Land,
               retests++ == mostRetests ? branch + " keeps moving while the revert is tested" : ""))
      return false;
    regression_.revert = prepareRevert(runner_, regression_, tip);
    runner_.regressions().save(regression_);
    publishing_.justTested = true;
  }
}

bool Publisher::push() {
  RevertAction action = stored(Kind::Push);
  if (action.state == State::Done)
    return true;
  const Remote remote = branchRemote();
  if (action.state == State::Started &&
      compiler_.repository().isAncestor(action.commit, remote.fetchTip(action.branch))) {
    action.state = State::Done;
    record(action);
    return true;
  }
  if (isHeld(Kind::Push, whyNotPublish(runner_, regression_, revert())))
    return false;
  const std::string branch = policy_.branchPrefix + branchSuffix(runner_, regression_);
  if (isHeld(Kind::Push,
             remote.tipOf(branch).empty() ? "" : "the remote already has a branch " + branch))
    return false;
  return pushOnto(remote, {.kind = Kind::Push, .commit = revert().commit, .branch = branch}, "");
}

void Publisher::openPullRequest() {
  constexpr double mostSeconds = 600;
  constexpr std::size_t longestTitle = 250;
  const State state = stored(Kind::PullRequest).state;
  if (state == State::Done || (state == State::Started && !publishing_.retry) ||
      isHeld(Kind::PullRequest, whyNotPublish(runner_, regression_, revert())))
    return;

  // Nothing of a commit's text becomes part of the command: it travels in variables and files.
  const Repository& repository = compiler_.repository();
  const RevertAction pushed = stored(Kind::Push);
  const std::string message = repository.message(revert().commit);
  const ScratchFolder scratch;
  writeFile(scratch.path() / "body", trim(message.substr(message.find('\n'))) + "\n");
  writeFile(scratch.path() / "patch", revert().patch);
  Command command{.words = shell(policy_.pullRequest),
                  .folder = runner_.config().file.parent_path(),
                  .limits = {.seconds = mostSeconds}};
  const Environment facts = {
      {"BRANCH", pushed.branch},
      {"BASE", watchedBranch()},
      {"COMMIT", pushed.commit},
      {"TITLE", printable(firstLine(message).substr(0, longestTitle))},
      {"BODY_FILE", scratch.path() / "body"},
      {"PATCH_FILE", scratch.path() / "patch"},
      {"CULPRIT", regression_.culprit()},
      {"CULPRIT_AUTHOR", printable(repository.describe(regression_.culprit()).author)},
      {"REGRESSION", std::to_string(regression_.id)}};
  for (const auto& [name, value] : facts)
    command.environment["REVERT_" + name] = value;

  RevertAction action{
      Kind::PullRequest, State::Started, pushed.commit, pushed.branch,
      fmt::format("if there is no pull request, run `nightjar revert {} --retry`", regression_.id)};
  record(action);
  const Outcome outcome = nightjar::run(command);
  if (outcome.ending != Ending::Exited) {
    failures_.push_back(fmt::format("the pull request's command ended with {}; {}",
                                    outcome.describe(), action.detail));
    return;
  }
  action.state = outcome.succeeded() ? State::Done : State::Failed;
  action.detail =
      trim(outcome.succeeded() ? lastLines(outcome.output, 1)
                               : outcome.describe() + "\n" + lastLines(outcome.errors, 5));
  record(action);
}

void Publisher::run() {
  const bool landed = policy_.action == RevertPolicy::Action::Land && land();
  if (!landed && !revert().commit.empty() && push() && !policy_.pullRequest.empty())
    openPullRequest();
  if (!failures_.empty())
    throw Fault("{}", join(failures_, "\n"));
}

} // namespace

bool hasLanded(Runner& runner, const Regression& regression) {
  Compiler& compiler = runner.compiler(regression.compiler);
  RevertAction action = storedAction(runner, regression, Kind::Land);
  if (action.state == State::Started &&
      compiler.repository().isAncestor(action.commit, compiler.tip())) {
    action.state = State::Done;
    saveAction(runner.database(), regression.compiler, regression.culprit(), action);
  }
  return action.state == State::Done;
}

void publishRevert(Runner& runner, Regression& regression, Publishing publishing) {
  const RevertPolicy& policy = runner.compiler(regression.compiler).config().revert;
  if (policy.action != RevertPolicy::Action::Patch && regression.revert &&
      !regression.revert->commit.empty() && !hasLanded(runner, regression))
    Publisher(runner, regression, publishing).run();
}

} // namespace nightjar
