#include "harness/store/orders.h"

#include "harness/config/config.h"
#include "harness/store/commit_numbers.h"
#include "harness/store/imported_rows.h"
#include "harness/store/order_key.h"
#include "harness/support/error.h"
#include "harness/support/log.h"
#include "harness/support/places.h"

#include <algorithm>
#include <functional>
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

/// A repository that cannot be read must not cost a run: its commits wait until it can.
Numbers lookUp(const Strings& repositories, Strings hashes) {
  Numbers numbers;
  for (const std::string& origin : repositories) {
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

struct Candidate {
  Id id = 0;
  std::string name;
  std::string key;
  std::string place;
};

/// The orders of a suite that are or may be commits, as they arrived.
std::vector<Candidate> candidatesOf(Connection& database, Id suite) {
  std::vector<Candidate> orders;
  std::set<std::size_t> hashLengths;
  for (const Row& row : database.queryBinary(
           "SELECT id, name, sort_key, place FROM imported_order WHERE suite_id = $1 ORDER BY id",
           {suite})) {
    orders.push_back({row.rawInteger(0), std::string(row.raw(1)), std::string(row.raw(2)),
                      std::string(row.raw(3))});
    if (isSurelyHash(orders.back().name))
      hashLengths.insert(orders.back().name.size());
  }
  // One abbreviated hash in thirty is all digits. So a number is looked up too, but only if the
  // suite has hashes of its length.
  std::erase_if(orders, [&](const Candidate& order) {
    return order.place == "name" &&
           !(mayBeHash(order.name) && hashLengths.contains(order.name.size()));
  });
  return orders;
}

/// Those of the orders whose key or place changes, changed.
std::vector<Candidate> placeCommits(std::vector<Candidate> orders, const Strings& repositories) {
  Strings hashes;
  for (const Candidate& order : orders)
    if (order.place != "history")
      for (const std::string& field : fieldsOf(order.name))
        if (field == order.name ? mayBeHash(field) : isSurelyHash(field))
          hashes.push_back(field);
  const Numbers numbers = lookUp(repositories, hashes);

  std::vector<Candidate> changed;
  std::string newest;
  for (Candidate& order : orders) {
    const Candidate old = order;
    if (order.place != "history") {
      if (std::optional<std::string> key = keyByHistory(order.name, numbers))
        std::tie(order.key, order.place) = std::pair(std::move(*key), "history");
      else if (order.place == "time")
        order.key = keyAfter(newest, order.key, order.name);
    }
    if (order.place == "history")
      newest = std::max(newest, order.key);
    if (order.key != old.key || order.place != old.place)
      changed.push_back(order);
  }
  return changed;
}

/// For each machine with a run at one of the orders, the sequence of its runs.
std::map<Id, std::string> sequencesOf(Connection& database, const std::vector<Id>& orders) {
  std::map<Id, std::string> sequences;
  for (const Row& row : database.queryBinary(R"(
           SELECT machine_id, string_agg(int4send(id), '' ORDER BY sort_key, id) FROM imported_run
           WHERE machine_id IN (SELECT machine_id FROM imported_run WHERE order_id = ANY ($1))
           GROUP BY machine_id)",
                                             {orders}))
    sequences.emplace(row.rawInteger(0), row.raw(1));
  return sequences;
}

/// Gives their place in history to the orders of a suite whose commits can be found now. Returns
/// the machines whose runs then sort differently.
std::vector<Id> placeWaitingOrders(Connection& database, Id suite) {
  const Strings repositories = knownRepositories(database);
  if (repositories.empty())
    return {};
  const std::vector<Candidate> changed = placeCommits(candidatesOf(database, suite), repositories);
  std::vector<Id> ids(changed.size());
  std::ranges::transform(changed, ids.begin(), &Candidate::id);
  const std::map<Id, std::string> before = sequencesOf(database, ids);
  for (const Candidate& order : changed)
    database.query(R"(
        WITH placed AS (UPDATE imported_order SET sort_key = $2, place = $3 WHERE id = $1)
        UPDATE imported_run SET sort_key = $2 WHERE order_id = $1)",
                   {order.id, Bytes{order.key}, order.place});
  std::vector<Id> machines;
  for (const auto& [machine, sequence] : sequencesOf(database, ids))
    if (sequence != before.at(machine))
      machines.push_back(machine);
  return machines;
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

/// Digits alone are a hash if the machine's last run is at one as long that no repository has.
bool continuesHashes(Connection& database, Id machine, const std::string& name) {
  if (!mayBeHash(name))
    return false;
  const Rows last = database.query(R"(
      SELECT name, place FROM imported_run run JOIN imported_order ON imported_order.id = order_id
      WHERE machine_id = $1 ORDER BY run.sort_key DESC LIMIT 1)",
                                   {machine});
  return !last.empty() && last[0].text("place") == "time" && mayBeHash(last[0].text("name")) &&
         last[0].text("name").size() == name.size();
}

/// A microsecond for each earlier order keeps those of one time, or one date, as they arrived.
Timestamp tieBreaker(Connection& database) {
  return database.query("SELECT coalesce(max(id), 0) AS n FROM imported_order")[0].integer("n");
}

} // namespace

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
    for (const CompilerConfig& compiler :
         loadConfig(configFile, Jobs::OptionalIfImported).compilers)
      if (compiler.repo.starts_with("file://") || isRepository(compiler.repo))
        origins.push_back(compiler.repo);
  } catch (const InputError& error) {
    log::warning("the config is not used to sort commits: {}", error.what());
  }
  return origins;
}

StoredOrder findOrAddOrder(Connection& database, Id suite, Id machine, const std::string& name,
                           Timestamp start) {
  if (std::optional<StoredOrder> known = findOrder(database, suite, name))
    return std::move(*known);
  const bool isCommit =
      std::ranges::any_of(fieldsOf(name), isSurelyHash) || continuesHashes(database, machine, name);
  const bool byTime = isCommit || name.find_first_of("0123456789") == std::string::npos;
  const std::string key =
      byTime ? keyByTime(start + tieBreaker(database), name) : keyByNumbers(name, name);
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
