#include "harness/formats/json_export.h"

#include "harness/formats/json_text.h"
#include "harness/formats/lnt_schema.h"
#include "harness/formats/submission_builder.h"
#include "harness/formats/timestamp.h"

namespace nightjar {
namespace {

constexpr const char* opening = R"({"nightjar_export":1,"runs":[)";

std::string nameAt(Value object, const char* key, std::string_view what) {
  const Value name = object.get(key, what);
  return checkedName(name.text(key), key, name.place());
}

Keys keysAt(Value object, const char* key) {
  const std::optional<Value> keys = object.find(key);
  return keys ? keysOf(*keys, key) : Keys();
}

Submission readRun(Value run, const SuiteSchema& schema) {
  Submission head{.origin = std::string(run.place().origin),
                  .extendsSchema = true,
                  .machine = nameAt(run, "machine", "a run"),
                  .machineKeys = keysAt(run, "machine_keys"),
                  .order = nameAt(run, "revision", "a run"),
                  .runKeys = keysAt(run, "run_keys")};
  setTimes(head, findTime(run, "start"), findTime(run, "end"));
  SubmissionBuilder builder(schema);
  for (const Value result : run.get("results", "a run").items("results")) {
    const std::uint32_t test = builder.test(nameAt(result, "test", "a result"), result.place());
    for (const auto [metric, samples] : result.get("metrics", "a result").members("metrics"))
      builder.addValues({test, knownMetric(schema, metric, samples.place())}, samples);
    if (const std::optional<Value> profile = result.find("profile"))
      builder.addProfiles(test, *profile);
  }
  return builder.finish(std::move(head));
}

} // namespace

std::string JsonExport::add(const Submission& run) {
  std::string json = suites_.empty() ? opening : ",";
  SuiteSchema& suite = suites_.emplace(run.schema.name, run.schema).first->second;
  for (const MetricSchema& metric : run.schema.metrics)
    if (!suite.findMetric(metric.name))
      suite.metrics.push_back(metric);

  json += fmt::format("\n"
                      R"({{"suite":{},"machine":{},"revision":{},)",
                      jsonString(run.schema.name), jsonString(run.machine), jsonString(run.order));
  if (run.start && run.end)
    json += fmt::format(R"("start":"{}","end":"{}",)", formatTimestamp(*run.start),
                        formatTimestamp(*run.end));
  json += fmt::format(R"("machine_keys":{},"run_keys":{},"results":[)", keysAsJson(run.machineKeys),
                      keysAsJson(run.runKeys));
  for (const TestSamples& test : samplesByTest(run)) {
    json += fmt::format("{}\n {{\"test\":{},\"metrics\":{{", json.back() == '[' ? "" : ",",
                        jsonString(test.name));
    appendSamples(json, run, test.cells);
    json += test.profile != nullptr ? R"(},"profile":)" + jsonString(*test.profile) + '}' : "}}";
  }
  return json + "]}";
}

std::string JsonExport::finish() {
  Strings schemas;
  for (const auto& [name, schema] : suites_)
    schemas.push_back("\n" + writeLntSchema(schema));
  return fmt::format("{}],\n\"suites\":[{}]}}\n", suites_.empty() ? opening : "",
                     join(schemas, ","));
}

bool isJsonExport(Value root) {
  return root.find("nightjar_export").has_value();
}

void readJsonExport(Value root, const ReadOptions& options, ResultsFile& file) {
  if (const Value version = root.get("nightjar_export", ""); version.number("the version") != 1)
    version.place().refuse("this export has the version {}; a newer Nightjar is needed to read it",
                           version.describe());
  std::map<std::string, SuiteSchema> schemas;
  for (const Value suite : root.get("suites", "the export").items("suites")) {
    const SuiteSchema described = readLntSchema(suite);
    schemas[described.name] = openSchema(described, options, suite.place());
  }
  for (const Value run : root.get("runs", "the export").items("runs")) {
    const std::string suite = nameAt(run, "suite", "a run");
    if (!schemas.contains(suite))
      run.place().refuse("the suite {} is not among the export's suites", cite(suite));
    file.add(readRun(run, schemas.at(suite)));
  }
}

} // namespace nightjar
