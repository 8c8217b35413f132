// njcc: a C compiler made of Clang's front end and IR optimiser, our back end, and ld.lld.
//
// Each source costs one child process, whose bitcode comes back through a pipe. Clang is never
// asked for machine code, so whatever would need its code generator or assembler is refused.
#include "compiler/tools/command_line.h"
#include "compiler/tools/system.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace nj {
namespace {

using Goal = CommandLine::Goal;
using Kind = Argument::Kind;
using Words = std::vector<std::string>;

constexpr std::string_view usage = R"(usage: njcc [Clang's options] FILE...

Compiles C with Clang's front end and Nightjar's code generator, and links with ld.lld.
Without --target it builds static executables for the ARM1176 (armv6-linux-gnueabi, softfp).
-shared, -pie or a shared library among the files makes the link dynamic.
.ll and .bc files go straight to the code generator. -g is accepted and has no effect.
NJCC_CLANG names the Clang to use; it must be version 19.

The code generator's options, each after -mllvm:
)";

void add(Words& command, const Words& more) {
  command.insert(command.end(), more.begin(), more.end());
}

bool namesTarget(const CommandLine& line) {
  return line.has({"-target", "--target=*"});
}

/// Clang with our defaults, which the user's options follow and so override.
Words clang(const CommandLine& line) {
  const char* chosen = std::getenv("NJCC_CLANG");
  Words command = {chosen != nullptr ? chosen : "clang-19", "-Qunused-arguments"};
  command.emplace_back(line.backEnd.output.positionIndependent ? "-fPIC" : "-fno-pic");
  if (!namesTarget(line)) {
    add(command, {"--target=armv6-linux-gnueabi", "-mfloat-abi=softfp"});
    if (!line.has({"-march=*"}))
      command.emplace_back("-mcpu=arm1176jzf-s");
  }
  return command;
}

bool isSharedLibrary(const Argument& argument) {
  const std::string name = std::filesystem::path(argument.words[0]).filename();
  return argument.kind == Kind::LinkerInput &&
         (name.ends_with(".so") || name.find(".so.") != std::string::npos);
}

/// Executables are static unless the command shows that they cannot be.
Words linkOptions(const CommandLine& line) {
  if (isPositionIndependentLink(line))
    return {"-fuse-ld=lld"};
  if (namesTarget(line) || line.has({"-r"}) || std::ranges::any_of(line.arguments, isSharedLibrary))
    return {"-fuse-ld=lld", "-no-pie"};
  return {"-fuse-ld=lld", "-no-pie", "-static"};
}

void checkSupport(const CommandLine& line) {
  const auto refuse = [](std::string_view option, std::string_view reason) {
    if (!option.empty() && !option.starts_with("-fno-") && !option.starts_with("-no"))
      throw std::runtime_error(std::string(option) + " is not supported: " + std::string(reason));
  };
  refuse(line.last({"-flto", "-flto=*", "-fno-lto", "-emit-llvm"}),
         "the linker would use LLVM's code generator");
  refuse(line.last({"-pg", "-fsplit-stack", "-fpatchable-function-entry=*", "-fxray-instrument",
                    "-ffixed-r*", "-mexecute-only", "-fropi", "-frwpi"}),
         "the code generator does not implement it");
  if (const auto abi = line.last({"-mfloat-abi=*", "-msoft-float", "-mhard-float"});
      abi != "-mfloat-abi=softfp")
    refuse(abi, "njcc computes with VFP and passes floats in core registers (-mfloat-abi=softfp)");
  for (const Argument& argument : line.arguments)
    if (argument.kind == Kind::Assembly)
      throw std::runtime_error(argument.words[0] + ": njcc has no assembler; assemble the file " +
                               "with another tool and pass the object");
}

std::string withEnding(const std::filesystem::path& path, const char* ending) {
  return std::filesystem::path(path).replace_extension(ending);
}

std::string baseName(const Argument& input) {
  return std::filesystem::path(input.words[0]).filename();
}

/// Clang would name the dependency file and its rule after its own output, which is the pipe.
Words dependencyOptions(const CommandLine& line, const Argument& source) {
  Words options;
  const bool named = line.has({"-Wp,-MD,*", "-Wp,-MMD,*"});
  if (!named && !line.has({"-MD", "-MMD", "--write-dependencies", "--write-user-dependencies"}))
    return options;
  const std::string target = line.output.empty() ? withEnding(baseName(source), ".o") : line.output;
  if (!named && !line.has({"-MF*"}))
    add(options, {"-MF", withEnding(target, ".d")});
  if (!line.has({"-MT*", "-MQ*"}))
    add(options, {"-MQ", target});
  return options;
}

/// Returns false if Clang failed, which has then said why.
bool compile(const CommandLine& line, const Argument& input, const std::string& output) {
  const std::string& path = input.words[0];
  if (std::error_code ignored; std::filesystem::equivalent(path, output, ignored))
    throw std::runtime_error("the output would overwrite the input " + path);
  removeIfRegular(output);
  std::string ir;
  if (input.kind == Kind::Ir) {
    ir = readFile(path);
  } else {
    Words command = clang(line);
    for (const Argument& argument : line.arguments)
      if (argument.kind == Kind::Option && !argument.words[0].starts_with("-save-temps"))
        add(command, argument.words);
    add(command, dependencyOptions(line, input));
    add(command, {"-g0", "-c", "-emit-llvm", "-Xclang", "-no-emit-llvm-uselists", "-o", "-"});
    add(command, {"-x", input.language.empty() ? "none" : input.language, path});
    if (runCommand(command, &ir) != 0)
      return false;
  }
  writeFile(output, compileIr(ir, path, line.backEnd));
  return true;
}

bool isCompiled(const Argument& argument) {
  return argument.kind == Kind::Source || argument.kind == Kind::Ir;
}

int compileEach(const CommandLine& line) {
  if (!line.output.empty() && std::ranges::count_if(line.arguments, isCompiled) > 1)
    throw std::runtime_error("-o names one file, but there are several to compile");
  const char* ending = line.goal == Goal::Object ? ".o" : ".s";
  bool succeeded = true;
  for (const Argument& input : line.arguments) {
    if (isCompiled(input))
      succeeded &= compile(line, input,
                           line.output.empty() ? withEnding(baseName(input), ending) : line.output);
    else if (input.kind == Kind::LinkerInput && !std::filesystem::exists(input.words[0]))
      throw std::runtime_error("no such file: " + input.words[0]);
  }
  return succeeded ? 0 : 1;
}

int compileAndLink(const CommandLine& line) {
  const TemporaryFolder folder;
  Words command = clang(line);
  add(command, linkOptions(line));
  bool succeeded = true;
  for (const Argument& argument : line.arguments) {
    if (!isCompiled(argument)) {
      add(command, argument.words);
      continue;
    }
    const std::string name = std::to_string(command.size()) + "-" + baseName(argument);
    command.push_back(folder.path() + "/" + withEnding(name, ".o"));
    succeeded &= compile(line, argument, command.back());
  }
  if (!line.output.empty())
    add(command, {"-o", line.output});
  return succeeded ? runCommand(command) : 1;
}

int run(std::span<char*> words) {
  const CommandLine line = parseCommandLine(words);
  if (line.has({"--version"})) {
    writeFile("-",
              "njcc " NIGHTJAR_VERSION " (Nightjar's code generator behind clang version 19)\n");
    return 0;
  }
  if (line.has({"--help", "-help"})) {
    writeFile("-", std::string(usage) + backEndHelp());
    return 0;
  }
  if (line.goal == Goal::FrontEnd) {
    Words command = clang(line);
    add(command, line.forClang);
    // With libraries alone Clang links, so it needs our linker here too.
    add(command, linkOptions(line));
    return runCommand(command);
  }
  checkSupport(line);
  return line.goal == Goal::Executable ? compileAndLink(line) : compileEach(line);
}

} // namespace
} // namespace nj

int main(int argc, char** argv) {
  return nj::reportingErrors("njcc", [&] { return nj::run({argv + 1, argv + argc}); });
}
