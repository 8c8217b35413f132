#include "bisect/explain/explain.h"

#include "bisect/night/night.h"
#include "cli/commands.h"
#include "harness/formats/explanation_json.h"
#include "harness/formats/explanation_text.h"

namespace nightjar::cli {
namespace {

std::int64_t id = 0;
ExplainOptions request;

int explain(const Options& options) {
  Runner runner(loadConfig(options.config));
  const Explanations found = explainRegression(runner, claimRegression(runner, id), request);
  print(options.json ? explainJson(id, found) : renderExplanations(found, colour()));
  return exitDone;
}

void declare(const Command& root) {
  const Command command =
      root.add("explain", "Narrow a regression to its file, function and pass", explain,
               "nightjar explain 3\nnightjar explain 3 --test core/chess --json\n"
               "nightjar explain 4 --reduce");
  addRegressionId(command, id).required();
  command.flag("--reduce", request.reduce, "Shrink the source of a compiler crash with C-Vise");
  command.option("--job", request.job, "NAME", "Explain a change in this job");
  command.option("--test", request.test, "NAME", "Explain a change of this test");
  command.option("--metric", request.metric, "NAME", "Explain a change of this metric");
  command
      .option("--max-seconds", request.seconds, "SECONDS",
              "For the experiments on one change, and again for --reduce (default 1800)")
      .positive();
}

const Declaration declaration(65, declare);

} // namespace
} // namespace nightjar::cli
