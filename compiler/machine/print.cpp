#include "compiler/machine/print.h"

#include <sstream>

namespace nj {
namespace {

void printOperand(std::ostream& out, const Function& function, const Operand& operand,
                  const SymbolNamer& nameOf) {
  switch (operand.kind) {
  case Operand::Kind::Reg:
    out << (operand.isEarly ? "early " : "") << (operand.isKill ? "kill " : "")
        << (operand.isDead ? "dead " : "");
    if (operand.tiedTo >= 0)
      out << "tied" << int{operand.tiedTo} << ' ';
    out << printRegister(function, operand.id);
    if (operand.isDef && isVirtual(operand.id) && operand.id < function.registerLimit())
      out << ':' << function.target.classes[function.classOf(operand.id)].name;
    break;
  case Operand::Kind::Immediate:
    out << operand.value;
    break;
  case Operand::Kind::Symbol:
    if (operand.reference >= Operand::Reference::FirstOfTarget)
      out << "reference" << static_cast<int>(operand.reference) << ' ';
    out << (operand.reference == Operand::Reference::ThreadOffset ? "thread @" : "@");
    if (nameOf)
      out << nameOf(operand.id);
    else
      out << operand.id;
    if (operand.value != 0)
      out << std::showpos << operand.value << std::noshowpos;
    break;
  case Operand::Kind::Slot:
    out << "slot" << operand.id;
    break;
  case Operand::Kind::Block:
    out << "bb" << operand.id;
    break;
  case Operand::Kind::JumpTable:
    out << "table" << operand.id;
    break;
  case Operand::Kind::Constant:
    out << "constant" << operand.id;
    break;
  case Operand::Kind::Clobbers:
    out << "clobbers 0x" << std::hex << operand.value << std::dec;
    break;
  }
}

void printTo(std::ostream& out, const Function& function, const Instruction& instruction,
             const SymbolNamer& nameOf) {
  unsigned index = 0;
  for (; index < instruction.operandCount && instruction.operand(index).isDef; ++index) {
    out << (index == 0 ? "" : ", ");
    printOperand(out, function, instruction.operand(index), nameOf);
  }
  out << (index == 0 ? "" : " = ") << instruction.row->name;
  if (instruction.condition != always)
    out << " if " << function.target.conditionNames[instruction.condition];
  out << (instruction.setsFlags ? " flags" : "") << (instruction.isVolatile ? " volatile" : "")
      << (instruction.isInvariant ? " invariant" : "");
  if (instruction.alignmentLog != 0)
    out << " aligned " << (std::uint64_t{1} << instruction.alignmentLog);
  for (const char* separator = " "; index < instruction.operandCount; ++index, separator = ", ") {
    out << separator << (instruction.operand(index).isDef ? "def " : "");
    printOperand(out, function, instruction.operand(index), nameOf);
  }
}

void printHeading(std::ostream& out, const Function& function) {
  out << "function " << function.name << ": " << stageNames[static_cast<int>(function.stage)]
      << (function.hasKillFlags ? ", kills" : "") << (function.arguments != 0 ? ", arguments" : "");
  for (const RegisterRow& row : function.target.registers)
    if ((row.units & function.arguments) != 0 && row.subs[0] == noRegister &&
        std::ranges::find(function.target.registers, row.units, &RegisterRow::units)->name ==
            row.name)
      out << ' ' << row.name;
  out << '\n';
  for (std::size_t index = 0; const Slot& slot : function.frame.slots) {
    out << "slot" << index++ << ": " << slotKindNames[static_cast<int>(slot.kind)] << ", "
        << slot.bytes << " bytes, aligned " << slot.alignment;
    if (slot.offset != 0)
      out << ", at " << slot.offset;
    out << '\n';
  }
  for (std::size_t index = 0; const auto& table : function.jumpTables) {
    out << "table" << index++ << ':';
    for (const std::uint32_t block : table)
      out << " bb" << block;
    out << '\n';
  }
}

} // namespace

std::string printRegister(const Function& function, Register reg) {
  if (isVirtual(reg))
    return '%' + std::to_string(reg - firstVirtual);
  if (reg == noRegister || reg >= function.target.registers.size())
    return "none";
  return std::string(function.target.registers[reg].name);
}

std::string printInstruction(const Function& function, const Instruction& instruction,
                             const SymbolNamer& nameOf) {
  std::ostringstream out;
  printTo(out, function, instruction, nameOf);
  return out.str();
}

std::string printFunction(const Function& function, const SymbolNamer& nameOf) {
  std::ostringstream out;
  out.precision(4);
  printHeading(out, function);
  for (const Block* block : function.layout) {
    out << "bb" << block->id << ": frequency " << block->frequency
        << (block->addressSymbol != noSymbol ? ", address" : "");
    for (const char* lead = ", to"; const Successor& edge : block->successors) {
      out << lead << " bb" << edge.block->id << ' ' << edge.probability;
      lead = ",";
    }
    out << '\n';
    for (const Instruction* at = block->first; at != nullptr; at = at->next) {
      out << "  ";
      printTo(out, function, *at, nameOf);
      out << '\n';
    }
  }
  return out.str();
}

} // namespace nj
