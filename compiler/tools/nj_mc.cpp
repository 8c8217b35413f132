// nj-mc: the assembler and the disassembler.
#include "compiler/assembler/assemble.h"
#include "compiler/support/system.h"
#include "compiler/target/target.h"
#include "compiler/tools/assembler_options.h"
#include "compiler/tools/back_end.h"

namespace nj {
namespace {

constexpr std::string_view usage = R"(usage: nj-mc -triple=TRIPLE [options] [IN.s] [-o OUT]

Assembles GNU syntax for armv6-linux-gnueabi (the default), x86_64-linux-gnu or
mips64el-linux-gnuabi64. Without IN or OUT, or with -, it uses the standard streams.

  -mcpu=CPU            refuse the instructions that this processor lacks
  -filetype=obj|asm    an ELF object, or assembly with its macros expanded; by default
                       an object if -o names a file that does not end in .s
  -show-encoding       print assembly, with each instruction's bytes
  -disassemble         read bytes such as `0x48 0x89 0xc3`, or an ELF file, and print assembly
  -g                   add debug information for the lines of the input
  -I FOLDER            look there too for .include and .incbin
  -defsym NAME=VALUE   set a symbol
  -noexecstack         mark the object as needing no executable stack
  -position-independent, -no-warn, -fatal-warnings
)";

struct Request {
  std::string triple{defaultTriple};
  std::string input;
  std::string output = "-";
  std::string fileType;
  bool disassembles = false;
  assembler::Options options;
};

Request parseArguments(std::span<const std::string> arguments) {
  Request request;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    const auto valueOf = [&](std::string_view name, std::string& value) {
      return takeOptionValue(arguments, i, name, value);
    };
    if (argument == "-" || !argument.starts_with('-')) {
      if (!request.input.empty())
        throw std::runtime_error("two inputs, " + request.input + " and " + argument +
                                 "; give one");
      request.input = argument;
    } else if (isOption(argument, "show-encoding")) {
      request.options.showsEncoding = true;
    } else if (isOption(argument, "disassemble") || isOption(argument, "assemble")) {
      request.disassembles = isOption(argument, "disassemble");
    } else if (!valueOf("o", request.output) && !valueOf("triple", request.triple) &&
               !valueOf("filetype", request.fileType) &&
               !parseAssemblerOption(arguments, i, request.options)) {
      throw std::runtime_error("unknown option '" + argument + "'; see -help");
    }
  }
  if (request.input.empty())
    request.input = "-";
  return request;
}

bool wantsText(const Request& request) {
  const bool mustBeText = request.disassembles || request.options.showsEncoding;
  if (request.fileType.empty())
    return mustBeText || request.output == "-" || request.output.ends_with(".s");
  if (request.fileType != "obj" && request.fileType != "asm")
    throw std::runtime_error("-filetype is obj or asm, not '" + request.fileType + "'");
  if (request.disassembles && request.fileType == "obj")
    throw std::runtime_error("-disassemble prints assembly, so it cannot go with -filetype=obj");
  return request.fileType == "asm";
}

int run(const std::vector<std::string>& arguments) {
  for (const std::string& argument : arguments) {
    if (isOption(argument, "help") || argument == "-h" || isOption(argument, "version")) {
      writeFile("-", isOption(argument, "version") ? "nj-mc " NIGHTJAR_VERSION "\n" : usage);
      return 0;
    }
  }
  Request request = parseArguments(arguments);
  request.options.printsText = wantsText(request);
  const Emitter& emitter = findTarget(request.triple).emitter;
  clearOutput(request.input, request.output);
  const auto work = request.disassembles ? assembler::disassemble : assembler::assemble;
  writeFile(request.output,
            work(readFile(request.input), request.input == "-" ? "<stdin>" : request.input, emitter,
                 request.options));
  return 0;
}

} // namespace
} // namespace nj

int main(int argc, char** argv) {
  return nj::reportingErrors("nj-mc", [&] { return nj::run({argv + 1, argv + argc}); });
}
