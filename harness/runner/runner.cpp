#include "harness/runner/runner.h"

#include "harness/measure/board.h"
#include "harness/runner/catalogue.h"
#include "harness/runner/cluster.h"
#include "harness/runner/selection.h"
#include "harness/runner/upkeep.h"
#include "harness/runner/workbench.h"
#include "harness/store/database.h"
#include "harness/store/failed_builds.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/parallel.h"
#include "harness/toolchain/surroundings.h"

#include <algorithm>

#include <sys/utsname.h>

namespace nightjar {

Machine thisMachine() {
  utsname system{};
  uname(&system);
  std::string processor = system.machine;
  for (const std::string& line : split(readHead("/proc/cpuinfo", 4096), '\n'))
    if (line.starts_with("model name"))
      processor = trim(line.substr(line.find(':') + 1));
  return {system.nodename, fmt::format("{} x {}, {} {}", processorCount(), processor,
                                       system.sysname, system.release)};
}

Runner::Runner(Config config, const Selection& selection)
    : config_(std::move(config)), selection_(checkSelection(config_, selection)),
      stateFolder_(nightjar::stateFolder()), lock_(lockStateFolder()), database_(openDatabase()),
      runs_(database_, thisMachine()), regressions_(database_),
      cluster_(config_.slurm ? std::make_unique<Cluster>(*config_.slurm, stateFolder_) : nullptr),
      workbench_(std::make_unique<Workbench>(config_.measure)),
      catalogue_(std::make_unique<Catalogue>(stateFolder_, config_.measure.compileTimeout,
                                             workbench_->trees())) {
  trimStateFolder(config_, stateFolder_);
}

Runner::~Runner() = default;

std::vector<const Job*> Runner::jobs(const std::string& compiler) const {
  std::vector<const Job*> selected;
  for (const Job& job : config_.jobs)
    if (contains(selection_.jobs, job.name) && (compiler.empty() || job.compiler == compiler))
      selected.push_back(&job);
  return selected;
}

const Job* Runner::findJob(const std::string& name) const {
  const auto found = std::ranges::find(config_.jobs, name, &Job::name);
  return found == config_.jobs.end() ? nullptr : &*found;
}

bool Runner::hasCompiler(const std::string& name) const {
  return std::ranges::count(config_.compilers, name, &CompilerConfig::name) != 0;
}

Compiler& Runner::compiler(const std::string& name) {
  if (!hasCompiler(name))
    throw InputError("{} has no compiler \"{}\"", config_.file.string(), name);
  const auto config = std::ranges::find(config_.compilers, name, &CompilerConfig::name);
  return compilers_.try_emplace(name, *config, stateFolder_, config_.cacheBytes, cluster_.get())
      .first->second;
}

Programs Runner::load(const Job& job, const Strings& only) {
  return catalogue_->load(job, compiler(job.compiler), only);
}

const std::map<std::string, std::string>& Runner::skipped() const {
  return catalogue_->skipped();
}

const std::map<std::string, std::string>& Runner::unavailable(const Job& job) {
  return catalogue_->unavailable(job);
}

Programs Runner::programs(const Job& job) {
  Programs programs = load(job, selection_.tests);
  if (!selection_.tests.empty())
    for (const SuiteReference& suite : job.suites)
      for (const std::string& group : checkSuite(suite).groups)
        for (const std::string& test : selection_.tests)
          if (isBelow(test, group))
            checkMember(test, load(job, {group}), skipped());
  if (programs.empty())
    throw Fault("none of the programs of the job {} could be had", job.name);
  return programs;
}

Programs Runner::allPrograms(const Job& job) {
  return load(job, {});
}

const Program* Runner::findProgram(const Job& job, const std::string& test) {
  const Programs programs =
      load(job, selects(selection_.tests, test) ? selection_.tests : Strings{});
  const auto found = std::ranges::find(programs, test, &Program::test);
  return found == programs.end() ? nullptr : *found;
}

Revision Runner::describe(const std::string& compilerName, const std::string& revision) {
  // A commit never changes, but an installed release may have been upgraded.
  if (compiler(compilerName).hasHistory())
    if (std::optional<Revision> known = runs_.findRevision(compilerName, revision))
      return std::move(*known);
  Revision described = compiler(compilerName).describe(revision);
  runs_.addRevision(compilerName, described);
  return described;
}

const std::string& Runner::surroundings(const Job& job) {
  std::string& key = surroundings_[job.name];
  if (key.empty()) {
    const std::string board = job.target.board ? describeBoard(*job.target.board) : "";
    key = hashOf(surroundingsKey(compiler(job.compiler).config(), job.target) + board,
                 runs_.epoch(job.compiler));
  }
  return key;
}

const std::string& Runner::inputsKey(const Job& job, const Program& program) {
  return catalogue_->inputsKey(job, compiler(job.compiler).config(), program);
}

std::string Runner::context(const std::string& revision, const Job& job, const Program& program) {
  const Target& target = job.target;
  if (cluster_ && !cluster_->knowsMachine())
    runs_.setMachine(cluster_->machine());
  return hashOf(compiler(job.compiler).provenance(revision), surroundings(job), job.flags,
                target.name, target.flags, target.linkFlags, target.clangFlags, target.gccFlags,
                target.emulated, target.pattern, target.metric,
                program.compileKey + inputsKey(job, program), program.runKey,
                config_.measure.countCompiler ? program.compileSample : Strings{},
                config_.measure.compileTimeout, runs_.machine().name, runs_.machine().description);
}

void Runner::distrustResults(const std::string& compiler) {
  runs_.beginEpoch(compiler);
  surroundings_.clear();
  workbench_->trees().clear();
  if (cluster_)
    cluster_->release();
}

void Runner::forgetFailure(const std::string& compilerName, const std::string& revision) {
  compiler(compilerName).forgetFailure(revision);
  removeFailedBuilds(database_, compilerName, revision);
}

Results Runner::measure(const std::string& revision, const Job& job, const Programs& programs,
                        const Plan& plan) {
  std::map<std::string, std::string> contexts;
  for (const Program* program : programs)
    contexts[program->test] = context(revision, job, *program);
  Results results;
  if (!plan.anew && !plan.cleanBuild) {
    results = runs_.findResults(job, revision, contexts, plan.aspects);
    // The machine may have been at fault, so a failed build is always worth another try.
    std::erase_if(results,
                  [](const auto& found) { return found.second.status == Status::Unbuildable; });
  }
  Programs missing = programs;
  std::erase_if(missing, [&](const Program* program) { return results.contains(program->test); });
  if (missing.empty())
    return results;

  // Find out that a tool is missing before the build, not after it.
  if (!cluster_)
    workbench_->requireTools(job.target, plan);
  const Revision described = describe(job.compiler, revision);
  if (plan.aspects == aspect::all)
    log::note("{}: measuring {} at {} ({})", job.name, plural(missing.size(), "program"),
              shortId(revision), described.subject);

  const Build build =
      compiler(job.compiler).build(revision, plan.cleanBuild ? Freshness::Clean : Freshness::Any);
  Run run{.job = job, .revision = revision, .purpose = plan.purpose};
  if (build.succeeded())
    measureBuilt(build, missing, plan, run);
  for (const Program* program : missing) {
    Result& result = run.results[program->test];
    if (!build.succeeded())
      result = {.status = Status::Unbuildable, .detail = build.failure};
    result.test = program->test;
    result.context = contexts.at(program->test);
    result.aspects = plan.aspects;
    result.compilerHash = build.identity;
    result.cleanBuild = build.clean;
  }
  runs_.addRun(run);
  measurements_ += static_cast<int>(missing.size());
  results.merge(run.results);
  return results;
}

void Runner::measureBuilt(const Build& build, const Programs& programs, const Plan& plan,
                          Run& run) {
  Assignment assignment{.job = run.job,
                        .build = build,
                        .plan = plan,
                        .title = run.job.name + " at " + shortId(run.revision),
                        .countContext = surroundings(run.job)};
  for (const Program* program : programs) {
    assignment.programs.push_back(*program);
    assignment.inputsKeys[program->test] = inputsKey(run.job, *program);
  }
  const CountFinder findCount = [this](const std::string& key) { return runs_.findCount(key); };
  Measured measured = cluster_ ? cluster_->measure(assignment, config_.measure, findCount)
                               : workbench_->measure(assignment, findCount);
  run.results = std::move(measured.results);
  run.counts = std::move(measured.counts);
  // Our own build of a compiler is slower or faster than the prebuilt ones, and no commit's doing.
  if (build.prebuilt)
    for (auto& [test, result] : run.results)
      for (auto& [name, samples] : result.metrics)
        if (name.starts_with("compile."))
          samples.method += ", prebuilt";
}

} // namespace nightjar
