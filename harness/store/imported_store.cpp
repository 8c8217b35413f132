#include "harness/store/imported_store.h"

#include "harness/store/imported_rows.h"
#include "harness/support/error.h"

#include <algorithm>

namespace nightjar {
namespace {

std::vector<ImportedMachine> selectMachines(Connection& database, std::string_view condition,
                                            const std::vector<Parameter>& parameters) {
  const std::string statement = fmt::format(R"(
      SELECT id, suite_id, name,
             (SELECT name FROM imported_suite WHERE id = suite_id) AS suite,
             (SELECT keys FROM imported_description WHERE id = description_id)::text AS keys
      FROM imported_machine WHERE {} ORDER BY id)",
                                            condition);
  std::vector<ImportedMachine> machines;
  for (const Row& row : database.queryBinary(statement.c_str(), parameters))
    machines.push_back(
        {row.rawInteger(0), row.rawInteger(1), row.text("suite"), row.text("name"), keysOf(row)});
  return machines;
}

std::vector<ImportedRun> selectRuns(Connection& database, std::string_view column, Id id) {
  const std::string statement = fmt::format(R"(
      SELECT id, order_name, order_id, description_id, version, machine_id, keys,
             (extract(epoch FROM started) * 1000000)::bigint AS started,
             (extract(epoch FROM finished) * 1000000)::bigint AS finished
      FROM imported_run WHERE {} = $1::bigint ORDER BY sort_key, id)",
                                            column);
  std::vector<ImportedRun> runs;
  for (const Row& row : database.query(statement.c_str(), {id}))
    runs.push_back({{row.integer("id"), row.text("order_name"), row.integer("order_id"),
                     row.integer("started"), row.integer("finished"), row.integer("description_id"),
                     row.integer("version")},
                    row.integer("machine_id"),
                    keysOf(row)});
  return runs;
}

/// Fills in the tests, cells, values, hashes and profiles.
void loadContents(Connection& database, Id suite, bool withProfiles, LoadedRun& loaded) {
  Submission& submission = loaded.submission;
  HashNumbers hashes(submission.hashes);
  // Until the tests are known, cells and profiles hold their ids.
  const std::string statement =
      fmt::format("SELECT {} FROM imported_chunk WHERE run_id = $1", chunkColumns);
  for (const Row& row : database.queryBinary(statement.c_str(), {loaded.run.id})) {
    const ChunkView chunk = chunkOf(row);
    const ChunkReader reader(chunk);
    for (std::size_t cell = 0; cell < reader.cellCount(); ++cell) {
      const auto first = static_cast<std::uint32_t>(submission.values.size());
      reader.read(cell, submission.values, hashes);
      submission.cells.push_back({static_cast<std::uint32_t>(reader.test(cell)), chunk.metric,
                                  first,
                                  static_cast<std::uint32_t>(submission.values.size() - first)});
      loaded.testIds.push_back(reader.test(cell));
    }
  }
  std::ranges::sort(submission.cells, {},
                    [](const Submission::Cell& cell) { return std::pair(cell.test, cell.metric); });
  if (withProfiles) {
    for (const Row& row : database.queryBinary(
             "SELECT test_id, base64 FROM imported_profile WHERE run_id = $1 ORDER BY test_id",
             {loaded.run.id})) {
      submission.profiles.push_back(
          {static_cast<std::uint32_t>(row.rawInteger(0)), std::string(row.raw(1))});
      loaded.testIds.push_back(row.rawInteger(0));
    }
  }

  std::vector<Id>& ids = loaded.testIds;
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  submission.tests = SuiteStore(database).testNames(suite, ids);
  for (Submission::Cell& cell : submission.cells)
    cell.test = std::ranges::lower_bound(ids, cell.test) - ids.begin();
  for (Submission::Profile& profile : submission.profiles)
    profile.test = std::ranges::lower_bound(ids, profile.test) - ids.begin();
}

} // namespace

std::vector<ImportedMachine> ImportedStore::machines(const std::string& suite,
                                                     const std::string& name) {
  return selectMachines(database_,
                        "($1 = '' OR suite_id = (SELECT id FROM imported_suite WHERE name = $1)) "
                        "AND ($2 = '' OR name = $2)",
                        {suite, name});
}

std::optional<ImportedMachine> ImportedStore::findMachine(Id machine) {
  std::vector<ImportedMachine> found = selectMachines(database_, "id = $1::bigint", {machine});
  return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
}

ImportedMachine ImportedStore::requireMachine(Id machine) {
  lockImported(database_);
  std::optional<ImportedMachine> found = findMachine(machine);
  if (!found)
    throw InputError("there is no machine {}", machine);
  return std::move(*found);
}

std::vector<ImportedRun> ImportedStore::runs(Id machine) {
  return selectRuns(database_, "machine_id", machine);
}

std::optional<ImportedRun> ImportedStore::findRun(Id run) {
  std::vector<ImportedRun> found = selectRuns(database_, "id", run);
  return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
}

std::optional<LoadedRun> ImportedStore::loadRun(Id run, bool withProfiles) {
  Transaction transaction(database_, Transaction::Snapshot);
  std::optional<ImportedRun> found = findRun(run);
  if (!found)
    return std::nullopt;
  const ImportedMachine machine = findMachine(found->machineId).value();
  LoadedRun loaded{.run = *found};
  loaded.submission = {.origin = fmt::format("run {}", run),
                       .schema = SuiteStore(database_).find(machine.suite).value().schema,
                       .machine = machine.name,
                       .machineKeys =
                           readDescription(database_, {Origin::Imported, found->descriptionId}),
                       .order = found->order,
                       .start = found->start,
                       .end = found->end,
                       .runKeys = found->keys};
  loadContents(database_, machine.suiteId, withProfiles, loaded);
  transaction.commit();
  return loaded;
}

std::optional<std::string> ImportedStore::findOrder(Id suite, Id order) {
  const Rows rows = database_.query(
      "SELECT name FROM imported_order WHERE suite_id = $1 AND id = $2::bigint", {suite, order});
  return rows.empty() ? std::nullopt : std::optional(rows[0].text("name"));
}

void ImportedStore::renameMachine(Id machine, const std::string& name) {
  Transaction transaction(database_);
  const ImportedMachine known = requireMachine(machine);
  const std::string stored = checkedName(name, "the name of the machine");
  if (stored != known.name && !machines(known.suite, stored).empty())
    throw InputError("Machine with name '{}' already exists; merge into it instead", stored);
  database_.query("UPDATE imported_machine SET name = $2 WHERE id = $1", {machine, stored});
  transaction.commit();
}

void ImportedStore::setMachineKeys(Id machine, const Keys& keys) {
  Transaction transaction(database_);
  requireMachine(machine);
  database_.query("UPDATE imported_machine SET description_id = $2 WHERE id = $1",
                  {machine, findOrAddDescription(database_, keys)});
  transaction.commit();
}

void ImportedStore::mergeMachine(Id machine, Id into) {
  Transaction transaction(database_);
  if (machine == into)
    throw InputError("a machine cannot be merged into itself");
  if (requireMachine(machine).suiteId != requireMachine(into).suiteId)
    throw InputError("the machines {} and {} belong to different suites", machine, into);
  database_.query("UPDATE imported_run SET machine_id = $2 WHERE machine_id = $1", {machine, into});
  deleteMachine(machine);
  transaction.commit();
}

void ImportedStore::deleteMachine(Id machine) {
  Transaction transaction(database_);
  requireMachine(machine);
  database_.query("DELETE FROM imported_machine WHERE id = $1", {machine});
  transaction.commit();
}

void ImportedStore::deleteRun(Id run) {
  Transaction transaction(database_);
  lockImported(database_);
  if (database_.query("DELETE FROM imported_run WHERE id = $1::bigint RETURNING id", {run}).empty())
    throw InputError("there is no run {}", run);
  transaction.commit();
}

} // namespace nightjar
