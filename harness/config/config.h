// nightjar.toml, checked and with every path made absolute. docs/configuration.md is its reference.
#pragma once

#include "harness/config/executor.h"
#include "harness/config/notify_settings.h"
#include "harness/config/revert_policy.h"
#include "harness/config/target.h"
#include "harness/support/environment.h"
#include "harness/support/files.h"

#include <cstdint>

namespace nightjar {

struct Release {
  std::string name;
  std::string cc;
  /// Empty if it has no C++ compiler.
  std::string cxx;
};

struct CompilerConfig {
  std::string name;
  /// Either a git history…
  std::string repo;
  /// Empty for the branch that the repository's HEAD names.
  std::string branch;
  std::string build;
  /// Fetches a revision ready-made, in place of `build` or before it is tried. It runs in `folder`.
  std::string prebuilt;
  Path folder;
  /// Relative to $PREFIX; empty if the build makes no compiler (bisecting with a script).
  std::string cc;
  /// Relative to $PREFIX; empty if the build makes no C++ compiler.
  std::string cxx;
  Strings paths;
  bool incremental = true;
  double buildTimeout = 24 * 3600;
  std::uint64_t logBytes = 200'000'000;
  RevertPolicy revert;
  /// The page of a commit on its forge, with "{commit}" for the hash; empty to go by `repo`.
  std::string commitUrl;
  /// …or installed compilers, oldest first.
  std::vector<Release> releases;

  /// Added to the environment of the build and of the compiler.
  Environment environment;
  /// Files outside the compiler on which its output depends.
  Strings tools;

  /// "file:line" by key, for mistakes that show only once the repository has been read.
  std::map<std::string, std::string> places;
};

struct SuiteReference {
  Path folder;
  std::string name;
};

struct Job {
  std::string name;
  std::string compiler;
  Target target;
  std::vector<SuiteReference> suites;
  Strings flags;
  /// Imported machines whose series this job can measure, and so bisect.
  Strings machines;
};

/// The smallest changes that count, as fractions.
struct Thresholds {
  double instructions = 0.005;
  double size = 0.005;
  double time = 0.05;

  /// All at `fraction`, except that times, being noisy, keep theirs if it is larger.
  Thresholds setTo(double fraction) const {
    return {fraction, fraction, time > fraction ? time : fraction};
  }
};

struct MeasureSettings {
  int repeats = 3;
  /// Threads for counted work; 0 for one a processor.
  int parallel = 0;
  bool countCompiler = true;
  double compileTimeout = 900;
  /// What one comparison may spend on re-measuring times.
  double confirmSeconds = 600;
};

/// What the search for the culprits of one series may spend.
struct Budget {
  int builds = 1000;
  double seconds = 12 * 3600;
};

struct Config {
  Path file;
  std::vector<CompilerConfig> compilers;
  std::vector<Job> jobs;
  Thresholds thresholds;
  MeasureSettings measure;
  Budget budget;
  std::uint64_t cacheBytes = 20'000'000'000;
  std::uint64_t sourceBytes = 5'000'000'000;
  std::uint64_t logBytes = CompilerConfig().logBytes;
  /// Nothing for the local executor.
  std::optional<SlurmSettings> slurm;
  NotifySettings notify;
};

enum class Jobs { Required, OptionalIfImported };

Config loadConfig(const Path& file, Jobs jobs = Jobs::Required);

/// Whether git would take `repo` for a URL rather than a path.
bool isUrl(const std::string& repo);

} // namespace nightjar
