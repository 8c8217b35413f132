#include "harness/store/retirement_store.h"

#include "harness/store/imported_rows.h"

namespace nightjar {

Timestamp readRetirement(Connection& database, Reference source) {
  const Rows rows = database.queryBinary(source.origin == Origin::Nightly
                                             ? "SELECT retired FROM job WHERE id = $1"
                                             : "SELECT retired FROM imported_machine WHERE id = $1",
                                         {source.id});
  return rows.empty() ? 0 : optionalTimestampOf(rows[0], 0);
}

void writeRetirement(Connection& database, Reference source, Timestamp time) {
  database.query(
      source.origin == Origin::Nightly
          ? "UPDATE job SET retired = nullif($2, '')::timestamptz WHERE id = $1"
          : "UPDATE imported_machine SET retired = nullif($2, '')::timestamptz WHERE id = $1",
      {source.id, time == 0 ? std::string() : timestampText(time)});
}

} // namespace nightjar
