#include "harness/suite/suite.h"

#include "harness/suite/includes.h"
#include "harness/suite/manifest.h"
#include "harness/suite/project.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"

#include <algorithm>

#include <fnmatch.h>

namespace nightjar {
namespace {

using Entry = ManifestEntry;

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
  if (program.kind == Program::Kind::LitTest) {
    findProjectFiles(table, program.folder);
    return;
  }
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
  if (!program.cFlags.empty() || !program.cxxFlags.empty())
    compiling.add(program.cFlags).add(program.cxxFlags);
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
  if (program.kind != Program::Kind::Plain)
    running.add("benchmarks");
  program.runKey = running.hex();
}

bool selects(const Strings& only, const std::string& test) {
  return only.empty() || std::ranges::any_of(only, [&](const std::string& name) {
           return test == name || isBelow(test, name);
         });
}

bool isBelow(const std::string& test, const std::string& group) {
  return test.size() > group.size() && test[group.size()] == '/' && test.starts_with(group);
}

Outline checkSuite(const SuiteReference& reference) {
  Outline outline;
  for (Entry& entry : readManifest(reference)) {
    if (entry.downloads.empty())
      findProgramFiles(entry);
    (entry.program.kind == Program::Kind::Plain ? outline.programs : outline.groups)
        .push_back(entry.program.test);
  }
  return outline;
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
    const auto isMember = [&](const std::string& test) { return isBelow(test, program.test); };
    if (!selects(only, program.test) &&
        (program.kind == Program::Kind::Plain || std::ranges::none_of(only, isMember)))
      continue;
    try {
      if (!entries[i].downloads.empty())
        program.folder = merged.folderFor(entries[i]);
      findProgramFiles(entries[i]);
      if (program.kind == Program::Kind::LitTest)
        loadProject(entries[i].table, program, stateFolder);
    } catch (const Fault& fault) {
      suite.skipped[program.test] = fault.what();
      continue;
    }
    if (program.kind != Program::Kind::LitTest) {
      if (!choosesSample && i < defaultSample)
        program.compileSample = {program.sources.front()};
      computeKeys(program);
    }
    suite.programs.push_back(std::move(program));
  }
  return suite;
}

} // namespace nightjar
