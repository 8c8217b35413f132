// Writing x86 instructions, in which an address is four operands that stand where one would.
#pragma once

#include "compiler/machine/function.h"
#include "compiler/target/x86/instructions.h"

#include <utility>

namespace nj::x86 {

using Address = std::array<Operand, addressOperands>;

inline Operand absent() {
  return immediate(0);
}
/// From a register or a slot.
inline Address offsetFrom(Operand base, std::int64_t offset = 0) {
  return {base, absent(), immediate(1), immediate(offset)};
}
inline Address ripRelative(Operand target) {
  return {use(RIP), absent(), immediate(1), target};
}
/// The address that starts at that operand.
inline Address addressAt(const Instruction& instruction, unsigned first) {
  Address address;
  std::ranges::copy(instruction.operands().subspan(first, addressOperands), address.begin());
  return address;
}

/// Whether an instruction of 64 bits can hold it.
constexpr bool fitsImmediate(std::int64_t value) {
  return std::in_range<std::int32_t>(value);
}

/// Operands and addresses as one list.
class OperandList {
public:
  struct Part : std::span<const Operand> {
    Part(const Operand& operand) : span(&operand, 1) {}
    Part(const Address& address) : span(address) {}
  };

  OperandList(std::initializer_list<Part> parts = {}) {
    for (const Part& part : parts)
      add(part);
  }
  OperandList& add(Part part) {
    for (const Operand& operand : part)
      list_.at(count_++) = operand;
    return *this;
  }
  std::span<const Operand> all() const { return {list_.data(), count_}; }

private:
  std::array<Operand, 8> list_;
  std::size_t count_ = 0;
};

/// Inserts instructions before a given one, whose line they take.
struct Writer {
  Function& function;
  Block& block;
  Instruction* position;

  Instruction& emit(Opcode opcode, const OperandList& operands = {}) const {
    Instruction& made = *block.insert(position, function.make(opcode, operands.all()));
    made.location = position->location;
    return made;
  }
};

inline Writer before(Function& function, Instruction& position) {
  return {function, *position.block, &position};
}

/// How wide a general register is in an instruction.
inline Bank widthOf(const Instruction& instruction, unsigned operand = 0) {
  return bankOf(instruction.row->operands[operand]);
}

/// Whether the opcode is `row32` or its like for 64 bits.
constexpr bool isLong(Opcode opcode, Opcode row32) {
  return opcode == row32 || opcode == sized(row32, 8);
}

} // namespace nj::x86
