#include "compiler/tools/assembler_options.h"

#include "compiler/assembler/numbers.h"

namespace nj {
namespace {

std::pair<std::string, std::int64_t> parseDefinition(const std::string& text) {
  assembler::Cursor cursor(text);
  const std::string_view name = cursor.word();
  const bool hasValue = cursor.accept('=');
  const bool isNegative = cursor.accept('-');
  const auto value = assembler::integerOf(cursor.takeRest());
  if (name.empty() || !hasValue || !value || *value >> 64 != 0)
    throw std::runtime_error("-defsym needs NAME=NUMBER, not '" + text + "'");
  return {std::string(name), static_cast<std::int64_t>(isNegative ? -*value : *value)};
}

} // namespace

bool isOption(std::string_view argument, std::string_view name) {
  return argument.starts_with('-') && argument.substr(argument.starts_with("--") ? 2 : 1) == name;
}

bool takeOptionValue(std::span<const std::string> arguments, std::size_t& index,
                     std::string_view name, std::string& value) {
  const std::string& argument = arguments[index];
  const std::size_t equals = argument.find('=');
  if (!isOption(std::string_view(argument).substr(0, equals), name))
    return false;
  if (equals == std::string::npos && ++index == arguments.size())
    throw std::runtime_error("the option " + argument + " needs a value");
  value = equals != std::string::npos ? argument.substr(equals + 1) : arguments[index];
  return true;
}

bool parseAssemblerOption(std::span<const std::string> arguments, std::size_t& index,
                          assembler::Options& options) {
  const std::string& argument = arguments[index];
  if (std::string value; takeOptionValue(arguments, index, "I", value))
    options.includeFolders.push_back(value);
  else if (argument.starts_with("-I"))
    options.includeFolders.push_back(argument.substr(2));
  else if (takeOptionValue(arguments, index, "defsym", value))
    options.definitions.push_back(parseDefinition(value));
  else if (argument == "-g" || argument.starts_with("--gdwarf") || argument.starts_with("-gdwarf"))
    options.describesSource = true;
  else if (isOption(argument, "noexecstack"))
    options.marksStack = true;
  else if (isOption(argument, "position-independent") || argument == "-KPIC")
    options.isPositionIndependent = true;
  else if (isOption(argument, "no-warn") || argument == "-W")
    options.hidesWarnings = true;
  else if (isOption(argument, "fatal-warnings"))
    options.failsOnWarnings = true;
  else
    return takeOptionValue(arguments, index, "mcpu", options.cpu);
  return true;
}

} // namespace nj
