// nj-llc: one module of LLVM IR in, one object file or assembly text out.
#include "compiler/support/system.h"
#include "compiler/tools/back_end.h"

#include <filesystem>

namespace nj {
namespace {

constexpr std::string_view usage = R"(usage: nj-llc IN.{ll,bc} [-o OUT] [options]

Compiles LLVM IR for the module's target. It always optimises; -O levels are ignored.
IN and OUT may be - for the standard streams.

  -filetype=obj|asm      an ELF object (the default) or assembly
)";

std::string defaultOutput(const std::string& input, FileType type) {
  if (input == "-")
    return input;
  return std::filesystem::path(input).replace_extension(type == FileType::Object ? ".o" : ".s");
}

int run(std::span<char*> arguments) {
  BackEndOptions options;
  std::string input;
  std::string output;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::string_view argument = arguments[i];
    if (argument.starts_with("--"))
      argument.remove_prefix(1);
    if (argument == "-help" || argument == "-h") {
      writeFile("-", std::string(usage) + backEndHelp());
      return 0;
    }
    if (argument == "-version") {
      writeFile("-", "nj-llc " NIGHTJAR_VERSION "\n");
      return 0;
    }
    if (argument == "-o") {
      if (++i == arguments.size())
        throw std::runtime_error("-o needs a file name");
      output = arguments[i];
    } else if (argument.starts_with("-o=")) {
      output = argument.substr(3);
    } else if (argument == "-filetype=obj" || argument == "-filetype=asm") {
      options.output.fileType = argument.ends_with("obj") ? FileType::Object : FileType::Assembly;
    } else if (argument == "-" || !argument.starts_with('-')) {
      if (!input.empty())
        throw std::runtime_error("two inputs, " + input + " and " + arguments[i] + "; give one");
      input = argument;
    } else if (const bool isLevel = argument.starts_with("-O") && argument.size() <= 3;
               !isLevel && !parseBackEndOption(argument, options)) {
      throw std::runtime_error("unknown option '" + std::string(arguments[i]) + "'; see -help");
    }
  }
  if (input.empty())
    throw std::runtime_error("no input file; see -help");
  if (output.empty())
    output = defaultOutput(input, options.output.fileType);
  clearOutput(input, output);
  writeFile(output, compileIr(readFile(input), input == "-" ? "<stdin>" : input, options));
  return 0;
}

} // namespace
} // namespace nj

int main(int argc, char** argv) {
  return nj::reportingErrors("nj-llc", [&] { return nj::run({argv + 1, argv + argc}); });
}
