#include "harness/store/token_store.h"

#include "harness/store/imported_rows.h"
#include "harness/support/error.h"

namespace nightjar {

void TokenStore::add(const std::string& name, const std::string& hash) {
  if (!database_
           .query(
               "INSERT INTO token (name, hash) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1",
               {checkedName(name, "the name of the token"), hash})
           .empty())
    return;
  if (has(hash))
    throw InputError("this token has been added already");
  throw InputError("there is a token named \"{}\"; revoke it, or choose another name", name);
}

void TokenStore::remove(const std::string& name) {
  if (!database_.query("DELETE FROM token WHERE name = $1 RETURNING 1", {name}).empty())
    return;
  Strings names;
  for (const TokenEntry& entry : all())
    names.push_back(entry.name);
  throw InputError("there is no token named \"{}\"{}", name,
                   names.empty() ? "" : suggestion(name, names, "tokens"));
}

std::optional<std::string> TokenStore::nameOf(const std::string& hash) {
  const Rows rows = database_.query("SELECT name FROM token WHERE hash = $1", {hash});
  return rows.empty() ? std::nullopt : std::optional(rows[0].text("name"));
}

std::vector<TokenEntry> TokenStore::all() {
  std::vector<TokenEntry> entries;
  for (const Row& row : database_.query(R"(
           SELECT name, to_char(created AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') AS created
           FROM token ORDER BY name)"))
    entries.push_back({row.text("name"), row.text("created")});
  return entries;
}

} // namespace nightjar
