#include "bisect/explain/reproducer.h"

#include "bisect/explain/obstacle.h"
#include "bisect/explain/script.h"
#include "harness/formats/amounts.h"
#include "harness/formats/explanation_text.h"
#include "harness/suite/includes.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace nightjar::explain {
namespace {

constexpr std::string_view guide = R"(
./reproduce.sh          tries the bad compiler{how}
./reproduce.sh good     tries the good one
./reproduce.sh CC [CXX] tries any other

It ends with 1 if the change shows, with 0 if it does not, and with 125 if it cannot tell, so it
serves `git bisect run` too. A limit on time holds only for the machine that it was measured on;
elsewhere, compare what the script prints for both compilers.

{folder}/ has the sources and inputs. expected.txt and actual.txt are what should have happened
and what did. disassembly/, if it is there, has functions before and after.
)";

std::string fileName(std::string name) {
  constexpr std::size_t longest = 80;
  for (char& letter : name)
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '_' && letter != '.')
      letter = '-';
  return name.substr(0, longest);
}

/// What the link, the run and the filter may read.
std::set<Path> filesNamed(const Program& program) {
  Strings names = program.inputs;
  names.push_back(program.standardInput);
  append(names, program.libraries);
  append(names, program.flags);
  append(names, shellSplit(program.filter).value_or(splitWords(program.filter)));
  return {names.begin(), names.end()};
}

class Archive {
public:
  Archive(Inquiry& inquiry, const std::string& name);

  std::string fill();
  void pack(const Path& file) const;

private:
  void copyIn(const std::set<Path>& files) const;
  void saveScript() const;
  Outcome runScript(Side side) const;
  std::string verify();
  std::string verifyCost();
  void addFindings() const;

  Inquiry& inquiry_;
  Lab& lab_;
  Workshop& workshop_;
  const Program& original_;
  Path top_;
  Parts sources_;
  ScriptPlan plan_;
};

Archive::Archive(Inquiry& inquiry, const std::string& name)
    : inquiry_(inquiry), lab_(inquiry.lab), workshop_(lab_.workshop()),
      original_(workshop_.program()), top_(workshop_.newPath("") / name),
      plan_{"program", original_} {
  const bool ofOneFile =
      lab_.symptom() == Symptom::CompileFailure || lab_.symptom() == Symptom::CompileCost;
  for (std::size_t i = 0; i < original_.sources.size(); ++i)
    if (!ofOneFile || i == inquiry.firstSuspect())
      sources_.push_back(i);
  plan_.failure = lab_.compiled(Side::Bad)[sources_.at(0)];

  // A path that leads out of the suite's folder must stay inside the archive.
  std::set<Path> files = filesRead(original_);
  files.merge(filesNamed(original_));
  std::ptrdiff_t depth = 0;
  for (const Path& file : files)
    depth = std::max(depth, std::ranges::count(file.lexically_normal(), ".."));
  for (; depth > 0; --depth)
    plan_.folder /= "suite";
  fs::create_directories(top_ / plan_.folder / "preprocessed");
}

void Archive::copyIn(const std::set<Path>& files) const {
  for (const Path& file : files) {
    const Path copy = (top_ / plan_.folder / file).lexically_normal();
    if (file.is_absolute() || !isFile(original_.folder / file) || isFile(copy))
      continue;
    fs::create_directories(copy.parent_path());
    fs::copy_file(original_.folder / file, copy);
  }
}

void Archive::saveScript() const {
  writeFile(top_ / "reproduce.sh", writeScript(lab_, plan_));
  fs::permissions(top_ / "reproduce.sh", fs::perms(0755));
}

Outcome Archive::runScript(Side side) const {
  workshop_.checkTime();
  log::progress(fmt::format("explaining {}: trying the reproducer", original_.test));
  const Build& build = workshop_.build(side);
  Command command = workshop_.driver(side).command(
      original_, {"/bin/sh", top_ / "reproduce.sh", build.cc, build.cxx}, top_);
  if (!workshop_.job().target.run.empty() && !workshop_.job().target.runsUnderQemu())
    command.environment.merge(inheritedEnvironment());
  // Generous, since the script may count a compiler; what can hang has a limit of its own in there.
  command.limits.seconds *= 30;
  if (lab_.end(Side::Bad).status == Status::MemoryLimit)
    command.limits.memoryBytes = 2 * original_.memoryLimit;
  return run(command);
}

/// Sets the limit between what the script itself measures.
std::string Archive::verifyCost() {
  Sides<double> measured;
  for (const Side side : bothSides) {
    const Outcome outcome = runScript(side);
    const Path file = top_ / "out/measured";
    measured[side] = isFile(file) ? parseNumber(trim(readFile(file))).value_or(0) : 0;
    if (measured[side] <= 0)
      return fmt::format("with the {} compiler it says: {}", nameOf(side),
                         lastLines(outcome.errors + outcome.output, 3));
  }
  const Change& change = lab_.change();
  const double expected = lab_.hasExactCost() ? lab_.growth() / lab_.amounts().good
                          : change.before > 0 ? change.after / change.before - 1
                                              : 0;
  const double middle = (measured.good + measured.bad) / 2;
  plan_.limit = measured.bad - measured.good > 2 ? std::floor(middle) : middle;
  saveScript();
  writeFile(top_ / "expected.txt", fmt::format("{:.15g}\n", measured.good));
  writeFile(top_ / "actual.txt", fmt::format("{:.15g}\n", measured.bad));
  if (measured.bad / measured.good - 1 > expected / 3)
    return "";
  return "it measures " + formatStep("", measured.good, measured.bad);
}

/// Returns what is wrong with the script, or nothing.
std::string Archive::verify() {
  saveScript();
  if (scriptMeasures(lab_))
    return verifyCost();
  for (const Side side : {Side::Bad, Side::Good}) {
    const Outcome outcome = runScript(side);
    if (side == Side::Bad && isFile(top_ / "out/actual"))
      writeFile(top_ / "actual.txt", readHead(top_ / "out/actual", std::size_t{4} << 20));
    if (outcome.ending != Ending::Exited || outcome.code != (side == Side::Bad ? 1 : 0))
      return fmt::format("with the {} compiler it ends with {}: {}", nameOf(side),
                         outcome.describe(), lastLines(outcome.errors + outcome.output, 3));
  }
  return "";
}

void Archive::addFindings() const {
  const Explanation& explanation = inquiry_.explanation;
  for (const ExplainedFunction& function : explanation.functions) {
    if (function.diff.empty())
      continue;
    const std::string stem = top_ / "disassembly" / fileName(function.name);
    writeFile(stem + ".before.s", function.codeBefore);
    writeFile(stem + ".after.s", function.codeAfter);
    writeFile(stem + ".diff", function.diff);
  }
  const CompilerConfig& config = workshop_.compilerConfig();
  std::string text = fmt::format("compiler  {} {}\ngood      {}\nbad       {}\ntarget    {}\n",
                                 config.name, withoutCredentials(config.repo), explanation.good,
                                 explanation.bad, explanation.target);
  text += fmt::format(guide, fmt::arg("folder", plan_.folder.string()),
                      fmt::arg("how", config.releases.empty()
                                          ? ", which it first builds (from $REPO, if set)"
                                          : ""));
  if (!explanation.reduced.empty()) {
    const std::string name = isCxxSource(inquiry_.source(sources_[0])) ? "reduced.ii" : "reduced.i";
    writeFile(top_ / name, explanation.reduced);
    text += name + " fails in the same way, with the flags in the script.\n";
  }
  writeFile(top_ / "README", text + "\n" + renderExplanations({explanation}, false));
}

/// Returns what is wrong with the script, or nothing.
std::string Archive::fill() {
  copyIn(filesNamed(original_));
  if (scriptCounts(lab_))
    fs::copy_file(helperPath("nj-count.so"), top_ / "nj-count.so");
  std::string expected = lab_.symptom() == Symptom::RunFailure
                             ? fmt::format("exit status {}\n", original_.expectedExit)
                             : "no error\n";
  if (lab_.symptom() == Symptom::RunFailure && !original_.expectedOutput.empty())
    expected = readFile(original_.folder / original_.expectedOutput);
  writeFile(top_ / "expected.txt", expected.substr(expected.starts_with("\xEF\xBB\xBF") ? 3 : 0));

  const Path folder = top_ / plan_.folder;
  plan_.program.sources.clear();
  for (const std::size_t source : sources_) {
    const std::string stem = fileName(Path(original_.sources[source]).stem());
    plan_.program.sources.push_back(
        preprocess(workshop_, source, folder / "preprocessed" / fmt::format("{}-{}", source, stem))
            .lexically_relative(folder));
  }
  std::string problem = verify();
  if (!problem.empty()) {
    // The change may be in the preprocessor, or in the compiler's own headers.
    copyIn(filesRead(original_));
    for (std::size_t i = 0; i < sources_.size(); ++i)
      plan_.program.sources[i] = original_.sources[sources_[i]];
    problem = verify();
  }
  removeTree(top_ / "out");
  addFindings();
  return problem;
}

void Archive::pack(const Path& file) const {
  const Path packed = workshop_.newPath(".tar.gz");
  runChecked({.words = {"tar", "-czf", packed, "--owner=0", "--group=0", "--", top_.filename()},
              .folder = top_.parent_path()},
             "pack the reproducer");
  writeFile(file, readFile(packed));
}

} // namespace

Path preprocess(Workshop& workshop, std::size_t source, const Path& stem) {
  workshop.checkTime();
  const Program& program = workshop.program();
  const Path name = program.sources[source];
  if (isCxxSource(name) || name.extension() == ".c") {
    Path output = stem.string() + (isCxxSource(name) ? ".ii" : ".i");
    const Driver& driver = workshop.driver(Side::Bad);
    Strings words = driver.compileWords(program, name, output);
    *std::find(words.rbegin(), words.rend(), "-c") = "-E";
    if (run(driver.command(program, words, output)).succeeded() && isFile(output))
      return output;
    fs::remove(output);
  }
  Path copy = stem.string() + name.extension().string();
  writeFile(copy, readFile(program.folder / name));
  return copy;
}

std::string writeReproducer(Inquiry& inquiry, const Path& folder) {
  Explanation& explanation = inquiry.explanation;
  const std::string name =
      fmt::format("{}-{}-{}-{}", fileName(explanation.test), fileName(explanation.metric),
                  fileName(shortId(explanation.bad)),
                  hashOf(explanation.job, explanation.test, explanation.good).substr(0, 4));
  Archive archive(inquiry, name);
  const std::string problem = archive.fill();
  const Path file = folder / (name + ".tar.gz");
  archive.pack(file);
  explanation.reproducer = file;
  if (!problem.empty())
    throw Obstacle(
        "{} has the sources and commands, but its script does not tell the two compilers "
        "apart: {}",
        file.string(), problem);
  return file.string() +
         "\nits script shows the change with the bad compiler, and not with the good "
         "one";
}

} // namespace nightjar::explain
