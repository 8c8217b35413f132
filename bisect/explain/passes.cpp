// Which pass: halves over -opt-bisect-limit, which runs only the first N optional passes.
//
// A failure is sought with the bad compiler alone. A cost is not, since every pass changes it: both
// compilers are stopped at the same pass, and the one sought is where their costs part.
//
// The pass at which a change shows may only have made work for a faulty one that cannot be skipped.
// If it leaves the same code in both compilers, it is not blamed.
#include "bisect/explain/inquiry.h"
#include "bisect/explain/line_diff.h"
#include "bisect/explain/obstacle.h"
#include "bisect/explain/pass_log.h"
#include "harness/formats/amounts.h"
#include "harness/measure/elf_file.h"

#include <algorithm>

namespace nightjar::explain {
namespace {

constexpr std::size_t noLimit = 1'000'000'000;

/// How many passes each compiler has run.
using Limits = Sides<std::size_t>;

Strings limitFlags(std::size_t limit) {
  return {"-mllvm", fmt::format("-opt-bisect-limit={}", limit)};
}

std::string describe(const PassRun& run) {
  return run.function.empty() ? run.pass : run.pass + " on " + demangle(run.function);
}

/// Walks both lists at once. Where they differ on both sides, there is no telling which pass
/// answers to which, so the whole stretch is one step.
std::vector<Limits> stepsThrough(const Sides<std::vector<PassRun>>& runs) {
  Sides<Strings> keys;
  for (const Side side : bothSides)
    for (const PassRun& run : runs[side])
      keys[side].push_back(run.key());
  std::vector<Hunk> hunks = findHunks(keys.good, keys.bad);
  hunks.push_back({keys.good.size(), keys.good.size(), keys.bad.size(), keys.bad.size()});
  std::vector<Limits> steps = {{0, 0}};
  for (const Hunk& hunk : hunks) {
    while (steps.back().good < hunk.oldStart)
      steps.push_back({steps.back().good + 1, steps.back().bad + 1});
    if (hunk.oldEnd > hunk.oldStart && hunk.newEnd > hunk.newStart)
      steps.push_back({hunk.oldEnd, hunk.newEnd});
    while (steps.back().good < hunk.oldEnd)
      steps.push_back({steps.back().good + 1, steps.back().bad});
    while (steps.back().bad < hunk.newEnd)
      steps.push_back({steps.back().good, steps.back().bad + 1});
  }
  return steps;
}

class Search {
public:
  explicit Search(Inquiry& inquiry);

  std::string ofFailure();
  std::string ofCost();

private:
  std::optional<Strings> objectsAt(Side side, std::size_t limit);
  Showing showsAt(Side side, std::size_t limit);
  std::optional<double> gapAt(std::size_t step);
  std::map<std::size_t, std::string> dumps(Side side, std::size_t limit,
                                           const std::string& function);
  std::string compareCode(std::size_t step);
  std::string blame(const PassRun& run, std::size_t limit, const std::string& finding);

  Inquiry& inquiry_;
  Lab& lab_;
  std::size_t source_;
  /// The objects among which the source's own is tried.
  Strings context_;
  Sides<std::vector<PassRun>> runs_;
  std::vector<Limits> steps_;
  Sides<std::map<std::size_t, Compilation>> compiled_;
};

Search::Search(Inquiry& inquiry)
    : inquiry_(inquiry), lab_(inquiry.lab), source_(inquiry.firstSuspect()),
      context_(lab_.objects({})) {
  for (const Side side : {Side::Bad, Side::Good}) {
    runs_[side] =
        readPassRuns(lab_.workshop().compile(side, source_, limitFlags(noLimit)).messages);
    if (runs_.bad.empty())
      throw Obstacle(
          "the compiler lists no pass for -mllvm -opt-bisect-limit, which only Clang and "
          "njcc have, and only when they optimise");
  }
  steps_ = stepsThrough(runs_);
  if (!lab_.hasExactCost() && lab_.shows(lab_.objects({source_})) != Showing::Present)
    context_ = lab_.objects(inquiry.suspects);
}

std::optional<Strings> Search::objectsAt(Side side, std::size_t limit) {
  if (!compiled_[side].contains(limit))
    compiled_[side][limit] = lab_.workshop().compile(side, source_, limitFlags(limit));
  const Compilation& limited = compiled_[side].at(limit);
  if (!limited.succeeded())
    return std::nullopt;
  Strings objects = context_;
  objects[source_] = limited.object;
  return objects;
}

Showing Search::showsAt(Side side, std::size_t limit) {
  const std::optional<Strings> objects = objectsAt(side, limit);
  return objects ? lab_.shows(*objects) : Showing::Unclear;
}

/// What the bad compiler's code costs more, as a share of what it does with all passes. Nothing
/// if a compiler, stopped there, gives no working program.
std::optional<double> Search::gapAt(std::size_t step) {
  Sides<std::optional<Strings>> objects;
  for (const Side side : bothSides)
    objects[side] = objectsAt(side, steps_[step][side]);
  if (objects.good && objects.bad &&
      compiled_.good.at(steps_[step].good).hash == compiled_.bad.at(steps_[step].bad).hash)
    return 0;
  Sides<double> costs;
  for (const Side side : bothSides) {
    const std::optional<double> cost = objects[side] ? lab_.cost(*objects[side]) : std::nullopt;
    if (!cost)
      return std::nullopt;
    costs[side] = *cost;
  }
  return (costs.bad - costs.good) / (lab_.growth() * inquiry_.share);
}

std::map<std::size_t, std::string> Search::dumps(Side side, std::size_t limit,
                                                 const std::string& function) {
  // Clang's way, then njcc's.
  for (Strings flags :
       {Strings{"-mllvm", "-print-after-all", "-mllvm", "-filter-print-funcs=" + function},
        Strings{"-mllvm", "-print-after=all"}}) {
    append(flags, limitFlags(limit));
    std::map<std::size_t, std::string> found =
        readDumps(lab_.workshop().compile(side, source_, flags).messages);
    if (!found.empty())
      return found;
  }
  return {};
}

/// For a step in which both run the same pass. Returns a remark, or throws if the pass is innocent.
std::string Search::compareCode(std::size_t step) {
  const PassRun& run = runs_.bad[steps_[step].bad - 1];
  const Strings blamed = inquiry_.explanation.blamedFunctions();
  const std::string function = run.function.empty() && !blamed.empty() ? blamed[0] : run.function;
  if (function.empty())
    return "";
  Sides<std::map<std::size_t, std::string>> code;
  for (const Side side : bothSides)
    code[side] = dumps(side, steps_[step][side], function);
  const auto differsAfter = [&](std::size_t at) -> std::optional<bool> {
    const std::string& good = code.good[steps_[at].good];
    const std::string& bad = code.bad[steps_[at].bad];
    return good.empty() || bad.empty() ? std::nullopt : std::optional(good != bad);
  };
  if (differsAfter(step) == false)
    throw Obstacle(
        "the change shows from {} on (-opt-bisect-limit={}), but that pass leaves the "
        "same code in both compilers; the cause is in a later one that cannot be skipped",
        describe(run), steps_[step].bad);
  bool wasEqual = false;
  for (std::size_t at = 1; at < step; ++at) {
    if (steps_[at].bad == 0 || runs_.bad[steps_[at].bad - 1].function != function ||
        !differsAfter(at).has_value())
      continue;
    const std::string& earlier = runs_.bad[steps_[at].bad - 1].pass;
    if (differsAfter(at) == false)
      wasEqual = true;
    else if (earlier == run.pass)
      return "";
    else
      return "\nits input differs already" + (wasEqual ? ", first after " + earlier : "") +
             ", so the cause may be earlier";
  }
  return "";
}

std::string Search::blame(const PassRun& run, std::size_t limit, const std::string& finding) {
  inquiry_.explanation.pass = {run.pass, run.function, static_cast<int>(limit)};
  return describe(run) + ": " + finding;
}

std::string Search::ofFailure() {
  const std::size_t all = runs_.bad.size();
  if (showsAt(Side::Bad, all) != Showing::Present)
    throw Obstacle("the failure does not show when the compiler lists its passes");
  if (showsAt(Side::Bad, 0) == Showing::Present)
    throw Obstacle(
        "it fails with every optional pass off, so the cause is in the front end or in a "
        "pass that cannot be skipped");
  const std::size_t limit =
      halve(0, all, [&](std::size_t each) { return showsAt(Side::Bad, each); }).second;
  const PassRun& run = runs_.bad[limit - 1];
  const auto step = std::ranges::find_if(steps_, [&](Limits each) { return each.bad >= limit; });
  for (int i = 0; i <= lab_.rechecks(); ++i)
    if (showsAt(Side::Bad, limit - 1) != Showing::Absent ||
        showsAt(Side::Bad, limit) != Showing::Present ||
        showsAt(Side::Good, step->good) == Showing::Present)
      throw Obstacle(
          "around {} (-opt-bisect-limit={}), stopping early breaks the program by itself",
          describe(run), limit);
  const bool inBoth = step->bad == step[-1].bad + 1 && step->good == step[-1].good + 1;
  const std::string remark = inBoth ? compareCode(step - steps_.begin()) : "";
  return blame(run, limit,
               fmt::format("the program works with -opt-bisect-limit={} and fails with {}, of {}{}",
                           limit - 1, limit, all, remark));
}

std::string Search::ofCost() {
  constexpr double opened = 0.5;
  constexpr double clearStep = 1.0 / 3;
  if (runs_.good.empty())
    throw Obstacle("the good compiler lists no pass, so the two cannot be stopped at the same one");
  const std::size_t last = steps_.size() - 1;
  if (gapAt(last).value_or(0) < opened)
    throw Obstacle("the change does not show when the compilers list their passes");
  if (gapAt(0).value_or(0) >= opened)
    throw Obstacle(
        "the costs differ with every optional pass off, so the cause is in the front end "
        "or in a pass that cannot be skipped");
  const std::size_t step = halve(0, last, [&](std::size_t at) {
                             const std::optional<double> gap = gapAt(at);
                             return gap ? showing(*gap >= opened) : Showing::Unclear;
                           }).second;
  const std::optional<double> before = gapAt(step - 1);
  if (!before || *before >= opened)
    throw Obstacle("the change appears at or before -opt-bisect-limit={}, but a compiler that is "
                   "stopped just before gives no working program",
                   steps_[step].bad);
  const double jump = gapAt(step).value_or(0) - *before;
  const auto stays = [&](std::size_t at) { return gapAt(at).value_or(1) >= clearStep; };
  const Limits from = steps_[step - 1];
  const Limits to = steps_[step];
  // Half-optimised code can differ by much for a while, in ways that later passes even out.
  if (jump < clearStep || *before < -opened || !stays((3 * step + last) / 4) ||
      !stays((step + 3 * last) / 4) || to.good - from.good > 1 || to.bad - from.bad > 1)
    throw Obstacle("the bad compiler's code does not fall behind at any one pass");
  const double growth = lab_.growth() * inquiry_.share;
  const std::string& unit = inquiry_.explanation.unit;
  const std::string finding = fmt::format(
      "the bad compiler's code falls behind there by {} {}, and by {} with all passes",
      formatAmount(unit, jump * growth), unit == metric::textSize ? "of code" : "instructions",
      formatAmount(unit, growth));
  if (to.bad == from.bad)
    return blame(runs_.good[from.good], 0, "only the good compiler runs it; " + finding);
  if (to.good == from.good)
    return blame(runs_.bad[from.bad], to.bad, "only the bad compiler runs it; " + finding);
  const std::string remark = compareCode(step);
  return blame(
      runs_.bad[from.bad], to.bad,
      fmt::format("{} (-opt-bisect-limit={}, of {}){}", finding, to.bad, runs_.bad.size(), remark));
}

} // namespace

std::string findPass(Inquiry& inquiry) {
  if (inquiry.lab.symptom() == Symptom::RunReading)
    throw Obstacle("instruction counts do not account for this change, and {} is too noisy to "
                   "halve over passes",
                   inquiry.lab.change().metric);
  if (!ElfFile(inquiry.lab.compiled(Side::Bad)[inquiry.firstSuspect()].object).isElf())
    throw Obstacle(
        "the objects hold no code yet, and passes that run at link time are not limited");
  Search search(inquiry);
  return inquiry.lab.hasExactCost() ? search.ofCost() : search.ofFailure();
}

std::string findCrashingFunction(Inquiry& inquiry) {
  const std::size_t source = inquiry.firstSuspect();
  const std::string function =
      readCrashPlace(inquiry.lab.compiled(Side::Bad)[source].messages).function;
  if (function.empty())
    throw Obstacle("the compiler's messages name no function");
  inquiry.explanation.functions.push_back({function, inquiry.source(source), true});
  return demangle(function) + ", as the compiler's messages say";
}

std::string findCrashingPass(Inquiry& inquiry) {
  const std::size_t source = inquiry.firstSuspect();
  const Compilation& failure = inquiry.lab.compiled(Side::Bad)[source];
  if (const PassRun place = readCrashPlace(failure.messages); !place.pass.empty()) {
    inquiry.explanation.pass = {place.pass, place.function};
    return describe(place) + ", as the compiler's messages say";
  }
  const auto compile = [&](std::size_t limit) {
    return inquiry.lab.workshop().compile(Side::Bad, source, limitFlags(limit));
  };
  const auto isTheSame = [&](const Compilation& other) {
    return !other.succeeded() && other.exitStatus == failure.exitStatus &&
           readFailureMarks(other.messages) == readFailureMarks(failure.messages);
  };
  const Compilation listed = compile(noLimit);
  const std::vector<PassRun> runs = readPassRuns(listed.messages);
  if (runs.empty() || !isTheSame(listed))
    throw Obstacle("the compiler's messages name no pass, and it lists none for -mllvm "
                   "-opt-bisect-limit before it fails");
  if (isTheSame(compile(0)))
    throw Obstacle(
        "it fails with every optional pass off, so the cause is in the front end or in a "
        "pass that cannot be skipped");
  const std::size_t limit = halve(0, runs.size(), [&](std::size_t each) {
                              return showing(isTheSame(compile(each)));
                            }).second;
  const PassRun& run = runs[limit - 1];
  if (limit < runs.size())
    throw Obstacle("it fails only once {} has run (-opt-bisect-limit={}), but not in that pass",
                   describe(run), limit);
  inquiry.explanation.pass = {run.pass, run.function, static_cast<int>(limit)};
  return fmt::format("{}: the last to start, and with -opt-bisect-limit={} it does not fail so",
                     describe(run), limit - 1);
}

} // namespace nightjar::explain
