#include "harness/store/suite_store.h"

#include "harness/store/imported_rows.h"
#include "harness/support/error.h"

#include <algorithm>
#include <set>

namespace nightjar {
namespace {

/// The first half of the advisory lock's key; database.cpp has the others.
constexpr int importedLock = 0x4E4A0005;
constexpr std::size_t mostMetrics = 32000;

void addMissing(Strings& list, const Strings& more) {
  for (const std::string& item : more)
    if (!contains(list, item))
      list.push_back(item);
}

SuiteSchema combine(SuiteSchema known, const SuiteSchema& given, bool overwrite) {
  for (const MetricSchema& metric : given.metrics) {
    const std::optional<std::uint32_t> index = known.findMetric(metric.name);
    if (!index)
      known.metrics.push_back(metric);
    else if (known.metrics[*index].type != metric.type)
      throw InputError("the metric \"{}\" of the suite \"{}\" has the type {}, which cannot change "
                       "to {}; use another name",
                       metric.name, known.name, nameOf(known.metrics[*index].type),
                       nameOf(metric.type));
    else if (overwrite)
      known.metrics[*index] = metric;
  }
  addMissing(known.machineFields, given.machineFields);
  addMissing(known.runFields, given.runFields);
  if (overwrite)
    known.orderFields = given.orderFields;
  return known;
}

void writeMetric(Connection& database, Id suite, std::size_t position, const MetricSchema& metric) {
  database.query(R"(
      INSERT INTO imported_metric VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
      ON CONFLICT (suite_id, position) DO UPDATE
      SET (bigger_is_better, ignore_same_hash, display_name, unit, unit_abbreviation)
          = ($5, $6, $7, $8, $9))",
                 {suite, position, checkedName(metric.name, "the name of a metric"),
                  nameOf(metric.type), metric.biggerIsBetter, metric.ignoreSameHash,
                  metric.displayName, metric.unit, metric.unitAbbreviation});
}

} // namespace

void lockImported(Connection& database) {
  database.query("SELECT pg_advisory_xact_lock($1, 0)", {importedLock});
}

std::optional<StoredSuite> SuiteStore::find(const std::string& name) {
  const Rows rows = database_.query("SELECT * FROM imported_suite WHERE name = $1", {name});
  if (rows.empty()) {
    std::optional<SuiteSchema> stock = findStockSchema(name);
    return stock ? std::optional(StoredSuite{.schema = std::move(*stock)}) : std::nullopt;
  }
  const Id id = rows[0].integer("id");
  return StoredSuite{id,
                     {.name = name,
                      .metrics = readMetrics(database_, id),
                      .machineFields = rows[0].texts("machine_fields"),
                      .runFields = rows[0].texts("run_fields"),
                      .orderFields = rows[0].texts("order_fields")}};
}

std::vector<StoredSuite> SuiteStore::all() {
  std::set<std::string> names;
  for (const SuiteSchema& stock : stockSchemas())
    names.insert(stock.name);
  for (const Row& row : database_.query("SELECT name FROM imported_suite"))
    names.insert(row.text("name"));
  std::vector<StoredSuite> suites;
  suites.reserve(names.size());
  for (const std::string& name : names)
    suites.push_back(find(name).value());
  return suites;
}

FindSchema SuiteStore::schemaFinder() {
  return [&database = database_](const std::string& name) -> std::optional<SuiteSchema> {
    std::optional<StoredSuite> suite = SuiteStore(database).find(name);
    return suite ? std::optional(std::move(suite->schema)) : std::nullopt;
  };
}

StoredSuite SuiteStore::save(const SuiteSchema& schema) {
  return store(schema, true);
}

StoredSuite SuiteStore::extend(const SuiteSchema& schema) {
  return store(schema, false);
}

StoredSuite SuiteStore::store(const SuiteSchema& schema, bool overwrite) {
  Transaction transaction(database_);
  lockImported(database_);
  const StoredSuite known =
      find(checkedName(schema.name, "the name of the suite")).value_or(StoredSuite{0, schema});
  StoredSuite suite{known.id, combine(known.schema, schema, overwrite)};
  const SuiteSchema& wanted = suite.schema;
  if (wanted.metrics.size() > mostMetrics)
    throw InputError("the suite \"{}\" would have more than {} metrics", wanted.name, mostMetrics);
  if (wanted.orderFields != known.schema.orderFields &&
      !database_.query("SELECT FROM imported_machine WHERE suite_id = $1 LIMIT 1", {known.id})
           .empty())
    throw InputError("the runs of the suite \"{}\" are ordered by {}, which cannot change",
                     wanted.name, join(known.schema.orderFields, ", "));
  if (known.id == 0 || wanted != known.schema) {
    suite.id = database_
                   .query(R"(
        INSERT INTO imported_suite (name, machine_fields, run_fields, order_fields)
        VALUES ($1, $2, $3, $4)
        ON CONFLICT (name) DO UPDATE SET (machine_fields, run_fields, order_fields) = ($2, $3, $4)
        RETURNING id)",
                          {wanted.name, wanted.machineFields, wanted.runFields, wanted.orderFields})
                   .at(0)
                   .integer("id");
    const std::size_t stored = known.id == 0 ? 0 : known.schema.metrics.size();
    for (std::size_t i = 0; i < wanted.metrics.size(); ++i)
      if (i >= stored || wanted.metrics[i] != known.schema.metrics[i])
        writeMetric(database_, suite.id, i, wanted.metrics[i]);
  }
  transaction.commit();
  return suite;
}

std::vector<StoredTest> SuiteStore::tests(Id suite) {
  std::vector<StoredTest> tests;
  for (const Row& row : database_.queryBinary(
           "SELECT id, name FROM imported_test WHERE suite_id = $1 ORDER BY id", {suite}))
    tests.push_back({row.rawInteger(0), std::string(row.raw(1))});
  return tests;
}

std::vector<Id> SuiteStore::findTests(Id suite, const Strings& names) {
  // A subquery probes the index whatever the table's statistics say; a join might not.
  std::vector<Id> ids;
  for (const Row& row : database_.queryBinary(R"(
           SELECT (SELECT id FROM imported_test WHERE suite_id = $1 AND name = wanted)
           FROM unnest($2::text[]) WITH ORDINALITY AS list (wanted, number) ORDER BY number)",
                                              {suite, names}))
    ids.push_back(row.rawInteger(0));
  return ids;
}

Strings SuiteStore::testNames(Id suite, const std::vector<Id>& ids) {
  // Tests get their ids in stretches, and reading a stretch is cheaper than finding each of them.
  std::vector<Id> firsts;
  std::vector<Id> lasts;
  for (const Id id : ids) {
    if (lasts.empty() || id - 1 != lasts.back()) {
      firsts.push_back(id);
      lasts.push_back(id);
    }
    lasts.back() = id;
  }
  Strings names(ids.size());
  for (const Row& row : database_.queryBinary(R"(
           SELECT id, name
           FROM unnest($2::bigint[], $3::bigint[]) AS stretch (first, last),
                LATERAL (SELECT * FROM imported_test WHERE id BETWEEN first AND last OFFSET 0) test
           WHERE suite_id = $1)",
                                              {suite, firsts, lasts}))
    names.at(std::ranges::lower_bound(ids, row.rawInteger(0)) - ids.begin()) = row.raw(1);
  return names;
}

std::vector<Id> SuiteStore::findOrAddTests(Id suite, const Strings& names, std::size_t& added) {
  std::vector<Id> ids = findTests(suite, names);
  Strings missing;
  for (std::size_t i = 0; i < names.size(); ++i)
    if (ids[i] == 0)
      missing.push_back(checkedName(names[i], "the name of a test"));
  added = missing.size();
  if (!missing.empty()) {
    database_.query(R"(
        INSERT INTO imported_test (suite_id, name)
        SELECT $1, name FROM unnest($2::text[]) WITH ORDINALITY AS list (name, number)
        ORDER BY number ON CONFLICT DO NOTHING)",
                    {suite, missing});
    ids = findTests(suite, names);
  }
  std::vector<Id> sorted = ids;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end())
    throw InputError("two names of tests differ only in bytes that are not text");
  return ids;
}

} // namespace nightjar
