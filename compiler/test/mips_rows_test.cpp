// Each row of MIPS64's instruction table against llvm-mc, and the sequences that load constants.
#include "compiler/target/mips/expand.h"
#include "compiler/test/row_oracle.h"

#include <bit>
#include <random>

namespace nj::mips {
namespace {

/// Each operand is at one end of its range, or anywhere between.
Word randomWord(Opcode opcode, std::mt19937_64& random) {
  const InstructionRow& row = rowOf(opcode);
  Word word{opcode, {}};
  for (unsigned i = 0; i < word.operands.size() && row.operands[i].field != NotEncoded; ++i) {
    const OperandRow& operand = row.operands[i];
    const FieldRow& field = fields[operand.field];
    const std::int64_t first =
        isRegisterField(operand.field) ? firstOfClass[operand.registerClass] : 0;
    const std::array choices = {field.least, field.most,
                                std::uniform_int_distribution(field.least, field.most)(random)};
    word.operands[i] = first + choices[std::min<std::uint64_t>(random() % 6, 2)];
    if (operand.field == NearTarget || operand.field == FarTarget)
      word.operands[i] &= ~3;
  }
  return word;
}

/// LLVM refuses a link to the register that holds the target.
bool isAccepted(const Word& word) {
  for (unsigned i = 0; i < word.operands.size(); ++i)
    if (!fits(word, i))
      return false;
  return (word.opcode != JALR && word.opcode != JALR_HB) || word.operands[0] != word.operands[1];
}

TEST(MipsRows, AgreeWithLlvmAndDisassembleToThemselves) {
  std::mt19937_64 random(1);
  std::vector<RowSample> samples;
  for (Opcode opcode = generic::count; opcode < opcodeCount; ++opcode) {
    if (rowOf(opcode).has(property::Pseudo | Composite | Macro))
      continue;
    for (int made = 0; made < 16;) {
      const Word word = randomWord(opcode, random);
      if (!isAccepted(word))
        continue;
      const auto bytes = std::bit_cast<std::array<char, 4>>(encode(word));
      samples.push_back({rowOf(opcode).name, printAssembly(word), {bytes.begin(), bytes.end()}});
      EXPECT_EQ(decode(encode(word)).value_or(nop).opcode, opcode) << samples.back().text;
      ++made;
    }
  }
  expectRowsAgree({"mips64el-linux-gnuabi64", "mips64r2", "", ".set noreorder\n.set noat"},
                  samples);
}

/// What the register holds afterwards. It starts as rubbish.
std::uint64_t run(const Expansion& code) {
  std::uint64_t value = 0xDEADBEEFDEADBEEF;
  for (const Word& word : code) {
    encode(word);
    const std::uint64_t source = word.operands[1] == ZERO ? 0 : value;
    const auto number = static_cast<std::uint64_t>(word.operands[2]);
    switch (word.opcode) {
    case LUI:
      value = static_cast<std::int32_t>(word.operands[1] << 16);
      break;
    case ADDIU:
      value = static_cast<std::int32_t>(source + number);
      break;
    case DADDIU:
      value = source + number;
      break;
    case ORI:
      value = source | number;
      break;
    case DSLL:
    case DSLL32:
      value = source << (number + (word.opcode == DSLL32 ? 32 : 0));
      break;
    case DSRL:
    case DSRL32:
      value = source >> (number + (word.opcode == DSRL32 ? 32 : 0));
      break;
    case DEXT:
      value = source & 0xFFFFFFFF;
      break;
    case DINSU:
      value = (value & 0xFFFFFFFF) | source << 32;
      break;
    default:
      ADD_FAILURE() << printAssembly(word);
    }
  }
  return value;
}

TEST(MipsConstants, AreLoadedInAtMostSixInstructions) {
  std::mt19937_64 random(2);
  for (int i = 0; i < 20000; ++i) {
    std::uint64_t value = 0;
    for (int quarter = 0; quarter < 4; ++quarter)
      value =
          value << 16 | std::array<std::uint64_t, 6>{
                            0, 0, 0xFFFF, 0x8000, value & 0xFFFF, random() & 0xFFFF}[random() % 6];
    value = std::rotl(value, i % 2 * static_cast<int>(random() % 64));
    const Expansion code = loadConstant(V0, static_cast<std::int64_t>(value), i % 3 != 0);
    ASSERT_EQ(run(code), value);
    ASSERT_LE(code.size(), 6U);
  }
}

TEST(MipsConstants, UseWhatIsRegularInThem) {
  EXPECT_EQ(loadConstant(V0, 0xFFFFFFFF).size(), 2U);
  EXPECT_EQ(loadConstant(V0, INT64_MAX).size(), 2U);
  EXPECT_EQ(loadConstant(V0, INT64_MIN).size(), 2U);
  EXPECT_EQ(loadConstant(V0, 0x0F0F0F0F0F0F0F0F).size(), 3U);
}

} // namespace
} // namespace nj::mips
