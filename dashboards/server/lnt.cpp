#include "dashboards/server/lnt.h"

#include "harness/formats/json_text.h"
#include "harness/formats/timestamp.h"

#include <cmath>

namespace nightjar::server {

std::string restPattern(std::string_view rest) {
  return fmt::format("/api/db_:db/v4/:suite/{}", rest);
}

std::string suitePath(const Call& call, const std::string& suite) {
  const std::string database = call.captures.contains("db") ? call.captures.at("db") : "default";
  return fmt::format("/db_{}/v4/{}", percentEncode(database), percentEncode(suite));
}

StoredSuite suiteOf(Call& call) {
  const std::string& name = call.captures.at("suite");
  if (std::optional<StoredSuite> suite = SuiteStore(call.database).find(name))
    return std::move(*suite);
  throw Refusal(404, "there is no suite {}; POST its schema to /api{}/schema", cite(name),
                suitePath(call, name));
}

ImportedMachine machineOf(Call& call, const std::string& name) {
  const std::string& suite = call.captures.at("suite");
  ImportedStore store(call.database);
  if (const std::optional<Id> id = parseId(name)) {
    if (std::optional<ImportedMachine> found = store.findMachine(*id);
        found && found->suite == suite)
      return std::move(*found);
  } else if (std::vector<ImportedMachine> found = store.machines(suite, name); !found.empty()) {
    if (found.size() > 1)
      throw Refusal(404, "the name {} is ambiguous; give the id of the machine", cite(name));
    return std::move(found[0]);
  }
  throw Refusal(404, "the suite {} has no machine {}", cite(suite), cite(name));
}

LoadedRun runOf(Call& call, Id run) {
  const std::string& suite = call.captures.at("suite");
  std::optional<LoadedRun> loaded = ImportedStore(call.database).loadRun(run, false);
  if (!loaded || loaded->submission.schema.name != suite)
    throw Refusal(404, "the suite {} has no run {}", cite(suite), run);
  return std::move(*loaded);
}

Id idOf(const Call& call, const std::string& capture) {
  if (const std::optional<Id> id = parseId(call.captures.at(capture)))
    return *id;
  throw Refusal(404, "there is no {} {}", capture, cite(call.captures.at(capture)));
}

Response lntReply(const std::function<void(JsonWriter&)>& fill) {
  JsonWriter json;
  json.object([&] { fill(json.member("generated_by", "Nightjar")); });
  return {.body = json.take()};
}

Response nullReply() {
  return {.body = JsonWriter().null().take()};
}

void writeMachine(JsonWriter& json, const ImportedMachine& machine) {
  json.object([&] {
    json.member("id", machine.id).member("name", machine.name);
    json.members(machine.keys, {"id", "name"});
  });
}

void writeRun(JsonWriter& json, const ImportedRun& run, const SuiteSchema& schema) {
  // With several order fields the run has each among its keys, and those stay.
  Keys keys = run.keys;
  if (schema.orderFields.size() == 1)
    keys.erase(schema.orderFields[0]);
  keys.merge(orderKeys(run.order, schema));
  json.object([&] {
    json.member("id", run.id).member("order_id", run.orderId);
    json.member("order_by", join(schema.orderFields, ","));
    json.member("start_time", formatTimestamp(run.start));
    json.member("end_time", formatTimestamp(run.end));
    json.members(keys, {"id", "order_id", "order_by", "start_time", "end_time"});
  });
}

Keys orderKeys(const std::string& order, const SuiteSchema& schema) {
  Keys keys;
  std::string_view rest = order;
  for (const std::string& field : schema.orderFields) {
    const bool last = &field == &schema.orderFields.back();
    const std::string_view value = last ? rest : rest.substr(0, rest.find(", "));
    keys[field] = jsonString(value);
    rest.remove_prefix(std::min(rest.size(), value.size() + 2));
  }
  return keys;
}

void writeSample(JsonWriter& json, double value, MetricType type, const Strings& hashes) {
  if (type == MetricType::Hash)
    json.value(hashes.at(static_cast<std::size_t>(value)));
  else if (type == MetricType::Status)
    json.value(std::llround(value));
  else if (std::isfinite(value))
    json.value(value);
  else
    json.raw(exactNumber(value));
}

} // namespace nightjar::server
