#include "harness/formats/bisection_report.h"
#include "harness/formats/explanation_json.h"
#include "harness/formats/json_document.h"
#include "harness/formats/revert_report.h"

namespace nightjar {
namespace {

Json objectOf(const BisectionRecord& bisection) {
  return {{"id", bisection.id},
          {"regression", bisection.regression == 0 ? Json() : Json(bisection.regression)},
          {"job", bisection.job},
          {"test", bisection.test},
          {"metric", bisection.metric},
          {"good", bisection.good},
          {"bad", bisection.bad},
          {"finished", bisection.finished}};
}

} // namespace

std::string verdictJson(const BisectionReport& report) {
  Json culprits = Json::array();
  Strings candidates;
  Strings notes;
  if (!report.note.empty())
    notes.push_back(report.note);
  for (const Suspect& suspect : report.suspects) {
    append(candidates, suspect.candidates);
    if (!suspect.note.empty())
      notes.push_back(suspect.note);
    if (suspect.verdict != Verdict::Culprit)
      continue;
    Json culprit = {{"revision", suspect.bad},
                    {"confidence", suspect.confidence},
                    {"subject", report.revisions.at(suspect.bad).subject}};
    if (!report.metric.empty())
      culprit.update({{"before", amount(suspect.before)}, {"after", amount(suspect.after)}});
    if (suspect.revert)
      addRevertKeys(culprit, suspect.revert, suspect.patch);
    culprits.push_back(std::move(culprit));
  }
  return dump({{"verdict", nameOf(report.verdict())},
               {"culprits", culprits},
               {"candidates", candidates},
               {"builds", report.builds},
               {"measurements", report.measurements},
               {"notes", notes},
               {"bisections", report.bisections},
               {"explanations", Json::parse(explanationsJson(report.explanations, true))}});
}

std::string bisectionsJson(const std::vector<BisectionRecord>& bisections) {
  Json list = Json::array();
  for (const BisectionRecord& bisection : bisections)
    list.push_back(objectOf(bisection));
  return dump({{"bisections", list}});
}

std::string probesJson(const BisectionRecord& bisection, const std::vector<ProbeRecord>& probes) {
  Json document = objectOf(bisection);
  Json& list = document["probes"] = Json::array();
  for (const ProbeRecord& probe : probes)
    list.push_back({{"revision", probe.revision},
                    {"outcome", probe.outcome()},
                    {"value", probe.value ? amount(*probe.value) : Json()},
                    {"failure", probe.kind},
                    {"seconds", probe.seconds},
                    {"trusted", probe.trusted},
                    {"log", probe.log}});
  return dump(document);
}

} // namespace nightjar
