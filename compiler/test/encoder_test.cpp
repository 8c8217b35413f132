// LLVM's assembler is the oracle: what we print must assemble to what we encode.
#include "compiler/mc/assembly_writer.h"
#include "compiler/mc/elf_writer.h"
#include "compiler/support/error.h"
#include "compiler/target/arm/encoder.h"
#include "compiler/target/arm/rows.h"
#include "compiler/target/arm/target.h"
#include "compiler/test/row_oracle.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

namespace nj::arm {
namespace {

std::string assembleWithLlvm(const std::string& text) {
  return row_oracle::codeFrom(LLVM_TOOLS "/llvm-mc -triple=armv6-linux-gnueabi -filetype=obj",
                              text);
}

std::uint32_t wordAt(const std::string& bytes, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, &bytes.at(offset), sizeof word);
  return word;
}

class Encoder : public testing::Test {
protected:
  Encoder() { function.reset("test"); }

  Block* addBlock() { return function.layout.emplace_back(function.addBlock()); }
  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random); }

  std::int64_t randomImmediate(std::uint8_t field) {
    const auto shift = packShift(static_cast<Shift>(between(0, 3)), between(1, 31));
    switch (field) {
    case Modified:
      return std::rotr(static_cast<std::uint32_t>(between(0, 255)), 2 * between(0, 15));
    case ShiftBy:
      return shift;
    case ShiftKind:
      return between(0, 3);
    case Rotation:
      return between(0, 3) << 3;
    case SignedWidth:
      return between(1, 32);
    case UnsignedWidth:
      return between(0, 31);
    case Offset12:
      return between(-4095, 4095);
    case Offset8:
      return between(-255, 255);
    case OffsetVfp:
      return std::int64_t{4} * between(-255, 255);
    case ScaledIndex:
      return between(0, 1) * shift | between(0, 1) * subtractIndex;
    case PlainIndex:
      return between(0, 1) * subtractIndex;
    default:
      return static_cast<std::int64_t>(random());
    }
  }

  /// Its core registers all differ, since the assembler refuses some overlaps.
  Instruction* randomInstruction(Opcode opcode) {
    const InstructionRow& row = rows[opcode];
    auto core = coreOrder;
    std::ranges::shuffle(core, random);
    std::vector<Operand> operands;
    for (const OperandRow& field : std::span(row.operands).first(row.operandCount())) {
      if (field.tiedTo >= 0)
        operands.push_back(use(operands[field.tiedTo].id));
      else if (field.role == Role::Immediate || field.role == Role::Literal)
        operands.push_back(immediate(randomImmediate(field.field)));
      else if (field.role == Role::Symbol)
        operands.push_back(symbolOperand(callee));
      else if (field.role == Role::Block)
        operands.push_back(blockOperand(between(1, 2)));
      else if (field.role == Role::JumpTable)
        operands.push_back({.kind = Operand::Kind::JumpTable});
      else
        operands.push_back(use(field.registerClass == Core     ? core[operands.size()]
                               : field.registerClass == Single ? S0 + between(0, 31)
                                                               : D0 + between(0, 15)));
    }
    if (opcode == LDRDi || opcode == STRDi) {
      operands[0].id = R0 + 2 * between(0, 5);
      operands[1].id = operands[0].id + 1;
    }
    if (mentions(row, "{list}")) {
      const Register first = (opcode == VPUSH || opcode == VPOP ? D0 : R0) + between(0, 8);
      for (int i = 0, count = between(1, 4); i < count; ++i)
        operands.push_back(use(first + i));
    }
    Instruction* instruction = function.make(opcode, operands);
    if (mentions(row, "{c}") && between(0, 1) == 1)
      instruction->condition = between(EQ, LE);
    instruction->setsFlags = mentions(row, "{s}") && between(0, 1) == 1;
    return instruction;
  }

  void emit() { emitter().emitFunction(function, 0, object, text); }

  void expectSameAsLlvm() {
    emit();
    const std::string theirs = assembleWithLlvm(writeAssembly(object));
    const Section listed = object.sections[text];
    const std::string file = writeElf(object);
    // The code follows the two tables of names and symbols.
    Elf32_Ehdr header;
    Elf32_Shdr section;
    std::memcpy(&header, file.data(), sizeof header);
    std::memcpy(&section, &file[header.e_shoff + 3 * sizeof section], sizeof section);
    const std::string ours = file.substr(section.sh_offset, section.sh_size);
    ASSERT_EQ(ours.size(), theirs.size());
    for (const ListingLine& line : listed.listing)
      if (line.bytes == 4) {
        EXPECT_EQ(wordAt(ours, line.offset), wordAt(theirs, line.offset)) << line.text;
      }
    EXPECT_TRUE(ours == theirs);
  }

  std::mt19937_64 random{1};
  Function function{description};
  Object object{emitter(), true};
  SectionId text = object.section({".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR});
  SymbolId callee = object.addSymbol({.name = "callee"});
};

TEST_F(Encoder, EverySelectedRowAgreesWithLlvm) {
  function.jumpTables = {{1, 2, 2}};
  constexpr Opcode firstForAssemblyOnly = SMLALBB;
  for (Opcode opcode = generic::count; opcode < firstForAssemblyOnly; ++opcode) {
    Block* block = addBlock();
    for (int i = 0; i < 40 && !rows[opcode].has(property::Pseudo); ++i)
      block->append(randomInstruction(opcode));
  }
  expectSameAsLlvm();
}

TEST_F(Encoder, EveryLoadFindsItsLiteralInAHugeFunction) {
  function.jumpTables = {std::vector<std::uint32_t>(2000)};
  std::vector<const Instruction*> loads;
  for (int i = 0; i < 300; ++i) {
    Block* block = addBlock();
    const int density = between(0, 2) * 20;
    for (int count = between(0, 600); count > 0; --count) {
      if (between(0, density) != 0) {
        block->append(randomInstruction(ADDrr));
        continue;
      }
      Instruction* load = randomInstruction(std::array{LDRlit, VLDRSlit, VLDRDlit}[between(0, 2)]);
      load->operand(1).value = between(0, 300) * 0x100000001;
      loads.push_back(block->append(load));
    }
    if (const int ending = between(0, 9); ending < 4)
      block->append(randomInstruction(ending == 0 ? JUMPTABLE : B));
  }
  emit();
  const Section& section = object.sections[text];
  auto load = loads.begin();
  for (const ListingLine& line : section.listing) {
    if (line.bytes == 0 || line.text.find(".LCPI") == std::string::npos)
      continue;
    const std::uint32_t word = wordAt(section.bytes, line.offset);
    const std::uint32_t distance = (*load)->opcode == LDRlit ? word & 0xFFF : (word & 0xFF) * 4;
    const std::size_t entry =
        (word >> 23 & 1) != 0 ? line.offset + 8 + distance : line.offset + 8 - distance;
    ASSERT_EQ(std::memcmp(&section.bytes.at(entry), &(*load)->operand(1).value,
                          (*load)->opcode == VLDRDlit ? 8 : 4),
              0);
    ++load;
  }
  EXPECT_EQ(load, loads.end());
}

TEST_F(Encoder, BranchesOverMoreThan32MegabytesGoThroughThePool) {
  function.jumpTables = {std::vector<std::uint32_t>(1 << 23)};
  addBlock()->append(function.make(B, {blockOperand(2)}))->condition = EQ;
  addBlock()->append(function.make(JUMPTABLE, {use(R0), {.kind = Operand::Kind::JumpTable}}));
  addBlock()->append(function.make(B, {blockOperand(0)}));
  emit();
  std::vector<std::string> code;
  for (const ListingLine& line : object.sections[text].listing)
    if (line.bytes == 4)
      code.push_back(line.text);
  EXPECT_EQ(code.front(), "\tldreq pc, .LCPI0_0");
  EXPECT_EQ(code.back(), "\tldr pc, .LCPI0_1");
}

TEST_F(Encoder, RefusesOperandsThatDoNotFit) {
  const auto refuses = [&](Opcode opcode, std::initializer_list<Operand> operands) {
    EXPECT_THROW(encode(*function.make(opcode, operands)), InternalError) << rows[opcode].name;
  };
  refuses(MOVi, {def(R0), immediate(0x101)});
  refuses(MOVr, {def(R0), use(firstVirtual)});
  refuses(VMOVS, {def(S0), use(D0)});
  refuses(LDRHi, {def(R0), use(R1), immediate(256)});
  refuses(LDRi, {def(R0), slotOperand(0), immediate(0)});
  refuses(LDRDi, {def(R1), def(R2), use(R3), immediate(0)});
  refuses(LDRpost, {def(R0), def(R1), use(R2), immediate(4)});
  refuses(PUSH, {use(R5), use(R4)});
  refuses(generic::Copy, {def(R0), use(R1)});
}

} // namespace
} // namespace nj::arm
