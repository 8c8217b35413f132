#include "harness/formats/json_report.h"

#include "harness/formats/comparison_table.h"
#include "harness/formats/explanation_json.h"
#include "harness/formats/json_document.h"
#include "harness/formats/revert_report.h"
#include "harness/store/queue_store.h"

namespace nightjar {
namespace {

Json textOrNull(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

template <typename Items, typename Convert>
Json arrayOf(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items)
    array.push_back(convert(item));
  return array;
}

Json fileJson(const FileResult& file) {
  Json json = {{"source", file.source}, {"object_hash", file.objectHash}};
  for (const auto& [name, value] : {std::pair(metric::compileTime, file.seconds),
                                    std::pair(metric::compileMemory, file.peakBytes),
                                    std::pair(metric::compileInstructions, file.instructions),
                                    std::pair(metric::textSize, file.textBytes)})
    if (value)
      json[name] = amount(*value);
  return json;
}

void addResults(Json& results, const Comparison& comparison, const Revision& revision,
                const Results& measured) {
  for (const auto& [test, result] : measured) {
    Json metrics = Json::object();
    Json methods = Json::object();
    for (const auto& [name, samples] : result.metrics) {
      metrics[name] = arrayOf(samples.values, amount);
      methods[name] = samples.method;
    }
    results.push_back({{"job", comparison.job},
                       {"test", test},
                       {"target", comparison.target},
                       {"revision", revision.id},
                       {"status", nameOf(result.status)},
                       {"detail", result.detail},
                       {"metrics", metrics},
                       {"methods", methods},
                       {"executable_hash", textOrNull(result.executableHash)},
                       {"files", arrayOf(result.files, fileJson)}});
    if (!result.functions.empty())
      results.back()["functions"] = result.functions;
  }
}

Json changeJson(const Change& change) {
  const bool failure = change.isFailure();
  Json json = {{"job", change.job},
               {"test", change.test},
               {"target", change.target},
               {"metric", change.metric},
               {"before", failure ? Json(nameOf(change.statusBefore)) : amount(change.before)},
               {"after", failure ? Json(nameOf(change.statusAfter)) : amount(change.after)},
               {"good", change.good},
               {"bad", change.bad},
               {"noisy", change.noisy}};
  if (failure)
    json["detail"] = change.detail;
  return json;
}

Json comparisonObject(const Comparison& comparison) {
  Json geomeans = Json::object();
  for (const std::string& name : metricsOf(comparison.after))
    if (const std::optional<double> ratio = geomeanRatio(comparison, name))
      geomeans[name] = *ratio;
  Json results = Json::array();
  if (comparison.earlier)
    addResults(results, comparison, *comparison.earlier, comparison.before);
  addResults(results, comparison, comparison.later, comparison.after);
  return {{"job", comparison.job},
          {"target", comparison.target},
          {"before", comparison.earlier ? Json(comparison.earlier->id) : Json()},
          {"after", comparison.later.id},
          {"geomean", geomeans},
          {"changes", arrayOf(comparison.changes, changeJson)},
          {"notes", comparison.notes},
          {"results", results}};
}

/// With the keys of a change, in which the machine stands for the job and its target.
Json alertJson(const Alert& alert) {
  const bool failure = alert.kind == AlertKind::Failure;
  return {{"job", alert.machine},
          {"test", alert.test},
          {"target", alert.machine},
          {"metric", alert.metric},
          {"before", failure ? Json("pass") : amount(alert.before)},
          {"after", failure ? Json("fail") : amount(alert.after)},
          {"good", alert.good},
          {"bad", alert.bad},
          {"noisy", alert.noisy},
          {"machine", alert.machine},
          {"suite", alert.suite},
          {"kind", nameOf(alert.kind)},
          {"state", nameOf(alert.state)}};
}

Json triageJson(const TriageEntry& entry) {
  return {{"action", nameOf(entry.action)},
          {"subject", textOrNull(entry.subject)},
          {"note", textOrNull(entry.note)},
          {"who", entry.who},
          {"when", entry.when}};
}

Json regressionObject(const RegressionReport& report) {
  const Regression& regression = report.regression;
  Json json = {{"id", regression.id},
               {"compiler", textOrNull(regression.compiler)},
               {"state", nameOf(regression.state)},
               {"kind", regression.drift ? "drift" : "step"},
               {"verdict", nameOf(regression.verdict)},
               {"culprit", textOrNull(regression.culprit())},
               {"subject", report.culprit ? Json(report.culprit->subject) : Json()},
               {"author", textOrNull(report.culprit ? report.culprit->author : "")},
               {"confidence", regression.confidence},
               {"candidates", regression.candidates},
               {"note", regression.note},
               {"changes", arrayOf(regression.changes, changeJson)},
               {"explanations", Json::parse(explanationsJson(regression.explanations, false))},
               {"acknowledged", isAcknowledged(regression.triage)},
               {"bugs", linkedBugs(regression.triage)},
               {"triage", arrayOf(regression.triage, triageJson)}};
  for (const Alert& alert : regression.alerts)
    json["changes"].push_back(alertJson(alert));
  addRevertKeys(json, regression.revert, report.patch);
  return json;
}

std::string finish(Json json, const Report& report) {
  json["skipped"] = arrayOf(report.skipped, [](const auto& entry) {
    return Json{{"test", entry.first}, {"cause", entry.second}};
  });
  json["errors"] = report.errors;
  return dump(json);
}

} // namespace

std::string runJson(const Report& report) {
  Json results = Json::array();
  for (const Comparison& comparison : report.comparisons)
    addResults(results, comparison, comparison.later, comparison.after);
  return finish({{"results", results}}, report);
}

std::string comparisonJson(const Report& report) {
  return finish({{"comparisons", arrayOf(report.comparisons, comparisonObject)}}, report);
}

std::string nightJson(const Report& report) {
  Json json = {
      {"regressions", Json::array()}, {"still_open", Json::array()}, {"fixed", Json::array()}};
  for (const RegressionReport& entry : report.regressions) {
    if (entry.isNew)
      json["regressions"].push_back(regressionObject(entry));
    else
      json[entry.regression.state == RegressionState::Open ? "still_open" : "fixed"].push_back(
          entry.regression.id);
  }
  json["comparisons"] = arrayOf(report.comparisons, comparisonObject);
  return finish(json, report);
}

std::string regressionsJson(const std::vector<RegressionReport>& regressions) {
  Json json = {{"regressions", Json::array()}, {"improvements", Json::array()}};
  for (const RegressionReport& report : regressions)
    json[report.regression.improvement ? "improvements" : "regressions"].push_back(
        regressionObject(report));
  return dump(json);
}

std::string regressionJson(const RegressionReport& regression) {
  return dump(regressionObject(regression));
}

std::string requestsJson(const std::vector<WorkRequest>& requests) {
  return dump({{"requests", arrayOf(requests, [](const WorkRequest& request) {
                  return Json{
                      {"id", request.id},
                      {"action", request.action},
                      {"regression", request.regression == 0 ? Json() : Json(request.regression)},
                      {"state", request.state},
                      {"note", request.note}};
                })}});
}

std::string checksJson(const std::vector<Check>& checks) {
  return dump({{"checks", arrayOf(checks, [](const Check& check) {
                  return Json{{"name", check.name},
                              {"ok", check.ok},
                              {"optional", check.optional},
                              {"detail", check.detail}};
                })}});
}

std::string objectJson(const std::map<std::string, std::string>& texts,
                       const std::map<std::string, bool>& flags) {
  Json json = Json::object();
  for (const auto& [key, value] : texts)
    json[key] = value;
  for (const auto& [key, value] : flags)
    json[key] = value;
  return dump(json);
}

} // namespace nightjar
