#include "bisect/explain/script.h"

#include "bisect/explain/pass_log.h"
#include "harness/measure/benchmark.h"
#include "harness/toolchain/surroundings.h"

#include <cmath>

namespace nightjar::explain {
namespace {

/// Stands for the archive's top in the words of a command.
constexpr char top = '\x01';

constexpr std::string_view opening = R"sh(#!/bin/sh
# usage: ./reproduce.sh [good | bad | CC [CXX]]
# Ends with 1 if the change shows, with 0 if it does not, and with 125 if it cannot tell.
top=$(cd "$(dirname "$0")" && pwd)
out=$top/out
shows() { echo "reproduced: $*"; exit 1; }
absent() { echo "not reproduced: $*"; exit 0; }
cannot() { echo "cannot tell: $*"; exit 125; }
find_tool() { case $1 in /*) echo "$1" ;; */*) echo "$PWD/$1" ;; *) command -v "$1" ;; esac; }
)sh";

constexpr std::string_view building = R"sh(
build() {{
  export PREFIX="$top/build/$1/prefix"
  CC=$PREFIX/{cc} CXX=$PREFIX/{cxx}
  [ ! -e "$top/build/$1/done" ] || return 0
  rm -rf "$top/build/$1" && mkdir -p "$PREFIX" && (
    cd "$top/build/$1" && git clone -q -n -- "${{REPO:-$repo}}" source && cd source &&
      git checkout -q "$1" && git {trust}submodule update -q --init --recursive &&
      JOBS=$(nproc) sh -c {recipe}
  ) >&2 && touch "$top/build/$1/done" || cannot "the compiler does not build"
}}
)sh";

constexpr std::string_view choosing = R"sh(
case ${{1:-bad}} in
  good) {good} ;;
  bad) {bad} ;;
  *) CC=$(find_tool "$1") CXX=$(find_tool "${{2:-{fallback}}}") ;;
esac
[ -x "$CC" ] || cannot "there is no compiler ${{CC:-$1}}"
rm -rf "$out" && mkdir -p "$out/run" && cd "$top"/{folder} || cannot "cannot write to $out"
)sh";

constexpr std::string_view judgingCost = R"sh(
for _ in {repeats}; do measure; done | sort -g | head -n 1 >"$out/measured"
cost=$(cat "$out/measured") limit={limit}
awk -v cost="$cost" 'BEGIN {{ exit !(cost + 0 > 0) }}' || cannot "nothing was measured"
awk -v cost="$cost" -v limit=$limit 'BEGIN {{ exit !(cost + 0 > limit + 0) }}' &&
  shows "$cost {unit}, which is above $limit"
absent "$cost {unit}, which is not above $limit"
)sh";

constexpr std::string_view summingCounts =
    R"sh(awk '$1 == "block" { sum += $3 } END { printf "%.0f\n", sum }' "$out/counts")sh";

std::string quote(const Strings& words) {
  Strings quoted;
  for (const std::string& word : words) {
    Strings parts = split(word + top, top);
    for (std::string& part : parts)
      part = part.empty() && parts.size() > 1 ? "" : shellQuote(part);
    quoted.push_back(join(parts, "\"$top\""));
  }
  return join(quoted, " ");
}

std::string inOut(const std::string& name) {
  return top + ("/out/" + name);
}

std::string secondsText(double seconds) {
  return fmt::format("{:.0f}", std::ceil(seconds));
}

class Writer {
public:
  Writer(Lab& lab, const ScriptPlan& plan)
      : lab_(lab), workshop_(lab.workshop()), plan_(plan), program_(plan.program),
        target_(workshop_.job().target) {}

  std::string write() const;

private:
  std::string chooseCompiler() const;
  std::string compileLine(std::size_t source) const;
  std::string compileAll() const;
  std::string link() const;
  std::string counting(Strings words) const;
  std::string withPattern(std::string_view code) const;
  std::string defineRun() const;
  std::string judgeRun() const;
  std::string judgeCost() const;
  std::pair<std::string, std::string> measuring() const;

  Lab& lab_;
  Workshop& workshop_;
  const ScriptPlan& plan_;
  const Program& program_;
  const Target& target_;
};

std::string Writer::chooseCompiler() const {
  const CompilerConfig& config = workshop_.compilerConfig();
  std::string text =
      fmt::format("export LC_ALL=C SOURCE_DATE_EPOCH={} CCACHE_DISABLE=1\n", sourceDateEpoch);
  for (const auto& [name, value] : config.environment)
    text += fmt::format("export {}={}\n", shellQuote(name), shellQuote(value));
  Sides<std::string> choices;
  for (const Side side : bothSides) {
    const Build& build = workshop_.build(side);
    choices[side] =
        config.releases.empty()
            ? "build " + shellQuote(workshop_.revision(side))
            : fmt::format("CC={} CXX={}", shellQuote(build.cc.string()),
                          shellQuote((build.cxx.empty() ? build.cc : build.cxx).string()));
  }
  if (config.releases.empty())
    text +=
        "repo=" + shellQuote(withoutCredentials(config.repo)) + "\n" +
        fmt::format(building, fmt::arg("cc", shellQuote(config.cc)),
                    fmt::arg("cxx", shellQuote(config.cxx.empty() ? config.cc : config.cxx)),
                    // The submodules of a local repository are often local too.
                    fmt::arg("trust", isUrl(config.repo) ? "" : "-c protocol.file.allow=always "),
                    fmt::arg("recipe", shellQuote(config.build)));
  const bool needsCxx = program_.hasCxxSource() && !workshop_.build(Side::Bad).cxx.empty();
  return text +
         fmt::format(choosing, fmt::arg("good", choices.good), fmt::arg("bad", choices.bad),
                     fmt::arg("fallback", needsCxx ? "" : "$1"),
                     fmt::arg("folder", shellQuote(plan_.folder.string()))) +
         (needsCxx ? "[ -x \"$CXX\" ] || cannot \"name the C++ compiler after the C one\"\n" : "");
}

std::string Writer::compileLine(std::size_t source) const {
  const std::string& name = program_.sources[source];
  const Strings words =
      workshop_.driver(Side::Bad).compileWords(program_, name, inOut(fmt::format("{}.o", source)));
  return (isCxxSource(name) ? "\"$CXX\" " : "\"$CC\" ") + quote({words.begin() + 1, words.end()});
}

std::string Writer::compileAll() const {
  std::string text = "\n";
  for (std::size_t i = 0; i < program_.sources.size(); ++i)
    text += compileLine(i) + " || cannot \"it does not compile\"\n";
  return text;
}

std::string Writer::link() const {
  Strings objects;
  for (std::size_t i = 0; i < program_.sources.size(); ++i)
    objects.push_back(inOut(fmt::format("{}.o", i)));
  const Strings words =
      workshop_.driver(Side::Bad).linkWords(program_, objects, inOut("run/program"));
  return (program_.hasCxxSource() ? "\"$CXX\" " : "\"$CC\" ") +
         quote({words.begin() + 1, words.end()});
}

/// A QEMU command, with the emulator from $PATH and the plugin from the archive.
std::string Writer::counting(Strings words) const {
  for (std::string& word : words)
    word = replaceAll(word, replaceAll(helperPath("nj-count.so"), ",", ",,"),
                      top + std::string("/nj-count.so"));
  return fmt::format("\"$(find_tool {})\" {}", shellQuote(Path(words[0]).filename().string()),
                     quote({words.begin() + 1, words.end()}));
}

/// A filter that can use the target's pattern. Perl reads it as we do, and grep would not.
std::string Writer::withPattern(std::string_view code) const {
  return fmt::format("PATTERN={} perl -ne {}", shellQuote(target_.pattern), shellQuote(code));
}

/// Defines `run`, whose arguments go before the command.
std::string Writer::defineRun() const {
  std::string text = link() + " || cannot \"it does not link\"\n";
  for (const std::string& input : program_.inputs)
    text += fmt::format("mkdir -p {} && cp -- {}\n",
                        quote({inOut("run/" + Path(input).parent_path().string())}),
                        quote({input, inOut("run/" + input)}));
  const bool ownCommand = !target_.run.empty() && !target_.runsUnderQemu();
  Strings words = {ownCommand ? inOut("run/program") : "./program"};
  append(words, argumentsOf(program_, scriptCounts(lab_)));
  std::string command = quote(words);
  if (scriptCounts(lab_))
    command =
        counting(lab_.counter()->countProgram(words, inOut("counts"), program_.isPerIteration()));
  else if (!target_.run.empty())
    command = fmt::format("\"$(find_tool {})\" {} {}", shellQuote(target_.run[0]),
                          quote({target_.run.begin() + 1, target_.run.end()}), command);
  if (!target_.run.empty())
    text += fmt::format("[ -x \"$(find_tool {0})\" ] || cannot {0} is missing\n",
                        shellQuote(target_.run[0]));
  if (!ownCommand)
    command = "env -i LC_ALL=C PATH=/usr/bin:/bin TZ=UTC0 " +
              std::string(program_.isPerIteration() ? "LD_BIND_NOW=1 " : "") + command;
  constexpr std::uint64_t blockBytes = 512;
  return text + fmt::format("\nrun() {{\n  (cd \"$out/run\" && ulimit -f {} && exec \"$@\" {}) \\\n"
                            "    <{} >\"$out/stdout\" 2>\"$out/stderr\"\n}}\n",
                            program_.outputLimit / blockBytes + 1, command,
                            program_.standardInput.empty() ? "/dev/null"
                                                           : quote({program_.standardInput}));
}

std::string Writer::judgeRun() const {
  std::string filters;
  if (!target_.pattern.empty())
    filters += " | " + withPattern("print unless /$ENV{PATTERN}/");
  if (!program_.filter.empty())
    filters += " | sh -c " + shellQuote(program_.filter);
  std::string text = fmt::format(R"sh(
for _ in $(seq {0}); do
  run timeout -k 1 {1}
  status=$?
  cat "$out/stdout"{2} >"$out/actual"
  [ $status != 124 ] || shows "it did not end within {1} s"
  [ $status = {3} ] || shows "exit status $status, expected {3}"
)sh",
                                 lab_.tries(), secondsText(workshop_.runTimeout()), filters,
                                 program_.expectedExit);
  if (program_.isPerIteration())
    text +=
        R"sh(  grep -q '"error_occurred": true' "$out/stdout" && shows "the benchmark reports an error"
)sh";
  else if (!program_.expectedOutput.empty())
    text += R"sh(  diff -a --strip-trailing-cr "$top/expected.txt" "$out/actual" >"$out/diff" ||
    { head -n 20 "$out/diff"; shows "the output is not as expected"; }
)sh";
  return text + "done\nabsent \"the program works\"\n";
}

/// The commands that print one sample, and its unit.
std::pair<std::string, std::string> Writer::measuring() const {
  const std::string& name = lab_.change().metric;
  const bool compiles = lab_.symptom() == Symptom::CompileCost;
  if (lab_.symptom() == Symptom::Size)
    return {R"sh(bytes=0
for size in $(readelf -SW "$out"/*.o | sed -n 's/^.*\] //p' | awk '$7 ~ /X/ { print $5 }'); do
  bytes=$((bytes + 0x$size))
done
echo $bytes)sh",
            "bytes of code"};
  // A sample counts only if the work was done.
  const std::string checked = compiles ? " >&2 || return"
                              : lab_.end(Side::Good).status == Status::WrongExit
                                  ? ""
                                  : fmt::format("\n[ $? = {} ] || return", program_.expectedExit);
  const auto work = [&](const std::string& prefix) {
    return (compiles ? prefix + compileLine(0) : trim("run " + prefix)) + checked + "\n";
  };
  if (name.ends_with(".memory"))
    return {work(R"(env time -f %M -o "$out/memory" )") + R"(tail -n 1 "$out/memory")", "KiB"};
  if (!compiles && program_.isPerIteration())
    return {work("") + R"sh(sed -n 's/.*"cpu_time": \(.*\),/\1/p' "$out/stdout")sh",
            scriptCounts(lab_) ? "an iteration, by a clock that counts instructions"
                               : "an iteration"};
  if (scriptCounts(lab_)) {
    const std::string prefix =
        compiles ? counting(Counter(hostEmulator()).countFamily({}, inOut("counts"))) + " " : "";
    return {work(prefix) + std::string(summingCounts), "instructions"};
  }
  if (!compiles && name == target_.metric)
    return {work("") + R"(cat "$out/stderr" "$out/stdout" | )" +
                withPattern(R"(print "$1\n" if /$ENV{PATTERN}/)") + " | tail -n 1",
            "by the target's metric"};
  return {"start=$(date +%s%N)\n" + work("") + "echo $((($(date +%s%N) - start) / 1000))",
          "microseconds"};
}

std::string Writer::judgeCost() const {
  const auto [commands, unit] = measuring();
  const bool exact = scriptCounts(lab_) || lab_.symptom() == Symptom::Size;
  return "\nmeasure() {\n" + commands + "\n}\n" +
         fmt::format(judgingCost, fmt::arg("repeats", exact ? "1" : "1 2 3 4 5"),
                     fmt::arg("limit", fmt::format("{:.15g}", plan_.limit)),
                     fmt::arg("unit", unit));
}

std::string Writer::write() const {
  const std::string start = std::string(opening) + chooseCompiler();
  switch (lab_.symptom()) {
  case Symptom::CompileFailure:
    return start + fmt::format(R"sh(
timeout -k 1 {} {} >"$out/actual" 2>&1
status=$?
cat "$out/actual"
[ $status != 0 ] || absent "it compiles"
{} && shows "the compiler fails with status $status"
cannot "the compiler fails in another way"
)sh",
                               secondsText(workshop_.compileTimeout()), compileLine(0),
                               failedAlike(plan_.failure, "\"$out/actual\""));
  case Symptom::LinkFailure:
    return start + compileAll() + link() + R"sh( >"$out/actual" 2>&1 && absent "it links"
cat "$out/actual"
shows "it does not link"
)sh";
  case Symptom::RunFailure:
    return start + compileAll() + defineRun() + judgeRun();
  case Symptom::RunCount:
  case Symptom::RunReading:
    return start + compileAll() + defineRun() + judgeCost();
  case Symptom::Size:
  case Symptom::CompileCost:
    break;
  }
  return start + compileAll() + judgeCost();
}

} // namespace

std::string writeScript(Lab& lab, const ScriptPlan& plan) {
  return Writer(lab, plan).write();
}

bool scriptMeasures(const Lab& lab) {
  return !lab.change().isFailure();
}

bool scriptCounts(const Lab& lab) {
  return lab.change().metric == metric::compileInstructions || lab.symptom() == Symptom::RunCount;
}

std::string failedAlike(const Compilation& failure, const std::string& file) {
  std::string condition = fmt::format("[ $status = {} ]", failure.exitStatus);
  for (const std::string& mark : readFailureMarks(failure.messages))
    condition += fmt::format(" && grep -qaF -e {} {}", shellQuote(mark), file);
  return condition;
}

std::string withoutCredentials(const std::string& repo) {
  const std::size_t host = repo.find("://") + 3;
  const std::size_t at = repo.substr(0, repo.find('/', host)).rfind('@');
  return repo.starts_with("http") && at != std::string::npos
             ? repo.substr(0, host) + repo.substr(at + 1)
             : repo;
}

} // namespace nightjar::explain
