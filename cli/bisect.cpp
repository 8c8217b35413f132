#include "bisect/night/adopt.h"
#include "bisect/probes/one_shot.h"
#include "cli/commands.h"
#include "harness/formats/bisection_report.h"
#include "harness/support/error.h"

namespace nightjar::cli {
namespace {

std::int64_t id = 0;
OneShot request;
Budget given{0, 0};

Budget overridden(Budget budget) {
  return {given.builds > 0 ? given.builds : budget.builds,
          given.seconds > 0 ? given.seconds : budget.seconds};
}

BisectionReport search(const Options& options) {
  if (!request.repo.empty()) {
    if (request.script.empty() && request.value.empty() && request.cc.empty())
      throw InputError("say what to test with --script, --value or --cc");
    request.budget = overridden({});
    return bisectOnce(request);
  }
  if (id == 0)
    throw InputError("give a regression's id, or --repo, --good, --bad and what to test; see "
                     "`nightjar bisect --help`");
  Config config = loadConfig(options.config);
  config.budget = overridden(config.budget);
  Runner runner(std::move(config));
  return bisectById(runner, id);
}

int bisect(const Options& options) {
  const BisectionReport report = search(options);
  print(options.json ? verdictJson(report) : renderVerdict(report, colour()));
  return exitDone;
}

void declare(const Command& root) {
  const Command command = root.add(
      "bisect", "Find the culprit of a regression, or of anything in a git history", bisect,
      "nightjar bisect 3\n"
      "nightjar bisect --repo . --good v1.0 --bad HEAD --build make --script ~/test.sh\n"
      "nightjar bisect --repo . --good v1.0 --bad HEAD --build make --value 'wc -c < app'\n"
      "nightjar bisect --repo ../cc --good v1 --bad v2 --build 'make install prefix=$PREFIX' \\\n"
      "    --cc bin/cc --source hot.c --target armv6 --flags=-O2 --metric run.instructions");
  const Option repo = command.option("--repo", request.repo, "DIR",
                                     "A git repository, with --good and --bad; it is only read");
  addRegressionId(command, id).excludes(repo);
  repo.needs(
      command.option("--good", request.good, "REV", "A revision without the problem").needs(repo));
  repo.needs(command.option("--bad", request.bad, "REV", "A later one with it").needs(repo));
  const Option build =
      command.option("--build", request.build, "CMD", "Run in a checkout first, with $PREFIX set")
          .needs(repo);
  const Option script = command
                            .option("--script", request.script, "CMD",
                                    "The test: exit 0 is good, 125 cannot test, all else bad")
                            .needs(repo);
  command.flag("--flaky", request.flaky, "The script fails only sometimes").needs(script);
  const Option value = command
                           .option("--value", request.value, "CMD",
                                   "Or a command whose last line is a number; lower is better")
                           .needs(repo);
  command
      .flag("--higher-is-better", request.higherIsBetter, "For --value: a fall is the regression")
      .needs(value);
  const Option cc = command
                        .option("--cc", request.cc, "PATH",
                                "Or a compiler in $PREFIX, with --build, --source and --metric")
                        .needs(build);
  cc.needs(command.option("--source", request.source, "FILE", "The program to compile").needs(cc));
  cc.needs(command.option("--metric", request.metric, "M", "status, run.instructions, size.text…")
               .needs(cc));
  command.option("--expect", request.expect, "FILE", "Its expected output").needs(cc);
  command.option("--target", request.target, "T", "native (default), armv6, aarch64, mips64el")
      .needs(cc);
  command.option("--flags", request.flags, "F", "For the compiler, as in --flags='-O2 -g'")
      .needs(cc);
  command.flag("--explain", request.explain, "With --cc, go on to the function and the pass")
      .needs(cc);
  command.flag("--revert", request.revert, "Prepare and test the revert of each culprit")
      .needs(repo);
  command
      .option("--path", request.paths, "PATH", "Only commits that touch it count; may be repeated")
      .needs(repo);
  command
      .option("--max-builds", given.builds, "N",
              "Stop after so many builds, with the range that is left")
      .positive();
  command.option("--max-seconds", given.seconds, "SECONDS", "Or after so much time").positive();
  script.excludes(value).excludes(cc);
  value.excludes(cc);
  command.option("--threshold", request.threshold, "PERCENT", "The smallest change that counts")
      .notNegative()
      .needs(repo);
  command.option("--timeout", request.timeout, "SECONDS", "Stop one run of the command or program")
      .positive()
      .needs(repo);
}

const Declaration declaration(50, declare);

} // namespace
} // namespace nightjar::cli
