#include "harness/suite/debian.h"

#include "harness/support/error.h"
#include "harness/support/process.h"

#include <algorithm>
#include <map>

namespace nightjar {
namespace {

bool belongsTo(const Strings& words, const std::string& release) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    return word == release || word == release + "-security" || word == release + "-updates" ||
           word == "stable" || word == "oldstable";
  });
}

std::string thisRelease() {
  if (isFile("/etc/os-release"))
    for (const std::string& line : split(readFile("/etc/os-release"), '\n'))
      if (line.starts_with("VERSION_CODENAME="))
        return replaceAll(line.substr(line.find('=') + 1), "\"", "");
  return "";
}

void writeSourceLists(const Path& folder) {
  std::vector<Path> files = listFolder("/etc/apt/sources.list.d");
  files.emplace_back("/etc/apt/sources.list");
  std::string lines;
  std::string stanzas;
  for (const Path& file : files) {
    if (isFile(file) && file.extension() == ".list")
      lines += sourceEntriesOfList(readFile(file), thisRelease());
    if (isFile(file) && file.extension() == ".sources")
      stanzas += sourceEntriesOfStanzas(readFile(file), thisRelease());
  }
  if (lines.empty() && stanzas.empty())
    throw Fault("/etc/apt names no Debian archive from which to get source packages");
  writeFile(folder / "nightjar.list", lines);
  writeFile(folder / "nightjar.sources", stanzas);
}

Command apt(const std::string& tool, const Path& aptFolder, const Strings& arguments) {
  Command command{.words = {tool}, .folder = aptFolder, .limits = {.seconds = 1800}};
  for (const std::string& option :
       Strings{"Dir::Etc::SourceList=/dev/null",
               "Dir::Etc::SourceParts=" + (aptFolder / "sources").string(),
               "Dir::State::Lists=" + (aptFolder / "lists").string(),
               "Dir::Cache=" + (aptFolder / "cache").string(), "Debug::NoLocking=true",
               "APT::Sandbox::User=root", "Acquire::Retries=2", "Acquire::http::Timeout=30"})
    append(command.words, {"-o", option});
  // The machine's own update hooks work on the system's folders.
  append(command.words, {"-c", aptFolder / "no-hooks.conf"});
  append(command.words, arguments);
  return command;
}

/// Once a process; a failure is remembered, so that a dead network is waited for only once.
void updateLists(const Path& aptFolder) {
  static std::map<Path, std::string> problems;
  if (!problems.contains(aptFolder)) {
    fs::create_directories(aptFolder / "lists/partial");
    fs::create_directories(aptFolder / "cache/archives/partial");
    writeFile(aptFolder / "no-hooks.conf",
              "#clear APT::Update::Pre-Invoke;\n#clear APT::Update::Post-Invoke;\n"
              "#clear APT::Update::Post-Invoke-Success;\n");
    writeSourceLists(aptFolder / "sources");
    const Outcome outcome = run(apt("apt-get", aptFolder, {"-qq", "update"}));
    const bool anyList = std::ranges::any_of(listFolder(aptFolder / "lists"), [](const Path& list) {
      return contains(list.filename().string(), "_Sources");
    });
    problems[aptFolder] =
        anyList ? "" : "apt-get update: " + firstLine(outcome.errors + outcome.describe());
  }
  if (!problems[aptFolder].empty())
    throw Fault("cannot download the list of source packages ({})", problems[aptFolder]);
}

} // namespace

std::string sourceEntriesOfList(const std::string& list, const std::string& release) {
  std::string entries;
  for (const std::string& line : split(list, '\n')) {
    Strings words = splitWords(line.substr(0, line.find('#')));
    if (words.empty() || words[0] != "deb" || !belongsTo(words, release) ||
        !contains(words, "main"))
      continue;
    words[0] = "deb-src";
    entries += join(words, " ") + "\n";
  }
  return entries;
}

std::string sourceEntriesOfStanzas(const std::string& stanzas, const std::string& release) {
  std::string entries;
  std::string stanza;
  bool binary = false;
  bool ours = false;
  for (const std::string& line : split(stanzas + "\n\n", '\n')) {
    const Strings words = splitWords(line);
    if (words.empty()) {
      if (binary && ours)
        entries += stanza + "\n";
      stanza.clear();
      binary = ours = false;
    } else if (words[0] == "Types:") {
      binary = contains(words, "deb");
      stanza += "Types: deb-src\n";
    } else if (!line.starts_with('#')) {
      ours = ours || (words[0] == "Suites:" && belongsTo(words, release));
      stanza += line + "\n";
    }
  }
  return entries;
}

void fetchDebianSource(const std::string& package, const std::string& file, const Path& destination,
                       const Path& aptFolder) {
  updateLists(aptFolder);
  const std::string records =
      run(apt("apt-cache", aptFolder, {"showsrc", "--only-source", "--", package})).output;
  std::string problem = "no version of it in the archive has that file";
  // Several versions share an upstream tarball, and a mirror may serve only one of them.
  for (const std::string& record : split(replaceAll(records, "\n\n", "\f"), '\f')) {
    const std::size_t version = record.find("\nVersion: ");
    if (version == std::string::npos || !contains(splitWords(record), file))
      continue;
    Command command = apt("apt-get", aptFolder,
                          {"-qq", "source", "--download-only", "--tar-only", "--only-source", "--",
                           package + "=" + splitWords(record.substr(version)).at(1)});
    command.folder = destination;
    const Outcome outcome = run(command);
    if (outcome.succeeded() && isFile(destination / file))
      return;
    problem = firstLine(outcome.errors + outcome.describe());
  }
  throw Fault("cannot download {} of Debian's source package {}: {}", file, package, problem);
}

} // namespace nightjar
