#include "harness/store/presence.h"

#include "harness/support/error.h"

namespace nightjar {
namespace {

constexpr int firstClass = 0x4E4A0700;

} // namespace

Presence::Presence(Connection& database, Kind kind, std::int64_t id)
    : database_(database), lockClass_(firstClass + kind), id_(id) {
  database_.query("SELECT pg_advisory_lock_shared($1::integer, $2::integer)", {lockClass_, id_});
}

std::unique_ptr<Presence> Presence::alone(Connection& database, Kind kind, std::int64_t id) {
  // The exclusive lock keeps rivals out just until the shared one does.
  Transaction transaction(database);
  const Rows got = database.query(
      "SELECT pg_try_advisory_xact_lock($1::integer, $2::integer) AS got", {firstClass + kind, id});
  std::unique_ptr<Presence> presence;
  if (got[0].boolean("got"))
    presence = std::make_unique<Presence>(database, kind, id);
  transaction.commit();
  return presence;
}

Presence::~Presence() {
  try {
    database_.query("SELECT pg_advisory_unlock_shared($1::integer, $2::integer)",
                    {lockClass_, id_});
  } catch (const Fault&) {
    return; // The lock goes with the connection.
  }
}

} // namespace nightjar
