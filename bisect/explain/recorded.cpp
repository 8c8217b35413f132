#include "bisect/explain/recorded.h"

#include "bisect/explain/inquiry.h"
#include "bisect/explain/obstacle.h"

#include <algorithm>

namespace nightjar::explain {

std::string compareRecordedFiles(const Result& good, const Result& bad, Explanation& explanation) {
  if (stageOf(bad.status) >= Stage::Compiling)
    throw Obstacle("it does not build: {}", join(splitWords(bad.detail), " ").substr(0, 200));
  explanation.unit = metric::textSize;
  for (const FileResult& file : bad.files) {
    const auto old = std::ranges::find(good.files, file.source, &FileResult::source);
    if (old != good.files.end() && old->objectHash != file.objectHash)
      explanation.files.push_back({file.source, false, {old->textBytes, file.textBytes}});
  }
  if (explanation.files.size() != 1 || explanation.metric.starts_with("compile."))
    throw Obstacle("the test's own build links it, so objects cannot be mixed; {} of {} differ",
                   explanation.files.size(), bad.files.size());
  explanation.files[0].blamed = true;
  return explanation.files[0].source + ": no other object differs";
}

std::string compareRecordedFunctions(const Result& good, const Result& bad,
                                     Explanation& explanation) {
  if (!explanation.metric.starts_with("run.") || good.functions.empty() || bad.functions.empty())
    throw Obstacle("the test's own build links it, so functions cannot be mixed, and no counts of "
                   "instructions bear on this change");
  double growth = 0;
  for (const auto& [name, count] : bad.functions)
    growth += static_cast<double>(count);
  for (const auto& [name, count] : good.functions)
    growth -= static_cast<double>(count);
  std::vector<ExplainedFunction>& functions = explanation.functions;
  functions = rankByInstructions(good.functions, bad.functions);
  if (growth <= 0)
    throw Obstacle("the program executes no more instructions than before");
  if (functions[0].name == "(elsewhere)")
    throw Obstacle("the extra instructions are in a shared library, or the program has no symbols");
  const double share = functions[0].instructions.growth() / growth;
  functions[0].blamed = share >= 0.5 && explanation.metric == metric::runInstructions;
  return fmt::format("{} has {} of the growth in instructions; its code was not compared",
                     demangle(functions[0].name), percent(share));
}

} // namespace nightjar::explain
