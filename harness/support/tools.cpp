#include "harness/support/tools.h"

#include "harness/support/error.h"
#include "harness/support/text.h"

#include <cstdlib>
#include <map>

namespace nightjar {
namespace {

std::string packageOf(const std::string& name) {
  static const std::map<std::string, std::string> packages = {
      {"FileCheck", "llvm-19-tools"},
      {"apt-get", "apt"},
      {"as", "binutils"},
      {"bison", "bison"},
      {"bzip2", "bzip2"},
      {"c++", "g++"},
      {"cc", "gcc"},
      {"cmake", "cmake"},
      {"curl", "curl"},
      {"cvise", "cvise"},
      {"flex", "flex"},
      {"git", "git"},
      {"initdb", "postgresql"},
      {"ld", "binutils"},
      {"ld.lld", "lld-19"},
      {"make", "make"},
      {"ninja", "ninja-build"},
      {"pg_ctl", "postgresql"},
      {"python3", "python3"},
      {"sbatch", "slurm-client"},
      {"scancel", "slurm-client"},
      {"sendmail", "msmtp-mta (or another mail-transport-agent)"},
      {"sha256sum", "coreutils"},
      {"sinfo", "slurm-client"},
      {"squeue", "slurm-client"},
      {"ssh", "openssh-client"},
      {"tar", "tar"},
      {"tcc", "tcc"},
      {"tclsh", "tcl"},
      {"unzip", "unzip"},
      {"xz", "xz-utils"},
      {"pg_dump", "postgresql-client"},
      {"pg_restore", "postgresql-client"}};
  if (const auto known = packages.find(name); known != packages.end())
    return known->second;
  if (name.starts_with("qemu-"))
    return "qemu-user";
  if (name.starts_with("clang") || name.starts_with("gcc") || name.starts_with("g++"))
    return replaceAll(name, "clang++", "clang");
  if (const std::size_t at = name.find("-gcc"); at != std::string::npos)
    return name.substr(at + 1) + "-" + replaceAll(name.substr(0, at), "_", "-");
  return "";
}

/// The program that a line of messages says cannot be found, or nothing.
std::string missingProgram(const std::string& line) {
  const Strings words = splitWords(line);
  std::string name;
  if (line.ends_with(": not found") && words.size() >= 3)
    name = words.end()[-3];
  else if (line.ends_with(": command not found") && words.size() >= 4)
    name = words.end()[-4];
  else if (line.ends_with(": No such file or directory") && words.size() == 7 &&
           (line.starts_with("make") || contains(words[0], "env:")))
    name = words[1];
  else if (const std::size_t at = line.find("cannot execute '"); at != std::string::npos)
    name = splitWords(line.substr(at)).at(2);
  std::erase_if(name, [](char c) { return c == ':' || c == '\''; });
  return contains(name, "/") || findTool(name) ? "" : name;
}

} // namespace

std::vector<Path> searchPath() {
  const char* path = std::getenv("PATH");
  std::vector<Path> folders;
  for (const std::string& folder : split(path == nullptr ? "/usr/bin:/bin" : path, ':'))
    folders.push_back(absolutePath(folder));
  return folders;
}

std::optional<Path> findTool(const std::string& name) {
  if (contains(name, "/"))
    return isExecutable(name) ? std::optional(absolutePath(name)) : std::nullopt;
  for (const Path& folder : searchPath())
    if (isExecutable(folder / name))
      return folder / name;
  return std::nullopt;
}

Path requireTool(const std::string& name) {
  if (const std::optional<Path> path = findTool(name))
    return *path;
  if (isFile(name) && contains(name, "/"))
    throw Fault("{} is not executable", name);
  throw Fault("{} was not found; {}", name, installAdvice(name));
}

std::string installAdvice(const std::string& name) {
  const std::string package = packageOf(Path(name).filename());
  return package.empty() ? "install it or correct its name"
                         : "install the Debian package " + package;
}

std::string adviceOnMissingTool(const std::string& messages) {
  for (const std::string& line : split(messages, '\n'))
    if (const std::string name = missingProgram(line); !name.empty())
      return fmt::format("\n{} is missing; {}", name, installAdvice(name));
  return "";
}

} // namespace nightjar
