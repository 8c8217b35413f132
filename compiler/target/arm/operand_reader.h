// Reads the operands of an ARM instruction into the form that the encoder takes, field by field as
// the row's syntax asks for them.
#pragma once

#include "compiler/assembler/matcher.h"
#include "compiler/assembler/syntax.h"
#include "compiler/target/arm/instructions.h"
#include "compiler/target/arm/register_names.h"

namespace nj::arm {

class OperandReader final : public SyntaxBinder {
public:
  /// An operand that is no number yet. Its place among the operands holds a symbol, or for a shift
  /// the amount 1.
  struct Pending {
    assembler::Value value;
    unsigned index;
    std::uint8_t fixupKind;
    /// Written with =, so that the instruction is to load it from a literal pool.
    bool isPooled;
  };

  OperandReader(assembler::Host& host, const RegisterNames& names) : host_(host), names_(names) {}

  std::optional<Miss> bind(const Candidate& candidate, std::string_view operands) override;

  // What the last bind() has read.
  const Instruction& instruction() const { return instruction_; }
  const std::optional<Pending>& pending() const { return pending_; }
  /// Where one of the row's operands was written, or null.
  const char* placeOf(unsigned index) const { return places_[index]; }

private:
  using Cursor = assembler::Cursor;
  using Result = std::optional<Miss>;

  Result readOperand(std::string_view placeholder, std::string_view& text) override;
  bool readWord(std::string_view word, std::string_view& text) override;
  bool omitOperand(std::string_view placeholder, std::string_view text) override;

  Result read(Cursor& cursor);
  Result readRegister(Cursor& cursor);
  Result readList(Cursor& cursor);
  Result readIndex(Cursor& cursor);
  Result readShift(Cursor& cursor, std::int64_t& packed);
  Result readFixedShift(Cursor& cursor);
  Result readModified(Cursor& cursor);
  Result readOffset(Cursor& cursor);
  Result readLabel(Cursor& cursor);
  Result readHalfWord(Cursor& cursor);
  Result readPlain(Cursor& cursor);
  /// With or without a # before it. Without one it must be a number already.
  std::optional<assembler::Value> takeImmediate(Cursor& cursor);
  /// Sets the operand that is being read.
  Result give(std::int64_t value);
  Result givePending(const assembler::Value& value);
  /// What the field expects, at the operand's start.
  Result miss(bool isClose) const;

  Field field() const { return static_cast<Field>(instruction_.row->operands[index_].field); }

  assembler::Host& host_;
  const RegisterNames& names_;
  Instruction instruction_;
  std::vector<Operand> operands_;
  std::array<const char*, std::tuple_size_v<decltype(InstructionRow::operands)>> places_ = {};
  std::optional<Pending> pending_;
  /// Of the operand that is being read.
  unsigned index_ = 0;
};

} // namespace nj::arm
