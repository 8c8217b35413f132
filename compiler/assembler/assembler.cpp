// Reads statements, and decides whose each one is.
#include "compiler/assembler/assembler.h"

#include "compiler/mc/elf_writer.h"
#include "compiler/mc/formulas.h"
#include "compiler/mc/layout.h"
#include "compiler/mc/section_names.h"

#include <algorithm>

namespace nj::assembler {
namespace {

/// More than a byte of input can cost, unless it asks for repetition or padding.
constexpr std::uint64_t allowancePerByte = 256;

const Directive* findDirective(std::string_view name) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, const Directive*> all;
    for (const auto group :
         {conditionalDirectives(), dataDirectives(), frameDirectives(), lineDirectives(),
          macroDirectives(), paddingDirectives(), sectionDirectives(), symbolDirectives()})
      for (const Directive& directive : group)
        all.emplace(directive.name, &directive);
    return all;
  }();
  const auto entry = byName.find(name);
  return entry != byName.end() ? entry->second : nullptr;
}

/// A word, or the contents of a string; empty if there is neither.
std::string leadingName(Cursor& cursor) {
  return cursor.peek() == '"' ? cursor.name("a symbol") : std::string(cursor.word());
}

} // namespace

const Syntax& syntaxOf(const Emitter& emitter) {
  if (emitter.syntax() == nullptr)
    throw Unsupported("this target has no assembler");
  return *emitter.syntax();
}

Assembler::Assembler(const Emitter& emitter, const Options& chosen)
    : options(chosen), format(emitter.format()), dialect(syntaxOf(emitter).dialect()),
      object_(emitter, false), input(dialect.comment, chosen), symbols(object_, input, dialect) {
  object_.isPositionIndependent = options.isPositionIndependent;
  switchTo(object_.section(withKindOfName(".text")));
  present().alignment = 4;
  parser = syntaxOf(emitter).makeParser(*this, options.cpu);
}

bool Assembler::takeLabel(Cursor& cursor) {
  Cursor ahead = cursor;
  const char* start = ahead.position();
  if (*start == '"')
    ahead.string();
  else if (ahead.word().empty())
    return false;
  const std::string_view spelled = ahead.since(start);
  if (!ahead.accept(':'))
    return false;
  const bool isNumeric = std::ranges::all_of(spelled, isDigit);
  const std::string name = isNumeric ? std::string(spelled) : cursor.name("a label");
  cursor = ahead;
  try {
    if (section() == offsetSection && !isNumeric)
      symbols.assign(name, here(), false);
    else
      symbols.defineLabel(name, isNumeric, section());
  } catch (const SyntaxError& error) {
    throw SyntaxError(start, error.what());
  }
  if (wantsText())
    print(std::string(spelled) + ":");
  return true;
}

bool Assembler::takeAssignment(Cursor& cursor) {
  Cursor ahead = cursor;
  const std::string name = leadingName(ahead);
  if (name.empty() || isDigit(cursor.peek()) || !ahead.accept('='))
    return false;
  const bool mayRepeat = !ahead.accept('=');
  const Value value = expression(ahead);
  if (cursor.peekWord() == ".")
    advanceTo(*this, value, 0);
  else
    symbols.assign(name, value, mayRepeat);
  cursor = ahead;
  return true;
}

void Assembler::dispatch(Cursor& cursor) {
  const Cursor whole = cursor;
  const std::size_t printedBefore = printed_.size();
  const auto end = [&] {
    cursor.expectEnd();
    if (wantsText() && printed_.size() == printedBefore) {
      Cursor again = whole;
      const std::string word(again.word());
      const std::string operands(again.takeRest());
      print("\t" + word + (word.empty() || operands.empty() ? "" : "\t") + operands);
    }
  };
  if (takeAssignment(cursor))
    return end();
  const bool isDirective = cursor.peek() == '.';
  Cursor operands = cursor;
  const std::string name = isDirective || !macros.byName.empty() ? lowerCase(operands.word()) : "";
  if (const auto macro = macros.byName.find(name); macro != macros.byName.end())
    return expandMacro(*this, macro->second, operands);
  if (!isDirective) {
    parser->instruction(cursor);
    return end();
  }
  if (cursor = operands; parser->directive(name, cursor))
    return end();
  const Directive* directive = findDirective(name);
  if (directive == nullptr)
    Cursor(whole).fail("unknown directive " + name);
  cursor = operands;
  directive->run(*this, cursor, directive->variant);
  directive->role == Directive::Role::Ordinary ? end() : cursor.expectEnd();
}

void Assembler::statement(Cursor cursor) {
  if (isSkipping()) {
    std::string_view word = cursor.word();
    while (cursor.accept(':'))
      word = cursor.word();
    const Directive* directive = word.starts_with('.') ? findDirective(lowerCase(word)) : nullptr;
    if (directive != nullptr && directive->role == Directive::Role::Conditional)
      directive->run(*this, cursor, directive->variant);
    return;
  }
  while (!cursor.atEnd() && takeLabel(cursor))
    ;
  if (!cursor.atEnd())
    dispatch(cursor);
}

template <typename Work>
void Assembler::reportingFaults(Work&& work) {
  try {
    work();
  } catch (const SyntaxError& error) {
    input.error(input.origin(error.where), error.what());
  } catch (const LateError& error) {
    input.error(error.origin, error.what());
  } catch (const Unsupported& error) {
    input.error(input.origin(), error.what());
  }
}

void Assembler::readAll() {
  for (const auto& [name, value] : options.definitions) {
    symbols.assign(name, {.addend = value}, true);
    print("\t.set\t" + name + ", " + std::to_string(value));
  }
  print("\t.text");
  while (const std::optional<Cursor> cursor = input.next())
    reportingFaults([&] { statement(*cursor); });
  if (!conditions.empty())
    input.error(conditions.back().origin, "this has no .endif");
  if (object_.debug.isInFrame)
    input.error(frame.origin, "this has no .cfi_endproc");
  reportingFaults([&] { parser->finish(); });
}

std::string Assembler::writeObject() {
  if (const SectionHeader stack{".note.GNU-stack"};
      options.marksStack && object_.findSection(stack) == noSection)
    object_.section(stack);
  bindSymbols(*this);
  layOut(object_, input.budget() / 2);
  finishSymbols(*this);
  if (offsetSection != noSection)
    object_.sections[offsetSection].type = SHT_NULL;
  return writeElf(object_);
}

std::string Assembler::run(std::string text, const std::string& name) {
  input.allow(allowancePerByte * text.size());
  std::string file;
  try {
    input.pushFile(name, std::move(text));
    readAll();
    // No statement is to blame for what has no origin of its own.
    if (!input.hasErrors() && !wantsText())
      reportingFaults([&] {
        blaming(0, [&] {
          describeSource(*this, name);
          file = writeObject();
        });
      });
  } catch (const Fatal& error) {
    input.error(input.origin(), error.what());
  }
  input.report();
  return wantsText() ? std::move(printed_) : std::move(file);
}

std::string assemble(std::string text, const std::string& name, const Emitter& emitter,
                     const Options& options) {
  return Assembler(emitter, options).run(std::move(text), name);
}

} // namespace nj::assembler
