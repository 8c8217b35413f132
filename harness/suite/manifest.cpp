#include "harness/suite/manifest.h"

#include "harness/suite/project.h"

#include <fmt/core.h>

#include <set>

namespace nightjar {
namespace {

using Entry = ManifestEntry;
using Row = ManifestRow;

void requirePlainName(const TomlTable& table, const std::string& name) {
  if (name.empty() || contains(name, "/") || name.starts_with('.'))
    table.fail("file", fmt::format("\"{}\" must be a plain file name", name));
}

Download readDownload(const std::string& name, const TomlTable& table) {
  table.allowOnly({"debian", "file", "url", "sha256", "prepare", "needs"});
  if (!table.has("debian") && !table.has("url") && !table.has("sha256") && table.has("prepare")) {
    requirePlainName(table, name);
    return {.name = name, .prepare = table.text("prepare"), .needs = table.texts("needs")};
  }
  if (table.has("debian") == table.has("url"))
    table.fail("", R"(a source needs either "debian" (a source package) or "url")");
  Download download{.name = name,
                    .debianPackage = table.text("debian", ""),
                    .url = table.text("url", ""),
                    .sha256 = table.text("sha256"),
                    .prepare = table.text("prepare", ""),
                    .needs = table.texts("needs")};
  download.file =
      download.url.empty() ? table.text("file") : table.text("file", Path(download.url).filename());
  if (download.sha256.size() != 64 ||
      download.sha256.find_first_not_of("0123456789abcdef") != std::string::npos)
    table.fail("sha256", R"("sha256" must be 64 lower-case hex digits, as sha256sum prints them)");
  requirePlainName(table, name);
  requirePlainName(table, download.file);
  return download;
}

std::vector<Row> readRows(const TomlTable& table, const Path& folder) {
  if (!table.has("for_each"))
    return {Row{}};
  if (table.has("name"))
    table.fail("name", R"(with "for_each", the names come from the list)");
  const Path list = folder / table.text("for_each");
  if (!isFile(list))
    table.fail("for_each", fmt::format("there is no list {}", list.string()));
  std::vector<Row> rows;
  for (const std::string& line : split(readFile(list), '\n'))
    if (const Strings words = splitWords(line); !words.empty() && !words[0].starts_with('#'))
      rows.push_back({words[0], {words.begin() + 1, words.end()}});
  if (rows.empty())
    table.fail("for_each", fmt::format("{} lists no program", list.string()));
  return rows;
}

/// The keys that every kind of table has.
void readCommon(Entry& entry, const std::map<std::string, Download>& downloads) {
  const TomlTable& table = entry.table;
  Program& program = entry.program;
  program.flags = entry.row.fill(table.flags("flags"));
  program.timeout = table.number("timeout", program.timeout, 0.01, 1e6);
  program.memoryLimit = table.bytes("max_memory", program.memoryLimit);
  program.outputLimit = table.bytes("max_output", program.outputLimit);
  program.processLimit = table.integer("max_processes", program.processLimit, 1, 100000);
  for (const std::string& used : table.texts("uses")) {
    if (!downloads.contains(used))
      table.fail("uses", fmt::format("there is no [source.{}]", used));
    entry.downloads.push_back(downloads.at(used));
    entry.downloads.back().prepare = entry.row.fill(entry.downloads.back().prepare);
  }
}

Entry readProject(const TomlTable& table, const SuiteReference& suite,
                  const std::map<std::string, Download>& downloads) {
  constexpr double defaultTimeout = 600;
  checkProject(table);
  Entry entry{.table = table,
              .program = {.test = suite.name,
                          .folder = suite.folder,
                          .timeout = defaultTimeout,
                          .kind = Program::Kind::LitTest}};
  readCommon(entry, downloads);
  return entry;
}

Entry readEntry(const TomlTable& table, const Row& row, Program::Kind kind,
                const SuiteReference& suite, const std::map<std::string, Download>& downloads) {
  Strings keys = {"name",    "for_each",  "sources",    "exclude",        "uses",         "flags",
                  "c_flags", "cxx_flags", "libs",       "compile_sample", "args",         "inputs",
                  "stdin",   "timeout",   "max_memory", "max_output",     "max_processes"};
  if (kind == Program::Kind::Plain)
    append(keys, {"expect", "exit", "filter"});
  else
    keys.emplace_back("link_library");
  table.allowOnly(keys);
  const std::string name = row.name.empty() ? table.text("name") : row.name;
  if (printable(name) != name || name.find_first_of("\n\t") != std::string::npos)
    table.fail("name", "a program's name must not hold control characters");
  if (table.texts("sources").empty())
    table.fail("sources", fmt::format(R"(the program "{0}" needs sources = ["{0}.c"])", name));
  Entry entry{.table = table, .row = row};
  Program& program = entry.program;
  program.test = suite.name + "/" + name;
  program.folder = suite.folder;
  program.kind = kind;
  program.cFlags = row.fill(table.flags("c_flags"));
  program.cxxFlags = row.fill(table.flags("cxx_flags"));
  program.libraries = row.fill(table.texts("libs"));
  // The linker takes the library's main() only if the program has none.
  if (kind == Program::Kind::BenchmarkList && table.boolean("link_library", true))
    append(program.libraries, {"benchmark_main", "benchmark", "pthread"});
  program.arguments = row.fill(table.texts("args"));
  program.expectedExit = table.integer("exit", 0, 0, 255);
  program.filter = row.fill(table.text("filter", ""));
  readCommon(entry, downloads);
  return entry;
}

} // namespace

std::vector<ManifestEntry> readManifest(const SuiteReference& suite) {
  const TomlTable root = TomlTable::load(suite.folder / "suite.toml");
  root.allowOnly({"program", "benchmark", "cmake", "source"});
  std::map<std::string, Download> downloads;
  for (const auto& [name, table] : root.namedTables("source"))
    downloads.emplace(name, readDownload(name, table));
  std::vector<Entry> entries;
  std::set<std::string> tests;
  const auto readTables = [&](const char* key, Program::Kind kind) {
    for (const TomlTable& table : root.tables(key))
      for (const Row& row : readRows(table, suite.folder)) {
        entries.push_back(readEntry(table, row, kind, suite, downloads));
        if (!tests.insert(entries.back().program.test).second)
          table.fail(row.name.empty() ? "name" : "for_each",
                     fmt::format("two programs are named \"{}\"", table.text("name", row.name)));
      }
  };
  readTables("program", Program::Kind::Plain);
  readTables("benchmark", Program::Kind::BenchmarkList);
  if (root.has("cmake") && !entries.empty())
    root.fail("cmake", "a suite with [cmake] has that project's tests only; put the programs in a "
                       "suite of their own");
  if (root.has("cmake"))
    entries.push_back(readProject(root.table("cmake"), suite, downloads));
  if (entries.empty())
    root.fail("program", "there is no [[program]], [[benchmark]] or [cmake]");
  return entries;
}

} // namespace nightjar
