#include "harness/formats/explanation_json.h"

#include "harness/formats/json_document.h"
#include "harness/support/files.h"

namespace nightjar {
namespace {

Json textOrNull(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json firstOrNull(const Strings& names) {
  return names.empty() ? Json() : Json(names.front());
}

Json sideJson(const std::optional<double>& value) {
  return value ? amount(*value) : Json();
}

Json amountJson(const BeforeAfter& both) {
  return {{"before", sideJson(both.before)}, {"after", sideJson(both.after)}};
}

Json functionJson(const ExplainedFunction& function) {
  Json json = {{"name", function.name},
               {"file", textOrNull(function.source)},
               {"blamed", function.blamed},
               {"instructions", amountJson(function.instructions)},
               {"bytes", amountJson(function.bytes)},
               {"disassembly", nullptr}};
  if (!function.codeBefore.empty() || !function.codeAfter.empty())
    json["disassembly"] = {
        {"before", function.codeBefore}, {"after", function.codeAfter}, {"diff", function.diff}};
  return json;
}

void addEvidence(Json& json, const Explanation& explanation) {
  json["unit"] = explanation.unit;
  json["files"] = json["functions"] = json["pass_times"] = Json::array();
  for (const ExplainedFile& file : explanation.files) {
    json["files"].push_back({{"name", file.source}, {"blamed", file.blamed}});
    json["files"].back().update(amountJson(file.amount));
  }
  for (const ExplainedFunction& function : explanation.functions)
    json["functions"].push_back(functionJson(function));
  for (const PassTime& time : explanation.passTimes) {
    json["pass_times"].push_back({{"name", time.name}});
    json["pass_times"].back().update(amountJson(time.seconds));
  }
  json["reduced"] = textOrNull(explanation.reduced);
}

Json explanationArray(const Explanations& explanations, bool inFull) {
  Json array = Json::array();
  for (const Explanation& explanation : explanations) {
    const ExplainedPass& pass = explanation.pass;
    Json json = {
        {"job", explanation.job},
        {"test", explanation.test},
        {"target", explanation.target},
        {"metric", explanation.metric},
        {"good", explanation.good},
        {"bad", explanation.bad},
        {"file", firstOrNull(explanation.blamedFiles())},
        {"function", firstOrNull(explanation.blamedFunctions())},
        {"pass", textOrNull(pass.name)},
        {"blamed_files", explanation.blamedFiles()},
        {"blamed_functions", explanation.blamedFunctions()},
        {"pass_function", textOrNull(pass.function)},
        {"pass_limit", pass.limit > 0 ? Json(pass.limit) : Json()},
        {"reproducer", isFile(explanation.reproducer) ? Json(explanation.reproducer) : Json()},
        {"steps", Json::array()}};
    for (const ExplanationStep& step : explanation.steps)
      json["steps"].push_back({{"name", step.name}, {"done", step.done}, {"note", step.note}});
    if (inFull)
      addEvidence(json, explanation);
    array.push_back(std::move(json));
  }
  return array;
}

} // namespace

std::string explanationsJson(const Explanations& explanations, bool inFull) {
  return dump(explanationArray(explanations, inFull));
}

std::string explainJson(std::int64_t regression, const Explanations& explanations) {
  return dump({{"id", regression}, {"explanations", explanationArray(explanations, true)}});
}

} // namespace nightjar
