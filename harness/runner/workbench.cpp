#include "harness/runner/workbench.h"

#include "harness/runner/lit_session.h"
#include "harness/runner/session.h"
#include "harness/support/hash.h"
#include "harness/support/tools.h"

#include <algorithm>

namespace nightjar {

const Counter& Workbench::counterFor(const Strings& emulator) {
  std::unique_ptr<Counter>& counter = counters_[emulator];
  if (!counter)
    counter = std::make_unique<Counter>(emulator);
  return *counter;
}

void Workbench::requireTools(const Target& target, const Plan& plan) {
  if (!target.run.empty())
    requireTool(target.run.front());
  if (plan.wants(aspect::runCount) && !target.counter().empty())
    counterFor(target.counter());
}

Measured Workbench::measure(const Assignment& assignment, const CountFinder& findCount) {
  requireTools(assignment.job.target, assignment.plan);
  const SessionSetting setting{.job = assignment.job,
                               .build = assignment.build,
                               .plan = assignment.plan,
                               .settings = settings_,
                               .title = assignment.title,
                               .countContext = assignment.countContext,
                               .findCount = findCount,
                               .counterFor = [this](const Strings& emulator) -> const Counter& {
                                 return counterFor(emulator);
                               }};
  Programs compiled;
  std::map<std::string, Programs> byProject;
  for (const Program& program : assignment.programs)
    (program.project ? byProject[program.compileKey] : compiled).push_back(&program);
  Measured measured;
  if (!compiled.empty())
    measured = measureCompiled(setting, assignment, compiled);
  for (const auto& [key, tests] : byProject) {
    const std::string& inputs = assignment.inputsKeys.at(tests.front()->test);
    ProjectTree& tree = trees_.get(*tests.front(), assignment.build, assignment.job, inputs);
    trees_.blameCompiler(tree, *tests.front());
    LitSession(setting, tree, inputs).measure(tests, measured);
  }
  return measured;
}

Measured Workbench::measureCompiled(const SessionSetting& setting, const Assignment& assignment,
                                    const Programs& programs) {
  constexpr std::size_t keptExecutables = 200;
  const auto keyOf = [&](const Program& program) {
    return hashOf(setting.build.identity, setting.job.name, setting.job.flags, setting.countContext,
                  program.folder.string(), program.compileKey,
                  assignment.inputsKeys.at(program.test));
  };
  std::map<std::string, std::shared_ptr<Compiled>> units;
  for (const Program* program : programs)
    if (setting.plan.recompile ||
        (setting.plan.wants(aspect::compileTime) && program->kind != Program::Kind::Benchmark))
      if (std::shared_ptr<Compiled>& unit = units[keyOf(*program)]; !unit)
        unit = std::make_shared<Compiled>();
  std::vector<Session::Item> items;
  for (const Program* program : programs) {
    const std::string key = keyOf(*program);
    const auto kept = std::ranges::find(compiled_, key, &decltype(compiled_)::value_type::first);
    std::shared_ptr<Compiled>& unit = units[key];
    if (!unit)
      unit = kept == compiled_.end() ? std::make_shared<Compiled>() : kept->second;
    if (kept != compiled_.end())
      compiled_.erase(kept);
    items.push_back({program, assignment.inputsKeys.at(program->test), unit});
  }

  Measured measured{.counts = Session(setting, items).measure()};

  for (Session::Item& item : items)
    measured.results[item.program->test] = std::move(item.result);
  for (auto& [key, unit] : units)
    if (unit->result.status == Status::Pass)
      compiled_.emplace_back(key, std::move(unit));
  while (compiled_.size() > keptExecutables)
    compiled_.pop_front();
  return measured;
}

} // namespace nightjar
