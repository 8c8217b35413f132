// `.if` and its kin, and the directives by which the input speaks to the user or ends itself.
#include "compiler/assembler/assembler.h"

namespace nj::assembler {
namespace {

using Role = Directive::Role;

/// `Not` turns any other into its opposite.
enum Test { Not = 1, Zero = 2, Positive = 4, Negative = 6, Defined = 8, Blank = 10, Same = 12 };

/// Up to a comma or the end, or in quotes.
std::string readText(Cursor& cursor) {
  if (cursor.peek() == '"')
    return cursor.string();
  const char* start = cursor.position();
  cursor.skip(std::min(cursor.rest().find(','), cursor.rest().size()));
  return std::string(cursor.since(start));
}

bool passes(Assembler& assembler, Cursor& cursor, int test) {
  switch (test) {
  case Zero:
    return assembler.constant(cursor) == 0;
  case Positive:
    return assembler.constant(cursor) > 0;
  case Negative:
    return assembler.constant(cursor) < 0;
  case Defined: {
    const SymbolId id = assembler.object().find(cursor.name("a symbol"));
    return id != noSymbol && assembler.object().symbols[id].isDefined();
  }
  case Blank:
    return cursor.takeRest().empty();
  default: {
    const std::string first = readText(cursor);
    cursor.expect(',');
    return first == (cursor.peek() == '"' ? cursor.string() : cursor.takeRest());
  }
  }
}

/// If the test cannot be read, no branch is taken.
void decide(Assembler& assembler, Cursor& cursor, int test, bool isSettled) {
  OpenCondition& condition = assembler.conditions.back();
  condition.isActive = false;
  condition.isSettled = true;
  if (isSettled) {
    cursor.takeRest();
    return;
  }
  const bool holds = passes(assembler, cursor, test & ~Not) != ((test & Not) != 0);
  cursor.expectEnd();
  condition.isActive = condition.isSettled = holds;
}

void begin(Assembler& assembler, Cursor& cursor, int test) {
  const bool isSkipped = assembler.isSkipping();
  assembler.conditions.push_back({assembler.input.origin(), false, true});
  decide(assembler, cursor, test, isSkipped);
}

OpenCondition& innermost(Assembler& assembler) {
  if (assembler.conditions.empty())
    throw SyntaxError(nullptr, "this has no .if");
  return assembler.conditions.back();
}

void otherwise(Assembler& assembler, Cursor& cursor, int hasTest) {
  OpenCondition& condition = innermost(assembler);
  if (condition.hasElse)
    throw SyntaxError(nullptr, "this comes after the .else");
  if (hasTest != 0)
    return decide(assembler, cursor, Zero | Not, condition.isSettled);
  condition.hasElse = true;
  condition.isActive = !condition.isSettled;
  cursor.expectEnd();
}

void end(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  innermost(assembler);
  assembler.conditions.pop_back();
}

void complain(Assembler& assembler, Cursor& cursor, int isError) {
  const std::string message = cursor.atEnd() ? "the input asks to stop here" : cursor.string();
  if (isError != 0)
    throw SyntaxError(nullptr, message);
  assembler.warn(nullptr, message);
}

/// Not to standard output, where the object may be going.
void say(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  assembler.input.say(cursor.string());
}

void stop(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  assembler.input.stop();
  assembler.conditions.clear();
}

constexpr Directive directives[] = {
    {".if", begin, Zero | Not, Role::Conditional},
    {".ifne", begin, Zero | Not, Role::Conditional},
    {".ifeq", begin, Zero, Role::Conditional},
    {".ifgt", begin, Positive, Role::Conditional},
    {".ifle", begin, Positive | Not, Role::Conditional},
    {".iflt", begin, Negative, Role::Conditional},
    {".ifge", begin, Negative | Not, Role::Conditional},
    {".ifdef", begin, Defined, Role::Conditional},
    {".ifndef", begin, Defined | Not, Role::Conditional},
    {".ifnotdef", begin, Defined | Not, Role::Conditional},
    {".ifb", begin, Blank, Role::Conditional},
    {".ifnb", begin, Blank | Not, Role::Conditional},
    {".ifc", begin, Same, Role::Conditional},
    {".ifnc", begin, Same | Not, Role::Conditional},
    {".ifeqs", begin, Same, Role::Conditional},
    {".ifnes", begin, Same | Not, Role::Conditional},
    {".elseif", otherwise, 1, Role::Conditional},
    {".else", otherwise, 0, Role::Conditional},
    {".endif", end, 0, Role::Conditional},
    {".err", complain, 1, Role::Steering},
    {".error", complain, 1, Role::Steering},
    {".abort", complain, 1, Role::Steering},
    {".warning", complain, 0, Role::Steering},
    {".print", say, 0, Role::Steering},
    {".end", stop, 0, Role::Steering},
};

} // namespace

std::span<const Directive> conditionalDirectives() {
  return directives;
}

} // namespace nj::assembler
