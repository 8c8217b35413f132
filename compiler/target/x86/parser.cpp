// x86's statements in AT&T syntax: prefixes, size suffixes and its few directives.
#include "compiler/assembler/match_text.h"
#include "compiler/support/error.h"
#include "compiler/target/x86/aliases.h"
#include "compiler/target/x86/assembly.h"
#include "compiler/target/x86/binder.h"
#include "compiler/target/x86/disassembler.h"
#include "compiler/target/x86/encoder.h"
#include "compiler/target/x86/fixups.h"
#include "compiler/target/x86/printer.h"
#include "compiler/target/x86/processors.h"

#include <algorithm>

namespace nj::x86 {
namespace {

using assembler::Cursor;
using assembler::Host;
using assembler::SyntaxError;
using assembler::Value;
using match_text::mnemonicOf;

struct PrefixRow {
  std::string_view name;
  char byte;
  /// Its bit in Operation::prefixes. One without goes before the instruction as it stands.
  std::uint8_t bit = 0;
};

constexpr PrefixRow prefixRows[] = {
    {"lock", '\xF0', prefix::Locked},
    {"rep", '\xF3', prefix::Repeat},
    {"repe", '\xF3', prefix::Repeat},
    {"repz", '\xF3', prefix::Repeat},
    {"repne", '\xF2', prefix::RepeatUnequal},
    {"repnz", '\xF2', prefix::RepeatUnequal},
    {"notrack", '\x3E', prefix::NoTrack},
    {"bnd", '\xF2'},
    {"xacquire", '\xF2'},
    {"xrelease", '\xF3'},
    {"data16", '\x66'},
    {"addr32", '\x67'},
    {"rex64", '\x48'},
    {"es", '\x26'},
    {"cs", '\x2E'},
    {"ss", '\x36'},
    {"ds", '\x3E'},
    {"fs", '\x64'},
    {"gs", '\x65'},
};

/// The size suffixes that the mnemonic may lack.
std::span<const std::string_view> suffixesFor(std::string_view mnemonic) {
  static constexpr std::string_view x87[] = {"s", "l", "t", "ll"};
  // Extensions name two sizes.
  static constexpr std::string_view integer[] = {"b",  "w",  "l",  "q",  "bw",
                                                 "bl", "bq", "wl", "wq", "lq"};
  if (mnemonic.starts_with('f'))
    return std::span(x87).first(mnemonic == "fild" || mnemonic.starts_with("fist") ? 4 : 3);
  return std::span(integer).first(mnemonic.starts_with("mov") ? std::size(integer) : 4);
}

Form formOf(const Encoded& encoded, const Value& value) {
  const Hole& hole = encoded.holes().front();
  Form form{.size = encoded.size,
            .fieldOffset = hole.offset,
            .fieldBytes = hole.bytes,
            .kind = hole.fixupKind(value.kind, value.addend),
            .bias = hole.bias};
  std::ranges::copy(encoded.bytes(), form.bytes.begin());
  return form;
}

class Parser final : public assembler::Parser {
public:
  Parser(Host& host, std::string_view cpu)
      : host_(host), features_(processorNamed(cpu).features), matcher_(matchTables()),
        binder_(host) {
    host.object().longestNop = processorNamed(cpu).longestNop;
  }

  void instruction(Cursor& cursor) override {
    std::uint8_t prefixes = cursor.accept("{disp32}") ? prefix::KeepLong : 0;
    std::string_view mnemonic = cursor.word();
    while (const PrefixRow* row = prefixNamed(mnemonic)) {
      if (row->bit == 0)
        host_.emitInstruction({&row->byte, 1}, {}, row->name);
      prefixes |= row->bit;
      if (cursor.atEnd())
        return emitPrefixes(prefixes);
      mnemonic = cursor.word();
    }
    if (mnemonic.empty())
      cursor.fail("expected an instruction");
    const Candidate found = match(mnemonic, cursor.takeRest());
    emit({found.opcode, found.condition, prefixes, binder_.operands()});
  }

  bool directive(std::string_view name, Cursor& cursor) override {
    if (name == ".code16" || name == ".code32")
      throw Unsupported("only 64-bit mode is supported");
    if (name == ".intel_syntax" || (name == ".att_syntax" && cursor.acceptWord("noprefix")))
      throw Unsupported("only AT&T's syntax, with % before registers, is supported");
    if (name == ".att_syntax")
      cursor.acceptWord("prefix");
    else if (name == ".arch")
      chooseArchitecture(cursor);
    else if (name != ".code64")
      return false;
    cursor.expectEnd();
    return true;
  }

  std::optional<unsigned> dwarfRegister(Cursor& cursor) override {
    Cursor ahead = cursor;
    ahead.accept('%');
    const Register reg = registerNamed(ahead.word());
    if (reg == noRegister || isIn(reg, Control) || isIn(reg, Debug))
      return std::nullopt;
    cursor = ahead;
    return registers[reg].dwarf;
  }

  std::optional<std::uint32_t> relocationNamed(std::string_view name) override {
    return x86::relocationNamed(name);
  }

private:
  static const PrefixRow* prefixNamed(std::string_view word) {
    const auto* row = std::ranges::find_if(prefixRows, [&](const PrefixRow& candidate) {
      return assembler::equalsIgnoringCase(candidate.name, word);
    });
    return row != std::end(prefixRows) ? row : nullptr;
  }

  /// Those of a statement that has no instruction.
  void emitPrefixes(std::uint8_t prefixes) {
    for (const PrefixRow& row : prefixRows) {
      if ((prefixes & row.bit) != 0)
        host_.emitInstruction({&row.byte, 1}, {}, row.name);
      prefixes &= ~row.bit;
    }
  }

  /// A processor, or with a dot a feature to add, or with ".no" one to take away.
  void chooseArchitecture(Cursor& cursor) {
    const std::string_view name = cursor.takeRest();
    if (!name.starts_with('.')) {
      features_ = processorNamed(name).features;
      return;
    }
    const bool removes = name.starts_with(".no");
    const std::uint32_t bit = featureNamed(name.substr(removes ? 3 : 1));
    if ((bit & ~(feature::Mode64 | feature::Mode32)) == 0)
      throw SyntaxError(&name.front(), "unknown extension " + std::string(name));
    features_ = removes ? features_ & ~bit : features_ | bit;
  }

  /// The mnemonics that `mnemonic` may be short for.
  std::vector<std::string> withSuffixes(const std::string& mnemonic) {
    std::vector<std::string> longer;
    for (const std::string_view suffix : suffixesFor(mnemonic))
      if (std::string spelled = mnemonic + std::string(suffix); matcher_.knows(spelled))
        longer.push_back(std::move(spelled));
    return longer;
  }

  /// The letters that end `movq`, `paddw` and `fmul` are no suffixes.
  bool mayLackSuffix(std::string_view mnemonic) const {
    return mnemonic.starts_with("cvt") ||
           std::ranges::none_of(binder_.written(), [](const ParsedOperand& operand) {
             return isIn(operand.base, Sse) || isIn(operand.base, Mmx) || isIn(operand.base, Stack);
           });
  }

  /// Leaves the row's operands in the binder.
  Candidate match(std::string_view mnemonic, std::string_view operands) {
    using Outcome = Match::Outcome;
    try {
      binder_.start(operands);
    } catch (const SyntaxError&) {
      // What is wrong with the operands of an unknown instruction is of no interest.
      if (matcher_.knows(mnemonic) || !withSuffixes(assembler::lowerCase(mnemonic)).empty())
        throw;
    }
    Match best = matcher_.match(mnemonic, operands, features_, binder_);
    if (best)
      return best.candidate;

    std::vector<std::string> fitting;
    for (const std::string& longer : withSuffixes(assembler::lowerCase(mnemonic))) {
      Match tried = matcher_.match(longer, operands, features_, binder_);
      if (tried.at == longer.data())
        tried.at = mnemonic.data();
      if (tried && !mayLackSuffix(longer))
        throw SyntaxError(&mnemonic.front(),
                          "these operands need the whole mnemonic, such as " + longer);
      // `cal` is not short for `call`, nor `set` for `setb`.
      if (tried && mnemonicOf(rows[tried.candidate.opcode].syntax).back() == longer.back())
        fitting.push_back(longer);
      else if (!tried && best.outcome != Outcome::MissingFeatures &&
               (best.outcome == Outcome::UnknownMnemonic ||
                tried.outcome == Outcome::MissingFeatures || tried.at > best.at))
        best = std::move(tried);
    }
    if (fitting.size() == 1 && !operands.empty())
      return matcher_.match(fitting[0], operands, features_, binder_).candidate;
    if (fitting.size() > 1) {
      std::string message = "the operand size is ambiguous; write ";
      for (std::size_t i = 0; i < fitting.size(); ++i)
        message.append(i == 0 ? "" : i + 1 == fitting.size() ? " or " : ", ").append(fitting[i]);
      throw SyntaxError(&mnemonic.front(), message);
    }
    if (best.outcome == Outcome::UnknownMnemonic && mnemonic[0] == 'v' &&
        matcher_.knows(mnemonic.substr(1)))
      throw SyntaxError(&mnemonic.front(), "AVX's instructions are not supported");
    if (best.outcome == Outcome::UnknownMnemonic)
      if (const std::string similar = matcher_.similarMnemonic(mnemonic); !similar.empty())
        best.message += "; did you mean \"" + similar + "\"?";
    throw SyntaxError(best.at, best.message);
  }

  void emit(Operation operation) {
    operation.opcode = shortestForm(operation);
    std::string text;
    if (host_.wantsText())
      text = printOperation(operation, [&](const Operand& operand) {
        return std::string(binder_.value(operand.id).text);
      });
    const Encoded encoded = encode(operation);
    if (encoded.holeCount == 1) {
      const Value& value = binder_.value(encoded.holes()[0].operand);
      if (value.kind == DescriptorCallFixup)
        return emitDescriptorCall(operation, encoded.holes()[0].operand, text);
      if (const Opcode brief = briefForm(operation);
          brief != 0 && (operation.prefixes & prefix::KeepLong) == 0 && mayBeSmall(value)) {
        operation.opcode = brief;
        return host_.emitRelaxable(value, formOf(encode(operation), value), formOf(encoded, value),
                                   text);
      }
    }
    std::array<Fixup, 2> fixups{};
    std::ranges::transform(encoded.holes(), fixups.begin(),
                           [&](const Hole& hole) { return fixupOf(hole); });
    host_.emitInstruction(encoded.bytes(), std::span(fixups).first(encoded.holeCount), text);
  }

  bool isGlobalOffsetTable(const Value& value) {
    return value.symbol != noSymbol &&
           host_.object().symbols[value.symbol].name == globalOffsetTable;
  }

  bool mayBeSmall(const Value& value) {
    return !value.isConstant() && value.kind == Fixup::Absolute && !isGlobalOffsetTable(value);
  }

  Fixup fixupOf(const Hole& hole) {
    const Value& value = binder_.value(hole.operand);
    Fixup fixup = value.fixup(hole.offset, hole.fixupKind(value.kind, value.addend), hole.bytes);
    fixup.addend += hole.bias;
    // By itself, that symbol means the table's distance from the start of the instruction.
    if (hole.bias == 0 && value.minus == noSymbol && isGlobalOffsetTable(value))
      fixup.addend += hole.offset;
    return fixup;
  }

  /// In `call *x@TLSCALL(%rax)` the symbol is no displacement. It only marks the call.
  void emitDescriptorCall(Operation operation, unsigned index, std::string_view text) {
    std::vector<Operand> operands(operation.operands,
                                  operation.operands + operation.row().operandCount());
    operands[index] = immediate(0);
    operation.operands = operands.data();
    const Fixup mark = binder_.value(index).fixup(0, DescriptorCallFixup, 0);
    host_.emitInstruction(encode(operation).bytes(), {&mark, 1}, text);
  }

  Host& host_;
  std::uint32_t features_;
  Matcher matcher_;
  Binder binder_;
};

class Syntax final : public assembler::Syntax {
public:
  const assembler::Dialect& dialect() const override {
    static constexpr assembler::Dialect gnu = {.wordBytes = 2, .alignsByPower = false};
    return gnu;
  }
  std::unique_ptr<assembler::Parser> makeParser(Host& host, std::string_view cpu) const override {
    return std::make_unique<Parser>(host, cpu);
  }
  std::optional<assembler::Disassembled> disassemble(std::string_view bytes,
                                                     std::string_view cpu) const override {
    return x86::disassemble(bytes, processorNamed(cpu).features);
  }
};

} // namespace

const assembler::Syntax& assemblySyntax() {
  static const Syntax instance;
  return instance;
}

} // namespace nj::x86
