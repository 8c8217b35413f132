#include "harness/measure/benchmark.h"

#include "harness/input/benchmark_results.h"
#include "harness/measure/plugin/instruction_clock.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace nightjar {
namespace {

constexpr const char* resultsFile = "benchmark-results.json";

/// An extended regular expression that matches only `name`.
std::string exactly(const std::string& name) {
  std::string pattern = "^";
  for (const char letter : name) {
    if (contains(R"(.[\()*+?{|^$)", std::string(1, letter)))
      pattern += '\\';
    pattern += letter;
  }
  return pattern + "$";
}

/// The plugin counted the functions over all iterations, the trial ones too.
void scale(Count& count, double instructions) {
  const double share = instructions / std::max(static_cast<double>(count.instructions), 1.0);
  for (auto& [function, executed] : count.functions)
    executed = std::llround(static_cast<double>(executed) * share);
  std::erase_if(count.functions, [](const auto& function) { return function.second == 0; });
  count.instructions = std::llround(instructions);
}

Strings listedBenchmarks(const std::string& output) {
  Strings names;
  for (const std::string& line : split(output, '\n'))
    if (!trim(line).empty() && printable(line) == line && !contains(names, line))
      names.push_back(line);
  return names;
}

} // namespace

Strings argumentsOf(const Program& program, bool counted) {
  Strings arguments;
  // Without a unit, which releases before 1.8 would refuse.
  if (program.kind == Program::Kind::Benchmark)
    arguments = {"--benchmark_min_time=0.1"};
  append(arguments, program.arguments);
  if (program.kind == Program::Kind::BenchmarkList)
    arguments.emplace_back("--benchmark_list_tests=true");
  if (program.kind != Program::Kind::Benchmark)
    return arguments;
  // The file is safe from what the program prints, but a board sends back only the output.
  append(arguments, {"--benchmark_filter=" + exactly(program.member), "--benchmark_format=json",
                     std::string("--benchmark_out=") + resultsFile, "--benchmark_out_format=json"});
  if (counted)
    append(arguments, {"--benchmark_min_time=0.5", "--benchmark_repetitions=1"});
  return arguments;
}

void judgeBenchmarks(const Program& program, const Path& room, const std::string& output,
                     Execution& execution) {
  std::optional<Count> count = std::exchange(execution.count, std::nullopt);
  const auto fail = [&](std::string detail) {
    execution.status = Status::WrongOutput;
    execution.outputHash = hashOf(detail);
    execution.detail = std::move(detail);
  };
  if (program.kind == Program::Kind::BenchmarkList) {
    execution.benchmarks = listedBenchmarks(output);
    if (execution.benchmarks.empty())
      fail("the program lists no benchmarks");
    return;
  }
  const std::string text = isFile(room / resultsFile) ? readFile(room / resultsFile) : output;
  std::vector<BenchmarkResult> results;
  try {
    if (!trim(text).empty())
      results = readBenchmarkResults(text, "its results");
  } catch (const InputError& error) {
    fail(error.what());
    return;
  }
  const auto result = std::ranges::find(results, program.member, &BenchmarkResult::name);
  if (result == results.end()) {
    fail("the program reports no such benchmark");
    return;
  }
  if (result->failed) {
    fail("the benchmark reports an error: " + result->message);
    return;
  }
  if (result->repetitions.empty()) {
    execution.detail = "skipped: " + result->message;
    return;
  }
  std::vector<double> real;
  std::vector<double> cpu;
  for (const BenchmarkResult::Repetition& repetition : result->repetitions) {
    real.push_back(repetition.realSeconds);
    cpu.push_back(repetition.cpuSeconds);
  }
  execution.iteration = {.seconds = median(real)};
  if (!count || count->instructions == 0)
    return;
  // A loop that was optimised away still needs a count that a later one can be a multiple of.
  const double instructions = median(cpu) * 1e9 / plugin::nanosecondsPerInstruction;
  execution.iteration->thousandths = std::max(std::llround(instructions * 1000), 1LL);
  scale(*count, instructions);
  execution.count = std::move(count);
}

} // namespace nightjar
