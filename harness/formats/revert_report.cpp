#include "harness/formats/revert_report.h"

#include "harness/formats/fields.h"
#include "harness/formats/json_document.h"
#include "harness/toolchain/revision.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace nightjar {
namespace {

using Kind = RevertEffect::Kind;

struct Heading {
  Kind kind;
  const char* text;
  const char* key;
};

constexpr std::array<Heading, 8> headings = {{{Kind::Cures, "cures", "cures"},
                                              {Kind::DoesNotCure, "does not cure", "does_not_cure"},
                                              {Kind::Undecided, "too noisy to tell", "undecided"},
                                              {Kind::Breaks, "breaks", "breaks"},
                                              {Kind::Slows, "makes worse", "slows"},
                                              {Kind::Improves, "also improves", "improves"},
                                              {Kind::Unchecked, "not checked", "unchecked"},
                                              {Kind::LeftOut, "left out", "left_out"}}};

std::string shortIds(Strings commits) {
  std::ranges::transform(commits, commits.begin(), shortId);
  return join(commits, ", ");
}

Json textOrNull(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json amountOrNull(const std::optional<double>& value) {
  return value ? amount(*value) : Json();
}

Json revertJson(const Revert& revert, const Path& patch) {
  Json json = {{"patch", patch.string()},
               {"verified", revert.verified},
               {"tip", revert.tip},
               {"recommended", revert.recommended},
               {"reason", revert.reason},
               {"real_time", nameOf(revert.realTime)},
               {"commit", textOrNull(revert.commit)},
               {"branch", textOrNull(revert.branch)},
               {"clone", textOrNull(revert.clone)},
               {"dependents", revert.dependents},
               {"kept_files", revert.keptFiles},
               {"measured_without", revert.measuredWithout}};
  for (const Heading& heading : headings) {
    Json& list = json[heading.key] = Json::array();
    for (const RevertEffect& effect : revert.effects)
      if (effect.kind == heading.kind)
        list.push_back({{"job", textOrNull(effect.job)},
                        {"test", textOrNull(effect.test)},
                        {"metric", textOrNull(effect.metric)},
                        {"without", amountOrNull(effect.without)},
                        {"with", amountOrNull(effect.with)},
                        {"text", effect.text}});
  }
  Json& actions = json["actions"] = Json::array();
  for (const RevertAction& action : revert.actions)
    actions.push_back({{"action", nameOf(action.kind)},
                       {"state", nameOf(action.state)},
                       {"commit", textOrNull(action.commit)},
                       {"branch", textOrNull(action.branch)},
                       {"detail", action.detail},
                       {"date", action.date}});
  return json;
}

} // namespace

std::string describeTrial(const Revert& revert) {
  constexpr std::size_t mostShown = 12;
  Strings parts;
  if (!revert.dependents.empty())
    parts.push_back("also reverts what depends on the culprit: " + shortIds(revert.dependents));
  if (!revert.keptFiles.empty())
    parts.push_back("keeps the tip's side of conflicts outside `paths`: " +
                    join(revert.keptFiles, ", "));
  for (const Heading& heading : headings) {
    Strings lines;
    for (const RevertEffect& effect : revert.effects)
      if (effect.kind == heading.kind)
        lines.push_back(trim(fmt::format("{} {} {}", effect.job, effect.test, effect.text)));
    if (lines.size() > mostShown) {
      lines[mostShown - 1] = fmt::format("and {} more", lines.size() - mostShown + 1);
      lines.resize(mostShown);
    }
    if (!lines.empty())
      parts.push_back(fmt::format("{}:\n{}", heading.text, indent(join(lines, "\n"), "  ")));
  }
  const auto has = [&](Kind kind) {
    return std::ranges::count(revert.effects, kind, &RevertEffect::kind) != 0;
  };
  // A bisection without a config has no jobs, and so no other tests.
  const bool ranJobs = std::ranges::any_of(
      revert.effects, [](const RevertEffect& effect) { return !effect.job.empty(); });
  if (ranJobs && !has(Kind::Breaks) && !has(Kind::Unchecked))
    parts.emplace_back("breaks no test");
  if (!revert.measuredWithout.empty())
    parts.push_back(fmt::format("was measured with {} reverted too, whose failure hides it",
                                shortIds(revert.measuredWithout)));
  return join(parts, "\n");
}

std::string describeAction(const RevertAction& action) {
  struct Words {
    const char* step;
    const char* notDone;
  };
  constexpr std::array<Words, 3> words = {{{"landing", "not landed"},
                                           {"the push", "not pushed"},
                                           {"the pull request's command", "no pull request"}}};
  const auto& [step, notDone] = words.at(static_cast<std::size_t>(action.kind));
  switch (action.state) {
  case RevertAction::State::Held:
    return fmt::format("{}: {}", notDone, action.detail);
  case RevertAction::State::Failed:
    return fmt::format("{} failed: {}", step, action.detail);
  case RevertAction::State::Started:
    return fmt::format("{} was begun, but its end is not known{}", step,
                       action.detail.empty() ? "" : "; " + action.detail);
  case RevertAction::State::Done:
    break;
  }
  if (action.kind == RevertAction::Kind::Land)
    return fmt::format("landed on {} as {}", action.branch, shortId(action.commit));
  if (action.kind == RevertAction::Kind::Push)
    return fmt::format("pushed {} as the branch {}", shortId(action.commit), action.branch);
  return "pull request opened" + (action.detail.empty() ? "" : ": " + action.detail);
}

std::string renderRevert(const Revert& revert, const Path& patch, bool colour) {
  std::string text;
  const auto add = [&](const std::string& lines, Tone tone) {
    text += field(text.empty() ? "revert" : "", lines, tone, colour);
  };
  if (patch.empty()) {
    add("none: " + revert.report, Tone::Plain);
  } else {
    add(fmt::format("{}: git am {}", revert.verified ? "verified" : "NOT verified",
                    shellQuote(patch.string())),
        revert.verified ? Tone::Good : Tone::Bad);
    add(fmt::format("{}: {}", revert.recommended ? "recommended" : "NOT recommended",
                    revert.reason),
        revert.recommended ? Tone::Good : Tone::Bad);
    add(revert.report, Tone::Plain);
    if (!revert.branch.empty())
      add("as a branch: " + shellJoin({"git", "fetch", revert.clone, revert.branch}), Tone::Faint);
  }
  for (const RevertAction& action : revert.actions)
    add(describeAction(action), action.state == RevertAction::State::Done   ? Tone::Strong
                                : action.state == RevertAction::State::Held ? Tone::Plain
                                                                            : Tone::Bad);
  return text;
}

std::string revertMembers(const std::optional<Revert>& revert, const Path& patch) {
  Json object;
  addRevertKeys(object, revert, patch);
  const std::string text = dump(object);
  return text.substr(1, text.rfind('}') - 1);
}

void addRevertKeys(Json& object, const std::optional<Revert>& revert, const Path& patch) {
  object["revert"] = revert && !patch.empty() ? revertJson(*revert, patch) : Json();
  object["revert_report"] = textOrNull(revert ? revert->report : "");
  object["revert_obstacles"] =
      revert && !revert->conflicts.empty()
          ? Json{{"conflicts", revert->conflicts}, {"dependents", revert->dependents}}
          : Json();
}

} // namespace nightjar
