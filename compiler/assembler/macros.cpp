// Macros, repetition and included files. An expansion is text, which is read like any other.
#include "compiler/assembler/macro_text.h"

#include <algorithm>
#include <limits>

namespace nj::assembler {
namespace {

using Role = Directive::Role;
using Parameter = Macro::Parameter;

constexpr std::string_view macroOpeners[] = {".macro"};
constexpr std::string_view macroClosers[] = {".endm", ".endmacro"};
constexpr std::string_view loopOpeners[] = {".rept", ".rep", ".irp", ".irpc"};
constexpr std::string_view loopClosers[] = {".endr"};

Parameter readParameter(Assembler& assembler, Cursor& cursor, const Macro& macro) {
  Parameter parameter{cursor.word()};
  if (parameter.name.empty())
    cursor.fail("expected the name of a parameter");
  if (std::ranges::count(macro.parameters, parameter.name, &Parameter::name) != 0)
    throw SyntaxError(parameter.name.begin(), "there is a parameter of this name already");
  if (macro.parameters.size() == mostParameters ||
      (!macro.parameters.empty() && macro.parameters.back().takesRest))
    throw SyntaxError(parameter.name.begin(), "no more parameters can follow here");
  if (cursor.accept(':')) {
    parameter.isRequired = cursor.acceptWord("req");
    parameter.takesRest = !parameter.isRequired && cursor.acceptWord("vararg");
    if (!parameter.isRequired && !parameter.takesRest)
      cursor.fail("expected 'req' or 'vararg'");
  }
  if (cursor.accept('='))
    parameter.fallback = readArgument(assembler, cursor);
  return parameter;
}

// Each of these takes its body first, so that a fault in its own line does not spill the body.

void define(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  Macro macro{.body = assembler.input.readBody(macroOpeners, macroClosers)};
  const char* start = cursor.position();
  const std::string name = lowerCase(cursor.name("the name of a macro"));
  for (cursor.accept(','); !cursor.atEnd(); cursor.accept(','))
    macro.parameters.push_back(readParameter(assembler, cursor, macro));
  assembler.input.spend(2 * sizeof macro + 2 * sizeof(Parameter) * macro.parameters.size());
  if (!assembler.macros.byName.try_emplace(name, std::move(macro)).second)
    throw SyntaxError(start, "the macro " + name + " is defined already");
}

void repeat(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const Body body = assembler.input.readBody(loopOpeners, loopClosers);
  const std::int64_t count =
      assembler.constantIn(cursor, 0, std::numeric_limits<std::int64_t>::max(), "the count");
  cursor.expectEnd();
  assembler.input.pushRepetition(body, count);
}

/// .irp name, values; or .irpc name, characters
void repeatWith(Assembler& assembler, Cursor& cursor, int byCharacter) {
  Macro macro{.body = assembler.input.readBody(loopOpeners, loopClosers)};
  const std::string_view name = cursor.word();
  if (name.empty())
    cursor.fail("expected the name of a parameter");
  cursor.accept(',');
  std::string text;
  const auto expand = [&](std::string_view value) {
    substitute(assembler, macro, {{name, std::string(value)}}, text);
    assembler.input.spend(16);
    ++macro.uses;
  };
  do {
    const std::string value = readArgument(assembler, cursor);
    if (byCharacter == 0 || value.empty())
      expand(value);
    for (std::size_t at = 0; byCharacter != 0 && at < value.size(); ++at)
      expand(value.substr(at, 1));
  } while (cursor.accept(',') || !cursor.atEnd());
  assembler.input.pushExpansion(std::move(text), macro.body);
}

void purge(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const char* start = cursor.position();
  if (assembler.macros.byName.erase(lowerCase(cursor.name("the name of a macro"))) == 0)
    throw SyntaxError(start, "there is no such macro");
}

void exitMacro(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  const std::optional<std::size_t> conditions = assembler.input.exitMacro();
  if (!conditions)
    throw SyntaxError(nullptr, "this is not in a macro");
  assembler.conditions.resize(std::min(*conditions, assembler.conditions.size()));
}

void strayEnd(Assembler& /*assembler*/, Cursor& /*cursor*/, int endsMacro) {
  throw SyntaxError(nullptr, endsMacro != 0 ? "this has no .macro" : "this has no .rept or .irp");
}

void include(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  auto [path, text] = assembler.input.readNamedFile(cursor);
  cursor.expectEnd();
  assembler.input.pushFile(std::move(path), std::move(text));
}

void chooseSyntax(Assembler& assembler, Cursor& /*cursor*/, int isAlternate) {
  assembler.macros.isAlternate = isAlternate != 0;
}

constexpr Directive directives[] = {
    {".macro", define, 0, Role::Steering},
    {".endm", strayEnd, 1, Role::Steering},
    {".endmacro", strayEnd, 1, Role::Steering},
    {".exitm", exitMacro, 0, Role::Steering},
    {".purgem", purge, 0, Role::Steering},
    {".rept", repeat, 0, Role::Steering},
    {".rep", repeat, 0, Role::Steering},
    {".irp", repeatWith, 0, Role::Steering},
    {".irpc", repeatWith, 1, Role::Steering},
    {".endr", strayEnd, 0, Role::Steering},
    {".include", include, 0, Role::Steering},
    {".noaltmacro", chooseSyntax, 0, Role::Steering},
    {".altmacro", chooseSyntax, 1, Role::Steering},
};

/// Reads `name=`, if the argument starts so, and gives the parameter's index.
std::optional<std::size_t> readKeyword(const Macro& macro, Cursor& cursor) {
  Cursor ahead = cursor;
  const auto parameter = std::ranges::find(macro.parameters, ahead.word(), &Parameter::name);
  if (parameter == macro.parameters.end() || !ahead.accept('=') || ahead.peek() == '=')
    return std::nullopt;
  cursor = ahead;
  return parameter - macro.parameters.begin();
}

} // namespace

void expandMacro(Assembler& assembler, Macro& macro, Cursor& cursor) {
  std::vector<Binding> arguments(macro.parameters.size());
  assembler.input.spend(16 * arguments.size());
  for (std::size_t index = 0; !cursor.atEnd(); ++index, cursor.accept(',')) {
    index = readKeyword(macro, cursor).value_or(index);
    if (index >= arguments.size())
      cursor.fail("too many arguments; the macro takes " + std::to_string(arguments.size()));
    arguments[index].text = macro.parameters[index].takesRest ? std::string(cursor.takeRest())
                                                              : readArgument(assembler, cursor);
  }
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Parameter& parameter = macro.parameters[index];
    arguments[index].name = parameter.name;
    if (arguments[index].text.empty() && parameter.isRequired)
      cursor.fail("the macro needs a value for " + std::string(parameter.name));
    assembler.input.spend(parameter.fallback.size());
    if (arguments[index].text.empty())
      arguments[index].text = parameter.fallback;
  }
  std::string text;
  substitute(assembler, macro, std::move(arguments), text);
  ++macro.uses;
  ++assembler.macros.uses;
  assembler.input.pushExpansion(std::move(text), macro.body, assembler.conditions.size());
}

std::span<const Directive> macroDirectives() {
  return directives;
}

} // namespace nj::assembler
