#include "harness/toolchain/surroundings.h"

#include "harness/support/hash.h"
#include "harness/support/tools.h"

#include <algorithm>
#include <cstdlib>

#include <sys/utsname.h>

namespace nightjar {
namespace {

std::string toolStamp(const std::string& name) {
  return fileStamp(findTool(name).value_or(contains(name, "/") ? name : ""));
}

/// as, ld.lld-19, arm-linux-gnueabi-gcc-12, clang-22; not clang-tidy or gcc-ar.
bool isToolchainProgram(const std::string& file) {
  const std::string name = file.substr(0, file.find_last_not_of("0123456789.-") + 1);
  const std::string tool = name.substr(name.rfind('-') + 1);
  return tool.starts_with("ld.") || contains({"as", "ld", "cc", "gcc", "clang", "tcc"}, tool);
}

void addOwnSettings(Hasher& hasher, const CompilerConfig& compiler) {
  for (const auto& [name, value] : compiler.environment)
    hasher.add(name).add(value);
  for (const std::string& tool : compiler.tools)
    hasher.add(toolStamp(tool));
}

} // namespace

Environment compilerEnvironment(const CompilerConfig& compiler) {
  Environment environment = fixedEnvironment();
  const Environment inherited = inheritedEnvironment();
  for (const char* name : {"PATH", "HOME", "LD_LIBRARY_PATH"})
    if (inherited.contains(name))
      environment[name] = inherited.at(name);
  environment["SOURCE_DATE_EPOCH"] = sourceDateEpoch;
  environment["CCACHE_DISABLE"] = "1";
  for (const auto& [name, value] : compiler.environment)
    environment[name] = value;
  return environment;
}

Strings hashScriptsNamedIn(const std::string& command) {
  const char* home = std::getenv("HOME");
  Strings hashes;
  for (std::string word : splitWords(command)) {
    std::erase_if(word, [](char c) { return contains("'\";", std::string_view(&c, 1)); });
    for (const char* start : {"~/", "$HOME/", "${HOME}/"})
      if (home != nullptr && word.starts_with(start))
        word.replace(0, word.find('/'), home);
    if (word.starts_with('/') && isFile(word) &&
        (isExecutable(word) || word.ends_with(".sh") || word.ends_with(".py")))
      hashes.push_back(hashFile(word));
  }
  return hashes;
}

std::string buildToolsKey(const CompilerConfig& compiler, const Environment& environment) {
  Hasher hasher;
  addOwnSettings(hasher, compiler);
  for (const char* tool : {"cc", "c++", "gcc", "g++", "clang", "clang++", "as", "ld"})
    hasher.add(toolStamp(tool));
  for (const std::string& word : splitWords(compiler.build)) {
    const std::string name = word.substr(word.rfind('=') + 1);
    if ((name.starts_with('/') || !contains(name, "/")) && findTool(name))
      hasher.add(toolStamp(name));
  }
  for (const std::string& script : hashScriptsNamedIn(compiler.build))
    hasher.add(script);
  for (const char* name : {"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS"})
    hasher.add(environment.contains(name) ? environment.at(name) : "");
  return hasher.hex();
}

std::vector<Path> libraryFolders(const Target& target) {
  if (!target.triple.empty())
    return {"/usr/" + target.triple + "/lib"};
  utsname system{};
  uname(&system);
  return {std::string("/usr/lib/") + system.machine + "-linux-gnu", "/usr/lib64", "/usr/lib"};
}

std::vector<Path> cxxLibraries(const Target& target) {
  std::vector<Path> libraries;
  const std::vector<Path> machines = target.triple.empty()
                                         ? listFolder("/usr/lib/gcc")
                                         : std::vector<Path>{"/usr/lib/gcc-cross/" + target.triple};
  for (const Path& machine : machines)
    for (const Path& version : listFolder(machine))
      for (const char* name : {"libstdc++.a", "libstdc++.so"})
        if (isFile(version / name))
          libraries.push_back(version / name);
  return libraries;
}

std::vector<Path> benchmarkLibraries(const Target& target) {
  std::vector<Path> folders = libraryFolders(target);
  if (target.triple.empty())
    folders.emplace_back("/usr/local/lib");
  std::vector<Path> libraries;
  for (const Path& folder : folders)
    for (const char* name : {"libbenchmark.a", "libbenchmark.so"})
      if (isFile(folder / name))
        libraries.push_back(folder / name);
  return libraries;
}

std::string cxxSurroundingsKey(const Target& target) {
  Hasher hasher;
  for (const char* tool : {"c++", "g++", "clang++"})
    hasher.add(toolStamp(tool));
  for (const std::vector<Path>& libraries : {cxxLibraries(target), benchmarkLibraries(target)})
    for (const Path& library : libraries)
      hasher.add(fileStamp(library));
  for (const Path& folder : libraryFolders(target))
    hasher.add(fileStamp(folder / "libstdc++.so.6")).add(fileStamp(folder / "libc++.so.1"));
  return hasher.hex();
}

std::string surroundingsKey(const CompilerConfig& compiler, const Target& target) {
  // By name, so that the order and length of $PATH matter only if they change what is found.
  std::map<std::string, std::string> programs;
  for (const Path& folder : searchPath())
    for (const Path& entry : listFolder(folder))
      if (const std::string name = entry.filename();
          isToolchainProgram(name) && !programs.contains(name))
        programs.emplace(name, fileStamp(entry));

  Hasher hasher;
  addOwnSettings(hasher, compiler);
  for (const auto& [name, stamp] : programs)
    hasher.add(name).add(stamp);
  for (const Path& folder : libraryFolders(target))
    for (const char* library : {"libc.a", "libm.a", "libc.so.6", "libm.so.6", "crt1.o"})
      hasher.add(fileStamp(folder / library));
  for (const std::string& word : target.run.empty() ? hostEmulator() : target.run)
    hasher.add(word).add(isFolder(word) ? "" : toolStamp(word));
  return hasher.hex();
}

} // namespace nightjar
