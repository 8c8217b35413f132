#include "compiler/tools/command_line.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include <algorithm>
#include <optional>

namespace nj {
namespace {

using Goal = CommandLine::Goal;
using Kind = Argument::Kind;

// clang-format off
/// Options whose value is the next word.
constexpr std::string_view takesValue[] = {
    "-A", "-B", "-D", "-F", "-G", "-I", "-L", "-MF", "-MJ", "-MQ", "-MT", "-T", "-U", "-Xanalyzer",
    "-Xassembler", "-Xclang", "-Xlinker", "-Xpreprocessor", "-cxx-isystem", "-dependency-dot",
    "-dependency-file", "-dumpdir", "-e", "-idirafter", "-imacros", "-imultilib", "-include",
    "-include-pch", "-iprefix", "-iquote", "-isysroot", "-isystem", "-isystem-after", "-ivfsoverlay",
    "-iwithprefix", "-iwithprefixbefore", "-iwithsysroot", "-l", "-meabi", "-mllvm", "-mthread-model",
    "-o", "-resource-dir", "-rpath", "-serialize-diagnostics", "-target", "-u", "-working-directory",
    "-x", "-z", "--config", "--define-macro", "--include", "--include-directory", "--language",
    "--library-directory", "--output", "--param", "--serialize-diagnostics", "--std", "--sysroot",
    "--undefine-macro"};
constexpr std::string_view sourceEndings[] = {
    ".c", ".i", ".h", ".C", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".ii", ".hh", ".hpp", ".m", ".mm"};
// clang-format on

Kind kindOfInput(std::string_view path, std::string_view language) {
  if (!language.empty())
    return language == "ir"                   ? Kind::Ir
           : language == "assembler"          ? Kind::Assembly
           : language == "assembler-with-cpp" ? Kind::AssemblyWithMacros
                                              : Kind::Source;
  const std::string_view ending = path.substr(std::min(path.rfind('.'), path.size()));
  if (ending == ".ll" || ending == ".bc")
    return Kind::Ir;
  if (ending == ".s" || ending == ".asm")
    return Kind::Assembly;
  if (ending == ".S" || ending == ".sx")
    return Kind::AssemblyWithMacros;
  return path == "-" || std::ranges::count(sourceEndings, ending) != 0 ? Kind::Source
                                                                       : Kind::LinkerInput;
}

std::vector<std::string> expandResponseFiles(std::span<char*> words) {
  llvm::BumpPtrAllocator memory;
  llvm::SmallVector<const char*> expanded(words.begin(), words.end());
  llvm::cl::ExpansionContext context(memory, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = context.expandResponseFiles(expanded))
    throw std::runtime_error(llvm::toString(std::move(error)));
  return {expanded.begin(), expanded.end()};
}

/// The value of an option in any of its forms, such as -o FILE, -oFILE and --output=FILE.
std::optional<std::string> valueOf(const std::vector<std::string>& option, std::string_view brief,
                                   const std::string& full) {
  if (option[0] == brief || option[0] == full)
    return option.size() > 1 ? option[1] : "";
  if (option[0].starts_with(brief))
    return option[0].substr(brief.size());
  if (option[0].starts_with(full + "="))
    return option[0].substr(full.size() + 1);
  return std::nullopt;
}

bool makesNoCode(const CommandLine& line) {
  const auto isHeader = [](const Argument& input) {
    return input.language.empty() ? input.words[0].ends_with(".h")
                                  : input.language.ends_with("-header");
  };
  return line.has({"-E", "-M", "-MM", "-fsyntax-only", "-emit-ast", "--analyze", "--preprocess",
                   "-###", "-print-*", "--print-*", "-dumpversion", "-dumpmachine"}) ||
         (line.has({"-emit-llvm"}) && line.goal != Goal::Executable) ||
         std::ranges::all_of(line.arguments, [&](const Argument& argument) {
           return argument.kind == Kind::Option || isHeader(argument);
         });
}

} // namespace

std::string_view CommandLine::last(std::span<const std::string_view> names) const {
  std::string_view found;
  for (const Argument& argument : arguments) {
    const std::string_view word = argument.words[0];
    for (const std::string_view name : names)
      if (argument.kind == Kind::Option &&
          (name.ends_with('*') ? word.starts_with(name.substr(0, name.size() - 1)) : word == name))
        found = word;
  }
  return found;
}

std::vector<std::string> CommandLine::values(std::string_view brief,
                                             const std::string& full) const {
  std::vector<std::string> found;
  for (const Argument& argument : arguments)
    if (argument.kind == Kind::Option)
      if (std::optional<std::string> value = valueOf(argument.words, brief, full))
        found.push_back(std::move(*value));
  return found;
}

bool wantsDebugInformation(const CommandLine& line) {
  const std::string_view level =
      line.last({"-g", "-g0", "-g1", "-g2", "-g3", "-ggdb*", "-glldb", "-gdwarf*", "-gfull",
                 "-gmlt", "-gline-tables-only", "-gline-directives-only", "--debug"});
  return !level.empty() && !level.ends_with('0');
}

std::string_view positionOption(const CommandLine& line) {
  return line.last(
      {"-fpic", "-fPIC", "-fpie", "-fPIE", "-fno-pic", "-fno-PIC", "-fno-pie", "-fno-PIE"});
}

bool isPositionIndependentLink(const CommandLine& line) {
  return line.has({"-shared", "--shared", "-static-pie"}) ||
         line.last({"-pie", "-no-pie", "-nopie"}) == "-pie";
}

CommandLine parseCommandLine(std::span<char*> rawWords) {
  const std::vector<std::string> words = expandResponseFiles(rawWords);
  CommandLine line;
  std::string language;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    std::vector<std::string> option = {word};
    if (std::ranges::count(takesValue, word) != 0) {
      if (++i == words.size())
        throw std::runtime_error("the option " + word + " needs a value");
      option.push_back(words[i]);
    }
    if ((word == "-mllvm" && parseBackEndOption(option[1], line.backEnd)) ||
        (word.starts_with("-mllvm=") && parseBackEndOption(word.substr(7), line.backEnd)))
      continue;
    line.forClang.insert(line.forClang.end(), option.begin(), option.end());
    if (word == "-" || !word.starts_with('-'))
      line.arguments.push_back({kindOfInput(word, language), option, language});
    else if (word == "-c" || word == "-S")
      line.goal = std::min(line.goal, word == "-c" ? Goal::Object : Goal::Assembly);
    else if (const auto output = valueOf(option, "-o", "--output"))
      line.output = *output;
    else if (const auto named = valueOf(option, "-x", "--language"))
      language = *named == "none" ? "" : *named;
    else
      line.arguments.push_back({Kind::Option, option});
  }
  if (makesNoCode(line))
    line.goal = Goal::FrontEnd;
  line.backEnd.output.fileType =
      line.goal == Goal::Assembly ? FileType::Assembly : FileType::Object;
  if (line.last({"-ffunction-sections", "-fno-function-sections"}) == "-ffunction-sections")
    line.backEnd.output.functionSections = true;
  if (line.last({"-fdata-sections", "-fno-data-sections"}) == "-fdata-sections")
    line.backEnd.output.dataSections = true;
  line.backEnd.output.includeFolders = line.values("-I", "--include-directory");
  return line;
}

} // namespace nj
