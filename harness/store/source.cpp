#include "harness/store/source.h"

#include "harness/store/imported_rows.h"
#include "harness/store/imported_store.h"

#include <algorithm>
#include <charconv>

namespace nightjar {

std::string Reference::text() const {
  return (origin == Origin::Nightly ? "n" : "") + std::to_string(id);
}

std::optional<Reference> Reference::parse(std::string_view text) {
  Reference reference;
  if (text.starts_with('n')) {
    reference.origin = Origin::Nightly;
    text.remove_prefix(1);
  }
  const auto [end, error] = std::from_chars(text.begin(), text.end(), reference.id);
  if (error != std::errc() || end != text.end() || reference.id < 0)
    return std::nullopt;
  return reference;
}

std::vector<SourceInfo> listSources(Connection& database) {
  std::vector<SourceInfo> sources;
  for (const ImportedMachine& machine : ImportedStore(database).machines())
    sources.push_back({{Origin::Imported, machine.id}, machine.name, machine.suite, machine.keys});
  for (const Row& row : database.query("SELECT * FROM job"))
    sources.push_back(jobInfoOf(row));
  std::ranges::sort(sources, {}, [](const SourceInfo& source) {
    return std::tie(source.reference.origin, source.group, source.name, source.reference.id);
  });
  return sources;
}

std::unique_ptr<Source> openSource(Connection& database, Reference source) {
  return source.origin == Origin::Imported ? openImportedSource(database, source.id)
                                           : openNightlySource(database, source.id);
}

std::unique_ptr<Source> openSourceOfRun(Connection& database, Reference run) {
  const Rows rows = database.queryBinary(
      run.origin == Origin::Imported ? "SELECT machine_id FROM imported_run WHERE id = $1::bigint"
                                     : "SELECT job_id FROM run WHERE id = $1::bigint",
      {run.id});
  return rows.empty() ? nullptr : openSource(database, {run.origin, rows[0].rawInteger(0)});
}

Keys readDescription(Connection& database, Reference description) {
  const bool imported = description.origin == Origin::Imported;
  const Rows rows = database.query(imported ? "SELECT keys FROM imported_description WHERE id = $1"
                                            : "SELECT name, description FROM machine WHERE id = $1",
                                   {description.id});
  if (rows.empty())
    return {};
  if (imported)
    return keysOf(rows[0]);
  return {{"name", jsonString(rows[0].text("name"))},
          {"description", jsonString(rows[0].text("description"))}};
}

} // namespace nightjar
