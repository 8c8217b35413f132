// Shrinks the source of a compiler crash with C-Vise. A smaller source is kept if the bad compiler
// fails on it in the same way and the good one still accepts it.
#include "bisect/explain/obstacle.h"
#include "bisect/explain/reproducer.h"
#include "bisect/explain/script.h"
#include "harness/support/log.h"
#include "harness/support/tools.h"

#include <cmath>

namespace nightjar::explain {
namespace {

/// The command that compiles `file` in the current folder. A build from git is only in place until
/// the other is asked for, so with a `copy` it is linked there, where most compilers work as well.
std::string compileCommand(Workshop& workshop, Side side, const std::string& file,
                           const Path& copy) {
  Strings words = workshop.driver(side).compileWords(workshop.program(), file, "out.o");
  Environment environment = workshop.build(side).environment;
  if (!copy.empty() && workshop.compilerConfig().releases.empty()) {
    const Path live = Path(environment.at("PREFIX")).parent_path();
    const auto options = fs::copy_options::recursive | fs::copy_options::copy_symlinks;
    std::error_code otherDisk;
    fs::copy(live, copy, options | fs::copy_options::create_hard_links, otherDisk);
    if (otherDisk) {
      removeTree(copy);
      fs::copy(live, copy, options);
    }
    words[0] = copy / Path(words[0]).lexically_relative(live);
    environment["PREFIX"] = copy / "prefix";
  }
  Strings command = {"env"};
  for (const auto& [name, value] : environment)
    command.push_back(fmt::format("{}={}", name, value));
  return fmt::format("{} TMPDIR=. {}", shellJoin(command), shellJoin(words));
}

} // namespace

std::string reduce(Inquiry& inquiry, double seconds) {
  Workshop& workshop = inquiry.lab.workshop();
  if (inquiry.lab.symptom() != Symptom::CompileFailure)
    throw Obstacle("only a source that the compiler crashes on or refuses can be reduced");
  const std::size_t source = inquiry.firstSuspect();
  const Compilation& failure = inquiry.lab.compiled(Side::Bad)[source];
  if (failure.step.status == Status::CompileTimeout)
    throw Obstacle("every try would take as long as the compiler's time limit");
  if (!findTool("cvise"))
    throw Obstacle("cvise is missing; install the Debian package cvise");

  const Path folder = workshop.newPath("");
  fs::create_directories(folder / "tmp");
  const Path file = preprocess(workshop, source, folder / "reduced");
  const std::string name = file.filename();
  const std::string original = readFile(file);
  if (contains(original, std::string(1, '\0')))
    throw Obstacle("{} is not text", inquiry.source(source));
  const std::string accepts =
      compileCommand(workshop, Side::Good, name, folder / "good") + " >/dev/null 2>&1\n";
  const std::string fails =
      fmt::format("#!/bin/sh\n{} >messages 2>&1\nstatus=$?\n{} || exit 1\n",
                  compileCommand(workshop, Side::Bad, name, ""), failedAlike(failure, "messages"));
  const Path test = folder / "test.sh";
  const auto holds = [&](const std::string& script) {
    writeFile(test, script);
    fs::permissions(test, fs::perms::owner_all);
    return run({.words = {test},
                .folder = folder,
                .limits = {.seconds = workshop.compileTimeout()}})
        .succeeded();
  };
  const bool asksGood = holds(fails + accepts);
  if (!asksGood && !holds(fails))
    throw Obstacle("the preprocessed source does not fail in the same way");
  if (!asksGood && failure.step.status != Status::CompilerCrash)
    throw Obstacle(
        "the good compiler does not accept the preprocessed source beside the bad one, so "
        "nothing would keep it valid");

  log::note("reducing {} with C-Vise, for at most {:g} s", inquiry.source(source), seconds);
  const double slowestTry =
      10 + 10 * (failure.step.seconds + inquiry.lab.compiled(Side::Good)[source].step.seconds);
  Command command{.words = {"cvise", "--tidy", "--skip-key-off", "--n",
                            std::to_string(workshop.threads()), "--timeout",
                            fmt::format("{:.0f}", std::ceil(slowestTry)), test, name},
                  .folder = folder,
                  .limits = {.seconds = seconds}};
  command.environment["TMPDIR"] = folder / "tmp";
  const Outcome outcome = run(command);
  const std::string reduced = readFile(file);
  if (reduced == original || !holds(fails))
    throw Obstacle("C-Vise found nothing smaller ({}) {}", outcome.describe(),
                   lastLines(outcome.errors, 2));
  inquiry.explanation.reduced = reduced;
  return fmt::format("{} bytes of preprocessed source are now {}{}{}", original.size(),
                     reduced.size(),
                     outcome.succeeded() ? "" : "; C-Vise did not finish: " + outcome.describe(),
                     asksGood ? "" : "; whether the good compiler accepts it is not known");
}

} // namespace nightjar::explain
