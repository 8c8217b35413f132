// What measuring one program at one revision yields.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace nightjar {

enum class Status {
  Pass,
  WrongOutput,
  WrongExit,
  Crash,
  Timeout,
  MemoryLimit,
  OutputLimit,
  RunawayFork,
  CompileError,
  CompilerCrash,
  CompileTimeout,
  Unbuildable,
};

std::string_view nameOf(Status status);
Status statusNamed(std::string_view name);

/// How early things went wrong. Only a move to an earlier stage is a new failure: a commit that
/// mends a compile error is not to blame for the wrong output that it uncovers.
enum class Stage { Passed, Running, Compiling, Building };
Stage stageOf(Status status);

namespace metric {
constexpr const char* status = "status";
constexpr const char* runInstructions = "run.instructions";
constexpr const char* runTime = "run.time";
constexpr const char* runMemory = "run.memory";
constexpr const char* compileInstructions = "compile.instructions";
constexpr const char* compileTime = "compile.time";
constexpr const char* compileMemory = "compile.memory";
constexpr const char* textSize = "size.text";
} // namespace metric

/// The parts of a measurement that can be asked for. Compiling, and so the size, is always
/// included.
using Aspects = unsigned;
namespace aspect {
/// The status, and the instruction count if the target has one.
constexpr Aspects runCount = 1;
constexpr Aspects compileCount = 2;
/// The status, with time, memory and the target's own metric, from runs made now.
constexpr Aspects runTime = 4;
constexpr Aspects compileTime = 8;
constexpr Aspects all = 15;
} // namespace aspect

struct Samples {
  /// How they were taken. Samples of different methods are never compared.
  std::string method;
  std::vector<double> values;

  bool emulated() const { return method.starts_with("emulated"); }
  /// Of a benchmark; no floor that allows for starting a process applies to these.
  bool isPerIteration() const { return method.ends_with("per iteration"); }
  double median() const;
};

struct FileResult {
  std::string source;
  std::string objectHash;
  std::optional<double> seconds;
  std::optional<double> peakBytes;
  std::optional<double> instructions;
  std::optional<double> textBytes;
};

struct Result {
  std::string test;
  Status status = Status::Pass;
  /// What went wrong, for people.
  std::string detail;
  std::string compilerHash;
  std::string executableHash;
  std::string outputHash;
  /// The key of the count behind run.instructions, under which its functions are stored.
  std::string countKey;
  /// Instructions by function; empty unless a command has loaded them to show them.
  std::map<std::string, std::uint64_t> functions;
  std::map<std::string, Samples> metrics;
  std::vector<FileResult> files;

  /// A hash of everything but the revision that the result depends on.
  std::string context;
  Aspects aspects = 0;
  bool cleanBuild = true;

  /// Two runs did the same work, and their costs can be compared, if this is equal and not empty:
  /// both passed, or both ran to the end with the same wrong output.
  std::string behaviour() const;
  const Samples* find(const std::string& metric) const;
};

/// By test.
using Results = std::map<std::string, Result>;

struct Count {
  std::uint64_t instructions = 0;
  std::map<std::string, std::uint64_t> functions;
};

double median(std::vector<double> values);

} // namespace nightjar
