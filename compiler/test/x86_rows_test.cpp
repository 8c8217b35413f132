// Every row of x86's table, with random operands: llvm-mc and our assembler give its text the bytes
// that the encoder gives it, and those disassemble to that text.
#include "compiler/target/x86/assembly.h"
#include "compiler/target/x86/disassembler.h"
#include "compiler/target/x86/encoder.h"
#include "compiler/target/x86/printer.h"
#include "compiler/target/x86/processors.h"
#include "compiler/test/row_oracle.h"

#include <random>

namespace nj::x86 {
namespace {

using row_oracle::codeFrom;
using row_oracle::expectCode;

class Sampler {
public:
  /// Six of each row for the mode. Every other one does without a REX prefix if it can.
  std::vector<RowSample> samples(std::uint32_t mode) {
    std::vector<RowSample> all;
    const bool is32 = mode == feature::Mode32;
    for (Opcode opcode = generic::count; opcode < opcodeCount; ++opcode) {
      const InstructionRow& row = rows[opcode];
      if (row.syntax.empty() || is32 != ((row.features & feature::Mode32) != 0))
        continue;
      for (unsigned count = 0; count < (row.operandCount() == 0 ? 1 : 6); ++count) {
        isLow_ = is32 || count % 2 == 0;
        all.push_back(sample(opcode));
      }
    }
    return all;
  }

private:
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution(low, high)(random_);
  }
  Register among(Register first, unsigned count) {
    return first + static_cast<Register>(between(0, count - 1));
  }

  RowSample sample(Opcode opcode) {
    const InstructionRow& row = rows[opcode];
    std::array<Operand, 8> operands;
    Operation operation{opcode, always, 0, operands.data()};
    if ((row.bits & encoding::Conditional) != 0)
      operation.condition = static_cast<Condition>(between(O, G));
    do {
      for (unsigned i = 0; i < row.operandCount(); ++i)
        choose(row, i, &operands[i]);
    } while (shortestForm(operation) != opcode);
    const Encoded encoded = encode(operation);
    return {row.name,
            printOperation(operation,
                           [&](const Operand& target) {
                             const std::int64_t distance = target.value + encoded.size;
                             return (distance < 0 ? "." : ".+") + std::to_string(distance);
                           }),
            std::string(encoded.bytes())};
  }

  void choose(const InstructionRow& row, unsigned index, Operand* into) {
    const OperandRow& operand = row.operands[index];
    const Bank bank = bankOf(operand);
    const std::int64_t sign = between(0, 1) * 2 - 1;
    switch (placeOf(operand)) {
    case Place::Nowhere:
      return;
    case Place::Accumulator:
      *into = use(RAX);
      return;
    case Place::Memory:
      return chooseAddress(into);
    case Place::Absolute:
      std::ranges::copy(std::array{immediate(0), immediate(0), immediate(1),
                                   immediate(between(1LL << 32, 1LL << 62))},
                        into);
      return;
    case Place::One:
      *into = immediate(1);
      return;
    case Place::SmallImmediate:
      *into = immediate(between(-128, 127));
      return;
    case Place::WideImmediate:
      *into = immediate(sign * between(1LL << 32, 1LL << 62));
      return;
    case Place::Immediate:
      *into = immediate(bank == Byte ? between(0, 255)
                                     : sign * between(129, bank == Word ? 0x7FFF : 0x7FFFFFFF));
      return;
    case Place::Relative:
      *into = immediate(bank == Byte ? between(-128, 127) : sign * between(200, 100000));
      return;
    default:
      *into = use(chooseRegister(row, operand));
    }
  }

  Register chooseRegister(const InstructionRow& row, const OperandRow& operand) {
    const Bank bank = bankOf(operand);
    if (bank == Byte && isLow_ && (row.bits & encoding::RexW) == 0)
      return among(between(0, 1) == 0 ? AL : AH, 4);
    // `fadd %st, %st` has two encodings, and so has an exchange of the accumulator with itself.
    const unsigned skipped = bank == Stack || placeOf(operand) == Place::InOpcode ? 1 : 0;
    const unsigned count = std::min<unsigned>(banks[bank].count, isLow_ ? 8 : 16);
    return among(banks[bank].first + skipped, count - skipped);
  }

  void chooseAddress(Operand* into) {
    const Register first = between(0, 7) == 0 ? EAX : RAX;
    const unsigned count = isLow_ ? 8 : 16;
    const std::int64_t kind = between(0, 9);
    const Register base = kind == 0 ? RIP : kind == 1 ? noRegister : among(first, count);
    Register index = base != RIP && between(0, 1) == 0 ? among(first, count) : noRegister;
    if (wholeOf(index) == RSP)
      index = noRegister;
    const std::int64_t reach = std::array<std::int64_t, 4>{0, 2, 130, 0x7FFFFFFF}[between(0, 3)];
    into[baseOperand] = use(base);
    into[indexOperand] = use(index);
    into[scaleOperand] =
        immediate(1 << between(0, 3) | (between(0, 7) == 0 ? inSegment(among(FS, 2)) : 0));
    into[displacementOperand] = immediate(between(-reach, reach));
  }

  std::mt19937_64 random_;
  bool isLow_ = false;
};

std::string sourceOf(const std::vector<RowSample>& samples) {
  std::string text;
  for (const RowSample& sample : samples)
    text += sample.text + '\n';
  return text;
}

std::string ourCode(const std::string& source) {
  return codeFrom("cat", assembler::assemble(source, "rows.s", emitter(), {}));
}

TEST(X86Rows, EncodeAsLlvmDoes) {
  for (const auto& [mode, triple] :
       {std::pair(feature::Mode64, "x86_64"), {feature::Mode32, "i386"}}) {
    const std::vector<RowSample> samples = Sampler().samples(mode);
    expectCode(codeFrom(LLVM_TOOLS "/llvm-mc -filetype=obj -triple=" + std::string(triple),
                        sourceOf(samples)),
               samples, "llvm-mc");
  }
}

TEST(X86Rows, AssembleFromTheirText) {
  const std::vector<RowSample> samples = Sampler().samples(feature::Mode64);
  expectCode(ourCode(sourceOf(samples)), samples, "our assembler");
}

TEST(X86Rows, DisassembleToThemselves) {
  for (const std::uint32_t mode : {feature::Mode64, feature::Mode32}) {
    for (const RowSample& sample : Sampler().samples(mode)) {
      // These bytes are tzcnt's too.
      const std::string_view name = sample.row;
      const std::uint32_t lacking = name.starts_with("REP_BSF") ? std::uint32_t{feature::Bmi} : 0;
      const auto found =
          disassemble(sample.bytes + "\x01\x02",
                      (processorNamed("").features & ~(feature::Mode64 | lacking)) | mode);
      ASSERT_TRUE(found) << sample.text;
      EXPECT_EQ(found->bytes, sample.bytes.size()) << sample.text;
      // Two spellings of one encoding.
      if (!(name.starts_with("XCHG") && name.ends_with("ra")) && name != "MOV16sr") {
        EXPECT_EQ(found->text, sample.text) << name;
      }
      EXPECT_TRUE(sample.bytes[0] == '\x9B' ||
                  !disassemble(sample.bytes.substr(0, sample.bytes.size() - 1),
                               processorNamed("").features))
          << sample.text;
    }
  }
}

TEST(X86Rows, WhateverDisassemblesAssembles) {
  std::mt19937 random;
  std::string source;
  for (unsigned count = 0; count < 5000; ++count) {
    std::string bytes = std::array{"", "\x0F", "\x66\x0F", "\x4C", "\xC4\xE2"}[count % 5];
    while (bytes.size() < Encoded::mostBytes)
      bytes += static_cast<char>(random());
    if (const auto found = disassemble(bytes, processorNamed("").features))
      source += found->text + '\n';
  }
  EXPECT_GT(ourCode(source).size(), 5000U);
}

} // namespace
} // namespace nj::x86
