// The work queue. A request is checked against what is stored, and keeps only names from there.
#include "dashboards/server/api_parts.h"
#include "harness/input/place.h"
#include "harness/measure/result.h"
#include "harness/store/regression_index.h"
#include "harness/toolchain/revision.h"

namespace nightjar::server {
namespace {

void chooseRegression(Call& call, WorkRequest& work, Id id) {
  work.regression = id;
  const std::vector<ListedRegression> found =
      RegressionIndex(call.database).list({work.regression});
  if (found.empty())
    throw Refusal(404, "there is no regression {}", work.regression);
  const ListedRegression& regression = found[0];
  if (regression.improvement)
    throw Refusal(409, "{} is an improvement, and only regressions are worked on", regression.id);
  if (regression.state != "open" && regression.state != "provisional")
    throw Refusal(409, "regression {} is {}", regression.id, regression.state);
  if (regression.drift && !regression.compiler.empty())
    throw Refusal(409, "regression {} is a drift, for which no one commit is to blame",
                  regression.id);
  if (work.action == "bisect" && !regression.culprit.empty())
    throw Refusal(409, "regression {} has been bisected; its culprit is {}", regression.id,
                  shortId(regression.culprit));
  if (work.action != "bisect" && regression.culprit.empty())
    throw Refusal(409, "regression {} has no culprit yet; have it bisected first", regression.id);
}

void chooseSeries(Call& call, WorkRequest& work) {
  const Request& request = call.request;
  if (work.action != "bisect" || request.field("source").empty())
    throw Refusal(400,
                  "name a \"regression\", or for a bisection \"source\", \"test\", \"metric\", "
                  "\"good\" and \"bad\"");
  Histories histories(call);
  views::History& history = histories.named(request.requiredField("source"));
  if (!history.isNightly())
    throw Refusal(409, "{} is an imported machine, of which only a regression can be bisected",
                  history.info().name);
  work.jobId = history.reference().id;
  work.test = request.requiredField("test");
  work.metric = history.metric(request.requiredField("metric")).name;
  const std::string prefix = history.reference().text() + "@";
  const RunInfo good = histories.run(prefix + request.requiredField("good")).run;
  const RunInfo bad = histories.run(prefix + request.requiredField("bad")).run;
  const auto placeOf = [&](const std::string& order) {
    return std::ranges::find(history.allRuns(), order, &RunInfo::order);
  };
  if (placeOf(good.order) >= placeOf(bad.order))
    throw Refusal(400, "the good revision must come before the bad one");
  if (history.source().read({good, bad}, {.tests = {work.test}}).series.empty())
    throw Refusal(404, "neither run has the test {}", cite(work.test));
  RegressionIndex index(call.database);
  for (const Mark& mark : index.marks(history.reference(), work.test, work.metric)) {
    if (placeOf(mark.order) <= placeOf(good.order) || placeOf(mark.order) > placeOf(bad.order) ||
        std::isnan(mark.change) != (work.metric == metric::status))
      continue;
    if (const ListedRegression known = index.list({mark.regression}).at(0);
        known.state == "open" && !known.drift) {
      work = {.who = work.who};
      chooseRegression(call, work, known.id);
      return;
    }
  }
  work.good = good.order;
  work.bad = bad.order;
}

Response requestResponse(int status, const WorkRequest& request) {
  JsonWriter json;
  writeRequest(json, request);
  return {status, json.take()};
}

Response postRequest(Call& call) {
  Request& request = call.request;
  readJsonBody(request, {"action", "regression", "source", "test", "metric", "good", "bad", "by"});
  choiceField(request, "action", {"bisect", "explain", "revert"});
  WorkRequest work{.action = std::string(request.field("action", "bisect")), .who = writerOf(call)};
  if (request.field("regression").empty())
    chooseSeries(call, work);
  else
    chooseRegression(call, work, static_cast<Id>(request.countField("regression").value()));
  QueueStore queue(call.database);
  return requestResponse(202, queue.find(queue.add(work)).value());
}

Response cancelRequest(Call& call) {
  const Id id = idInPath(call, "request");
  QueueStore queue(call.database);
  const bool cancelled = queue.cancel(id);
  const std::optional<WorkRequest> request = queue.find(id);
  if (!request)
    throw Refusal(404, "there is no request {}", id);
  if (!cancelled)
    throw Refusal(409, "request {} is {}; only one that is waiting can be cancelled", id,
                  request->state);
  return requestResponse(200, *request);
}

Response getQueue(Call& call) {
  constexpr std::size_t mostBisections = 20;
  QueueStore queue(call.database);
  const Page page = Page::of(call.request);
  std::size_t total = 0;
  for (const auto& [state, count] : queue.countByState())
    total += count;
  JsonWriter json;
  json.object([&] {
    json.member("total", total).member("worker", queue.hasWorker());
    json.key("items").list(queue.list(page.offset, page.limit),
                           [&](const WorkRequest& request) { writeRequest(json, request); });
    writeBisectionBriefs(json.key("bisections"),
                         BisectionIndex(call.database).newest(mostBisections));
  });
  return {.body = json.take()};
}

} // namespace

void writeRequest(JsonWriter& json, const WorkRequest& request) {
  json.object([&] {
    json.member("id", request.id).member("action", request.action).member("state", request.state);
    json.key("regression").idOrNull(request.regression).member("who", request.who);
    json.key("source").textOrNull(runId(Origin::Nightly, request.jobId));
    json.key("job").textOrNull(request.job).key("test").textOrNull(request.test);
    json.key("metric").textOrNull(request.metric).key("good").textOrNull(request.good);
    json.key("bad").textOrNull(request.bad).key("note").textOrNull(request.note);
    writeTime(json.key("requested"), request.requested);
    writeTime(json.key("started"), request.started);
    writeTime(json.key("finished"), request.finished);
    json.key("log").textOrNull(request.log);
  });
}

void addQueueRoutes(Routes& routes) {
  routes.insert(routes.end(), {{"GET", "/api/v1/queue", getQueue, {{"items", "bisections"}}},
                               {"POST", "/api/v1/queue", postRequest},
                               {"POST", "/api/v1/queue/:id/cancel", cancelRequest}});
}

} // namespace nightjar::server
