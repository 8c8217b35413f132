#include "harness/store/night_store.h"

#include "harness/store/imported_rows.h"

namespace nightjar {
namespace {

std::vector<NightRecord> nightsOf(const Rows& rows) {
  std::vector<NightRecord> nights;
  for (const Row& row : rows)
    nights.push_back({std::string(row.raw(0)), timestampOf(row, 1), optionalTimestampOf(row, 2),
                      row.rawInteger(3) != 0, std::string(row.raw(4)), std::string(row.raw(5))});
  return nights;
}

} // namespace

Id NightStore::begin(Id job) {
  return database_.query("INSERT INTO night (job_id) VALUES ($1) RETURNING id", {job})[0].integer(
      "id");
}

void NightStore::setRevision(Id night, const std::string& revision) {
  database_.query("UPDATE night SET revision = $2 WHERE id = $1", {night, revision});
}

void NightStore::finish(Id night, const std::string& error, const std::string& log) {
  database_.query("UPDATE night SET finished = now(), error = $2, log = $3 WHERE id = $1",
                  {night, error, log});
}

std::vector<NightRecord> NightStore::recent(Id job, std::size_t count) {
  return nightsOf(database_.queryBinary(R"(
      SELECT revision, started, finished,
             finished IS NULL AND id IN (SELECT id FROM presence WHERE kind = 'night'), error, ''
      FROM night WHERE job_id = $1 ORDER BY id DESC LIMIT $2)",
                                        {job, count}));
}

std::vector<NightRecord> NightStore::at(Id job, const std::string& revision) {
  return nightsOf(database_.queryBinary(R"(
      SELECT revision, started, finished, false, error, log FROM night
      WHERE id IN (SELECT unnest(ARRAY[min(id), max(id)]) FROM night
                   WHERE job_id = $1 AND revision = $2 AND finished IS NOT NULL)
      ORDER BY id)",
                                        {job, revision}));
}

} // namespace nightjar
