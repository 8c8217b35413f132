// njcc: a C compiler made of Clang's front end and IR optimiser, our back end, and ld.lld.
//
// Each source costs one child process, whose bitcode comes back through a pipe. Clang is never
// asked for machine code: assembly goes to our assembler, and what would need Clang's own code
// generator is refused.
#include "compiler/support/error.h"
#include "compiler/support/system.h"
#include "compiler/tools/assembler_options.h"
#include "compiler/tools/command_line.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>

namespace nj {
namespace {

using Goal = CommandLine::Goal;
using Kind = Argument::Kind;
using Words = std::vector<std::string>;

constexpr std::string_view usage = R"(usage: njcc [Clang's options] FILE...

Compiles C with Clang's front end and Nightjar's code generator, and links with ld.lld.
Without --target it builds static executables for the ARM1176 (armv6-linux-gnueabi, softfp);
-shared, -pie or a shared library among the files makes the link dynamic.
The other targets are x86_64-linux-gnu and mips64el-linux-gnuabi64.
.ll and .bc files go straight to the code generator, and .s and .S files to Nightjar's assembler.
-g gives source lines and backtraces, but no variables.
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
  if (positionOption(line).empty())
    command.emplace_back(!line.backEnd.output.positionIndependent ? "-fno-pic"
                         : line.isForLibrary                      ? "-fPIC"
                                                                  : "-fPIE");
  if (!namesTarget(line)) {
    add(command, {"--target=armv6-linux-gnueabi", "-mfloat-abi=softfp"});
    if (!line.has({"-march=*"}))
      command.emplace_back("-mcpu=arm1176jzf-s");
  }
  return command;
}

/// With the user's options, for one input.
Words frontEnd(const CommandLine& line) {
  Words command = clang(line);
  for (const Argument& argument : line.arguments)
    if (argument.kind == Kind::Option && !argument.words[0].starts_with("-save-temps"))
      add(command, argument.words);
  return command;
}

/// Clang knows which of its options, such as -m32, change the triple.
const Target& effectiveTarget(const CommandLine& line) {
  Words command = frontEnd(line);
  command.emplace_back("-print-effective-triple");
  std::string triple;
  if (runCommand(command, &triple) != 0)
    throw std::runtime_error("Clang does not accept these options");
  return findTarget(triple.substr(0, triple.find('\n')));
}

/// Saves a child process where the triple is spelled as we know it.
const Target& namedTarget(const CommandLine& line) {
  const Words triples = line.values("-target", "--target");
  try {
    return findTarget(triples.empty() ? defaultTriple : triples.back());
  } catch (const Unsupported&) {
    return effectiveTarget(line);
  }
}

void chooseRelocationModel(CommandLine& line, const Target& target) {
  bool& positionIndependent = line.backEnd.output.positionIndependent;
  line.isForLibrary = positionIndependent || line.has({"-shared", "--shared"});
  if (const std::string_view chosen = positionOption(line); !chosen.empty())
    positionIndependent = !chosen.starts_with("-fno-");
  else if (isPositionIndependentLink(line) || target.defaultsToPositionIndependent)
    positionIndependent = true;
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

void checkSupport(const CommandLine& line, const Target& target) {
  const auto refuse = [](std::string_view option, std::string_view reason) {
    if (!option.empty() && !option.starts_with("-fno-") && !option.starts_with("-no"))
      throw std::runtime_error(std::string(option) + " is not supported: " + std::string(reason));
  };
  refuse(line.last({"-flto", "-flto=*", "-fno-lto", "-emit-llvm"}),
         "the linker would use LLVM's code generator");
  constexpr std::string_view missing = "the code generator does not implement it";
  refuse(line.last({"-pg", "-fsplit-stack", "-fpatchable-function-entry=*", "-fxray-instrument"}),
         missing);
  const std::string_view abi = line.last({"-mfloat-abi=*", "-msoft-float", "-mhard-float"});
  if (abi == "-mfloat-abi=soft" || abi == "-msoft-float")
    refuse(abi, "njcc computes with the floating-point unit");
  for (const std::string_view name : target.refusedOptions)
    if (const std::string_view option = line.last({name});
        option == abi || option.find("float") == std::string_view::npos)
      refuse(option, missing);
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

assembler::Options assemblerOptions(const CommandLine& line) {
  assembler::Options options{.describesSource = wantsDebugInformation(line),
                             .isPositionIndependent = line.backEnd.output.positionIndependent,
                             .hidesWarnings = line.has({"-w"}),
                             .includeFolders = line.backEnd.output.includeFolders};
  Words own;
  for (const Argument& argument : line.arguments) {
    const std::string& word = argument.words[0];
    if (word == "-Xassembler" || word.starts_with("-mcpu="))
      own.push_back(argument.words.back());
    if (!word.starts_with("-Wa,"))
      continue;
    std::istringstream list(word.substr(4));
    for (std::string item; std::getline(list, item, ',');)
      own.push_back(item);
  }
  for (std::size_t i = 0; i < own.size(); ++i)
    if (!parseAssemblerOption(own, i, options) && !options.hidesWarnings)
      std::fprintf(stderr, "njcc: warning: the assembler ignores %s\n", own[i].c_str());
  return options;
}

/// What the front end makes of the input. Nothing if Clang failed, which has then said why.
std::optional<std::string> runFrontEnd(const CommandLine& line, const Argument& input,
                                       const Words& moreOptions = {}) {
  const std::string& path = input.words[0];
  if (input.kind == Kind::Ir || input.kind == Kind::Assembly)
    return readFile(path);
  Words command = frontEnd(line);
  add(command, dependencyOptions(line, input));
  add(command, moreOptions);
  if (input.kind == Kind::AssemblyWithMacros) {
    add(command, {"-E", "-x", "assembler-with-cpp"});
  } else {
    // The rest would only be thrown away.
    if (wantsDebugInformation(line))
      command.emplace_back("-gline-tables-only");
    add(command, {"-c", "-emit-llvm", "-Xclang", "-no-emit-llvm-uselists"});
    add(command, {"-x", input.language.empty() ? "none" : input.language});
  }
  add(command, {"-o", "-", path});
  std::string text;
  return runCommand(command, &text) == 0 ? std::optional(std::move(text)) : std::nullopt;
}

bool isAssembly(const Argument& argument) {
  return argument.kind == Kind::Assembly || argument.kind == Kind::AssemblyWithMacros;
}

/// IR says where its inline assembly stands only if it has source lines, so a fault in that is
/// found a second time with them.
std::string compileNamingLines(const CommandLine& line, const Argument& input,
                               const std::string& ir) {
  const std::string& path = input.words[0];
  try {
    return compileIr(ir, path, line.backEnd);
  } catch (const std::runtime_error& error) {
    if (input.kind != Kind::Ir && path != "-" && !wantsDebugInformation(line) &&
        std::string_view(error.what()).find("inline assembly") != std::string_view::npos)
      if (const auto withLines = runFrontEnd(line, input, {"-w", "-gline-tables-only"}))
        compileIr(*withLines, path, line.backEnd);
    throw;
  }
}

bool compile(const CommandLine& line, const Argument& input, const std::string& output) {
  const std::string& path = input.words[0];
  clearOutput(path, output);
  std::optional<std::string> text = runFrontEnd(line, input);
  if (!text)
    return false;
  if (!isAssembly(input)) {
    writeFile(output, compileNamingLines(line, input, *text));
  } else if (line.goal == Goal::Assembly) {
    writeFile(output, *text);
  } else {
    const Target& target = line.has({"-m*", "-EB"}) ? effectiveTarget(line) : namedTarget(line);
    writeFile(output, assembler::assemble(std::move(*text), path == "-" ? "<stdin>" : path,
                                          target.emitter, assemblerOptions(line)));
  }
  return true;
}

bool isCompiled(const Argument& argument) {
  return argument.kind != Kind::Option && argument.kind != Kind::LinkerInput;
}

std::string outputFor(const CommandLine& line, const Argument& input) {
  if (!line.output.empty())
    return line.output;
  if (line.goal == Goal::Object)
    return withEnding(baseName(input), ".o");
  return isAssembly(input) ? "-" : withEnding(baseName(input), ".s");
}

int compileEach(const CommandLine& line) {
  if (!line.output.empty() && std::ranges::count_if(line.arguments, isCompiled) > 1)
    throw std::runtime_error("-o names one file, but there are several to compile");
  bool succeeded = true;
  for (const Argument& input : line.arguments) {
    if (isCompiled(input))
      succeeded &= compile(line, input, outputFor(line, input));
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
  CommandLine line = parseCommandLine(words);
  if (line.has({"--version"})) {
    writeFile("-",
              "njcc " NIGHTJAR_VERSION " (Nightjar's code generator behind clang version 19)\n");
    return 0;
  }
  if (line.has({"--help", "-help"})) {
    writeFile("-", std::string(usage) + backEndHelp());
    return 0;
  }
  const Target& target = namedTarget(line);
  chooseRelocationModel(line, target);
  if (line.goal == Goal::FrontEnd) {
    Words command = clang(line);
    add(command, line.forClang);
    // With libraries alone Clang links, so it needs our linker here too.
    add(command, linkOptions(line));
    return runCommand(command);
  }
  checkSupport(line, target);
  return line.goal == Goal::Executable ? compileAndLink(line) : compileEach(line);
}

} // namespace
} // namespace nj

int main(int argc, char** argv) {
  return nj::reportingErrors("njcc", [&] { return nj::run({argv + 1, argv + argc}); });
}
