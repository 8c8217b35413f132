#include "harness/suite/stand_ins.h"

#include "harness/support/environment.h"
#include "harness/support/hash.h"
#include "harness/support/tools.h"

#include <fmt/core.h>

namespace nightjar {
namespace {

/// The test's own variables stay; those that differ between users would move the count.
std::string underQemu(const Strings& emulator) {
  return fmt::format(R"(/usr/bin/env -u HOME -u PWD -u OLDPWD -u PREFIX PATH={} {} -0 "$0")",
                     shellQuote(fixedEnvironment().at("PATH")), shellJoin(emulator));
}

} // namespace

StandIns::~StandIns() {
  std::error_code gone;
  for (const std::string& executable : replaced_)
    fs::rename(real(executable), buildFolder_ / executable, gone);
}

/// In the same folder, for an executable that finds its libraries or data from there.
Path StandIns::real(const std::string& executable) const {
  return buildFolder_ / (executable + ".real");
}

Path StandIns::countFile(const std::string& executable) const {
  return counts_.path() / hashOf(executable);
}

void StandIns::replace(const std::string& executable, const std::string& command) {
  if (isFile(real(executable)))
    return;
  const Path place = buildFolder_ / executable;
  fs::rename(place, real(executable));
  replaced_.push_back(executable);
  writeFile(place, fmt::format("#!/bin/sh\nexec {} {} \"$@\"\n", command,
                               shellQuote(real(executable).string())));
  fs::permissions(place, fs::perms::owner_exec, fs::perm_options::add);
}

void StandIns::count(const std::string& executable, const Counter& counter) {
  replace(executable, underQemu(counter.countProgram({}, countFile(executable))));
}

void StandIns::runOn(const std::string& executable, const Target& target) {
  Strings words = target.run;
  words.front() = requireTool(words.front());
  if (target.runsUnderQemu()) {
    append(words, {"-seed", "1"});
    replace(executable, underQemu(words));
    return;
  }
  // A user's own command may need keys, licences and a home folder, which lit takes away.
  Strings variables;
  for (const auto& [name, value] : inheritedEnvironment())
    variables.push_back(fmt::format("{}={}", name, value));
  replace(executable, fmt::format("/usr/bin/env {} {}", shellJoin(variables), shellJoin(words)));
}

std::optional<Count> StandIns::takeCount(const Strings& executables) const {
  Count total;
  bool lost = false;
  for (const std::string& executable : executables) {
    if (!isFile(countFile(executable)))
      continue;
    const std::optional<Count> count = readCount(countFile(executable), real(executable));
    fs::remove(countFile(executable));
    lost = lost || !count;
    if (!count)
      continue;
    total.instructions += count->instructions;
    for (const auto& [function, instructions] : count->functions)
      total.functions[function] += instructions;
  }
  return lost || total.instructions == 0 ? std::nullopt : std::optional(total);
}

} // namespace nightjar
