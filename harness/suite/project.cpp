#include "harness/suite/project.h"

#include "harness/suite/tree_key.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/tools.h"

#include <algorithm>

#include <fnmatch.h>

namespace nightjar {
namespace {

Path findLit(const TomlTable& table, const Path& folder) {
  if (table.has("lit")) {
    const std::string named = table.text("lit");
    return requireTool(contains(named, "/") ? absolutePath(named, folder).string() : named);
  }
  for (const char* name : {"lit", "llvm-lit"})
    if (const std::optional<Path> found = findTool(name))
      return *found;
  constexpr int newestPlausible = 40;
  for (int version = newestPlausible; version > 0; --version)
    if (Path lit = fmt::format("/usr/lib/llvm-{}/build/utils/lit/lit.py", version);
        isExecutable(lit))
      return lit;
  throw Fault(R"(lit was not found; install the Debian package llvm-19-tools, or set "lit")");
}

/// "CMAKE_C_FLAGS" of "-DCMAKE_C_FLAGS:STRING=-O2"; empty for an option that sets nothing.
std::string variableOf(const std::string& option) {
  const std::size_t start = option.starts_with("-D") ? 2 : 0;
  return contains(option, "=") ? option.substr(start, option.find_first_of(":=") - start) : "";
}

/// The files and folders outside the project that an option names.
Strings pathsIn(const std::string& option, const Path& folder) {
  const std::string value = contains(option, "=")      ? option.substr(option.find('=') + 1)
                            : option.starts_with("-C") ? option.substr(2)
                                                       : option;
  Strings paths;
  for (const std::string& item : split(value, ';'))
    if (!item.empty() && (isFile(folder / item) || (item.starts_with('/') && isFolder(item))) &&
        !variableOf(option).starts_with("CMAKE_"))
      paths.push_back(item);
  return paths;
}

} // namespace

void checkProject(const TomlTable& table) {
  table.allowOnly({"source", "uses", "options", "flags", "inputs", "tests", "exclude",
                   "compile_sample", "lit", "lit_options", "timeout", "max_memory", "max_output",
                   "max_processes"});
  for (const char* list : {"inputs", "tests", "exclude", "compile_sample", "lit_options"})
    table.texts(list);
  for (const std::string& option : table.texts("options")) {
    if (contains({"CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER", "CMAKE_TOOLCHAIN_FILE",
                  "TEST_SUITE_RUN_UNDER", "TEST_SUITE_REMOTE_HOST"},
                 variableOf(option)) ||
        option.starts_with("-G") || option.starts_with("-B") || option.starts_with("-S"))
      table.fail("options", fmt::format("Nightjar chooses the compiler, the target, the folders "
                                        "and the generator; remove \"{}\"",
                                        option));
    if (contains({"CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_EXE_LINKER_FLAGS"},
                 variableOf(option)))
      table.fail("options",
                 fmt::format(R"("{}" would replace the job's flags; use "flags")", option));
    if (option.starts_with("-D") && contains(option, " -D"))
      table.fail("options", fmt::format("\"{}\" looks like several options; give each its own "
                                        "string",
                                        option));
  }
}

void findProjectFiles(const TomlTable& table, const Path& folder) {
  const Path lists = (folder / table.text("source", ".") / "CMakeLists.txt").lexically_normal();
  if (!isFile(lists))
    table.fail("source", fmt::format(R"(there is no {}; "source" names the project's folder)",
                                     lists.string()));
  for (const std::string& input : table.texts("inputs"))
    if (!isFile(folder / input) && !isFolder(folder / input))
      table.fail("inputs", fmt::format("there is no {}", (folder / input).string()));
}

std::vector<Path> projectTools(const TomlTable& table, const Path& folder) {
  return {requireTool("cmake"), requireTool("ninja"), requireTool("python3"),
          findLit(table, folder)};
}

void loadProject(const TomlTable& table, Program& whole, const Path& stateFolder) {
  const std::vector<Path> tools = projectTools(table, whole.folder);
  Project project{.source = fs::canonical(whole.folder / table.text("source", ".")),
                  .options = table.texts("options"),
                  .litOptions = table.texts("lit_options"),
                  .lit = tools.back(),
                  .tests = table.texts("tests"),
                  .excluded = table.texts("exclude")};
  if (table.has("compile_sample"))
    project.compileSample = table.texts("compile_sample");

  // The project's own path ends up in its programs, through __FILE__.
  Hasher hasher;
  hasher.add(project.source.string()).add(treeKey(project.source, stateFolder));
  hasher.add(project.options).add(project.litOptions).add(whole.flags);
  Strings inputs = table.texts("inputs");
  for (const std::string& option : project.options)
    append(inputs, pathsIn(option, whole.folder));
  for (const std::string& input : inputs)
    hasher.add(treeKey(whole.folder / input, stateFolder));
  for (const Path& tool : tools)
    hasher.add(fileStamp(tool));
  whole.compileKey = hasher.hex();
  whole.runKey = hashOf(whole.compileKey, whole.timeout, whole.processLimit,
                        std::to_string(whole.memoryLimit), std::to_string(whole.outputLimit));
  whole.project = std::make_shared<const Project>(std::move(project));
}

bool matchesTest(const Strings& globs, const std::string& name) {
  return std::ranges::any_of(globs, [&](std::string glob) {
    if (glob.ends_with('/'))
      glob.pop_back();
    return glob == name || fnmatch(glob.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
  });
}

} // namespace nightjar
