#include "harness/formats/lnt_report.h"

#include "harness/formats/json_text.h"
#include "harness/formats/lnt_old_report.h"
#include "harness/formats/lnt_schema.h"
#include "harness/formats/submission_builder.h"
#include "harness/formats/timestamp.h"
#include "harness/input/text_file.h"

#include <algorithm>

namespace nightjar {
namespace {

/// A test that is named again goes on below the samples that it has, in all metrics alike.
void readTests(Value tests, const SuiteSchema& schema, SubmissionBuilder& builder) {
  std::vector<std::uint32_t> samplesSoFar;
  for (const Value test : tests.items("tests")) {
    const Value name = test.get("name", "a test");
    const std::uint32_t index = builder.test(name.text("a test's name"), name.place());
    if (index == samplesSoFar.size())
      samplesSoFar.push_back(0);
    std::uint32_t added = 0;
    for (const auto [key, value] : test.members("a test")) {
      if (key == "profile") {
        builder.addProfiles(index, value);
      } else if (key != "name" && key != "id" &&
                 (!key.ends_with("_id") || schema.findMetric(key))) {
        const std::uint32_t metric = knownMetric(schema, key, value.place());
        added = std::max(added, builder.addValues({index, metric, samplesSoFar[index]}, value));
      }
    }
    samplesSoFar[index] += added;
  }
}

} // namespace

const Strings& reservedRunKeys() {
  static const Strings keys = {"start_time",    "end_time",     "id",
                               "order_by",      "order_id",     "machine_id",
                               "imported_from", "simple_run_id"};
  return keys;
}

void readOrder(Value run, const SuiteSchema& schema, Submission& submission) {
  Strings parts;
  for (const std::string& field : schema.orderFields) {
    const Value part = run.get(field, "the run");
    parts.push_back(checkedName(part.text(field), field, part.place()));
    submission.runKeys[field] = jsonString(parts.back());
  }
  submission.order = checkedName(join(parts, ", "), "the order", run.place());
  if (parts.size() == 1)
    submission.runKeys.erase(schema.orderFields[0]);
}

bool isLntReport(Value root) {
  return isOldLntReport(root) || root.find("run") || root.find("machine") ||
         (root.find("format_version") && root.find("tests"));
}

std::string suiteOfLntReport(Value root) {
  std::optional<Value> suite = root.find("schema");
  if (isOldLntReport(root))
    suite = root.get("Run", "the report").get("Info", "Run").find("tag");
  return suite ? checkedSuiteName(suite->text("the suite"), suite->place()) : "";
}

Submission readLntReport(Value root, const SuiteSchema& schema) {
  if (isOldLntReport(root))
    return readOldLntReport(root, schema);
  if (const auto version = root.find("format_version"); version && version->spelling() != "2")
    version->place().refuse("format_version must be \"2\", not {}", version->describe());

  Submission head{.origin = std::string(root.place().origin)};
  const Value run = root.get("run", "the report");
  head.runKeys = keysOf(run, "run", reservedRunKeys());
  readOrder(run, schema, head);
  setTimes(head, findTime(run, "start_time"), findTime(run, "end_time"));

  const Value machine = root.get("machine", "the report");
  const Value name = machine.get("name", "the machine");
  head.machine = checkedName(name.text("the machine's name"), "the machine's name", name.place());
  head.machineKeys = keysOf(machine, "machine", {"id", "name"});

  SubmissionBuilder builder(schema);
  readTests(root.get("tests", "the report"), schema, builder);
  return builder.finish(std::move(head));
}

Submission readLntReport(std::string_view bytes, const std::string& origin,
                         const std::string& suite, const FindSchema& findSchema) {
  if (bytes.starts_with("bplist"))
    Place{origin}.refuse("a binary property list cannot be submitted; send JSON or XML");
  const std::string text = decodeText(bytes, origin);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool xml = first != std::string::npos && text[first] == '<';
  const Document document = xml ? parseXmlPlist(text, origin) : parseJson(text, origin);
  const Value root = document.root();

  if (const auto version = root.find("format_version"); version && !version->is(Value::Kind::Text))
    version->place().refuse("format_version must be the text \"2\", not {}", version->describe());
  const std::string named = suiteOfLntReport(root);
  if (!suite.empty() && !named.empty() && named != suite && !isOldLntReport(root))
    root.place().refuse("the report is for the suite {}, but was sent to {}", cite(named),
                        cite(suite));
  const std::string chosen = !suite.empty() ? suite : !named.empty() ? named : "nts";
  return readLntReport(root, knownSchema(chosen, findSchema, {origin}));
}

Keys readKeys(std::string_view json, const std::string& origin) {
  return keysOf(parseJson(json, origin).root(), "the keys");
}

std::string writeLntReport(const Submission& submission) {
  const SuiteSchema& schema = submission.schema;
  Keys machine = submission.machineKeys;
  machine["name"] = jsonString(submission.machine);
  Keys run = submission.runKeys;
  if (schema.orderFields.size() == 1)
    run[schema.orderFields[0]] = jsonString(submission.order);
  if (submission.start && submission.end) {
    run["start_time"] = jsonString(formatTimestamp(*submission.start));
    run["end_time"] = jsonString(formatTimestamp(*submission.end));
  }

  std::string json =
      R"({"format_version":"2","generated_by":"Nightjar","schema":)" + jsonString(schema.name);
  if (schema != findStockSchema(schema.name))
    json += R"(,"nightjar_schema":)" + writeLntSchema(schema);
  json += fmt::format(R"(,"machine":{},"run":{},"tests":[)", keysAsJson(machine), keysAsJson(run));
  for (const TestSamples& test : samplesByTest(submission)) {
    json.append(json.back() == '[' ? "" : ",").append(R"({"name":)").append(jsonString(test.name));
    json += test.cells.empty() ? "" : ",";
    appendSamples(json, submission, test.cells);
    if (test.profile != nullptr)
      json += R"(,"profile":)" + jsonString(*test.profile);
    json += '}';
  }
  return json + "]}";
}

} // namespace nightjar
