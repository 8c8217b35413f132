#include "harness/runner/lit_session.h"

#include "harness/suite/stand_ins.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/parallel.h"

#include <algorithm>

namespace nightjar {

LitSession::LitSession(const SessionSetting& setting, ProjectTree& tree, std::string inputsKey)
    : setting_(setting), tree_(tree), inputsKey_(std::move(inputsKey)) {}

void LitSession::measure(const Programs& programs, Measured& measured) {
  for (const Program* program : programs) {
    Result& result = measured.results[program->test];
    const auto test = tree_.tests().find(program->member);
    if (tree_.failure().status != Status::Pass)
      result = {.status = tree_.failure().status, .detail = tree_.failure().detail};
    else if (test == tree_.tests().end())
      result = {.status = Status::CompileError,
                .detail = "configured with this compiler, the project has no such test"};
    else
      items_.push_back({*program, test->second, result});
  }
  build();
  const Plan& plan = setting_.plan;
  if (plan.wants(aspect::compileCount) && setting_.settings.countCompiler)
    countCompiles();
  {
    StandIns standIns(tree_.folder());
    addForeignStandIns(standIns);
    for (Item& item : items_)
      time(item, std::max(setting_.repeats(), plan.wants(aspect::runCount) ? 1 : 0));
  }
  if (plan.wants(aspect::runCount) && !setting_.job.target.counter().empty())
    countRuns();
  std::ranges::move(counts_, std::back_inserter(measured.counts));
}

void LitSession::build() {
  const bool timed = setting_.plan.wants(aspect::compileTime);
  if (timed || setting_.plan.recompile)
    for (const Item& item : items_)
      tree_.discard(item.test);
  for (const Item& item : items_) {
    setting_.report("building", item.program.test);
    const Driver::Step step = tree_.build(item.test, timed ? 1 : setting_.threads());
    item.result.status = step.status;
    item.result.detail = step.detail;
  }
  const std::map<std::string, double> seconds =
      timed ? tree_.compileSeconds() : std::map<std::string, double>{};
  for (const Item& item : items_)
    if (item.result.status == Status::Pass)
      describe(item, seconds);
}

void LitSession::describe(const Item& item, const std::map<std::string, double>& seconds) const {
  Result& result = item.result;
  Hasher hasher;
  // A test that has no executable of the project's may well call the compiler itself.
  if (item.test.executables.empty())
    hasher.add(setting_.build.identity);
  for (const std::string& executable : item.test.executables)
    hasher.add(executableHash(tree_.folder() / executable));
  result.executableHash = hasher.hex();
  for (const ProjectTree::Object& object : item.test.objects) {
    FileResult& file =
        result.files.emplace_back(describeObject(object.source, tree_.folder() / object.file));
    if (seconds.contains(object.file))
      file.seconds = seconds.at(object.file);
  }
  sumFiles(result);
}

void LitSession::addForeignStandIns(StandIns& standIns) const {
  if (!setting_.job.target.run.empty())
    for (const std::string& executable : tree_.builtExecutables())
      standIns.runOn(executable, setting_.job.target);
}

void LitSession::time(Item& item, int repeats) const {
  Result& result = item.result;
  const auto add = [&](const std::string& name, const std::string& method, double value) {
    result.metrics[name].method = (setting_.job.target.emulated ? "emulated " : "") + method;
    result.metrics[name].values.push_back(value);
  };
  for (int repeat = 0; repeat < repeats && result.status == Status::Pass; ++repeat) {
    setting_.report("running", item.program.test);
    const LitRun run = tree_.lit().run(item.test.entry, 1);
    result.status = run.status;
    result.detail = run.detail;
    result.outputHash = run.outputHash;
    item.hasCost = run.hasCost;
    if (run.status != Status::Pass)
      return;
    if (run.hasCost)
      add(metric::runTime, run.time.method, run.time.values.front());
    for (const auto& [name, value] : run.numbers)
      add("lit." + name, "lit", value);
  }
}

void LitSession::remember(KnownCount count) {
  const std::lock_guard lock(mutex_);
  counts_.push_back(std::move(count));
}

void LitSession::countCompiles() {
  std::vector<std::function<void()>> tasks;
  for (const Item& item : items_) {
    if (item.program.compileSample.empty() || item.result.files.empty())
      continue;
    const Counter& counter = setting_.counterFor(hostEmulator());
    const ProjectTree::Object& object = item.test.objects.front();
    const std::string key =
        setting_.compileCountKey(item.program, inputsKey_, object.file, counter);
    const auto take = [&](const Count& count) {
      item.result.files.front().instructions = static_cast<double>(count.instructions);
      item.result.metrics[metric::compileInstructions] = {
          fmt::format("{}, on {}", counter.method(), object.source),
          {static_cast<double>(count.instructions)}};
    };
    if (const std::optional<KnownCount> known = setting_.knownCount(key)) {
      take(known->count);
      continue;
    }
    tasks.emplace_back([&, key, take] {
      setting_.report("counting the compiler on", object.source);
      if (std::optional<Count> count = tree_.countCompile(object, counter)) {
        take(*count);
        remember({key, std::move(*count)});
      } else {
        log::warning("{}: the compiler's instructions on {} could not be counted",
                     item.program.test, object.source);
      }
    });
  }
  parallelFor(tasks.size(), setting_.threads(), [&](std::size_t index) { tasks[index](); });
}

void LitSession::countRuns() {
  const Counter& counter = setting_.counterFor(setting_.job.target.counter());
  StandIns standIns(tree_.folder());
  std::vector<std::pair<const Item*, std::string>> tasks;
  bool mayShare = false;
  for (const Item& item : items_) {
    const Strings& executables = item.test.executables;
    if (item.result.status != Status::Pass || !item.hasCost || executables.empty())
      continue;
    const std::string key = hashOf(item.result.executableHash, item.program.runKey, inputsKey_,
                                   counter.method(), setting_.countContext);
    if (const std::optional<KnownCount> known = setting_.knownCount(key)) {
      takeRunCount(item.result, *known, item.program, counter);
      continue;
    }
    for (const std::string& executable : executables)
      standIns.count(executable, counter);
    mayShare = mayShare || executables != Strings{item.test.entry.name};
    tasks.emplace_back(&item, key);
  }
  addForeignStandIns(standIns);
  // Tests that share an executable would share its count, so they take turns.
  parallelFor(tasks.size(), mayShare ? 1 : setting_.threads(), [&](std::size_t index) {
    countRun(*tasks[index].first, tasks[index].second, counter, standIns);
  });
}

void LitSession::countRun(const Item& item, const std::string& key, const Counter& counter,
                          const StandIns& standIns) {
  constexpr double emulationSlowdown = 50;
  setting_.report("counting", item.program.test);
  standIns.takeCount(item.test.executables); // What it counted as another test's tool.
  const LitRun run =
      tree_.lit().run(item.test.entry, setting_.job.target.run.empty() ? emulationSlowdown : 2);
  std::optional<Count> count = standIns.takeCount(item.test.executables);
  if (run.status != Status::Pass) {
    log::warning("{}: no instruction count, because while it is counted the result is {}",
                 item.program.test, nameOf(run.status));
    return;
  }
  if (!count)
    return;
  KnownCount known{key, std::move(*count)};
  takeRunCount(item.result, known, item.program, counter);
  remember(std::move(known));
}

} // namespace nightjar
