#include "harness/formats/lnt_schema.h"

#include "harness/formats/submission_builder.h"
#include "harness/input/text_file.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr std::size_t mostSchemaBytes = 1 << 20;

bool flag(Value object, std::string_view key) {
  const std::optional<Value> value = object.find(key);
  return value && value->boolean(key);
}

std::string label(Value object, std::string_view key) {
  const std::optional<Value> value = object.find(key);
  return value && !value->text(key).empty() ? checkedName(value->text(key), key, value->place())
                                            : "";
}

std::string nameIn(Value object, std::string_view what) {
  const Value name = object.get("name", what);
  return checkedName(name.text("a name"), "a name", name.place());
}

void requireRoomFor(const SuiteSchema& schema, const std::string& metric, const Place& place) {
  if (isReservedMetricName(metric))
    place.refuse("a metric cannot be named {}, which means something else in a report",
                 cite(metric));
  if (schema.metrics.size() == limit::metrics)
    place.refuse("the suite {} would have more than the limit of {} metrics", cite(schema.name),
                 limit::metrics);
}

MetricSchema readMetric(Value metric) {
  const std::string typeName = label(metric, "type");
  const std::optional<MetricType> type = metricTypeNamed(typeName.empty() ? "Real" : typeName);
  if (!type)
    metric.get("type", "")
        .place()
        .refuse("a metric's type is Real, Status or Hash, not {}", cite(typeName));
  return {.name = nameIn(metric, "a metric"),
          .type = *type,
          .biggerIsBetter = flag(metric, "bigger_is_better"),
          .ignoreSameHash = flag(metric, "ignore_same_hash"),
          .displayName = label(metric, "display_name"),
          .unit = label(metric, "unit"),
          .unitAbbreviation = label(metric, "unit_abbrev")};
}

void readFields(Value list, const Strings& reserved, Strings& fields, Strings& orderFields) {
  for (const Value field : list.items("a list of fields")) {
    std::string name = nameIn(field, "a field");
    if (contains(fields, name) || contains(orderFields, name) || contains(reserved, name))
      field.place().refuse("the name {} is taken", cite(name));
    if (fields.size() + orderFields.size() == limit::columns)
      field.place().refuse("has more than the limit of {} fields", limit::columns);
    (flag(field, "order") ? orderFields : fields).push_back(std::move(name));
  }
}

std::string metricJson(const MetricSchema& metric) {
  std::string json = fmt::format(
      R"({{"name":{},"type":"{}","bigger_is_better":{},"ignore_same_hash":{})",
      jsonString(metric.name), nameOf(metric.type), metric.biggerIsBetter, metric.ignoreSameHash);
  for (const auto& [key, text] : {std::pair{"display_name", &metric.displayName},
                                  {"unit", &metric.unit},
                                  {"unit_abbrev", &metric.unitAbbreviation}})
    if (!text->empty())
      json += fmt::format(R"(,"{}":{})", key, jsonString(*text));
  return json + '}';
}

Strings fieldsJson(const Strings& fields, std::string_view more) {
  Strings json;
  for (const std::string& field : fields)
    json.push_back(fmt::format(R"({{"name":{}{}}})", jsonString(field), more));
  return json;
}

} // namespace

bool isLntSchema(Value root) {
  return root.find("metrics") && root.find("name") && !root.find("tests");
}

SuiteSchema readLntSchema(Value root) {
  const Value version = root.get("format_version", "the schema");
  if (version.spelling() != "2")
    version.place().refuse("a schema's format_version must be '2', not {}", version.describe());
  const Value name = root.get("name", "the schema");
  SuiteSchema schema{.name = checkedSuiteName(name.text("the suite's name"), name.place()),
                     .orderFields = {}};
  for (const Value item : root.get("metrics", "the schema").items("metrics")) {
    MetricSchema metric = readMetric(item);
    if (schema.findMetric(metric.name))
      item.place().refuse("the metric {} is given twice", cite(metric.name));
    requireRoomFor(schema, metric.name, item.place());
    schema.metrics.push_back(std::move(metric));
  }
  if (const std::optional<Value> fields = root.find("machine_fields"))
    readFields(*fields, {"id", "name"}, schema.machineFields, schema.machineFields);
  const Value runFields = root.get("run_fields", "the schema");
  readFields(runFields,
             {"id", "start_time", "end_time", "order_by", "order_id", "machine_id", "imported_from",
              "simple_run_id"},
             schema.runFields, schema.orderFields);
  if (schema.orderFields.empty())
    runFields.place().refuse("one of the run_fields must have \"order: true\"");
  return schema;
}

SuiteSchema readLntSchema(std::string_view bytes, const std::string& origin) {
  if (bytes.size() > mostSchemaBytes)
    Place{origin}.refuse("is larger than the limit of 1 MiB for a schema");
  return readLntSchema(parseYaml(decodeText(bytes, origin), origin).root());
}

std::string checkedSuiteName(std::string_view name, const Place& place) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  if (!std::ranges::all_of(name, plain) || name.starts_with('.'))
    place.refuse("a suite's name is made of letters, digits, \"_\", \"-\" and \".\", unlike {}",
                 cite(name));
  return checkedName(name, "the suite's name", place);
}

SuiteSchema knownSchema(const std::string& suite, const FindSchema& findSchema,
                        const Place& place) {
  std::optional<SuiteSchema> schema = findSchema(checkedSuiteName(suite, place));
  if (!schema)
    place.refuse("there is no suite {}; add it first with `nightjar import SCHEMA.yaml`",
                 cite(suite));
  return std::move(*schema);
}

bool isReservedMetricName(std::string_view name) {
  return name == "name" || name == "id" || name == "profile" || name == "run_id" ||
         name == "test_id";
}

std::uint32_t addMetric(SuiteSchema& schema, const MetricSchema& metric, const Place& place) {
  if (!schema.findMetric(metric.name) && !findStockSchema(schema.name)) {
    requireRoomFor(schema, checkedName(metric.name, "a metric's name", place), place);
    schema.metrics.push_back(metric);
  }
  const std::uint32_t index = knownMetric(schema, metric.name, place);
  if (schema.metrics[index].type != metric.type)
    place.refuse("the metric {} has the type {} here, but {} in the suite {}", cite(metric.name),
                 nameOf(metric.type), nameOf(schema.metrics[index].type), cite(schema.name));
  return index;
}

SuiteSchema extendedSchema(const SuiteSchema& described, const FindSchema& findSchema,
                           const Place& place) {
  std::optional<SuiteSchema> schema = findSchema(described.name);
  if (!schema)
    return described;
  if (schema->orderFields != described.orderFields)
    place.refuse("the suite {} is ordered by {} here, but by {} in the database",
                 cite(described.name), cite(join(described.orderFields, ", ")),
                 cite(join(schema->orderFields, ", ")));
  for (const MetricSchema& metric : described.metrics) {
    // Teams add metrics to LNT's stock suites too; a schema says so on purpose, unlike a typo.
    if (!schema->findMetric(metric.name)) {
      requireRoomFor(*schema, metric.name, place);
      schema->metrics.push_back(metric);
    }
    addMetric(*schema, metric, place);
  }
  return std::move(*schema);
}

std::string writeLntSchema(const SuiteSchema& schema) {
  Strings metrics;
  for (const MetricSchema& metric : schema.metrics)
    metrics.push_back(metricJson(metric));
  Strings runFields = fieldsJson(schema.orderFields, R"(,"order":true)");
  append(runFields, fieldsJson(schema.runFields, ""));
  return fmt::format(
      R"({{"format_version":"2","name":{},"metrics":[{}],"run_fields":[{}],"machine_fields":[{}]}})",
      jsonString(schema.name), join(metrics, ","), join(runFields, ","),
      join(fieldsJson(schema.machineFields, ""), ","));
}

} // namespace nightjar
