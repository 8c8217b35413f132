// What inline assembly needs to know of a target: its constraint letters and operand modifiers.
//
// Shared code does the rest: alternatives, ties, early clobbers, and the constraints that mean the
// same everywhere (i n s X g p, m o V < >, and digits). An emitter lists the text that
// expandAssembly() in mc/inline_assembly.h gives it, and the module then goes through the
// assembler.
#pragma once

#include "compiler/machine/function.h"
#include "compiler/machine/inline_assembly.h"

#include <optional>

namespace nj {

/// The type of an operand, as far as constraints care.
struct AssemblyType {
  enum class Kind : std::uint8_t { Integer, Float, Vector };
  Kind kind;
  std::uint32_t bits;
};

struct Constraint {
  enum class Kind : std::uint8_t {
    /// The target has no such constraint, or none for a value of this type.
    Unknown,
    Registers,
    Memory,
    /// A number for which acceptsImmediate() holds.
    Immediate,
    /// An output that is 1 if `condition` holds after the text.
    Flags,
  };
  Kind kind = Kind::Unknown;
  /// A value wider than a word takes several registers of the word class, and a float or vector in
  /// that class travels as its bits.
  ClassId registerClass = 0;
  /// Empty if any registers of the class will do. Otherwise the choices, best first; a value that
  /// takes N registers gets one of the groups of N that this list divides into.
  std::vector<Register> choices = {};
  Condition condition = always;
};

class InlineAssemblyHooks {
public:
  virtual ~InlineAssemblyHooks() = default;

  /// `code` is as the IR has it, less any ^: "r", "I", "ZC", or in braces a register or a
  /// condition, "{r0}", "{@ccz}".
  virtual Constraint constraint(std::string_view code, AssemblyType type) const = 0;
  /// `value` is sign-extended from `bits`.
  virtual bool acceptsImmediate(std::string_view code, std::int64_t value, unsigned bits) const = 0;
  /// The register that a clobber names, without its braces. Gives noRegister for what needs no care
  /// ("cc", "dirflag"; the flags and memory always count as changed), and nothing for an unknown
  /// name.
  virtual std::optional<Register> clobbered(std::string_view name) const = 0;
  /// Appends what sets `result`, a word, to 0 or 1 from the flags. Only for Constraint::Flags.
  virtual void readFlags(Function& /*function*/, Condition /*condition*/, Register /*result*/,
                         std::vector<Instruction*>& /*code*/) const {}

  /// The text of a register, memory or constant operand, or nothing if `modifier` (0 for none) does
  /// not apply to it. `parts` are its machine operands, and `constant` is a Constant's number or
  /// symbol as plain text. If this gives nothing for a Constant with c or n, shared code prints it.
  virtual std::optional<std::string> print(const AssemblyOperand& operand,
                                           std::span<const Operand> parts,
                                           std::string_view constant, char modifier) const = 0;
  /// What starts a comment, for `${:comment}`.
  virtual std::string_view commentStart() const = 0;
};

} // namespace nj
