#include "bisect/night/blame.h"
#include "bisect/night/night.h"
#include "bisect/probes/one_shot.h"
#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"
#include "harness/support/error.h"

namespace nightjar::cli {
namespace {

std::int64_t id = 0;
OneShot request;

BisectionReport search(const Options& options) {
  if (!request.repo.empty()) {
    if (request.script.empty() && request.value.empty() && request.cc.empty())
      throw InputError("say what to test with --script, --value or --cc");
    return bisectOnce(request);
  }
  if (id == 0)
    throw InputError("give a regression's id, or --repo, --good, --bad and what to test; see "
                     "`nightjar bisect --help`");
  Runner runner(loadConfig(options.config));
  return bisectRegression(runner, claimRegression(runner, id));
}

int bisect(const Options& options) {
  const BisectionReport report = search(options);
  print(options.json ? bisectionJson(report) : renderBisection(report, colour()));
  return exitDone;
}

void declare(const Command& root) {
  const Command command = root.add(
      "bisect", "Find the culprit of a regression, or of anything in a git history", bisect,
      "nightjar bisect 3\n"
      "nightjar bisect --repo . --good v1.0 --bad HEAD --build make --script ./test.sh\n"
      "nightjar bisect --repo . --good v1.0 --bad HEAD --build make --value 'wc -c < app'\n"
      "nightjar bisect --repo ../cc --good v1 --bad v2 --build 'make install prefix=$PREFIX' \\\n"
      "    --cc bin/cc --source hot.c --target armv6 --flags=-O2 --metric run.instructions");
  const Option repo =
      command.option("--repo", request.repo, "DIR", "A git repository; it is only read");
  addRegressionId(command, id).excludes(repo);
  repo.needs(
      command.option("--good", request.good, "REV", "A revision without the problem").needs(repo));
  repo.needs(command.option("--bad", request.bad, "REV", "A later one with it").needs(repo));
  const Option build =
      command.option("--build", request.build, "CMD", "Run in a checkout first, with $PREFIX set")
          .needs(repo);
  const Option script = command
                            .option("--script", request.script, "CMD",
                                    "Exit 0 is good, 125 cannot test, all else bad")
                            .needs(repo);
  command.flag("--flaky", request.flaky, "The script fails only sometimes").needs(script);
  const Option value =
      command.option("--value", request.value, "CMD", "Its last line is a number; lower is better")
          .needs(repo);
  command.flag("--higher-is-better", request.higherIsBetter, "For --value").needs(value);
  const Option cc =
      command.option("--cc", request.cc, "PATH", "The compiler, relative to $PREFIX").needs(build);
  cc.needs(command.option("--source", request.source, "FILE", "The program to compile").needs(cc));
  cc.needs(command.option("--metric", request.metric, "M", "status, run.instructions, size.text…")
               .needs(cc));
  command.option("--expect", request.expect, "FILE", "Its expected output").needs(cc);
  command.option("--target", request.target, "T", "native (default), armv6, aarch64, mips64el")
      .needs(cc);
  command.option("--flags", request.flags, "F", "For the compiler, as in --flags='-O2 -g'")
      .needs(cc);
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
