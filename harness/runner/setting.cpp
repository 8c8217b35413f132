#include "harness/runner/setting.h"

#include "harness/measure/elf_file.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/parallel.h"

#include <algorithm>

namespace nightjar {

unsigned SessionSetting::threads() const {
  return settings.parallel != 0 ? settings.parallel : processorCount();
}

int SessionSetting::repeats() const {
  if (!plan.wants(aspect::runTime))
    return 0;
  return plan.repeats != 0 ? plan.repeats : settings.repeats;
}

void SessionSetting::report(std::string_view doing, const std::string& what) const {
  log::progress(fmt::format("{}: {} {}", title, doing, what));
}

std::optional<KnownCount> SessionSetting::knownCount(const std::string& key) const {
  return plan.recount ? std::nullopt : findCount(key);
}

std::string SessionSetting::compileCountKey(const Program& program, const std::string& inputsKey,
                                            const std::string& file, const Counter& counter) const {
  return hashOf(build.identity, program.compileKey + inputsKey, file, job.flags, job.target.name,
                job.target.flags, counter.method(), countContext);
}

std::string executableHash(const Path& executable) {
  const ElfFile file(executable);
  // The system's libraries are among the surroundings.
  Hasher libraries;
  for (const std::string& folder : file.libraryPath())
    for (const std::string& library : file.neededLibraries())
      if (isFile(Path(folder) / library))
        libraries.add(hashFile(Path(folder) / library));
  return hashOf(file.loadedHash(), libraries.hex());
}

FileResult describeObject(const std::string& source, const Path& object) {
  FileResult file{source, hashFile(object)};
  if (const ElfFile elf(object); elf.isElf())
    file.textBytes = static_cast<double>(elf.textBytes());
  return file;
}

void sumFiles(Result& result) {
  double textBytes = 0;
  double seconds = 0;
  double peakBytes = 0;
  for (const FileResult& file : result.files) {
    textBytes += file.textBytes.value_or(0);
    seconds += file.seconds.value_or(0);
    peakBytes = std::max(peakBytes, file.peakBytes.value_or(0));
  }
  // Objects for link-time optimisation hold no code yet.
  if (textBytes > 0)
    result.metrics[metric::textSize] = {"executable sections of the objects", {textBytes}};
  if (seconds > 0)
    result.metrics[metric::compileTime] = {"wall clock", {seconds}};
  if (!result.files.empty() && result.files.front().peakBytes)
    result.metrics[metric::compileMemory] = {"peak resident set", {peakBytes}};
}

void takeRunCount(Result& result, const KnownCount& known, const Program& program,
                  const Counter& counter) {
  const auto instructions = static_cast<double>(known.count.instructions);
  result.countKey = known.key;
  result.outputHash = known.outputHash;
  result.metrics[metric::runInstructions] =
      program.isPerIteration()
          ? Samples{counter.method() + ", per iteration", {instructions / 1000}}
          : Samples{counter.method(), {instructions}};
}

} // namespace nightjar
