#include "compiler/target/arm/parser.h"

#include "compiler/support/error.h"
#include "compiler/target/arm/aliases.h"
#include "compiler/target/arm/attributes.h"
#include "compiler/target/arm/disassembler.h"
#include "compiler/target/arm/encoder.h"
#include "compiler/target/arm/fields.h"
#include "compiler/target/arm/fixups.h"
#include "compiler/target/arm/operand_reader.h"
#include "compiler/target/arm/pooled_values.h"
#include "compiler/target/arm/restrictions.h"
#include "compiler/target/arm/unwind_directives.h"

#include <cstring>

namespace nj::arm {
namespace {

using namespace assembler;

constexpr std::string_view noThumb = "Thumb code is not supported; only ARM mode is";

std::string withTab(std::string text) {
  if (const std::size_t blank = text.find(' '); blank != std::string::npos)
    text[blank] = '\t';
  return text;
}

/// `it`, `ite`, `ittte`…, which code that is also meant for Thumb has, and ARM mode needs not.
bool isIfThen(std::string_view mnemonic) {
  return mnemonic.size() >= 2 && mnemonic.size() <= 5 && toLower(mnemonic[0]) == 'i' &&
         toLower(mnemonic[1]) == 't' && mnemonic.find_first_not_of("teTE", 2) == mnemonic.npos;
}

/// Leaves the bits of one operand clear, for a fixup to fill.
std::uint32_t encodeWithGap(Instruction instruction, unsigned index) {
  const OperandRow& row = instruction.row->operands[index];
  std::vector operands(instruction.operands().begin(), instruction.operands().end());
  if (row.role == OperandRow::Role::Immediate)
    operands[index] = immediate(0);
  instruction.first = operands.data();
  return encode(instruction) & ~fields[row.field].mask;
}

class ArmParser final : public Parser {
public:
  ArmParser(Host& host, std::string_view cpu)
      : host_(host), features_(lowerCase(cpu)), reader_(host, names_), pool_(host),
        unwind_(host, names_) {}

  void instruction(Cursor& cursor) override {
    std::string_view mnemonic = cursor.word();
    if (mnemonic.empty())
      cursor.fail("expected an instruction, a directive or a label");
    if (cursor.acceptWord(".req"))
      return names_.define(mnemonic, cursor);
    if (isIfThen(mnemonic)) {
      if (!matcher_.knows("nop" + std::string(cursor.word())))
        throw SyntaxError(startOf(mnemonic), "expected a condition after it");
      return;
    }
    // In ARM mode every instruction is wide.
    if (mnemonic.ends_with(".w") || mnemonic.ends_with(".W"))
      mnemonic.remove_suffix(2);
    Match match = matcher_.match(mnemonic, cursor.takeRest(), features_.all(), reader_);
    if (match.outcome == Match::Outcome::UnknownMnemonic)
      if (const std::string similar = matcher_.similarMnemonic(mnemonic); !similar.empty())
        match.message += "; did you mean \"" + similar + "\"?";
    if (!match)
      throw SyntaxError(match.at, match.message);
    if (const auto violation = checkRestrictions(reader_.instruction()))
      throw SyntaxError(reader_.placeOf(violation->operand), std::string(violation->message));
    emit(reader_.instruction(), reader_.pending());
  }

  bool directive(std::string_view name, Cursor& cursor) override {
    if (name == ".ltorg" || name == ".pool")
      pool_.place(host_.section());
    else if (name == ".unreq")
      names_.forget(cursor);
    else if (name == ".inst")
      readWords(cursor);
    else if (name == ".eabi_attribute")
      attributes_.read(host_, cursor);
    else if (name == ".even")
      host_.object().align(host_.section(), 2);
    else
      return readMode(name, cursor) || readProcessor(name, cursor) || unwind_.read(name, cursor);
    return true;
  }

  std::optional<unsigned> dwarfRegister(Cursor& cursor) override {
    const Register reg = names_.take(cursor);
    return reg != noRegister ? std::optional<unsigned>(registers[reg].dwarf) : std::nullopt;
  }

  std::optional<std::uint32_t> relocationNamed(std::string_view name) override {
    return arm::relocationNamed(name);
  }

  void finish() override {
    pool_.placeAll();
    attributes_.write(host_.object());
    if (unwind_.isInFunction())
      throw SyntaxError(nullptr, "the last .fnstart has no .fnend");
  }

private:
  void emit(const Instruction& instruction, const std::optional<OperandReader::Pending>& pending) {
    if (pending && pending->isPooled && emitAsMove(instruction, pending->value))
      return;
    const bool hasGap = pending && pending->fixupKind != fixup::LateShift;
    std::array<std::uint32_t, 2> words = {hasGap ? encodeWithGap(instruction, pending->index)
                                                 : encode(instruction)};
    const std::uint8_t size = instruction.opcode == ADRL ? 8 : 4;
    // The second half of adrl goes on from the first one's result.
    words[1] = (words[0] & ~fields[Rn].mask) | (words[0] & fields[Rd].mask) << 4;
    Fixup fixup{};
    if (pending) {
      Value value = pending->value;
      if (pending->isPooled)
        value = {{pool_.add(value, instruction.opcode == VLDRDlit ? 8 : 4)}};
      fixup = value.fixup(0, pending->fixupKind, size);
    }
    host_.emitInstruction({reinterpret_cast<const char*>(words.data()), size},
                          {&fixup, pending ? 1U : 0U},
                          host_.wantsText() ? textOf(instruction, pending) : "");
  }

  /// Loads a constant without the pool, if one instruction can.
  bool emitAsMove(const Instruction& load, const Sum& value) {
    const auto bits = static_cast<std::uint32_t>(value.addend);
    const bool isWide = bits <= 0xFFFF && (features_.core & feature::V6T2) != 0;
    if (load.opcode != LDRlit || !value.isConstant() || load.operand(0).id == PC ||
        load.operand(0).id == SP || (!isModified(bits) && !isModified(~bits) && !isWide))
      return false;
    const Opcode opcode = isModified(bits) ? MOVi : isModified(~bits) ? MVNi : MOVW;
    std::array operands = {load.operand(0), immediate(opcode == MVNi ? ~bits : bits)};
    Instruction move = load;
    move.opcode = opcode;
    move.row = &description.instructions[opcode];
    move.first = operands.data();
    emit(move, std::nullopt);
    return true;
  }

  static std::string textOf(const Instruction& instruction,
                            const std::optional<OperandReader::Pending>& pending) {
    std::string label;
    if (pending) {
      const OperandRow& row = instruction.row->operands[pending->index];
      if (row.field == HalfWord)
        label = pending->fixupKind == fixup::Upper16 ? "#:upper16:" : "#:lower16:";
      else if (pending->isPooled || row.role == OperandRow::Role::Immediate)
        label = pending->isPooled ? "=" : "#";
      label += pending->value.text;
    }
    std::string text = printAssembly(instruction, label);
    if (pending && pending->fixupKind == fixup::LateShift)
      text.replace(text.rfind("#1") + 1, 1, pending->value.text);
    return withTab(preferredSpelling(matchTables(), text));
  }

  void readWords(Cursor& cursor) {
    do {
      const char* at = cursor.position();
      const std::int64_t value = host_.constant(cursor);
      if (!fitsWord(value))
        throw SyntaxError(at, "an instruction has 32 bits");
      host_.emitInstruction({reinterpret_cast<const char*>(&value), 4}, {},
                            ".inst\t" + std::string(cursor.since(at)));
    } while (cursor.accept(','));
  }

  bool readMode(std::string_view name, Cursor& cursor) {
    if (name == ".syntax") {
      if (!cursor.acceptWord("unified") && !cursor.acceptWord("divided"))
        cursor.fail("expected unified or divided");
    } else if (name == ".code") {
      const char* at = cursor.position();
      if (const std::int64_t bits = host_.constant(cursor); bits != 32)
        throw SyntaxError(at, std::string(bits == 16 ? noThumb : "expected 16 or 32"));
    } else if (name.starts_with(".thumb") || name == ".force_thumb" || name.starts_with(".inst.")) {
      throw SyntaxError(nullptr, std::string(noThumb));
    } else if (name != ".arm") {
      return false;
    }
    return true;
  }

  bool readProcessor(std::string_view name, Cursor& cursor) {
    if (name != ".cpu" && name != ".arch" && name != ".fpu" && name != ".arch_extension" &&
        name != ".object_arch")
      return false;
    const char* at = cursor.position();
    try {
      choose(name, lowerCase(cursor.takeRest()));
    } catch (const Unsupported& unknown) {
      throw SyntaxError(at, unknown.what());
    }
    return true;
  }

  void choose(std::string_view directive, std::string_view choice) {
    if (directive == ".fpu") {
      const FloatUnit& unit = findFloatUnit(choice);
      features_.floats = unit.features;
      hasChosenFloats_ = true;
      attributes_.setFloatUnit(unit);
      return;
    }
    if (directive == ".object_arch")
      return attributes_.setClaimed(findArchitecture(choice));
    if (directive == ".arch_extension")
      return extend(choice);
    const std::string_view base = choice.substr(0, choice.find('+'));
    if (directive == ".arch") {
      const Architecture& architecture = findArchitecture(base);
      features_.core = architecture.features;
      attributes_.setArchitecture(architecture);
    } else {
      const Processor& processor = findProcessor(base);
      features_.core = coreFeatures(processor);
      if (!hasChosenFloats_)
        features_.floats = findFloatUnit(processor.floatUnit).features;
      attributes_.setProcessor(base);
    }
    for (choice.remove_prefix(base.size()); !choice.empty();) {
      const std::string_view extension = choice.substr(1, choice.find('+', 1) - 1);
      extend(extension);
      choice.remove_prefix(1 + extension.size());
    }
  }

  void extend(std::string_view extension) {
    if (extension.starts_with("no"))
      features_.core &= ~extensionFeatures(extension.substr(2));
    else
      features_.core |= extensionFeatures(extension);
  }

  Host& host_;
  Features features_;
  bool hasChosenFloats_ = false;
  Matcher matcher_{matchTables()};
  RegisterNames names_;
  OperandReader reader_;
  PooledValues pool_;
  UnwindDirectives unwind_;
  BuildAttributes attributes_;
};

class ArmSyntax final : public Syntax {
public:
  const Dialect& dialect() const override {
    static constexpr Dialect gnu = {.comment = '@', .leastInstructionBytes = 4};
    return gnu;
  }

  std::unique_ptr<Parser> makeParser(Host& host, std::string_view cpu) const override {
    return std::make_unique<ArmParser>(host, cpu);
  }

  std::optional<Disassembled> disassemble(std::string_view bytes,
                                          std::string_view cpu) const override {
    const Features features(lowerCase(cpu));
    std::uint32_t word = 0;
    if (bytes.size() < sizeof word)
      return std::nullopt;
    std::memcpy(&word, bytes.data(), sizeof word);
    const std::uint32_t hints = (features.core & feature::V6K) != 0 ? feature::HintNop : 0U;
    auto text = arm::disassemble(word, features.all() | hints);
    return text ? std::optional(Disassembled{sizeof word, withTab(std::move(*text))})
                : std::nullopt;
  }
};

} // namespace

const Syntax& syntax() {
  static const ArmSyntax instance;
  return instance;
}

} // namespace nj::arm
