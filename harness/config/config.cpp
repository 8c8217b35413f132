#include "harness/config/config.h"

#include "harness/config/paths.h"
#include "harness/config/target_table.h"
#include "harness/support/error.h"
#include "harness/support/log.h"
#include "harness/support/places.h"
#include "harness/support/tools.h"

#include <algorithm>

namespace nightjar {
namespace {

template <typename Named>
Strings namesOf(const std::vector<Named>& items) {
  Strings names;
  for (const Named& item : items)
    names.push_back(item.name);
  return names;
}

/// A "cc" such as clang++ serves for C++ too.
std::string readCxx(const TomlTable& table) {
  if (table.has("cxx"))
    return table.text("cxx");
  return contains(Path(table.text("cc")).filename().string(), "++") ? table.text("cc") : "";
}

std::vector<Release> readReleases(const TomlTable& table, const Path& folder) {
  for (const char* key : {"repo", "branch", "build", "prebuilt", "cc", "cxx", "paths",
                          "incremental", "build_timeout", "revert", "commit_url"})
    if (table.has(key))
      table.fail(key, fmt::format("\"{}\" is for a compiler built from git, but this one has "
                                  "\"revisions\"; keep one of them",
                                  key));
  std::vector<Release> releases;
  for (const TomlTable& entry : table.tables("revisions")) {
    entry.allowOnly({"name", "cc", "cxx", "optional"});
    if (contains(namesOf(releases), entry.text("name")))
      entry.fail("name", fmt::format("two revisions are named \"{}\"", entry.text("name")));
    const std::string cc = resolveProgram(entry.text("cc"), folder);
    const std::string cxx = resolveProgram(readCxx(entry), folder);
    const std::string& doubtful = cxx.empty() || !findTool(cc) ? cc : cxx;
    if (entry.boolean("optional", false) && !findTool(doubtful))
      log::warning("{}: {} was not found and is left out; {}", entry.where(), doubtful,
                   installAdvice(doubtful));
    else
      releases.push_back({entry.text("name"), cc, cxx});
  }
  if (releases.empty())
    table.fail("revisions", R"("revisions" has no compiler; add { name = "19", cc = "clang-19" })");
  return releases;
}

CompilerConfig readCompiler(const std::string& name, const TomlTable& table, const Path& folder) {
  table.allowOnly({"repo", "branch", "build", "prebuilt", "cc", "cxx", "paths", "incremental",
                   "build_timeout", "revert", "commit_url", "revisions", "env", "tools"});
  CompilerConfig compiler{.name = name, .environment = table.textMap("env")};
  for (const std::string& tool : table.texts("tools"))
    compiler.tools.push_back(resolveProgram(tool, folder));
  if (table.has("revisions")) {
    compiler.releases = readReleases(table, folder);
    return compiler;
  }
  if (!table.has("repo"))
    table.fail("", fmt::format("the compiler \"{}\" needs \"repo\" (a git history) or "
                               "\"revisions\" (installed compilers)",
                               name));
  compiler.repo = table.text("repo");
  if (!isUrl(compiler.repo)) {
    compiler.repo = resolvePath(compiler.repo, folder);
    if (!fs::exists(compiler.repo))
      table.fail("repo", fmt::format("the repository {} does not exist", compiler.repo));
  }
  for (const char* key : {"repo", "branch", "paths"})
    compiler.places[key] = table.where(key);
  compiler.branch = table.text("branch", "");
  compiler.folder = folder;
  if (table.has("prebuilt"))
    compiler.prebuilt = table.text("prebuilt");
  if (table.has("build") || !table.has("prebuilt"))
    compiler.build = table.text("build");
  compiler.cc = table.text("cc");
  if (compiler.cc.starts_with('/') || compiler.cc.starts_with('$'))
    table.fail("cc", R"("cc" is relative to $PREFIX, as in cc = "bin/cc")");
  compiler.cxx = readCxx(table);
  if (compiler.cxx.starts_with('/') || compiler.cxx.starts_with('$'))
    table.fail("cxx", R"("cxx" is relative to $PREFIX, as in cxx = "bin/c++")");
  compiler.paths = table.texts("paths");
  for (const Path path : compiler.paths)
    if (path.empty() || path.is_absolute() || *path.lexically_normal().begin() == "..")
      table.fail("paths", fmt::format(R"("paths" are relative to the top of the repository, as in )"
                                      R"(paths = ["src/"]; "{}" is not)",
                                      path.string()));
  compiler.incremental = table.boolean("incremental", compiler.incremental);
  compiler.buildTimeout = table.number("build_timeout", compiler.buildTimeout, 0.1, 1e6);
  compiler.revert = readRevertPolicy(table.table("revert"));
  if (table.has("commit_url")) {
    const std::string& url = compiler.commitUrl = table.text("commit_url");
    if (!(url.starts_with("https://") || url.starts_with("http://")) || !contains(url, "{commit}"))
      table.fail("commit_url", R"("commit_url" is a web address with {commit} for the hash, as in )"
                               R"("https://git.example.org/cc/commit/{commit}")");
  }
  return compiler;
}

SuiteReference findSuite(const std::string& written, const TomlTable& table, const Path& folder) {
  const bool bare = !contains(written, "/") && !written.starts_with('.');
  if (bare && isFile(shippedSuitesFolder() / written / "suite.toml"))
    return {shippedSuitesFolder() / written, written};
  const Path suite = resolvePath(written, folder);
  if (isFile(suite / "suite.toml"))
    return {suite, suite.filename()};
  if (isFolder(suite) || !bare)
    table.fail("suites", fmt::format("the suite \"{}\" is missing: there is no {}", written,
                                     (suite / "suite.toml").string()));
  Strings shipped;
  for (const Path& entry : listFolder(shippedSuitesFolder()))
    if (isFile(entry / "suite.toml"))
      shipped.push_back(entry.filename());
  table.fail("suites", fmt::format("\"{}\" is neither a shipped suite nor a folder{}", written,
                                   suggestion(written, shipped, "suites")));
}

template <typename Named>
const Named& findNamed(const std::vector<Named>& items, const TomlTable& job, const char* key,
                       const std::string& name) {
  const auto found = std::ranges::find(items, name, &Named::name);
  if (found == items.end())
    job.fail(key, fmt::format("job names the {0} \"{1}\"; known {0}s: {2}", key, name,
                              items.empty() ? "none" : join(namesOf(items), ", ")));
  return *found;
}

Job readJob(const TomlTable& table, const Config& config, const std::vector<Target>& targets) {
  table.allowOnly({"name", "compiler", "target", "suites", "flags", "machines"});
  Job job{.compiler = findNamed(config.compilers, table, "compiler", table.text("compiler")).name,
          .target = findNamed(targets, table, "target", table.text("target", "native")),
          .flags = table.flags("flags"),
          .machines = table.texts("machines")};
  for (const std::string& written : table.texts("suites")) {
    SuiteReference suite = findSuite(written, table, config.file.parent_path());
    if (contains(namesOf(job.suites), suite.name))
      table.fail("suites", fmt::format("two suites of this job are named \"{}\"", suite.name));
    job.suites.push_back(std::move(suite));
  }
  if (job.suites.empty())
    table.fail("suites", R"(the job needs a suite, as in suites = ["core"])");

  Strings parts = {job.compiler, job.target.name};
  for (const std::string& flag : job.flags)
    parts.push_back(flag.substr(std::min(flag.find_first_not_of('-'), flag.size())));
  job.name = table.text("name", join(parts, "-"));
  if (contains(namesOf(config.jobs), job.name))
    table.fail("name", fmt::format("two jobs are named \"{}\"; give one another name", job.name));
  return job;
}

void readSettings(const TomlTable& root, Config& config) {
  const TomlTable thresholds = root.table("thresholds");
  thresholds.allowOnly({"instructions", "size", "time"});
  const auto readPercent = [&](const char* key, double& fraction) {
    fraction = thresholds.number(key, fraction * 100, 0.001, 10000) / 100;
  };
  readPercent("instructions", config.thresholds.instructions);
  readPercent("size", config.thresholds.size);
  readPercent("time", config.thresholds.time);

  const TomlTable table = root.table("measure");
  table.allowOnly({"repeats", "parallel", "count_compiler", "compile_timeout", "confirm_seconds"});
  MeasureSettings& measure = config.measure;
  measure.repeats = table.integer("repeats", measure.repeats, 1, 1000);
  measure.parallel = table.integer("parallel", measure.parallel, 1, 4096);
  measure.countCompiler = table.boolean("count_compiler", measure.countCompiler);
  measure.compileTimeout = table.number("compile_timeout", measure.compileTimeout, 0.1, 1e6);
  measure.confirmSeconds = table.number("confirm_seconds", measure.confirmSeconds, 0, 1e6);

  const TomlTable bisect = root.table("bisect");
  bisect.allowOnly({"max_builds", "max_seconds"});
  config.budget = {bisect.integer("max_builds", config.budget.builds, 1, 1'000'000),
                   bisect.number("max_seconds", config.budget.seconds, 0.1, 1e8)};

  const TomlTable cache = root.table("cache");
  cache.allowOnly({"max_size", "max_source_size", "max_log_size"});
  config.sourceBytes = cache.bytes("max_source_size", config.sourceBytes);
  config.logBytes = cache.bytes("max_log_size", config.logBytes);
  for (CompilerConfig& compiler : config.compilers)
    compiler.logBytes = config.logBytes;
  config.cacheBytes = cache.bytes("max_size", config.cacheBytes);
}

} // namespace

bool isUrl(const std::string& repo) {
  const std::size_t colon = repo.find(':');
  return colon != std::string::npos && colon < repo.find('/');
}

Config loadConfig(const Path& file, Jobs jobs) {
  if (!fs::exists(file))
    throw InputError("{} does not exist; name another with --config, or write one with "
                     "`nightjar init`",
                     file.string());
  const TomlTable root = TomlTable::load(file);
  root.allowOnly({"compiler", "target", "job", "thresholds", "measure", "bisect", "cache",
                  "executor", "slurm", "notify"});

  Config config{.file = fs::canonical(fs::absolute(file).parent_path()) / file.filename()};
  const Path folder = config.file.parent_path();
  for (const auto& [name, table] : root.namedTables("compiler"))
    config.compilers.push_back(readCompiler(name, table, folder));
  std::vector<Target> targets = builtInTargets();
  for (const auto& [name, table] : root.namedTables("target"))
    targets.push_back(readTarget(name, table, folder));
  for (const TomlTable& table : root.tables("job"))
    config.jobs.push_back(readJob(table, config, targets));
  readSettings(root, config);
  config.slurm = readExecutor(root);
  config.notify = readNotifySettings(root.table("notify"), folder);
  if (config.jobs.empty() && (jobs == Jobs::Required || !config.notify.imported))
    root.fail("job", "there is no [[job]], so there is nothing to do");
  for (const auto& [name, table] : root.namedTables("compiler"))
    if (table.has("repo") && std::ranges::count(config.jobs, name, &Job::compiler) == 0)
      log::warning(R"({}: no [[job]] has compiler = "{}", so it is not watched)", table.where(),
                   name);
  return config;
}

} // namespace nightjar
