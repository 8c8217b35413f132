// The order of the steps for one change, and the rule that a step's trouble is only its own.
#include "bisect/explain/explain.h"
#include "bisect/explain/obstacle.h"
#include "bisect/explain/recorded.h"
#include "bisect/explain/reproducer.h"
#include "harness/support/log.h"

namespace nightjar {
namespace explain {
namespace {

void step(Explanation& explanation, const char* name, const std::function<std::string()>& work) {
  try {
    std::string note = work();
    explanation.steps.push_back({name, true, std::move(note)});
  } catch (const std::runtime_error& error) {
    explanation.steps.push_back({name, false, trim(error.what())});
  }
}

void demangleNames(Explanation& explanation) {
  for (ExplainedFunction& function : explanation.functions)
    function.name = demangle(function.name);
  explanation.pass.function = demangle(explanation.pass.function);
}

/// From the store, unless they are missing there.
Sides<Result> measureEnds(Runner& runner, const Job& job, const Program& program,
                          const Change& change, Aspects aspects) {
  const auto at = [&](const std::string& revision) {
    Result result = runner.measure(revision, job, {&program}, {"probe", aspects}).at(program.test);
    result.functions = runner.runs().functionCounts(result.countKey);
    return result;
  };
  return {at(change.good), at(change.bad)};
}

std::map<std::string, BeforeAfter> compileCounts(Runner& runner, const Job& job,
                                                 const Program& program, const Change& change) {
  if (change.metric != metric::compileInstructions)
    return {};
  const Sides<Result> ends = measureEnds(runner, job, program, change, aspect::compileCount);
  std::map<std::string, BeforeAfter> counts;
  for (const FileResult& good : ends.good.files)
    for (const FileResult& bad : ends.bad.files)
      if (good.source == bad.source && good.instructions && bad.instructions)
        counts[good.source] = {good.instructions, bad.instructions};
  return counts;
}

void explainRecorded(Runner& runner, const Job& job, const Program& program, const Change& change,
                     Explanation& explanation) {
  const Sides<Result> ends = measureEnds(runner, job, program, change, aspect::runCount);
  step(explanation, "file", [&] { return compareRecordedFiles(ends.good, ends.bad, explanation); });
  step(explanation, "function",
       [&] { return compareRecordedFunctions(ends.good, ends.bad, explanation); });
  for (const char* name : {"pass", "disassembly", "reproducer"})
    explanation.steps.push_back({name, false,
                                 "a lit test is built by its own CMake project, so its files "
                                 "cannot be compiled one by one"});
  demangleNames(explanation);
}

void explainByMixing(Runner& runner, const Job& job, const Program& program, const Change& change,
                     const ExplainOptions& options, Explanation& explanation) {
  // Before the workshop is there, since measuring changes which build is in place.
  const std::map<std::string, BeforeAfter> counts = compileCounts(runner, job, program, change);
  Workshop workshop(runner.compiler(job.compiler), job, program, {change.good, change.bad},
                    runner.config().measure);
  // Building the compilers is not what the budget is for.
  for (const Side side : bothSides)
    workshop.build(side);
  workshop.allow(options.seconds);
  Lab lab(workshop, change);
  Inquiry inquiry{lab, explanation, Disassembler(job.target.triple)};
  const bool crashes = lab.symptom() == Symptom::CompileFailure;
  const bool compilesSlowly = lab.symptom() == Symptom::CompileCost;
  if (lab.symptom() == Symptom::RunCount)
    explanation.unit = metric::runInstructions;

  step(explanation, "file",
       [&] { return compilesSlowly ? findCostlyCompiles(inquiry, counts) : findFiles(inquiry); });
  step(explanation, "function", [&] {
    return crashes          ? findCrashingFunction(inquiry)
           : compilesSlowly ? profileCompiler(inquiry)
                            : findFunctions(inquiry);
  });
  step(explanation, "pass", [&] {
    return crashes          ? findCrashingPass(inquiry)
           : compilesSlowly ? timePasses(inquiry)
                            : findPass(inquiry);
  });
  step(explanation, "disassembly", [&] { return addDisassembly(inquiry); });
  demangleNames(explanation);
  if (options.reduce) {
    workshop.allow(options.seconds);
    step(explanation, "reduce", [&] { return reduce(inquiry, options.seconds); });
    workshop.allow(options.seconds);
  }
  step(explanation, "reproducer",
       [&] { return writeReproducer(inquiry, runner.stateFolder() / "reproducers"); });
}

} // namespace
} // namespace explain

Explanation explainChange(Runner& runner, const Job& job, const Program& program,
                          const Change& change, const ExplainOptions& options) {
  Explanation explanation{job.name,    job.target.name, program.test, change.metric,
                          change.good, change.bad,      change.metric};
  try {
    if (program.kind == Program::Kind::LitTest)
      explain::explainRecorded(runner, job, program, change, explanation);
    else
      explain::explainByMixing(runner, job, program, change, options, explanation);
  } catch (const std::runtime_error& error) {
    explanation.steps = {{"file", false, trim(error.what())}};
    for (const char* name : {"function", "pass", "disassembly", "reproducer"})
      explanation.steps.push_back({name, false, "the change was not reproduced"});
  }
  log::clearProgress();
  return explanation;
}

} // namespace nightjar
