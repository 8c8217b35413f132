#include "harness/store/queue_store.h"

#include "harness/store/imported_rows.h"

#include <fmt/core.h>

namespace nightjar {
namespace {

constexpr std::string_view trueState = R"(
    CASE WHEN state = 'running' AND id NOT IN (SELECT id FROM presence WHERE kind = 'request')
         THEN 'waiting' ELSE state END)";

std::optional<WorkRequest> firstOf(const std::vector<WorkRequest>& requests) {
  return requests.empty() ? std::nullopt : std::optional(requests[0]);
}

} // namespace

Id QueueStore::add(const WorkRequest& request) {
  constexpr int addingLock = 0x4E4A0700;
  Transaction transaction(database_);
  database_.query("SELECT pg_advisory_xact_lock($1, 0)", {addingLock});
  std::vector<Parameter> values = {request.action, request.regression, request.jobId, request.test,
                                   request.metric, request.good,       request.bad};
  Rows rows = database_.query(R"(
      SELECT id FROM work_request
      WHERE state IN ('waiting', 'running') AND action = $1
            AND (regression_id = $2 OR (job_id, test, metric, good, bad) = ($3, $4, $5, $6, $7)))",
                              values);
  values.emplace_back(request.who);
  if (rows.empty())
    rows = database_.query(R"(
        INSERT INTO work_request (action, regression_id, job_id, test, metric, good, bad, who)
        VALUES ($1, nullif($2, 0), nullif($3, 0), $4, $5, $6, $7, $8) RETURNING id)",
                           values);
  transaction.commit();
  return rows[0].integer("id");
}

bool QueueStore::cancel(Id request) {
  static const std::string statement = fmt::format(R"(
      UPDATE work_request SET state = 'cancelled', finished = now(), note = ''
      WHERE id = $1::bigint AND {} = 'waiting' RETURNING id)",
                                                   trueState);
  return !database_.query(statement.c_str(), {request}).empty();
}

std::vector<WorkRequest> QueueStore::select(std::string_view rest,
                                            const std::vector<Parameter>& parameters) {
  const std::string statement = fmt::format(R"(
      SELECT id, action, regression_id, job_id, test, metric, good, bad, who,
             (SELECT name FROM job WHERE id = job_id), {}, note, log, requested, started, finished
      FROM work_request {})",
                                            trueState, rest);
  std::vector<WorkRequest> requests;
  for (const Row& row : database_.queryBinary(statement.c_str(), parameters)) {
    const auto text = [&](int column) { return std::string(row.raw(column)); };
    requests.push_back({row.rawInteger(0), text(1), row.rawInteger(2), row.rawInteger(3), text(4),
                        text(5), text(6), text(7), text(8), text(9), text(10), text(11), text(12),
                        timestampOf(row, 13), optionalTimestampOf(row, 14),
                        optionalTimestampOf(row, 15)});
  }
  return requests;
}

std::optional<WorkRequest> QueueStore::find(Id request) {
  return firstOf(select("WHERE id = $1::bigint", {request}));
}

std::optional<WorkRequest> QueueStore::newestOf(Id regression) {
  return firstOf(select("WHERE regression_id = $1::bigint ORDER BY id DESC LIMIT 1", {regression}));
}

std::vector<WorkRequest> QueueStore::list(std::size_t offset, std::size_t limit) {
  return select("ORDER BY CASE WHEN finished IS NULL THEN id END, id DESC OFFSET $1 LIMIT $2",
                {offset, limit});
}

std::vector<WorkRequest> QueueStore::waiting() {
  return select(fmt::format("WHERE {} = 'waiting' ORDER BY id", trueState), {});
}

std::map<std::string, std::size_t> QueueStore::countByState() {
  static const std::string statement =
      fmt::format("SELECT {}, count(*) FROM work_request GROUP BY 1", trueState);
  std::map<std::string, std::size_t> counts;
  for (const Row& row : database_.queryBinary(statement.c_str()))
    counts.emplace(row.raw(0), row.rawInteger(1));
  return counts;
}

bool QueueStore::hasWorker() {
  return !database_.queryBinary("SELECT FROM presence WHERE kind <> 'bisection' LIMIT 1").empty();
}

std::unique_ptr<Presence> QueueStore::claim(Id request) {
  std::unique_ptr<Presence> presence = Presence::alone(database_, Presence::Request, request);
  if (!presence)
    return nullptr;
  const Rows claimed = database_.query(R"(
      UPDATE work_request SET state = 'running', started = now(), note = ''
      WHERE id = $1 AND state IN ('waiting', 'running') RETURNING id)",
                                       {request});
  return claimed.empty() ? nullptr : std::move(presence);
}

void QueueStore::setRegression(Id request, Id regression) {
  database_.query("UPDATE work_request SET regression_id = $2 WHERE id = $1",
                  {request, regression});
}

void QueueStore::setNote(Id request, const std::string& note) {
  database_.query(
      "UPDATE work_request SET note = $2 WHERE id = $1 AND state = 'waiting' AND note <> $2",
      {request, note});
}

void QueueStore::finish(Id request, bool done, const std::string& note, const std::string& log) {
  database_.query(
      "UPDATE work_request SET state = $2, note = $3, log = $4, finished = now() WHERE id = $1",
      {request, done ? "done" : "failed", note, log});
}

} // namespace nightjar
