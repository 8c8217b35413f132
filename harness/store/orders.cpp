#include "harness/store/orders.h"

#include "harness/config/config.h"
#include "harness/store/commit_numbers.h"
#include "harness/store/imported_rows.h"
#include "harness/store/order_key.h"
#include "harness/support/error.h"
#include "harness/support/log.h"
#include "harness/support/places.h"

#include <algorithm>
#include <set>

namespace nightjar {
namespace {

using Numbers = std::map<std::string, std::int64_t>;

/// The values of an order's fields.
Strings fieldsOf(const std::string& order) {
  Strings fields;
  for (const std::string& field : split(order, ','))
    fields.push_back(trim(field));
  return fields;
}

/// Those that need no fetch come first.
Strings knownRepositories(Connection& database) {
  Strings origins;
  for (const Row& row : database.query("SELECT origin FROM order_repository ORDER BY origin"))
    if (const std::string origin = row.text("origin"); isUrl(origin) || isFolder(origin))
      origins.push_back(origin);
  for (const Path& clone : listFolder(stateFolder() / "clones"))
    if (clone.extension() == ".git")
      origins.push_back(clone);
  std::ranges::partition(origins, std::not_fn(isUrl));
  return origins;
}

/// A repository that cannot be read must not cost a run: its commits wait until it can.
Numbers lookUp(Connection& database, Strings hashes) {
  Numbers numbers;
  for (const std::string& origin : knownRepositories(database)) {
    if (hashes.empty())
      break;
    try {
      numbers.merge(numberCommits(readableRepository(origin), hashes));
    } catch (const std::runtime_error& error) {
      log::warning("{}", error.what());
    }
    std::erase_if(hashes, [&](const std::string& hash) { return numbers.contains(hash); });
  }
  return numbers;
}

/// Nothing unless the order has commits, and all of them have numbers.
std::optional<std::string> keyByHistory(const std::string& order, const Numbers& numbers) {
  Strings fields = fieldsOf(order);
  bool found = false;
  for (std::string& field : fields) {
    if (const auto number = numbers.find(field); number != numbers.end()) {
      field = std::to_string(number->second);
      found = true;
    } else if (isSurelyHash(field)) {
      return std::nullopt;
    }
  }
  return found ? std::optional(keyByNumbers(join(fields, ","), order)) : std::nullopt;
}

/// Gives their place in history to the orders of a suite whose commits can be found now.
std::vector<Id> placeWaitingOrders(Connection& database, Id suite) {
  // One abbreviated hash in thirty is all digits. So a number is looked up too, but only if the
  // suite has hashes of its length.
  const Rows waiting = database.query(R"(
      SELECT id, name FROM imported_order
      WHERE suite_id = $1 AND (place = 'time' OR place = 'name' AND name ~ '^[0-9]{7,}$'
        AND length(name) IN (SELECT length(name) FROM imported_order
                             WHERE suite_id = $1 AND place <> 'name' AND name ~* '^[0-9a-f]+$'))
      ORDER BY id)",
                                      {suite});
  Strings hashes;
  for (const Row& row : waiting) {
    const Strings fields = fieldsOf(row.text("name"));
    for (const std::string& field : fields)
      if (fields.size() == 1 ? mayBeHash(field) : isSurelyHash(field))
        hashes.push_back(field);
  }
  const Numbers numbers = lookUp(database, hashes);

  std::set<Id> machines;
  for (const Row& row : waiting) {
    const std::optional<std::string> key = keyByHistory(row.text("name"), numbers);
    if (!key)
      continue;
    for (const Row& run : database.query(R"(
             WITH placed AS (UPDATE imported_order SET sort_key = $2, place = 'history' WHERE id = $1)
             UPDATE imported_run SET sort_key = $2 WHERE order_id = $1 RETURNING machine_id)",
                                         {row.integer("id"), Bytes{*key}}))
      machines.insert(run.integer("machine_id"));
  }
  return {machines.begin(), machines.end()};
}

std::optional<StoredOrder> findOrder(Connection& database, Id suite, const std::string& name) {
  const Rows rows = database.queryBinary(
      "SELECT id, sort_key FROM imported_order WHERE (suite_id, name) = ($1, $2)", {suite, name});
  if (rows.empty())
    return std::nullopt;
  return StoredOrder{rows[0].rawInteger(0), std::string(rows[0].raw(1))};
}

bool hasHashes(Connection& database, Id suite) {
  return !database
              .query("SELECT FROM imported_order WHERE suite_id = $1 AND place <> 'name' LIMIT 1",
                     {suite})
              .empty();
}

} // namespace

std::vector<Id> addOrderRepository(Connection& database, const std::string& origin) {
  const std::string whole = isUrl(origin) ? origin : absolutePath(origin).string();
  if (!isRepository(readableRepository(whole)))
    throw InputError("{} is not a git repository", origin);
  Transaction transaction(database);
  lockImported(database);
  database.query("INSERT INTO order_repository VALUES ($1) ON CONFLICT DO NOTHING", {whole});
  std::vector<Id> machines;
  for (const Row& row :
       database.query("SELECT DISTINCT suite_id FROM imported_order WHERE place = 'time'"))
    for (const Id machine : placeWaitingOrders(database, row.integer("suite_id")))
      machines.push_back(machine);
  transaction.commit();
  return machines;
}

Strings localRepositoriesIn(const std::string& configFile) {
  Strings origins;
  if (!isFile(configFile))
    return origins;
  try {
    for (const CompilerConfig& compiler : loadConfig(configFile).compilers)
      if (compiler.repo.starts_with("file://") || isRepository(compiler.repo))
        origins.push_back(compiler.repo);
  } catch (const InputError& error) {
    log::warning("the config is not used to sort commits: {}", error.what());
  }
  return origins;
}

StoredOrder findOrAddOrder(Connection& database, Id suite, const std::string& name,
                           Timestamp start) {
  if (std::optional<StoredOrder> known = findOrder(database, suite, name))
    return std::move(*known);
  const bool isCommit = std::ranges::any_of(fieldsOf(name), isSurelyHash);
  const bool byTime = isCommit || name.find_first_of("0123456789") == std::string::npos;
  const std::string key = byTime ? keyByTime(start, name) : keyByNumbers(name, name);
  const Rows added = database.query(R"(
      INSERT INTO imported_order (suite_id, name, sort_key, place) VALUES ($1, $2, $3, $4)
      RETURNING id)",
                                    {suite, name, Bytes{key}, byTime ? "time" : "name"});
  if (!isCommit && !(mayBeHash(name) && hasHashes(database, suite)))
    return {added.at(0).integer("id"), key};
  std::vector<Id> reordered = placeWaitingOrders(database, suite);
  StoredOrder order = findOrder(database, suite, name).value();
  order.reorderedMachines = std::move(reordered);
  return order;
}

} // namespace nightjar
