#include "harness/store/commit_store.h"

#include "harness/store/imported_rows.h"
#include "harness/store/orders.h"
#include "harness/support/places.h"
#include "harness/toolchain/compiler.h"
#include "harness/toolchain/git.h"

#include <algorithm>
#include <array>

namespace nightjar {
namespace {

/// How far back a history is copied, and a range is followed.
constexpr std::size_t farthest = 3000;
constexpr std::string_view usualPath = "/commit/{commit}";

/// A repository on this machine has the forge of the one that it was cloned from.
std::string forgeOfRepository(const std::string& origin) {
  const std::string folder = origin.starts_with("file://") ? origin.substr(7) : origin;
  if (isUrl(folder))
    return forgeOf(folder);
  if (!isFolder(folder))
    return "";
  return forgeOf(trim(run(gitCommand(folder, {"config", "--get", "remote.origin.url"})).output));
}

std::string forgeOfCompiler(const CompilerConfig& config) {
  return config.commitUrl.empty() ? forgeOfRepository(config.repo) : config.commitUrl;
}

} // namespace

bool mayBeCommit(const std::string& name) {
  return name.size() >= 7 && name.size() <= 64 &&
         name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string Commit::url() const {
  return replaceAll(forge, "{commit}", revision);
}

std::string forgeOf(const std::string& origin) {
  const std::size_t mark = origin.find("://");
  const std::string scheme = mark == std::string::npos ? "" : origin.substr(0, mark);
  const bool isWeb = scheme == "http" || scheme == "https";
  if (!isWeb && !contains(Strings{"", "ssh", "git"}, scheme))
    return "";
  const std::string rest = scheme.empty() ? origin : origin.substr(mark + 3);
  const std::size_t end = rest.find(scheme.empty() ? ':' : '/');
  if (end == std::string::npos || rest.find('/') < end)
    return "";
  std::string host = rest.substr(0, end);
  host.erase(0, host.rfind('@') + 1);
  if (!isWeb)
    host = host.substr(0, host.find(':'));
  std::string path = rest.substr(end + 1);
  path.erase(path.find_last_not_of('/') + 1);
  path.erase(0, path.find_first_not_of('/'));
  if (path.ends_with(".git"))
    path.resize(path.size() - 4);
  if (host.empty() || path.empty() ||
      (host + path).find_first_of("?#@\\\"<> \t\r\n") != std::string::npos)
    return "";

  const std::string site = fmt::format("{}://{}/", isWeb ? scheme : "https", host);
  if (host == "gcc.gnu.org" || host == "sourceware.org")
    return site + "git/?p=" + path.substr(path.rfind('/') + 1) + ".git;a=commit;h={commit}";
  if (host.ends_with(".googlesource.com"))
    return site + path + "/+/{commit}";
  if (host == "bitbucket.org")
    return site + path + "/commits/{commit}";
  if (host == "repo.or.cz")
    return site + path + ".git/commitdiff/{commit}";
  return site + path + (contains(host, "gitlab") ? "/-" : "") + std::string(usualPath);
}

std::string rangeUrl(const Commit& before, const Commit& after) {
  if (before.forge != after.forge || !after.forge.ends_with(usualPath))
    return "";
  return fmt::format("{}/compare/{}...{}",
                     after.forge.substr(0, after.forge.size() - usualPath.size()), before.revision,
                     after.revision);
}

void CommitStore::record(const Path& repository, const std::string& forge, const Strings& commits,
                         bool withAncestors) {
  if (commits.empty())
    return;
  Strings words = {"log", "--no-show-signature", "--encoding=UTF-8", "--ignore-missing",
                   "--format=%H%n%P%n%an <%ae>%n%at%n%s"};
  append(words, withAncestors ? Strings{"--first-parent", fmt::format("-{}", farthest), "--stdin"}
                              : Strings{"--no-walk", "--stdin"});
  Command log = gitCommand(repository, words);
  log.input = join(commits, "\n") + "\n";
  const Strings lines = split(run(log).output, '\n');
  std::array<Strings, 5> columns;
  for (std::size_t i = 0; i < lines.size() - lines.size() % columns.size(); ++i)
    columns.at(i % columns.size()).push_back(lines[i]);
  database_.query(R"(
      INSERT INTO known_commit
      SELECT hash, split_part(parents, ' ', 1), author,
             to_timestamp(CASE WHEN date ~ '^[0-9]{1,11}$' THEN date::float8 ELSE 0 END), subject, $6
      FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[])
           AS given (hash, parents, author, date, subject)
      WHERE NOT EXISTS (SELECT FROM known_commit known
                        WHERE known.hash = given.hash AND $6 IN ('', known.forge))
      ORDER BY hash
      ON CONFLICT (hash) DO UPDATE SET forge = excluded.forge)",
                  {columns[0], columns[1], columns[2], columns[3], columns[4], forge});
}

void CommitStore::recordTip(Compiler& compiler) {
  if (!compiler.hasHistory())
    return;
  const std::string forge = forgeOfCompiler(compiler.config());
  database_.query("UPDATE compiler SET forge = $2 WHERE name = $1", {compiler.name(), forge});
  record(compiler.repository().folder(), forge, {compiler.tip()}, true);
}

void CommitStore::recordLine(Compiler& compiler, const Strings& line) {
  if (compiler.hasHistory() && line.size() <= 10 * farthest)
    record(compiler.repository().folder(), forgeOfCompiler(compiler.config()), line, false);
}

void CommitStore::recordOrders() {
  Strings hashes;
  for (const Row& row : database_.query(R"(
           SELECT DISTINCT name FROM imported_order
           WHERE place = 'history' AND name ~ '^[0-9a-f]+$' AND NOT EXISTS (
             SELECT FROM known_commit WHERE hash >= name COLLATE "C" AND hash < name || 'g'))"))
    hashes.push_back(row.text("name"));
  if (hashes.empty())
    return;
  for (const std::string& origin : knownRepositories(database_)) {
    const Path folder =
        isUrl(origin) ? Repository(origin, stateFolder() / "orders").folder() : Path(origin);
    if (!isFolder(folder))
      continue;
    const std::string forge = forgeOfRepository(origin);
    record(folder, forge, hashes, false);
    record(folder, forge, hashes, true);
  }
}

std::vector<Commit> CommitStore::describe(const std::string& compiler, const Strings& names) {
  std::vector<Commit> commits;
  commits.reserve(names.size());
  for (const std::string& name : names)
    commits.push_back({name});
  if (compiler.empty() ? std::ranges::none_of(names, mayBeCommit) : names.empty())
    return commits;
  for (const Row& row : database_.queryBinary(R"(
           SELECT number, found.name, subject, author, date,
                  coalesce((SELECT nullif(forge, '') FROM compiler WHERE name = $1), forge)
           FROM unnest($2::text[]) WITH ORDINALITY AS wanted (name, number),
                LATERAL ((SELECT name COLLATE "C", subject, author, date, '' AS forge FROM revision
                          WHERE $1 <> '' AND compiler = $1 AND name = wanted.name)
                         UNION ALL
                         (SELECT hash, subject, author, date, forge FROM known_commit
                          WHERE hash >= wanted.name COLLATE "C" AND hash < wanted.name || 'g'
                                AND length(wanted.name) >= 7)
                         LIMIT 1) found)",
                                              {compiler, names}))
    commits.at(row.rawInteger(0) - 1) = {std::string(row.raw(1)), std::string(row.raw(2)),
                                         std::string(row.raw(3)), timestampOf(row, 4),
                                         std::string(row.raw(5))};
  return commits;
}

Strings CommitStore::between(const std::string& before, const std::string& after) {
  if (!mayBeCommit(before) || !mayBeCommit(after) || before == after)
    return {};
  const Rows rows = database_.queryBinary(R"(
      WITH RECURSIVE line AS (
        SELECT hash, parent, 1 AS depth FROM known_commit WHERE hash = $2
        UNION ALL
        SELECT older.hash, older.parent, depth + 1
        FROM line, LATERAL (SELECT * FROM known_commit WHERE hash = line.parent LIMIT 1) older
        WHERE line.parent <> $1 AND depth < $3)
      SELECT hash, parent FROM line ORDER BY depth DESC)",
                                          {before, after, farthest});
  Strings line;
  if (!rows.empty() && rows[0].raw(1) == before)
    for (const Row& row : rows)
      line.emplace_back(row.raw(0));
  return line;
}

} // namespace nightjar
