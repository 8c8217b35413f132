// Regressions: in lists, one in full, its graph and patch, and triage.
#include "dashboards/server/api_parts.h"
#include "harness/formats/explanation_json.h"
#include "harness/formats/revert_report.h"
#include "harness/input/place.h"
#include "harness/store/regression_index.h"
#include "harness/store/regression_store.h"
#include "harness/store/revert_store.h"
#include "harness/toolchain/revision.h"

namespace nightjar::server {
namespace {

double changeOf(const ListedChange& change) {
  return change.isFailure() ? NAN : (change.after - change.before) / std::abs(change.before);
}

const char* severityOf(const ListedRegression& regression) {
  constexpr double major = 0.05;
  if (regression.worst && regression.worst->isFailure())
    return "failure";
  return regression.worst && std::abs(changeOf(*regression.worst)) >= major ? "major" : "minor";
}

bool isNightly(const ListedChange& change) {
  return !change.source || change.source->origin == Origin::Nightly;
}

void addChange(JsonWriter& json, const ListedChange& change) {
  json.key("source").textOrNull(change.source ? change.source->text() : "");
  json.member("job", change.job).member("test", change.test).member("metric", change.metric);
  json.member("unit", views::shortUnit(isNightly(change) ? nightlyMetric(change.metric).unit
                                                         : change.unit));
  if (change.isFailure())
    json.member("before", change.statusBefore).member("after", change.statusAfter);
  else
    json.member("before", change.before).member("after", change.after);
  json.member("change", changeOf(change)).member("good", change.good).member("bad", change.bad);
  json.member("noisy", change.noisy).key("detail").textOrNull(change.detail);
  const Origin origin = isNightly(change) ? Origin::Nightly : Origin::Imported;
  json.key("good_run").textOrNull(runId(origin, change.goodRun));
  json.key("bad_run").textOrNull(runId(origin, change.badRun));
}

void addHead(JsonWriter& json, Connection& database, const ListedRegression& regression) {
  json.member("id", regression.id).member("state", regression.state);
  json.member("kind", regression.drift ? "drift" : "step").member("verdict", regression.verdict);
  json.member("improvement", regression.improvement).member("severity", severityOf(regression));
  json.member("acknowledged", regression.acknowledged).member("bisecting", regression.bisecting);
  writeTime(json.key("found"), regression.found);
  json.key("compiler").textOrNull(regression.compiler).key("sources").values(regression.sources);
  if (regression.culprit.empty())
    json.key("culprit").null();
  else
    writeCommit(json.key("culprit"),
                CommitStore(database).describe(regression.compiler, {regression.culprit})[0]);
  const std::optional<ListedChange>& worst = regression.worst;
  json.key("good")
      .textOrNull(worst ? worst->good : "")
      .key("bad")
      .textOrNull(worst ? worst->bad : "");
  if (worst)
    json.key("worst").object([&] { addChange(json, *worst); });
  else
    json.key("worst").null();
}

ListedRegression regressionInPath(const Call& call) {
  const Id id = idInPath(call, "regression");
  std::vector<ListedRegression> found = RegressionIndex(call.database).list({id});
  if (found.empty())
    throw Refusal(404, "there is no regression {}", id);
  return std::move(found[0]);
}

std::string reproduceCommand(const ListedRegression& regression) {
  if (!regression.worst || !isNightly(*regression.worst))
    return fmt::format("nightjar {} {}", regression.improvement ? "regressions" : "bisect",
                       regression.id);
  const ListedChange& change = *regression.worst;
  Strings words = {"nightjar",          "compare", shortId(change.good),
                   shortId(change.bad), "--job",   change.job};
  if (change.test != buildTest)
    append(words, {"--test", change.test});
  return shellJoin(words);
}

Id mergedInto(const Regression& regression) {
  // Every note of a merge ends with the number.
  const std::string_view note = regression.note;
  return regression.state == RegressionState::Merged
             ? parseId(note.substr(note.rfind(' ') + 1)).value_or(0)
             : 0;
}

void addCandidates(JsonWriter& json, Connection& database, const Regression& regression,
                   const ListedRegression& listed) {
  constexpr Page shown{.limit = 200};
  CommitStore store(database);
  std::string url;
  Strings candidates = regression.candidates;
  if (listed.worst && !candidates.empty()) {
    const std::vector<Commit> ends =
        store.describe(regression.compiler, {listed.worst->good, listed.worst->bad});
    url = rangeUrl(ends[0], ends[1]);
    // An imported machine knows only the orders that it ran, and any commit up to one may be it.
    if (regression.compiler.empty() && candidates.size() == 1)
      if (Strings line = store.between(ends[0].revision, ends[1].revision); !line.empty())
        candidates = std::move(line);
  }
  const auto names = shown.cut(candidates);
  json.key("candidates")
      .list(store.describe(regression.compiler, {names.begin(), names.end()}),
            [&](const Commit& commit) { writeCommit(json, commit); });
  json.member("candidates_total", candidates.size()).key("range_url").textOrNull(url);
}

Response getRegression(Call& call) {
  constexpr std::size_t mostBisections = 10;
  // A night replaces a regression's rows; all that is shown must be from one side of that.
  const Transaction snapshot(call.database, Transaction::Snapshot);
  const ListedRegression listed = regressionInPath(call);
  const Regression regression = RegressionStore(call.database).require(listed.id);
  const Page page = Page::of(call.request);
  JsonWriter json;
  json.object([&] {
    addHead(json, call.database, listed);
    addCandidates(json, call.database, regression, listed);
    json.key("changes").objects(
        RegressionIndex(call.database).changes(listed.id, page.offset, page.limit),
        [&](const ListedChange& change) { addChange(json, change); });
    json.member("changes_total", listed.changes).member("confidence", regression.confidence);
    json.key("note")
        .textOrNull(regression.note)
        .key("merged_into")
        .idOrNull(mergedInto(regression));
    json.key("bugs").values(linkedBugs(regression.triage));
    json.key("triage").objects(regression.triage, [&](const TriageEntry& entry) {
      json.member("action", nameOf(entry.action)).key("subject").textOrNull(entry.subject);
      json.key("note").textOrNull(entry.note).member("who", entry.who).member("time", entry.when);
    });
    json.key("explanations").raw(explanationsJson(regression.explanations, true));
    json.raw(revertMembers(regression.revert,
                           listed.hasRevert ? fmt::format("regressions/{}/patch", listed.id) : ""));
    json.member("reproduce", reproduceCommand(listed));
    if (const std::optional<WorkRequest> request = QueueStore(call.database).newestOf(listed.id))
      writeRequest(json.key("request"), *request);
    else
      json.key("request").null();
    json.key("bisections")
        .list(BisectionIndex(call.database).ofRegression(listed.id, mostBisections),
              [&](const ListedBisection& bisection) {
                writeBisection(json, call.database, bisection);
              });
  });
  return {.body = json.take()};
}

Response listRegressions(Call& call) {
  using Shelf = RegressionIndex::Shelf;
  const std::string_view state =
      choiceField(call.request, "state", {"open", "closed", "all", "improvements"});
  std::optional<Reference> source;
  if (const std::string name(call.request.field("source")); !name.empty())
    source = Histories(call).named(name).reference();
  const std::vector<Id> ids = RegressionIndex(call.database)
                                  .ids(state == "closed"         ? Shelf::Closed
                                       : state == "all"          ? Shelf::All
                                       : state == "improvements" ? Shelf::Improvements
                                                                 : Shelf::Open,
                                       source);
  JsonWriter json;
  json.object([&] {
    writeBriefs(json.member("total", ids.size()).key("regressions"), call.database,
                Page::of(call.request).cut(ids));
  });
  return {.body = json.take()};
}

Response getRegressionGraph(Call& call) {
  constexpr std::size_t mostSeries = 5;
  Histories histories(call);
  views::GraphRequest graph;
  for (const ListedChange& change :
       RegressionIndex(call.database).changes(regressionInPath(call).id, 0, mostSeries)) {
    views::History* history = change.source ? histories.find(*change.source) : nullptr;
    if (history == nullptr)
      continue;
    // A failure is drawn as the gap that it leaves in the test's amounts.
    const bool isAmount =
        !change.isFailure() &&
        std::ranges::count(history->metrics(), change.metric, &views::Metric::name) != 0;
    graph.series.push_back(
        {history, change.test == buildTest ? "" : change.test, isAmount ? change.metric : ""});
    append(graph.focus, {change.good, change.bad});
  }
  return graphResponse(graph);
}

Response getPatch(Call& call) {
  const Id id = regressionInPath(call).id;
  std::optional<Revert> revert = loadRevert(call.database, id);
  if (!revert || revert->patch.empty())
    throw Refusal(404, "regression {0} has no patch; `nightjar revert {0}` prepares one", id);
  return {.body = std::move(revert->patch),
          .type = "text/x-patch",
          .headers = {attachment(fmt::format("revert-{}.patch", id))}};
}

Response postTriage(Call& call) {
  using enum TriageAction;
  const Id id = regressionInPath(call).id;
  Request& request = call.request;
  readJsonBody(request, {"action", "note", "bug", "into", "by"});
  std::map<std::string, TriageAction> actions;
  Strings names;
  for (const TriageAction action : {Acknowledge, Accept, Ignore, Reopen, Merge, Link, Unlink})
    actions[names.emplace_back(nameOf(action))] = action;
  choiceField(request, "action", names);
  TriageEntry decision{.action = actions.at(request.requiredField("action")),
                       .note = std::string(request.field("note")),
                       .who = writerOf(call)};
  if (decision.action == Link || decision.action == Unlink)
    decision.subject = request.requiredField("bug");
  if (decision.action == Merge) {
    request.requiredField("into");
    decision.subject = std::to_string(request.countField("into").value());
  }
  triage(call.database, {id}, decision, false);
  return getRegression(call);
}

} // namespace

void writeBriefs(JsonWriter& json, Connection& database, std::span<const Id> regressions) {
  json.objects(RegressionIndex(database).list({regressions.begin(), regressions.end()}),
               [&](const ListedRegression& regression) {
                 addHead(json, database, regression);
                 json.member("candidates", regression.candidates);
                 json.member("changes", regression.changes).key("revert");
                 if (!regression.hasRevert)
                   json.null();
                 else
                   json.object([&] {
                     json.member("verified", regression.verified);
                     json.member("recommended", regression.recommended);
                   });
               });
}

void addRegressionRoutes(Routes& routes) {
  routes.insert(routes.end(),
                {{"GET", "/api/v1/regressions", listRegressions, {{"regressions"}}},
                 {"GET", "/api/v1/regressions/:id", getRegression, {{"changes"}}},
                 {"GET", "/api/v1/regressions/:id/graph", getRegressionGraph, {{"series"}, true}},
                 {"GET", "/api/v1/regressions/:id/patch", getPatch},
                 {"POST", "/api/v1/regressions/:id/triage", postTriage}});
}

} // namespace nightjar::server
