// The routes that take a report: submitRun for `lnt submit`, and `runs` for `lnt admin post-run`.
#include "dashboards/server/lnt.h"
#include "harness/detect/ingest.h"
#include "harness/formats/lnt_report.h"
#include "harness/support/log.h"

namespace nightjar::server {
namespace {

SubmitOptions optionsOf(const Request& request) {
  // Old clients send update_machine.
  const std::string_view update = request.field("update_machine");
  const char* machine = contains(Strings{"1", "true", "True"}, update) ? "update" : "match";
  return {mergeRuleNamed(std::string(request.field("merge", "reject"))),
          machineRuleNamed(std::string(request.field("select_machine", machine)))};
}

/// The URL of the new run is `prefix`, the suite's path, `infix`, and the id.
Response accept(Call& call, std::string_view report, std::string_view prefix,
                std::string_view infix) {
  const SubmitOptions options = optionsOf(call.request);
  const std::string suite = call.captures.contains("suite") ? suiteOf(call).schema.name : "";
  const Submission submission =
      readLntReport(report, "the report", suite, SuiteStore(call.database).schemaFinder());
  const Receipt receipt = submitRun(call.database, submission, options,
                                    call.request.field("ignore_regressions").empty());
  log::note("run {}: {} at {}, {}", receipt.runId, printable(submission.machine),
            printable(submission.order), plural(submission.tests.size(), "test"));

  const std::string url =
      fmt::format("{}{}{}{}{}", call.baseUrl, prefix, suitePath(call, submission.schema.name),
                  infix, receipt.runId);
  JsonWriter json;
  json.object([&] {
    json.member("success", true).member("committed", true).key("error").null();
    json.member("run_id", receipt.runId).member("result_url", url);
    json.member("added_machines", receipt.addedMachine ? 1 : 0);
    json.member("added_runs", receipt.replaced ? 0 : 1).member("added_tests", receipt.addedTests);
    json.key("test_results").list([] {});
  });
  return {.body = json.take(), .headers = {{"Location", url}}};
}

Response postForm(Call& call) {
  call.request.readForm();
  const std::string_view report = call.request.field("input_data", call.request.field("file"));
  if (report.empty())
    throw Refusal(400, "the form has no report in its field input_data; to send a report as the "
                       "body, POST it to /api/db_default/v4/SUITE/runs");
  Response response = accept(call, report, "", "/");
  response.headers.clear();
  return response;
}

Response postRun(Call& call) {
  Response response = accept(call, call.request.body, "/api", "/runs/");
  response.status = 301; // The only status on which the client prints the location.
  return response;
}

/// Where submitRun's result_url leads.
Response showRun(Call& call) {
  if (call.captures.at("run") == "submitRun")
    throw Refusal(405, "this is the right URL for `lnt submit`; it takes only POST");
  const Id run = idOf(call, "run");
  const std::string path = suitePath(call, call.captures.at("suite"));
  return redirect(call.request.wantsHtml()
                      ? fmt::format("{}/run?id={}", call.baseUrl, run)
                      : fmt::format("{}/api{}/runs/{}", call.baseUrl, path, run));
}

} // namespace

void addLntSubmitRoutes(Routes& routes) {
  for (const std::string start : {"/db_:db/v4/:suite", "/v4/:suite", "/db_:db", ""})
    routes.push_back({"POST", start + "/submitRun", postForm});
  routes.push_back({"POST", restPattern("runs"), postRun});
  routes.push_back({"GET", "/db_:db/v4/:suite/:run", showRun});
}

} // namespace nightjar::server
