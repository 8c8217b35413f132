// Statements, and the Syntax that the shared assembler sees.
#include "compiler/target/mips/parser.h"

#include "compiler/support/error.h"
#include "compiler/target/mips/object_code.h"
#include "compiler/target/mips/target.h"

#include <algorithm>
#include <cstring>

namespace nj::mips {
namespace {

using assembler::SyntaxError;

constexpr std::uint32_t allFeatures = MipsIV | Release1 | Release2;

/// Later releases add nothing that is in the table.
constexpr Processor processors[] = {
    {"mips64r2", allFeatures, EF_MIPS_ARCH_64R2, 64, 2},
    {"mips64r3", allFeatures, EF_MIPS_ARCH_64R2, 64, 3},
    {"mips64r5", allFeatures, EF_MIPS_ARCH_64R2, 64, 5},
    {"mips64", MipsIV | Release1, EF_MIPS_ARCH_64, 64, 1},
    {"mips5", MipsIV, EF_MIPS_ARCH_5, 5, 0},
    {"mips4", MipsIV, EF_MIPS_ARCH_4, 4, 0},
    {"mips3", 0, EF_MIPS_ARCH_3, 3, 0},
};

const Processor& requireProcessor(std::string_view name) {
  if (const Processor* processor = findProcessor(name))
    return *processor;
  std::string known;
  for (const Processor& processor : processors)
    known.append(known.empty() ? "" : ", ").append(processor.name);
  throw Unsupported("cannot assemble for the processor \"" + std::string(name) +
                    "\"; known processors: " + known);
}

class MipsSyntax final : public assembler::Syntax {
public:
  const assembler::Dialect& dialect() const override {
    static constexpr assembler::Dialect mips = {.leastInstructionBytes = 4, .temporaryPrefix = "$"};
    return mips;
  }

  std::unique_ptr<assembler::Parser> makeParser(assembler::Host& host,
                                                std::string_view cpu) const override {
    return std::make_unique<AssemblyParser>(host, requireProcessor(cpu));
  }

  std::optional<assembler::Disassembled> disassemble(std::string_view bytes,
                                                     std::string_view cpu) const override {
    const std::uint32_t features = requireProcessor(cpu).features;
    std::uint32_t bits = 0;
    if (bytes.size() < sizeof bits)
      return std::nullopt;
    std::memcpy(&bits, bytes.data(), sizeof bits);
    const std::optional<Word> word = decode(bits);
    if (!word || (rowOf(word->opcode).features & ~features) != 0)
      return std::nullopt;
    return assembler::Disassembled{sizeof bits, printAssembly(*word)};
  }
};

} // namespace

const assembler::Syntax& syntax() {
  static const MipsSyntax instance;
  return instance;
}

const Processor* findProcessor(std::string_view name) {
  const auto* found =
      name.empty() ? processors : std::ranges::find(processors, name, &Processor::name);
  return found != std::end(processors) ? found : nullptr;
}

AssemblyParser::AssemblyParser(assembler::Host& host, const Processor& processor)
    : host_(host), processor_(&processor), matcher_(matchTables()), binder_(host),
      options_{processor.features} {
  host.object().flags = EF_MIPS_CPIC;
  setPositionIndependent(host.object().isPositionIndependent);
}

void AssemblyParser::instruction(Cursor& cursor) {
  const char* start = cursor.position();
  const std::string_view mnemonic = cursor.word();
  if (mnemonic.empty())
    cursor.fail("expected an instruction");
  const std::string_view operands = cursor.takeRest();
  binder_.isLenient = false;
  Match match = matcher_.match(mnemonic, operands, options_.features, binder_);
  if (match.outcome == Match::Outcome::BadOperands) {
    binder_.isLenient = true;
    match = matcher_.match(mnemonic, operands, options_.features, binder_);
  }
  if (match.outcome == Match::Outcome::UnknownMnemonic)
    if (const std::string similar = matcher_.similarMnemonic(mnemonic); !similar.empty())
      match.message += "; did you mean \"" + similar + "\"?";
  if (!match)
    throw SyntaxError(match.at, match.message);

  const bool wasInDelaySlot = isInDelaySlot_;
  emitted_ = 0;
  expandStatement(binder_.statement);
  if (emitted_ > 1 && (wasInDelaySlot || !options_.hasMacros))
    host_.warn(start, wasInDelaySlot
                          ? "only the first instruction of this macro is in the delay slot"
                          : "this is a macro of several instructions, after .set nomacro");
}

void AssemblyParser::emit(const Word& word, const Value* literal) {
  const std::uint32_t bits = encode(word);
  char bytes[sizeof bits];
  std::memcpy(bytes, &bits, sizeof bits);
  Fixup fixup{};
  if (literal != nullptr) {
    fixup = literal->fixup(0, word.relocation, sizeof bits);
    // A branch counts from its delay slot.
    if (word.relocation == Branch16)
      fixup.addend = static_cast<std::int64_t>(static_cast<std::uint64_t>(fixup.addend) - 4);
  }

  const bool isDelayed = rowOf(word.opcode).has(Delayed);
  const bool fillsSlot = isDelayed && options_.reorders;
  // What is printed must not get a second no-operation.
  if (fillsSlot)
    host_.print("\t.set\tnoreorder");
  host_.emitInstruction(
      {bytes, sizeof bytes}, {&fixup, literal != nullptr ? 1U : 0U},
      host_.wantsText() ? printAssembly(word, literal != nullptr ? literal->text : "") : "");
  if (fillsSlot) {
    host_.emitInstruction(std::string(sizeof bits, '\0'), {}, "nop");
    host_.print("\t.set\treorder");
  }
  isInDelaySlot_ = isDelayed && !fillsSlot;
  ++emitted_;
}

std::optional<unsigned> AssemblyParser::dwarfRegister(Cursor& cursor) {
  const std::optional<Register> reg = readRegister(cursor);
  return reg ? std::optional<unsigned>(registers[*reg].dwarf) : std::nullopt;
}

std::optional<std::uint32_t> AssemblyParser::relocationNamed(std::string_view name) {
#define NAMED(TYPE) {#TYPE, TYPE}
  // clang-format off
  static constexpr std::pair<std::string_view, std::uint32_t> types[] = {
      NAMED(R_MIPS_NONE), NAMED(R_MIPS_16), NAMED(R_MIPS_32), NAMED(R_MIPS_64), NAMED(R_MIPS_26),
      NAMED(R_MIPS_HI16), NAMED(R_MIPS_LO16), NAMED(R_MIPS_HIGHER), NAMED(R_MIPS_HIGHEST),
      NAMED(R_MIPS_PC16), NAMED(R_MIPS_GPREL16), NAMED(R_MIPS_GPREL32), NAMED(R_MIPS_GOT16),
      NAMED(R_MIPS_CALL16), NAMED(R_MIPS_GOT_DISP), NAMED(R_MIPS_GOT_PAGE), NAMED(R_MIPS_GOT_OFST),
      NAMED(R_MIPS_JALR), {"BFD_RELOC_NONE", R_MIPS_NONE}, {"BFD_RELOC_16", R_MIPS_16},
      {"BFD_RELOC_32", R_MIPS_32}, {"BFD_RELOC_64", R_MIPS_64}};
  // clang-format on
#undef NAMED
  for (const auto& [known, type] : types)
    if (known == name)
      return type;
  return std::nullopt;
}

void AssemblyParser::finish() {
  host_.object().flags |= processor_->architecture;
  finishObject(host_.object(), processor_->level, processor_->release);
}

} // namespace nj::mips
