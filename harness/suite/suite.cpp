#include "harness/suite/suite.h"

#include "harness/config/toml_table.h"
#include "harness/suite/download.h"
#include "harness/suite/includes.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"

#include <algorithm>

#include <fnmatch.h>

namespace nightjar {
namespace {

/// A line of a `for_each` list. Without a name it leaves every text as it is.
struct Row {
  std::string name;
  Strings rest;

  std::string fill(const std::string& text) const {
    return name.empty() ? text
                        : replaceAll(replaceAll(text, "{name}", name), "{rest}", join(rest, " "));
  }

  /// An item that is just "{rest}" becomes one item for each word.
  Strings fill(const Strings& texts) const {
    Strings filled;
    for (const std::string& text : texts)
      append(filled, !name.empty() && text == "{rest}" ? rest : Strings{fill(text)});
    return filled;
  }
};

struct Entry {
  TomlTable table;
  Row row;
  /// Without its files, which may have to be downloaded first.
  Program program;
  std::vector<Download> downloads;
};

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

Entry readEntry(const TomlTable& table, const Row& row, const SuiteReference& suite,
                const std::map<std::string, Download>& downloads) {
  table.allowOnly({"name", "for_each", "sources", "exclude", "uses", "flags", "libs",
                   "compile_sample", "args", "inputs", "stdin", "expect", "exit", "filter",
                   "timeout", "max_memory", "max_output", "max_processes"});
  const std::string name = row.name.empty() ? table.text("name") : row.name;
  if (printable(name) != name || name.find_first_of("\n\t") != std::string::npos)
    table.fail("name", "a program's name must not hold control characters");
  if (table.texts("sources").empty())
    table.fail("sources", fmt::format(R"(the program "{0}" needs sources = ["{0}.c"])", name));
  Entry entry{.table = table, .row = row};
  Program& program = entry.program;
  program.test = suite.name + "/" + name;
  program.folder = suite.folder;
  program.flags = row.fill(table.flags("flags"));
  program.libraries = row.fill(table.texts("libs"));
  program.arguments = row.fill(table.texts("args"));
  program.expectedExit = table.integer("exit", 0, 0, 255);
  program.filter = row.fill(table.text("filter", ""));
  program.timeout = table.number("timeout", program.timeout, 0.01, 1e6);
  program.memoryLimit = table.bytes("max_memory", program.memoryLimit);
  program.outputLimit = table.bytes("max_output", program.outputLimit);
  program.processLimit = table.integer("max_processes", program.processLimit, 1, 100000);
  for (const std::string& used : table.texts("uses")) {
    if (!downloads.contains(used))
      table.fail("uses", fmt::format("there is no [source.{}]", used));
    entry.downloads.push_back(downloads.at(used));
    entry.downloads.back().prepare = row.fill(entry.downloads.back().prepare);
  }
  return entry;
}

std::vector<Entry> readManifest(const SuiteReference& suite) {
  const TomlTable root = TomlTable::load(suite.folder / "suite.toml");
  root.allowOnly({"program", "source"});
  std::map<std::string, Download> downloads;
  for (const auto& [name, table] : root.namedTables("source"))
    downloads.emplace(name, readDownload(name, table));
  std::vector<Entry> entries;
  std::set<std::string> tests;
  for (const TomlTable& table : root.tables("program"))
    for (const Row& row : readRows(table, suite.folder)) {
      entries.push_back(readEntry(table, row, suite, downloads));
      if (!tests.insert(entries.back().program.test).second)
        table.fail(row.name.empty() ? "name" : "for_each",
                   fmt::format("two programs are named \"{}\"", table.text("name", row.name)));
    }
  if (entries.empty())
    root.fail("program", "there is no [[program]]");
  return entries;
}

/// The files that a pattern names, by name. A file's own name wins over its meaning as a pattern.
Strings expand(const Path& folder, const Path& pattern) {
  if (isFile(folder / pattern))
    return {pattern};
  std::vector<Path> matches = {""};
  for (const Path& part : pattern) {
    std::vector<Path> longer;
    for (const Path& start : matches) {
      if (part.string().find_first_of("*?[") == std::string::npos)
        longer.push_back(start / part);
      else
        for (const Path& entry : listFolder(folder / start))
          if (fnmatch(part.c_str(), entry.filename().c_str(), FNM_PERIOD) == 0)
            longer.push_back(start / entry.filename());
    }
    matches = std::move(longer);
  }
  std::erase_if(matches, [&](const Path& match) { return !isFile(folder / match); });
  return {matches.begin(), matches.end()};
}

Strings findFiles(const TomlTable& table, const std::string& key, const Strings& patterns,
                  const Path& folder) {
  Strings files;
  for (const std::string& pattern : patterns) {
    const Strings matches = expand(folder, pattern);
    if (matches.empty())
      table.fail(key, fmt::format(R"("{}" names "{}", but {} has no such file)", key, pattern,
                                  folder.string()));
    for (const std::string& match : matches)
      if (!contains(files, match))
        files.push_back(match);
  }
  return files;
}

bool staysInside(const Path& path) {
  return path.is_relative() && *path.lexically_normal().begin() != "..";
}

void findProgramFiles(Entry& entry) {
  const TomlTable& table = entry.table;
  Program& program = entry.program;
  const auto files = [&](const char* key) {
    return findFiles(table, key, entry.row.fill(table.texts(key)), program.folder);
  };
  const auto file = [&](const char* key) {
    return table.has(key)
               ? findFiles(table, key, {entry.row.fill(table.text(key))}, program.folder)[0]
               : "";
  };
  program.sources = files("sources");
  for (const std::string& excluded : files("exclude"))
    std::erase(program.sources, excluded);
  if (program.sources.empty())
    table.fail("exclude", "every source is excluded");
  program.compileSample = files("compile_sample");
  for (const std::string& sampled : program.compileSample)
    if (!contains(program.sources, sampled))
      table.fail("compile_sample", fmt::format("\"{}\" is not among the sources", sampled));
  program.standardInput = file("stdin");
  program.expectedOutput = file("expect");
  program.inputs = files("inputs");
  if (!std::ranges::all_of(program.inputs, staysInside))
    table.fail("inputs", "inputs must lie inside the suite's folder");
  for (const std::string& argument : program.arguments)
    if (isFile(program.folder / argument) && staysInside(argument))
      program.inputs.push_back(argument);
}

/// Folders of links in which a suite's own files and some downloads stand side by side. Programs
/// that use the same downloads share a folder, and a failed download is tried only once.
class MergedFolders {
public:
  explicit MergedFolders(Path stateFolder) : stateFolder_(std::move(stateFolder)) {}

  Path folderFor(const Entry& entry) {
    Hasher hasher;
    hasher.add(entry.program.folder.string());
    for (const Download& download : entry.downloads)
      hasher.add(download.name).add(download.key());
    Path merged = stateFolder_ / "sources/merged" / hasher.hex().substr(0, 16);
    if (!problems_.contains(merged)) {
      try {
        merge(entry, merged);
        problems_[merged] = "";
      } catch (const Fault& fault) {
        problems_[merged] = fault.what();
      }
    }
    if (!problems_[merged].empty())
      throw Fault("{}", problems_[merged]);
    return merged;
  }

private:
  void merge(const Entry& entry, const Path& merged) const {
    std::map<std::string, Path> links;
    for (const Path& own : listFolder(entry.program.folder))
      links[own.filename()] = own;
    for (const Download& download : entry.downloads)
      links[download.name] = unpack(download, stateFolder_);
    removeTree(merged);
    fs::create_directories(merged);
    for (const auto& [name, target] : links)
      fs::create_symlink(target, merged / name);
  }

  Path stateFolder_;
  std::map<Path, std::string> problems_;
};

} // namespace

void computeKeys(Program& program) {
  const auto contentOf = [&](const Path& file) {
    return isFile(program.folder / file) ? hashFile(program.folder / file) : "";
  };
  Hasher compiling;
  compiling.add(program.sources).add(program.flags).add(program.libraries);
  for (const Path& file : filesRead(program))
    compiling.add(file.string()).add(contentOf(file));
  for (const std::string& library : program.libraries)
    compiling.add(contentOf(library));
  program.compileKey = compiling.hex();

  Hasher running;
  running.add(program.arguments).add(program.filter).add(program.expectedExit);
  running.add(program.timeout).add(program.processLimit);
  running.add(std::to_string(program.memoryLimit)).add(std::to_string(program.outputLimit));
  running.add(contentOf(program.standardInput)).add(contentOf(program.expectedOutput));
  // An argument may be an absolute path, and a filter may be a script of the suite.
  for (const Strings& names : {program.inputs, program.arguments, splitWords(program.filter)})
    for (const std::string& name : names)
      running.add(name).add(contentOf(name));
  program.runKey = running.hex();
}

Strings checkSuite(const SuiteReference& reference) {
  Strings tests;
  for (Entry& entry : readManifest(reference)) {
    if (entry.downloads.empty())
      findProgramFiles(entry);
    tests.push_back(entry.program.test);
  }
  return tests;
}

Suite loadSuite(const SuiteReference& reference, const Path& stateFolder, const Strings& only) {
  constexpr std::size_t defaultSample = 3;
  std::vector<Entry> entries = readManifest(reference);
  const bool choosesSample = std::ranges::any_of(
      entries, [](const Entry& entry) { return entry.table.has("compile_sample"); });
  Suite suite;
  MergedFolders merged(stateFolder);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Program& program = entries[i].program;
    if (!only.empty() && !contains(only, program.test))
      continue;
    try {
      if (!entries[i].downloads.empty())
        program.folder = merged.folderFor(entries[i]);
    } catch (const Fault& fault) {
      suite.skipped[program.test] = fault.what();
      continue;
    }
    findProgramFiles(entries[i]);
    if (!choosesSample && i < defaultSample)
      program.compileSample = {program.sources.front()};
    computeKeys(program);
    suite.programs.push_back(std::move(program));
  }
  return suite;
}

} // namespace nightjar
