#include "harness/measure/execution.h"

#include "harness/config/pattern.h"
#include "harness/measure/benchmark.h"
#include "harness/measure/board.h"
#include "harness/measure/board_link.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/places.h"
#include "harness/support/process.h"
#include "harness/support/tools.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr const char* programName = "./program";

void furnish(const Path& room, const Program& program, const Path& executable) {
  fs::create_directory(room);
  // A link, not a copy: a file that another thread's child briefly holds open for writing cannot be
  // executed.
  fs::create_hard_link(executable, room / programName);
  for (const std::string& input : program.inputs) {
    fs::create_directories((room / input).parent_path());
    fs::copy_file(program.folder / input, room / input, fs::copy_options::skip_existing);
  }
}

Command makeCommand(const Program& program, const Target& target, const Path& room,
                    const Counter* counter, const Path& countFile) {
  constexpr double emulationSlowdown = 50;
  constexpr std::uint64_t emulatorBytes = 64 << 20;
  Command command{.folder = room,
                  .environment = fixedEnvironment(),
                  .limits = {.seconds = program.timeout,
                             .memoryBytes = program.memoryLimit,
                             .fileBytes = std::max(program.outputLimit, std::uint64_t{1} << 30),
                             .processes = static_cast<std::uint32_t>(program.processLimit),
                             .repeatable = true},
                  .outputBytes = program.outputLimit};
  if (!program.standardInput.empty())
    command.inputFile = program.folder / program.standardInput;
  Strings words = {programName};
  append(words, argumentsOf(program, counter != nullptr));

  if (counter != nullptr || target.runsUnderQemu())
    command.limits.memoryBytes += emulatorBytes;
  if (counter != nullptr) {
    command.words = counter->countProgram(words, countFile, program.isPerIteration());
    // Otherwise the first iteration would pay for the dynamic linker's look-ups.
    if (program.isPerIteration())
      command.environment["LD_BIND_NOW"] = "1";
    if (!target.runsUnderQemu() || program.isPerIteration())
      command.limits.seconds *= emulationSlowdown;
    return command;
  }
  command.words = target.run;
  if (target.run.empty()) {
    command.name = programName;
    command.mayBeInvalid = true;
    words[0] = room / "program";
  } else if (target.runsUnderQemu()) {
    append(command.words, {"-seed", "1"});
  } else {
    // A user's own command may need keys, licences and a home folder.
    command.environment = inheritedEnvironment();
    words[0] = room / "program";
  }
  append(command.words, words);
  return command;
}

std::string applyFilter(const Program& program, std::string output, std::string& complaint) {
  if (program.filter.empty())
    return output;
  Command filter{.words = shell(program.filter),
                 .folder = program.folder,
                 .input = std::move(output),
                 .limits = {.seconds = 600}};
  filter.environment["LC_ALL"] = "C";
  Outcome outcome = run(filter);
  // grep ends with 1 when nothing matches, which is for the comparison to judge. A pipeline ends
  // as its last command does, so only the message tells of a missing program before that.
  const std::string advice = adviceOnMissingTool(outcome.errors);
  if (outcome.ending != Ending::Exited || outcome.code == 126 || outcome.code == 127 ||
      !advice.empty())
    throw Fault("the filter of {} ended with {}: {}{}", program.test, outcome.describe(),
                lastLines(outcome.errors, 3), advice);
  if (!outcome.errors.empty())
    complaint = "\nthe filter said: " + lastLines(outcome.errors, 3);
  return std::move(outcome.output);
}

void judge(const Program& program, const Target& target, Outcome& outcome, Execution& execution) {
  const bool ownRunCommand = !target.run.empty() && !target.runsUnderQemu();
  if (ownRunCommand && outcome.ending == Ending::Exited) {
    if (outcome.code == 127 && contains(outcome.errors, "not found"))
      throw Fault("the run command of the target {} failed: {}{}", target.name,
                  lastLines(outcome.errors, 3), adviceOnMissingTool(outcome.errors));
    if (!target.board && outcome.code == 255 && isSshComplaint(outcome.errors))
      throw Fault("the run command of the target {} lost its connection: {}", target.name,
                  lastLines(outcome.errors, 3));
    outcome.leftProcesses = false; // A simulator's helpers are not the program's children.
  }
  const std::string errors = "\n" + lastLines(outcome.errors, 4);
  execution.status = statusOfEnding(outcome);
  if (execution.status != Status::Pass) {
    execution.detail = outcome.ending == Ending::Exited
                           ? "it ended while processes that it had started were still running"
                           : trim(outcome.describe() + errors);
    return;
  }
  if (!target.pattern.empty()) {
    execution.reading = extractMetric(target.pattern, outcome.output);
    if (!execution.reading)
      execution.reading = extractMetric(target.pattern, outcome.errors);
  }
  std::string complaint;
  outcome.output = applyFilter(program, std::move(outcome.output), complaint);
  const std::string& output = outcome.output;
  // A benchmark's output is full of times.
  execution.outputHash = hashOf(program.isPerIteration() ? "" : output, outcome.code);
  if (outcome.code != program.expectedExit) {
    execution.status = Status::WrongExit;
    execution.detail = trim(
        fmt::format("exit status {}, expected {}{}", outcome.code, program.expectedExit, errors));
  } else if (!program.expectedOutput.empty()) {
    execution.detail = describeMismatch(readFile(program.folder / program.expectedOutput), output);
    if (!execution.detail.empty()) {
      execution.status = Status::WrongOutput;
      execution.detail += complaint;
    }
  }
}

/// The line of `text` that holds `position`, cut to a readable length and in quotes.
std::string lineAround(const std::string& text, std::size_t position) {
  constexpr std::size_t reach = 60;
  if (position >= text.size())
    return "the end of the output";
  const std::size_t lineStart = position == 0 ? 0 : text.rfind('\n', position - 1) + 1;
  const std::size_t start = std::max(lineStart, position - std::min(position, reach));
  const std::size_t end = std::min(text.find('\n', position), position + reach);
  return "\"" + text.substr(start, end - start) + (text[position] == '\n' ? "\\n\"" : "\"");
}

} // namespace

Status statusOfEnding(const Outcome& outcome) {
  switch (outcome.ending) {
  case Ending::Exited:
    return outcome.leftProcesses ? Status::RunawayFork : Status::Pass;
  case Ending::Timeout:
    return Status::Timeout;
  case Ending::MemoryLimit:
    return Status::MemoryLimit;
  case Ending::OutputLimit:
    return Status::OutputLimit;
  case Ending::ProcessLimit:
    return Status::RunawayFork;
  case Ending::Signalled:
  case Ending::NotStarted:
    break;
  }
  return Status::Crash;
}

std::string describeMismatch(std::string expected, const std::string& actual) {
  if (expected == actual)
    return "";
  if (expected.starts_with("\xEF\xBB\xBF"))
    expected.erase(0, 3);
  if (!contains(actual, "\r\n"))
    expected = replaceAll(std::move(expected), "\r\n", "\n");
  if (expected == actual)
    return "";
  if (expected + "\n" == actual)
    return "the output ends with a line break, and the expected output lacks it";
  if (expected.starts_with("\xFF\xFE") && toUtf8(actual) == actual)
    return "the expected output is UTF-16; save it as UTF-8";
  const auto same = std::ranges::mismatch(expected, actual).in1;
  const std::size_t position = same - expected.begin();
  return fmt::format("line {}: expected {}, got {}", std::count(expected.begin(), same, '\n') + 1,
                     lineAround(expected, position), lineAround(actual, position));
}

Execution execute(const Program& program, const Target& target, const Path& executable,
                  const Counter* counter) {
  const ScratchFolder scratch;
  const Path room = scratch.path() / "run";
  const Path countFile = scratch.path() / "counts";
  const bool onBoard = target.board && counter == nullptr;
  if (!onBoard)
    furnish(room, program, executable);
  Outcome outcome =
      onBoard ? runOnBoard(*target.board, program, executable, argumentsOf(program, false))
              : run(makeCommand(program, target, room, counter, countFile));

  Execution execution{.seconds = outcome.seconds,
                      .peakBytes = static_cast<double>(outcome.peakBytes)};
  judge(program, target, outcome, execution);
  if (counter != nullptr && !execution.outputHash.empty())
    execution.count = readCount(countFile, executable);
  if (execution.status == Status::Pass && program.kind != Program::Kind::Plain)
    judgeBenchmarks(program, room, outcome.output, execution);
  else if (program.isPerIteration())
    execution.count.reset();
  if (execution.status != Status::Pass || (counter != nullptr && !execution.count)) {
    removeTree(room); // What the program itself wrote is not a full disk.
    requireFreeSpace(scratch.path());
  }
  return execution;
}

} // namespace nightjar
