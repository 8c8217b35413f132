#include "harness/measure/counter.h"

#include "harness/measure/elf_file.h"
#include "harness/support/error.h"
#include "harness/support/places.h"
#include "harness/support/process.h"
#include "harness/support/tools.h"

#include <algorithm>
#include <cstdio>

namespace nightjar {
namespace {

/// Raise it when the plugin, or the setting in which programs run, starts to count differently.
constexpr int methodVersion = 1;

std::string escapeOption(const Path& path) {
  return replaceAll(path.string(), ",", ",,");
}

std::string supportedVersion(const std::string& qemu) {
  const std::string banner =
      firstLine(runChecked({.words = {qemu, "--version"}}, "ask QEMU for its version"));
  const Strings words = splitWords(banner);
  int major = 0;
  int minor = 0;
  if (words.size() < 3 || std::sscanf(words[2].c_str(), "%d.%d", &major, &minor) != 2)
    throw Fault("cannot read a QEMU version from \"{}\"", banner);
  if (major > 8 || std::pair(major, minor) < std::pair(7, 1))
    throw Fault("{} is QEMU {}, but the counting plugin needs 7.1 to 8.2; Debian 12's package "
                "qemu-user has 7.2",
                qemu, words[2]);
  return words[2];
}

std::string functionAt(const std::vector<ElfFile::Function>& functions, std::uint64_t address) {
  const auto next = std::ranges::upper_bound(functions, address, {}, &ElfFile::Function::address);
  if (next != functions.begin()) {
    // Functions written in assembly often have no size, and reach to the next.
    const ElfFile::Function& function = next[-1];
    if (function.size == 0 ? next != functions.end() : address < function.address + function.size)
      return function.name;
  }
  return "(elsewhere)";
}

} // namespace

Counter::Counter(Strings emulator) : emulator_(std::move(emulator)) {
  emulator_[0] = requireTool(emulator_[0]);
  Strings description = emulator_;
  description[0] = Path(emulator_[0]).filename().string() + " " + supportedVersion(emulator_[0]);
  method_ = fmt::format("plugin {}, {}", methodVersion, join(description, " "));

  // A QEMU that cannot load the plugin must not look like a program that fails.
  const ScratchFolder scratch;
  writeFile(scratch.path() / "empty", "");
  const Outcome trial = run({.words = countProgram({scratch.path() / "empty"}, "/dev/null"),
                             .environment = fixedEnvironment()});
  if (contains(trial.errors, "plugin") || contains(trial.errors, "unknown option"))
    throw Fault("{} cannot load the counting plugin ({}); Debian 12's package qemu-user can",
                emulator_[0], firstLine(trial.errors));
}

Strings Counter::prefix(const Path& countFile, std::string_view options) const {
  Strings words = emulator_;
  append(words, {"-seed", "1", "-plugin",
                 fmt::format("file={},out={}{}", escapeOption(helperPath("nj-count.so")),
                             escapeOption(countFile), options)});
  return words;
}

Strings Counter::countProgram(const Strings& words, const Path& countFile, bool clocked) const {
  Strings command = prefix(countFile, clocked ? ",clock=on" : "");
  append(command, words);
  return command;
}

Strings Counter::countFamily(const Strings& words, const Path& countFile) const {
  // QEMU loads only ELF files. Through a shell's exec, the plugin deals with a script too.
  Strings command = prefix(countFile, ",follow=on");
  append(command, {"-0", "sh", "/bin/sh", "-c", "exec \"$@\"", "sh"});
  append(command, words);
  return command;
}

std::optional<Count> readCount(const Path& countFile, const Path& executable) {
  if (!isFile(countFile))
    return std::nullopt;
  std::vector<ElfFile::Function> functions;
  std::uint64_t linkedStart = 0;
  if (!executable.empty()) {
    const ElfFile file(executable);
    functions = file.functions();
    linkedStart = file.codeStart();
  }
  const std::string records = readFile(countFile);
  if (!records.ends_with('\n'))
    return std::nullopt;
  Count count;
  std::uint64_t loadOffset = 0;
  for (const std::string& record : split(records, '\n')) {
    const Strings fields = splitWords(record);
    if (fields.size() == 2 && fields[0] == "code") {
      loadOffset = std::stoull(fields[1]) - linkedStart;
    } else if (fields.size() == 3 && fields[0] == "block") {
      const std::uint64_t instructions = std::stoull(fields[2]);
      count.instructions += instructions;
      if (!executable.empty())
        count.functions[functionAt(functions, std::stoull(fields[1]) - loadOffset)] += instructions;
    } else {
      return std::nullopt;
    }
  }
  return count;
}

} // namespace nightjar
