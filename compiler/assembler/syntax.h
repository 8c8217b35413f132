// Between the shared assembler and a target.
//
// The assembler splits the input into statements, and deals with labels, macros, conditionals and
// the directives that all targets have. A target's Parser gets the rest: it reads operands from a
// Cursor, has the Host read expressions, and hands it encoded instructions. Both report a fault in
// the input by throwing SyntaxError or, where no column is to blame, Unsupported.
#pragma once

#include "compiler/assembler/cursor.h"
#include "compiler/mc/object.h"

#include <memory>
#include <optional>

namespace nj::assembler {

/// An expression. Whatever can be worked out where it stands is a constant; what is no Sum, such as
/// a product of labels, is a symbol with a formula.
struct Value : Sum {
  /// As it was written: for printing, and `text.data()` for errors.
  std::string_view text;

  /// `offset` counts from the start of the instruction.
  Fixup fixup(std::uint64_t offset, std::uint8_t fixupKind, std::uint8_t bytes) const {
    return {offset, symbol, addend, fixupKind, bytes, minus};
  }
};

/// The assembler, as a target sees it.
class Host {
public:
  /// Stops before the first character that cannot continue it, such as `(`, `,` or `]`. After a
  /// symbol it takes the suffixes that ObjectFormat lists, and puts their kind into the value.
  virtual Value expression(Cursor& cursor) = 0;
  /// The same, but a fault gives nothing and leaves the cursor. Neither leaves a trace in the file.
  virtual std::optional<Value> tryExpression(Cursor& cursor) = 0;
  /// An expression that must be a number already.
  virtual std::int64_t constant(Cursor& cursor) = 0;
  /// Reads a symbol's name.
  virtual SymbolId symbol(Cursor& cursor) = 0;
  virtual void warn(const char* where, const std::string& message) = 0;
  /// Of the present statement, for a fixup that is emitted later.
  virtual Origin origin() const = 0;

  virtual Object& object() = 0;
  /// The present one. A target may fill any other through object().
  virtual SectionId section() = 0;
  virtual void switchTo(SectionId section) = 0;
  /// A new temporary symbol at the present place.
  virtual SymbolId label() = 0;

  /// Whether the instructions below need their `text`: mnemonic, tab, operands.
  virtual bool wantsText() const = 0;
  /// Fixups count from the instruction's start. Mapping symbols and source lines are seen to.
  virtual void emitInstruction(std::string_view bytes, std::span<const Fixup> fixups,
                               std::string_view text) = 0;
  /// See Stretch::Kind::Instruction.
  virtual void emitRelaxable(const Sum& value, const Form& brief, const Form& wide,
                             std::string_view text) = 0;
  /// As `.byte` to `.quad` do; the fixup's kind is the value's.
  virtual void emitData(const Sum& value, unsigned bytes) = 0;
  /// Adds a line to the assembly that is printed. A directive that the parser takes is printed as
  /// it was written, unless it prints something or emits an instruction.
  virtual void print(std::string_view line) = 0;

protected:
  ~Host() = default;
};

/// Reads one file.
class Parser {
public:
  virtual ~Parser() = default;

  /// The cursor is at the mnemonic or a prefix, and must be left at the end. This also gets any
  /// other statement that does not start with a dot, such as `name .req r0`.
  virtual void instruction(Cursor& cursor) = 0;
  /// `name` is in lower case, with its dot. It is asked before the shared directives, so it can
  /// take some forms of `.set`. If it returns false, the cursor is put back.
  virtual bool directive(std::string_view /*name*/, Cursor& /*cursor*/) { return false; }
  /// For `.cfi_*`: reads a register's name and gives its DWARF number.
  virtual std::optional<unsigned> dwarfRegister(Cursor& cursor) = 0;
  /// For `.reloc`: the type of a name such as R_ARM_NONE.
  virtual std::optional<std::uint32_t> relocationNamed(std::string_view /*name*/) { return {}; }
  /// An operand of the target's own in any expression, such as `%lo(x)`. It is asked where an
  /// operand starts with a character that the assembler does not know.
  virtual std::optional<Sum> operand(Cursor& /*cursor*/) { return {}; }

  /// At the end of the input: places what is still waiting, such as literals, and adds the sections
  /// that name the processor and the ABI.
  virtual void finish() {}
};

struct Dialect {
  /// Starts a comment anywhere. `/* */`, `//`, and `#` at the start of a statement always do.
  char comment = '#';
  /// What `.word` emits.
  std::uint8_t wordBytes = 4;
  /// Whether `.align` takes a power of two, as `.p2align` does, or bytes.
  bool alignsByPower = true;
  /// What the disassembler skips when bytes are no instruction.
  std::uint8_t leastInstructionBytes = 1;
  /// Names with this prefix are temporary, like those with `.L`.
  std::string_view temporaryPrefix = ".L";
};

struct Disassembled {
  unsigned bytes;
  /// Mnemonic, tab, operands.
  std::string text;
};

/// An empty `cpu` is the target's default. An unknown one is refused with Unsupported, which lists
/// those that are known.
class Syntax {
public:
  virtual ~Syntax() = default;

  virtual const Dialect& dialect() const = 0;
  virtual std::unique_ptr<Parser> makeParser(Host& host, std::string_view cpu) const = 0;
  /// The instruction at the start of `bytes`, which may be anything, but not empty.
  virtual std::optional<Disassembled> disassemble(std::string_view bytes,
                                                  std::string_view cpu) const = 0;
};

/// Throws Unsupported if the target has none.
const Syntax& syntaxOf(const Emitter& emitter);

} // namespace nj::assembler
