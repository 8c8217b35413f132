// Every ARM row without a label, on random operands. Those with labels are in lit/arm/labels.s.
#include "compiler/target/arm/aliases.h"
#include "compiler/target/arm/disassembler.h"
#include "compiler/target/arm/encoder.h"
#include "compiler/target/arm/processors.h"
#include "compiler/target/arm/restrictions.h"
#include "compiler/test/row_oracle.h"

#include <random>

namespace nj::arm {
namespace {

constexpr std::string_view newest = "cortex-a15";

std::string bytesOf(std::uint32_t word) {
  return {reinterpret_cast<const char*>(&word), sizeof word};
}

/// llvm-mc refuses these, which are merely deprecated or unpredictable.
bool llvmRefuses(const Instruction& instruction) {
  const auto list =
      mentions(*instruction.row, "{list}") ? registerList(instruction) : std::span<const Operand>();
  const auto lists = [&](Register reg) { return std::ranges::count(list, reg, &Operand::id) != 0; };
  return mentions(*instruction.row, "!, {list}") ? lists(instruction.operand(0).id) : lists(SP);
}

TEST(ArmRows, AgreeWithLlvmAndDisassembleToThemselves) {
  constexpr unsigned samplesPerRow = 12;
  const std::uint32_t features = Features(newest).all();
  std::mt19937 random(1);
  std::vector<RowSample> samples;
  for (Opcode opcode = generic::count; opcode < opcodeCount; ++opcode) {
    const InstructionRow& row = description.instructions[opcode];
    if (!isDecoded(row))
      continue;
    unsigned taken = 0;
    unsigned specialCases = 0;
    for (unsigned tries = 0; taken < samplesPerRow && tries < 20000; ++tries) {
      const auto word = static_cast<std::uint32_t>(row.bits | (random() & freeBits(row)));
      std::vector<Operand> operands;
      const auto instruction = decodeAs(opcode, word, operands);
      if (!instruction || checkRestrictions(*instruction) || llvmRefuses(*instruction))
        continue;
      const std::string text = preferredSpelling(matchTables(), printAssembly(*instruction, {}));
      // Another row has some of the encodings: `ldm sp!` is `pop`, and `lsl #0` no shift at all.
      if (disassemble(word, features) != text) {
        ++specialCases;
        continue;
      }
      samples.push_back({row.name, text, bytesOf(word)});
      ++taken;
    }
    EXPECT_EQ(taken, samplesPerRow) << row.name;
    EXPECT_LE(specialCases, samplesPerRow / 2) << row.name;
  }
  expectRowsAgree({"armv7-linux-gnueabi", std::string(newest)}, samples);
}

TEST(ArmRows, DisassembleOnlyForProcessorsThatHaveThem) {
  constexpr std::uint32_t signedDivide = 0xE710F211;
  EXPECT_EQ(disassemble(signedDivide, Features(newest).all()), "sdiv r0, r1, r2");
  EXPECT_EQ(disassemble(signedDivide, Features("arm1176jzf-s").all()), std::nullopt);
}

} // namespace
} // namespace nj::arm
