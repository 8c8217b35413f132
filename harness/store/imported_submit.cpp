// ImportedStore::submit, and the rules for a machine or an order that is already there.
#include "harness/store/imported_rows.h"
#include "harness/store/imported_store.h"
#include "harness/store/orders.h"
#include "harness/support/error.h"

#include <chrono>
#include <ranges>

namespace nightjar {
namespace {

/// A value without the quotes of JSON: clients send 4 on one day and "4" on the next.
std::string_view unquoted(std::string_view value) {
  return value.size() >= 2 && value[0] == '"' ? value.substr(1, value.size() - 2) : value;
}

/// The first key that both have, with different values.
std::optional<std::string> conflict(const Keys& known, const Keys& given) {
  for (const auto& [name, value] : given) {
    const auto old = known.find(name);
    if (old != known.end() && old->second != "null" && value != "null" &&
        unquoted(old->second) != unquoted(value))
      return name;
  }
  return std::nullopt;
}

/// Of the machines with the submission's name, the one that takes it; nothing for a new one.
const ImportedMachine* chooseMachine(const std::vector<ImportedMachine>& namesakes,
                                     const Submission& submission, MachineRule rule) {
  for (const ImportedMachine& machine : std::views::reverse(namesakes))
    if (!conflict(machine.keys, submission.machineKeys))
      return &machine;
  if (namesakes.empty() || rule == MachineRule::Split)
    return nullptr;
  const ImportedMachine& newest = namesakes.back();
  if (rule == MachineRule::Update)
    return &newest;
  const std::string key = conflict(newest.keys, submission.machineKeys).value();
  throw InputError("'{}' on machine '{}' changed from {} to {}; select the machine with \"update\" "
                   "to overwrite it, or with \"split\" to start a new one",
                   key, newest.name, newest.keys.at(key), submission.machineKeys.at(key));
}

/// Sets the receipt's machine, and returns the id of its description.
Id placeMachine(Connection& database, const Submission& submission, MachineRule rule,
                Receipt& receipt) {
  const std::string name = checkedName(submission.machine, "the name of the machine");
  const std::vector<ImportedMachine> namesakes =
      ImportedStore(database).machines(submission.schema.name, name);
  const ImportedMachine* known = chooseMachine(namesakes, submission, rule);
  Keys keys = known != nullptr ? known->keys : Keys();
  for (const auto& [key, value] : submission.machineKeys)
    if (!keys.contains(key) || (value != "null" && unquoted(keys[key]) != unquoted(value)))
      keys[key] = value;
  const Id description = findOrAddDescription(database, keys);
  if (known == nullptr) {
    const Rows added = database.query(R"(
        INSERT INTO imported_machine (suite_id, name, description_id) VALUES ($1, $2, $3)
        RETURNING id)",
                                      {receipt.suiteId, name, description});
    receipt.machineId = added.at(0).integer("id");
    receipt.addedMachine = true;
    return description;
  }
  receipt.machineId = known->id;
  if (keys != known->keys)
    database.query("UPDATE imported_machine SET description_id = $2 WHERE id = $1",
                   {known->id, description});
  return description;
}

/// Returns the id that the new run takes over, or 0.
Id makeRoom(Connection& database, const Submission& submission, Id machine, Id order,
            const SubmitOptions& options) {
  if (options.merge == MergeRule::Append)
    return 0;
  const Rows earlier = database.query(R"(
      SELECT id FROM imported_run
      WHERE (machine_id, order_id) = ($1, $2) AND id <> ALL ($3::integer[]) ORDER BY id)",
                                      {machine, order, options.spared});
  if (earlier.empty())
    return 0;
  if (options.merge == MergeRule::Reject)
    throw InputError("Duplicate submission for '{}': machine '{}' has it as run {}; merge with "
                     "\"replace\" or \"append\" to store this one",
                     submission.order, submission.machine, earlier[0].integer("id"));
  database.query(R"(
      DELETE FROM imported_run
      WHERE (machine_id, order_id) = ($1, $2) AND id <> ALL ($3::integer[]))",
                 {machine, order, options.spared});
  return earlier[0].integer("id");
}

void insertChunks(Connection& database, Id run, const std::vector<Chunk>& chunks) {
  std::vector<Id> firstTests, lastTests, metrics, encodings, widths;
  std::vector<Bytes> cells, samples;
  for (const Chunk& chunk : chunks) {
    firstTests.push_back(chunk.firstTest);
    lastTests.push_back(chunk.lastTest);
    metrics.push_back(chunk.metric);
    encodings.push_back(chunk.encoding);
    widths.push_back(static_cast<Id>(chunk.width));
    cells.push_back({chunk.cells});
    samples.push_back({chunk.samples});
  }
  database.query(R"(
      INSERT INTO imported_chunk
      SELECT $1, * FROM unnest($2::integer[], $3::integer[], $4::smallint[], $5::smallint[],
                               $6::smallint[], $7::bytea[], $8::bytea[]))",
                 {run, firstTests, lastTests, metrics, encodings, widths, cells, samples});
}

void insertProfiles(Connection& database, Id run, const Submission& submission,
                    const std::vector<Id>& testIds) {
  for (const Submission::Profile& profile : submission.profiles)
    database.query("INSERT INTO imported_profile VALUES ($1, $2, $3)",
                   {run, testIds.at(profile.test), profile.base64});
}

Timestamp now() {
  using namespace std::chrono;
  return microseconds(floor<seconds>(system_clock::now()).time_since_epoch()).count();
}

template <typename Rule>
Rule ruleNamed(const std::string& name, const Strings& names, std::string_view what) {
  for (std::size_t i = 0; i < names.size(); ++i)
    if (names[i] == name)
      return static_cast<Rule>(i);
  throw InputError("\"{}\" is no way to {}; use one of: {}", printable(name.substr(0, 60)), what,
                   join(names, ", "));
}

} // namespace

MergeRule mergeRuleNamed(const std::string& name) {
  return ruleNamed<MergeRule>(name, {"reject", "replace", "append"}, "merge runs");
}

MachineRule machineRuleNamed(const std::string& name) {
  return ruleNamed<MachineRule>(name, {"match", "update", "split"}, "select a machine");
}

Receipt ImportedStore::submit(const Submission& submission, const SubmitOptions& options) {
  Transaction transaction(database_);
  SuiteStore suites(database_);
  const StoredSuite suite = suites.extend(submission.schema); // This takes the lock.
  Receipt receipt{.suiteId = suite.id};
  const Id description = placeMachine(database_, submission, options.machine, receipt);

  const Timestamp start = submission.start.value_or(now());
  const std::string orderName = checkedName(submission.order, "the order");
  StoredOrder order = findOrAddOrder(database_, suite.id, receipt.machineId, orderName, start);
  receipt.reorderedMachines = std::move(order.reorderedMachines);
  const Id oldId = makeRoom(database_, submission, receipt.machineId, order.id, options);
  receipt.replaced = oldId != 0;
  const Rows added = database_.query(
      R"(
      INSERT INTO imported_run (id, machine_id, order_id, description_id, started, finished,
                                order_name, sort_key, keys)
      VALUES (coalesce(nullif($1::integer, 0), nextval('imported_run_id_seq')),
              $2, $3, $4, $5, $6, $7, $8, $9)
      RETURNING id)",
      {oldId, receipt.machineId, order.id, description, timestampText(start),
       timestampText(submission.end.value_or(start)), orderName, Bytes{order.sortKey},
       flatten(submission.runKeys)});
  receipt.runId = added.at(0).integer("id");

  const std::vector<Id> testIds =
      suites.findOrAddTests(suite.id, submission.tests, receipt.addedTests);
  std::vector<std::uint32_t> metrics;
  metrics.reserve(submission.schema.metrics.size());
  for (const MetricSchema& metric : submission.schema.metrics)
    metrics.push_back(suite.schema.findMetric(metric.name).value());
  insertChunks(database_, receipt.runId, packChunks(submission, testIds, metrics));
  insertProfiles(database_, receipt.runId, submission, testIds);
  transaction.commit();
  return receipt;
}

} // namespace nightjar
