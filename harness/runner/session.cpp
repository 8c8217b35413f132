#include "harness/runner/session.h"

#include "harness/measure/board.h"
#include "harness/measure/elf_file.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/parallel.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace nightjar {
namespace {

Path objectPath(const Compiled& compiled, const Program& program, std::size_t index) {
  return compiled.folder.path() /
         fmt::format("{}-{}.o", index, Path(program.sources[index]).stem().string());
}

void takeOutcome(Result& result, const Execution& execution) {
  if (result.status != Status::Pass)
    return;
  result.status = execution.status;
  result.detail = execution.detail;
  result.outputHash = execution.outputHash;
}

bool hasExecutable(const Result& result) {
  return stageOf(result.status) <= Stage::Running;
}

} // namespace

Session::Session(const SessionSetting& setting, std::vector<Item>& items)
    : setting_(setting), items_(items) {}

bool Session::countDecidesStatus(const Item& item) const {
  return setting_.job.target.runsUnderQemu() && setting_.plan.wants(aspect::runCount) &&
         item.program->kind == Program::Kind::Plain;
}

std::vector<KnownCount> Session::measure() {
  const Plan& plan = setting_.plan;
  const Target& target = setting_.job.target;
  if (plan.wants(aspect::compileCount) ||
      std::ranges::any_of(items_, [](const Item& item) { return !item.compiled->done; }))
    driver_.emplace(setting_.build, setting_.job, setting_.settings.compileTimeout);
  compile();

  const int repeats = setting_.repeats();
  for (Item& item : items_)
    if (!countDecidesStatus(item))
      time(item, std::max(repeats, plan.wants(aspect::runCount) ? 1 : 0));

  // The long tasks first, so that the threads end together.
  std::vector<Task> tasks;
  if (plan.wants(aspect::compileCount) && setting_.settings.countCompiler)
    for (Item& item : items_)
      planCompileCount(item, tasks);
  if (plan.wants(aspect::runCount) && !target.counter().empty())
    for (Item& item : items_)
      planRunCount(item, tasks);
  runAll(tasks, false);

  for (Item& item : items_) {
    sumCompileCount(item);
    if (countDecidesStatus(item))
      time(item, repeats);
  }
  return std::move(counts_);
}

void Session::runAll(const std::vector<Task>& tasks, bool alone) const {
  parallelFor(tasks.size(), alone ? 1 : setting_.threads(),
              [&](std::size_t index) { tasks[index](); });
}

void Session::compile() {
  std::vector<std::vector<Driver::Step>> steps(items_.size());
  std::vector<std::atomic<bool>> failed(items_.size());
  std::vector<Task> compiles;
  std::vector<Task> links;
  for (std::size_t i = 0; i < items_.size(); ++i) {
    if (std::exchange(items_[i].compiled->done, true))
      continue;
    steps[i].resize(items_[i].program->sources.size());
    for (std::size_t file = 0; file < steps[i].size(); ++file) {
      compiles.emplace_back([&, i, file] {
        const Program& program = *items_[i].program;
        if (failed[i])
          return;
        setting_.report("compiling", program.test + " " + program.sources[file]);
        steps[i][file] = driver_->compile(program, program.sources[file],
                                          objectPath(*items_[i].compiled, program, file));
        if (steps[i][file].status != Status::Pass)
          failed[i] = true;
      });
    }
    links.emplace_back([&, i] { link(items_[i], steps[i]); });
  }
  runAll(compiles, setting_.plan.wants(aspect::compileTime));
  runAll(links, false);

  for (Item& item : items_) {
    item.result = item.compiled->result;
    // What compiling cost is told once, by the whole program.
    if (item.program->kind == Program::Kind::Benchmark) {
      item.result.metrics.clear();
      item.result.files.clear();
    }
  }
  for (const Item& item : items_) {
    // Times belong to this run alone, not to a later one that uses the executable again.
    Result& kept = item.compiled->result;
    kept.metrics.erase(metric::compileTime);
    kept.metrics.erase(metric::compileMemory);
    for (FileResult& file : kept.files)
      file.seconds = file.peakBytes = std::nullopt;
  }
}

void Session::link(Item& item, const std::vector<Driver::Step>& steps) const {
  const Program& program = *item.program;
  Result& result = item.compiled->result;
  const auto failed = [&](const Driver::Step& step) {
    result.status = step.status;
    result.detail = step.detail;
    return step.status != Status::Pass;
  };
  if (std::ranges::any_of(steps, failed))
    return;

  Strings objects;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    objects.push_back(objectPath(*item.compiled, program, i));
    FileResult& file = result.files.emplace_back(describeObject(program.sources[i], objects[i]));
    if (setting_.plan.wants(aspect::compileTime)) {
      file.seconds = steps[i].seconds;
      file.peakBytes = steps[i].peakBytes;
    }
  }
  setting_.report("linking", program.test);
  if (failed(driver_->link(program, objects, item.compiled->executable())))
    return;
  for (const std::string& object : objects)
    fs::remove(object);
  result.executableHash = executableHash(item.compiled->executable());
  sumFiles(result);
}

void Session::remember(KnownCount count) {
  const std::lock_guard lock(mutex_);
  counts_.push_back(std::move(count));
}

void Session::planRunCount(Item& item, std::vector<Task>& tasks) {
  const Target& target = setting_.job.target;
  const bool native = target.run.empty();
  Result& result = item.result;
  if (item.program->kind == Program::Kind::BenchmarkList ||
      (item.program->isPerIteration() && result.find(metric::runTime) == nullptr))
    return;
  if (result.behaviour().empty() || (native && !ElfFile(item.compiled->executable()).isElf()))
    return;
  const Counter& counter = setting_.counterFor(target.counter());
  const std::string key = hashOf(result.executableHash, item.program->runKey, target.pattern,
                                 counter.method(), setting_.countContext + item.inputsKey);
  if (const std::optional<KnownCount> known = setting_.knownCount(key);
      known && result.status == Status::Pass) {
    takeRunCount(result, *known, *item.program, counter);
    return;
  }
  tasks.emplace_back([=, this, &item, &target, &counter] {
    setting_.report("counting", item.program->test);
    Execution execution = execute(*item.program, target, item.compiled->executable(), &counter);
    if (countDecidesStatus(item)) {
      takeOutcome(item.result, execution);
    } else if (execution.status != item.result.status) {
      log::warning("{}: no instruction count, because under QEMU the result is {}: {}",
                   item.program->test, nameOf(execution.status), firstLine(execution.detail));
      return;
    }
    if (!execution.count)
      return;
    KnownCount known{key, std::move(*execution.count), execution.outputHash,
                     execution.status == Status::Pass};
    if (execution.iteration)
      known.count.instructions = execution.iteration->thousandths;
    takeRunCount(item.result, known, *item.program, counter);
    remember(std::move(known));
  });
}

void Session::planCompileCount(Item& item, std::vector<Task>& tasks) {
  if (!hasExecutable(item.result))
    return;
  for (FileResult& file : item.result.files) {
    if (!contains(item.program->compileSample, file.source))
      continue;
    const Counter& counter = setting_.counterFor(hostEmulator());
    const std::string key =
        setting_.compileCountKey(*item.program, item.inputsKey, file.source, counter);
    if (const std::optional<KnownCount> known = setting_.knownCount(key)) {
      file.instructions = static_cast<double>(known->count.instructions);
      continue;
    }
    tasks.emplace_back([=, this, &item, &file, &counter] {
      setting_.report("counting the compiler on", item.program->test + " " + file.source);
      if (std::optional<Count> count = driver_->countCompile(*item.program, file.source, counter)) {
        file.instructions = static_cast<double>(count->instructions);
        remember({key, std::move(*count)});
      }
    });
  }
}

void Session::sumCompileCount(Item& item) const {
  Strings counted;
  double total = 0;
  for (const FileResult& file : item.result.files) {
    if (file.instructions) {
      counted.push_back(file.source);
      total += *file.instructions;
    }
  }
  // A sum over some of the sample would look like a change.
  if (!counted.empty() && counted.size() == item.program->compileSample.size())
    item.result.metrics[metric::compileInstructions] = {
        fmt::format("{}, on {}", setting_.counterFor(hostEmulator()).method(),
                    counted.size() <= 3 ? join(counted, " ") : "files " + hashOf(counted)),
        {total}};
}

void Session::time(Item& item, int repeats) const {
  const Target& target = setting_.job.target;
  Result& result = item.result;
  std::string label = target.emulated ? "emulated " : "";
  if (target.board && repeats > 0)
    label += fmt::format("on {}: ", describeBoard(*target.board));
  const auto add = [&](const std::string& name, std::string method, double value) {
    result.metrics[name].method = std::move(method);
    result.metrics[name].values.push_back(value);
  };
  for (int repeat = 0; repeat < repeats && result.status == Status::Pass; ++repeat) {
    setting_.report("timing", item.program->test);
    const Execution execution =
        execute(*item.program, target, item.compiled->executable(), nullptr);
    takeOutcome(result, execution);
    if (result.behaviour().empty())
      return;
    if (item.program->kind == Program::Kind::Plain) {
      add(metric::runTime, label + "wall clock", execution.seconds);
    } else if (execution.iteration) {
      add(metric::runTime, label + "wall clock per iteration", execution.iteration->seconds);
    } else {
      return;
    }
    if (execution.peakBytes > 0)
      add(metric::runMemory, label + "peak resident set", execution.peakBytes);
    if (execution.reading)
      add(target.metric, "pattern " + target.pattern, *execution.reading);
    else if (!target.pattern.empty() && repeat == 0 && result.status == Status::Pass &&
             setting_.plan.aspects == aspect::all)
      log::warning("{}: no {}, because the pattern '{}' of the target {} finds no plain number in "
                   "the output",
                   item.program->test, target.metric, target.pattern, target.name);
  }
}

} // namespace nightjar
