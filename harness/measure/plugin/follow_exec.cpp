#include "harness/measure/plugin/follow_exec.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

namespace nightjar::plugin {
namespace {

std::vector<std::string> qemuWords;
std::string currentProgram;

std::string readStart(const std::string& path, std::size_t bytes) {
  std::string start(bytes, '\0');
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const ssize_t got = file < 0 ? 0 : read(file, start.data(), bytes);
  if (file >= 0)
    close(file);
  start.resize(std::max<ssize_t>(got, 0));
  return start;
}

/// The class, byte order and machine of an ELF file.
std::string architecture(const std::string& header) {
  if (header.size() < sizeof(Elf32_Ehdr))
    return "";
  return header.substr(EI_CLASS, 2) + header.substr(offsetof(Elf32_Ehdr, e_machine), 2);
}

/// The interpreter on a "#!" line, and its one optional argument.
std::vector<std::string> interpreterOf(const std::string& header) {
  std::string line = header.substr(2, header.find('\n') - 2);
  line.erase(0, line.find_first_not_of(" \t"));
  line.erase(line.find_last_not_of(" \t") + 1);
  const std::size_t gap = line.find_first_of(" \t");
  if (gap == std::string::npos)
    return {line};
  return {line.substr(0, gap), line.substr(line.find_first_not_of(" \t", gap))};
}

} // namespace

bool rememberCommandLine() {
  const std::string line = readStart("/proc/self/cmdline", std::size_t{1} << 16);
  for (const char* word = line.c_str(); word < line.c_str() + line.size();
       word += std::strlen(word) + 1)
    qemuWords.emplace_back(word);
  const auto name = std::find(qemuWords.begin(), qemuWords.end(), "-0");
  if (qemuWords.end() - name < 3)
    return false;
  currentProgram = name[2];
  qemuWords.erase(name + 1, qemuWords.end());
  return true;
}

Continuation continueUnderQemu(std::string program, std::vector<std::string> arguments) {
  constexpr int mostInterpreters = 5;
  if (program == "/proc/self/exe")
    program = currentProgram;
  arguments.resize(std::max<std::size_t>(arguments.size(), 1));
  for (int depth = 0; depth < mostInterpreters && access(program.c_str(), X_OK) == 0; ++depth) {
    const std::string header = readStart(program, 256);
    if (header.starts_with("#!")) {
      const std::vector<std::string> interpreter = interpreterOf(header);
      arguments[0] = program;
      arguments.insert(arguments.begin(), interpreter.begin(), interpreter.end());
      program = interpreter[0];
      continue;
    }
    if (!header.starts_with(ELFMAG))
      break;
    if (architecture(header) != architecture(readStart("/proc/self/exe", 256)))
      return {Continuation::Kind::Escapes, {}};
    arguments.insert(arguments.begin() + 1, program[0] == '/' ? program : "./" + program);
    arguments.insert(arguments.begin(), qemuWords.begin(), qemuWords.end());
    return {Continuation::Kind::Followed, arguments};
  }
  return {Continuation::Kind::Fails, {}};
}

} // namespace nightjar::plugin
