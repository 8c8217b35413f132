// Where a compiler spends its extra instructions: the same count as for a program, on the compiler.
// It takes a compiler that has its symbols, and does the work in the process that is called.
#include "bisect/explain/inquiry.h"
#include "bisect/explain/obstacle.h"
#include "harness/measure/elf_file.h"

namespace nightjar::explain {
namespace {

Count countCompiler(Workshop& workshop, Side side, std::size_t source, const Counter& counter) {
  constexpr double emulationSlowdown = 30;
  workshop.checkTime();
  const Program& program = workshop.program();
  const Driver& driver = workshop.driver(side);
  const Path object = workshop.newPath(".o");
  const Path countFile = workshop.newPath(".counts");
  const Strings words = driver.compileWords(program, program.sources[source], object);
  if (ElfFile(words[0]).functions().empty())
    throw Obstacle(
        "the compiler is a script or has no symbols, so its own functions are not known");
  Command command = driver.command(program, counter.countProgram(words, countFile), object);
  command.limits.seconds *= emulationSlowdown;
  const std::optional<Count> count =
      run(command).succeeded() ? readCount(countFile, words[0]) : std::nullopt;
  if (!count)
    throw Obstacle("the compiler's instructions could not be counted by function");
  return *count;
}

} // namespace

std::string profileCompiler(Inquiry& inquiry) {
  const Change& change = inquiry.lab.change();
  if (change.metric != metric::compileInstructions)
    throw Obstacle("{} is known by file and pass only", change.metric);
  const Counter counter(hostEmulator());
  Sides<Count> counts;
  for (const Side side : bothSides)
    counts[side] = countCompiler(inquiry.lab.workshop(), side, inquiry.firstSuspect(), counter);
  const double growth = double(counts.bad.instructions) - double(counts.good.instructions);
  const std::vector<ExplainedFunction> functions =
      rankByInstructions(counts.good.functions, counts.bad.functions);
  if (growth < (change.after - change.before) * inquiry.share / 2 || functions.empty() ||
      functions[0].name == "(elsewhere)")
    throw Obstacle("the extra instructions are in the compiler's libraries or child processes");
  inquiry.explanation.functions = functions;
  return fmt::format("of the compiler's own functions, {} grew most, with {} of the growth",
                     demangle(functions[0].name),
                     percent(functions[0].instructions.growth() / growth));
}

} // namespace nightjar::explain
