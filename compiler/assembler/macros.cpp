// Macros, repetition and included files. An expansion is text, which is read like any other.
#include "compiler/assembler/assembler.h"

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
/// Each is looked for one by one.
constexpr std::size_t mostParameters = 256;

bool isOperator(char c) {
  return std::string_view("+-*/<>=&|^~!").find(c) != std::string_view::npos;
}

/// Where the string or character that starts at `at` ends.
std::size_t endOfQuoted(std::string_view text, std::size_t at) {
  if (text[at] == '\'') {
    at += text.substr(at + 1).starts_with('\\') ? 3 : 2;
    return at < text.size() && text[at] == '\'' ? at + 1 : std::min(at, text.size());
  }
  for (++at; at < text.size() && text[at] != '"';)
    at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

/// Up to a comma or a blank, but not one in brackets or quotes, nor a blank beside an operator. An
/// argument that is one string loses its quotes.
std::string_view readArgument(Cursor& cursor) {
  const std::string_view text = cursor.rest();
  std::size_t at = 0;
  for (unsigned depth = 0; at < text.size() && (depth != 0 || text[at] != ',');) {
    const char c = text[at];
    if (c == '"' || c == '\'') {
      at = endOfQuoted(text, at);
    } else if (isBlank(c)) {
      const std::size_t next = Cursor(text.substr(at)).position() - text.data();
      if (depth == 0 && (next == text.size() || text[next] == ',' ||
                         (!isOperator(text[at - 1]) && !isOperator(text[next]))))
        break;
      at = next;
    } else {
      depth += c == '(' || c == '[' ? 1 : 0;
      depth -= (c == ')' || c == ']') && depth != 0 ? 1 : 0;
      ++at;
    }
  }
  cursor.skip(at);
  const bool isString =
      at >= 2 && text[0] == '"' && text[at - 1] == '"' && endOfQuoted(text, 0) == at;
  return isString ? text.substr(1, at - 2) : text.substr(0, at);
}

/// `\name` is an argument, `\@` counts the uses of all macros, `\+` those of this one, and `\()`
/// is nothing, to end a name.
void substitute(Assembler& assembler, const Macro& macro,
                std::span<const std::string_view> arguments, std::string& out) {
  const auto append = [&](std::string_view piece) {
    assembler.input.spend(8 + 2 * piece.size());
    out += piece;
  };
  for (std::string_view text = macro.body.text; !text.empty();) {
    const std::size_t plain = std::min(text.find('\\'), text.size());
    append(text.substr(0, plain));
    if (plain == text.size())
      break;
    text.remove_prefix(plain + 1);
    const std::string_view name =
        text.substr(0, std::ranges::find_if_not(text, isWordPart) - text.begin());
    const auto parameter = std::ranges::find(macro.parameters, name, &Parameter::name);
    assembler.input.spend(macro.parameters.size());
    if (parameter != macro.parameters.end()) {
      append(arguments[parameter - macro.parameters.begin()]);
      text.remove_prefix(name.size());
    } else if (text.starts_with("()")) {
      text.remove_prefix(2);
    } else if (text.starts_with('@') || text.starts_with('+')) {
      append(std::to_string(text[0] == '@' ? assembler.macros.uses : macro.uses));
      text.remove_prefix(1);
    } else {
      append("\\");
    }
  }
  out += '\n';
}

Parameter readParameter(Cursor& cursor, const Macro& macro) {
  Parameter parameter{cursor.word()};
  if (parameter.name.empty())
    cursor.fail("expected the name of a parameter");
  if (std::ranges::count(macro.parameters, parameter.name, &Parameter::name) != 0)
    throw SyntaxError(parameter.name.data(), "there is a parameter of this name already");
  if (macro.parameters.size() == mostParameters ||
      (!macro.parameters.empty() && macro.parameters.back().takesRest))
    throw SyntaxError(parameter.name.data(), "no more parameters can follow here");
  if (cursor.accept(':')) {
    parameter.isRequired = cursor.acceptWord("req");
    parameter.takesRest = !parameter.isRequired && cursor.acceptWord("vararg");
    if (!parameter.isRequired && !parameter.takesRest)
      cursor.fail("expected 'req' or 'vararg'");
  }
  if (cursor.accept('='))
    parameter.fallback = readArgument(cursor);
  return parameter;
}

// Each of these takes its body first, so that a fault in its own line does not spill the body.

void define(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  Macro macro{.body = assembler.input.readBody(macroOpeners, macroClosers)};
  const char* start = cursor.position();
  const std::string name = lowerCase(cursor.name("the name of a macro"));
  for (cursor.accept(','); !cursor.atEnd(); cursor.accept(','))
    macro.parameters.push_back(readParameter(cursor, macro));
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
  macro.parameters.push_back({cursor.word()});
  if (macro.parameters[0].name.empty())
    cursor.fail("expected the name of a parameter");
  cursor.accept(',');
  std::string text;
  const auto expand = [&](std::string_view value) {
    substitute(assembler, macro, {&value, 1}, text);
    assembler.input.spend(16);
    ++macro.uses;
  };
  do {
    const std::string_view value = readArgument(cursor);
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

void nothing(Assembler& /*assembler*/, Cursor& /*cursor*/, int /*variant*/) {}

constexpr Directive directives[] = {
    {".macro", define, 0, Role::Steering},      {".endm", strayEnd, 1, Role::Steering},
    {".endmacro", strayEnd, 1, Role::Steering}, {".exitm", exitMacro, 0, Role::Steering},
    {".purgem", purge, 0, Role::Steering},      {".rept", repeat, 0, Role::Steering},
    {".rep", repeat, 0, Role::Steering},        {".irp", repeatWith, 0, Role::Steering},
    {".irpc", repeatWith, 1, Role::Steering},   {".endr", strayEnd, 0, Role::Steering},
    {".include", include, 0, Role::Steering},   {".noaltmacro", nothing, 0, Role::Steering},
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
  std::vector<std::string_view> arguments(macro.parameters.size());
  assembler.input.spend(16 * arguments.size());
  for (std::size_t index = 0; !cursor.atEnd(); ++index, cursor.accept(',')) {
    index = readKeyword(macro, cursor).value_or(index);
    if (index >= arguments.size())
      cursor.fail("too many arguments; the macro takes " + std::to_string(arguments.size()));
    arguments[index] = macro.parameters[index].takesRest ? cursor.takeRest() : readArgument(cursor);
  }
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Parameter& parameter = macro.parameters[index];
    if (arguments[index].empty() && parameter.isRequired)
      cursor.fail("the macro needs a value for " + std::string(parameter.name));
    if (arguments[index].empty())
      arguments[index] = parameter.fallback;
  }
  std::string text;
  substitute(assembler, macro, arguments, text);
  ++macro.uses;
  ++assembler.macros.uses;
  assembler.input.pushExpansion(std::move(text), macro.body, assembler.conditions.size());
}

std::span<const Directive> macroDirectives() {
  return directives;
}

} // namespace nj::assembler
