#include "harness/store/revert_store.h"

namespace nightjar {

void saveRevert(Connection& database, std::int64_t regression,
                const std::optional<Revert>& revert) {
  database.query("DELETE FROM revert WHERE regression_id = $1", {regression});
  if (revert)
    database.query(
        "INSERT INTO revert VALUES ($1, $2, $3, $4, $5)",
        {regression, revert->tip, revert->verified, revert->report, Bytes{revert->patch}});
}

std::optional<Revert> loadRevert(Connection& database, std::int64_t regression) {
  const Rows rows = database.query("SELECT * FROM revert WHERE regression_id = $1", {regression});
  if (rows.empty())
    return std::nullopt;
  return Revert{rows[0].text("tip"), rows[0].boolean("verified"), rows[0].text("report"),
                rows[0].bytes("patch")};
}

} // namespace nightjar
