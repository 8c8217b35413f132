// Turns laid-out machine IR into a Sequence.
#include "compiler/support/error.h"
#include "compiler/target/mips/expand.h"
#include "compiler/target/mips/sequence.h"

#include <algorithm>

namespace nj::mips {
namespace {

/// An object can have about 8,000 entries in the global offset table. Local symbols beyond this
/// many share theirs, at the price of an instruction.
constexpr SymbolId mostOwnEntries = 5000;
constexpr std::uint32_t branchReach = 1 << 17;
constexpr std::int64_t userLocalRegister = 29;

Word wordOf(const Instruction& instruction) {
  Word word{instruction.opcode, {}};
  for (unsigned i = 0; i < std::min(instruction.operandCount, 4U); ++i) {
    const Operand& operand = instruction.operand(i);
    word.operands[i] = operand.isRegister() ? operand.id : operand.value;
    if (operand.kind == Operand::Kind::Symbol) {
      word.symbol = operand.id;
      word.relocation = relocationOf(operand);
    }
  }
  return word;
}

/// No macro is longer than 8 words, but a directive that repeats or pads can be any size.
std::uint32_t likelyBytes(std::string_view text) {
  for (const std::string_view directive :
       {".rep", ".irp", ".space", ".skip", ".fill", ".zero", ".inc", "align", ".org"})
    if (text.find(directive) != std::string_view::npos)
      return branchReach;
  return 32 * (1 + std::ranges::count(text, '\n') + std::ranges::count(text, ';'));
}

class Unfolder {
public:
  Unfolder(const Function& function, unsigned number, Object& object, SectionId section)
      : function_(function), number_(number), object_(object), section_(section),
        items_(sequence_.items) {}

  Sequence run() {
    sequence_.blocks.resize(function_.blocks.size());
    items_.reserve(8 * function_.layout.size());
    for (std::size_t i = 0; i < function_.layout.size(); ++i) {
      const Block& block = *function_.layout[i];
      const bool falls =
          i + 1 < function_.layout.size() && (block.last == nullptr || !block.last->endsFlow());
      following_ = falls ? function_.layout[i + 1] : nullptr;
      if (falls)
        ++sequence_.blocks[following_->id].entrances;
      Sequence::Span& span = sequence_.blocks[block.id];
      span.entrances += block.addressSymbol != noSymbol ? 2 : 0;
      span.start = floor_ = items_.size();
      for (current_ = block.first; current_ != nullptr; current_ = current_->next)
        unfold(*current_);
      span.end = items_.size();
    }
    for (const Sequence::Edge& edge : sequence_.edges) {
      items_[edge.item].target = sequence_.blocks[edge.branch->operand(0).id].start;
      require(items_[edge.item].target != Item::none, "a branch names a deleted block");
    }
    return std::move(sequence_);
  }

private:
  Item located(const Word& word) const {
    Item item = itemOf(word);
    item.location = current_->location;
    return item;
  }

  void add(const Word& word) {
    if (word.relocation == GotEntry && word.symbol >= mostOwnEntries &&
        object_.symbols[word.symbol].binding == STB_LOCAL) {
      add({LD, word.operands, GotPage, word.symbol});
      add({DADDIU, {word.operands[0], word.operands[0], word.operands[2]}, GotOffset, word.symbol});
      return;
    }
    Item& item = items_.emplace_back(located(word));
    item.isPinned = current_->frameState != 0;
    item.writes |= current_->isVolatile ? memoryUnit : 0;
  }

  std::pair<std::uint32_t, bool> jump(const Word& word) {
    const auto placed = appendJump(items_, floor_, located(word));
    floor_ = items_.size();
    return placed;
  }

  void branch(const Word& word) {
    const auto [index, isFilled] = jump(word);
    const Instruction* next = current_->next;
    while (next != nullptr && next->opcode == generic::CallFrame)
      next = next->next;
    sequence_.edges.push_back({index, current_, next == nullptr ? following_ : nullptr, !isFilled});
    ++sequence_.blocks[current_->operand(0).id].entrances;
    growth_ += farBranchBytes;
  }

  /// `CallHint` lets the linker make a branch of the jump.
  void call(const Word& pseudo) {
    const bool isTail = pseudo.opcode == TAIL;
    const Symbol& callee = object_.symbols[pseudo.symbol];
    if (pseudo.relocation == Jump26) {
      const std::uint64_t furthest =
          object_.sections[section_].size() + 4 * items_.size() + growth_;
      if (callee.section == section_ && furthest - callee.value < branchReach - branchReach / 8) {
        jump(isTail ? Word{BEQ, {ZERO, ZERO, 0}, Branch16, pseudo.symbol}
                    : Word{BGEZAL, {ZERO, 0}, Branch16, pseudo.symbol});
        return;
      }
      if (!object_.isPositionIndependent) {
        jump({isTail ? J : JAL, {0}, Jump26, pseudo.symbol});
        return;
      }
      add({LD, {T9, GP, 0}, GotEntry, pseudo.symbol});
    } else if (!isTail) {
      add({LD, {T9, GP, 0}, pseudo.relocation, pseudo.symbol});
    }
    Word word = isTail ? Word{JR, {T9}} : Word{JALR, {RA, T9}};
    if (callee.type == STT_FUNC || callee.type == STT_NOTYPE) {
      word.relocation = CallHint;
      word.symbol = pseudo.symbol;
    }
    jump(word);
  }

  void jumpThroughTable(const Instruction& instruction) {
    const std::uint32_t id = instruction.operand(1).id;
    const SymbolId label = object_.addTemporary(".LJTI" + std::to_string(number_) + "_" +
                                                std::to_string(sequence_.tables.size()));
    sequence_.tables.push_back({label, id});
    for (const std::uint32_t block : function_.jumpTables[id])
      sequence_.blocks[block].entrances += 2;
    add({LD, {AT, instruction.operand(2).id, 0}, GotPage, label});
    add({DADDU, {AT, AT, instruction.operand(0).id}});
    add({LD, {AT, AT, 0}, GotOffset, label});
    jump({JR, {AT}});
  }

  void loadPooled(const Word& pseudo) {
    const auto [result, table, value, unused] = pseudo.operands;
    std::string bytes(pseudo.opcode == POOLED_S ? 4 : 8, '\0');
    for (std::size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = static_cast<char>(value >> 8 * i);
    const SymbolId label = object_.constant(bytes, bytes.size());
    const Opcode load = pseudo.opcode == POOLED ? LD : pseudo.opcode == POOLED_S ? LWC1 : LDC1;
    const std::int64_t page = load == LD ? result : std::int64_t{AT};
    add({LD, {page, table, 0}, GotPage, label});
    add({load, {result, page, 0}, GotOffset, label});
  }

  void findGot(std::int64_t result) {
    if (sequence_.start == noSymbol)
      sequence_.start = object_.addTemporary(".Lstart" + std::to_string(number_));
    add({LUI, {AT, 0}, ToGpHigh, sequence_.start});
    add({DADDU, {result, AT, T9}});
    add({DADDIU, {result, result, 0}, ToGpLow, sequence_.start});
  }

  /// The new word is made in $at. No other access may come between the load and the store.
  void atomicLoop(const Instruction& instruction) {
    const auto [old, address, operand, mask] = wordOf(instruction).operands;
    const bool wide = instruction.operand(4).value == 64;
    const std::uint32_t retry = items_.size();
    std::uint32_t mismatch = Item::none;
    add({wide ? LLD : LL, {old, address, 0}});
    if (instruction.opcode == COMPARESWAP) {
      const Register desired = instruction.operand(5).id;
      if (mask != ZERO)
        add({AND, {AT, old, mask}});
      mismatch = items_.size();
      add({BNE, {mask != ZERO ? std::int64_t{AT} : old, operand, 0}});
      if (mask != ZERO)
        add({XOR, {AT, old, operand}});
      add({OR, {AT, desired, mask != ZERO ? AT : ZERO}});
    } else {
      const auto update = static_cast<Opcode>(instruction.operand(5).value);
      add(update == generic::Copy ? Word{OR, {AT, operand, ZERO}}
                                  : Word{update == NOR ? Opcode{AND} : update, {AT, old, operand}});
      if (update == NOR)
        add({NOR, {AT, AT, ZERO}});
      if (mask != ZERO) {
        add({XOR, {AT, AT, old}});
        add({AND, {AT, AT, mask}});
        add({XOR, {AT, AT, old}});
      }
    }
    add({wide ? SCD : SC, {AT, address, 0}});
    add({BEQ, {AT, ZERO, 0}});
    items_.back().target = retry;
    add(nop);
    floor_ = items_.size();
    if (mismatch != Item::none)
      items_[mismatch].target = floor_;
  }

  /// Whether the instruction before has left this one's result in HI or LO.
  static bool isProduced(const Instruction& instruction) {
    const Instruction* before = instruction.previous;
    return producerOf(instruction.opcode) != 0 && before != nullptr &&
           producerOf(before->opcode) == producerOf(instruction.opcode) &&
           std::ranges::all_of(std::array{1U, 2U}, [&](unsigned i) {
             return before->operand(i).id == instruction.operand(i).id &&
                    before->operand(0).id != instruction.operand(i).id;
           });
  }

  void unfoldGeneric(const Instruction& instruction) {
    if (instruction.opcode == generic::CallFrame) {
      items_.push_back({.kind = Item::Kind::CallFrame, .bytes = 0, .source = &instruction});
    } else if (instruction.isInlineAssembly()) {
      const std::uint32_t bytes =
          likelyBytes(function_.assemblies[instruction.operand(0).value].text);
      items_.push_back({.kind = Item::Kind::Assembly,
                        .location = instruction.location,
                        .bytes = bytes,
                        .source = &instruction});
      growth_ += bytes;
      for (const Operand& operand : instruction.operands())
        if (operand.kind == Operand::Kind::Block)
          sequence_.blocks[operand.id].entrances += 2;
    }
    if (instruction.isInlineAssembly() || instruction.opcode == generic::EmptyAsm)
      floor_ = items_.size();
  }

  void unfold(const Instruction& instruction) {
    if (instruction.opcode < generic::count) {
      unfoldGeneric(instruction);
      return;
    }
    const Word word = wordOf(instruction);
    const Condition condition = instruction.condition;
    switch (instruction.has(Composite) ? word.opcode : Opcode{opcodeCount}) {
    case opcodeCount:
      add(word);
      break;
    case B:
      branch({BEQ, {ZERO, ZERO, 0}});
      break;
    case BCOMPARE:
      branch({condition == EQ ? BEQ : BNE, {word.operands[1], word.operands[2], 0}});
      break;
    case BSIGN:
      branch({static_cast<Opcode>(BLTZ + (condition - LTZ)), {word.operands[1], 0}});
      break;
    case BFLOAT:
      branch({condition == FloatTrue ? BC1T : BC1F, {0, 0}});
      break;
    case JUMP:
    case TAILr:
    case RET:
      jump({JR, {word.opcode == RET ? std::int64_t{RA} : word.operands[0]}});
      break;
    case JUMPTABLE:
      jumpThroughTable(instruction);
      break;
    case CALL:
    case TAIL:
      call(word);
      break;
    case CALLr:
      jump({JALR, {RA, word.operands[0]}});
      break;
    case THREAD:
      add({RDHWR, {word.operands[0], userLocalRegister}});
      // The kernel's emulation of it is slow in a delay slot.
      floor_ = items_.size();
      break;
    case FINDGOT:
      findGot(word.operands[0]);
      break;
    case POOLED:
    case POOLED_S:
    case POOLED_D:
      loadPooled(word);
      break;
    case UPDATE:
    case COMPARESWAP:
      atomicLoop(instruction);
      break;
    default:
      if (const Expansion code = expand(word); isProduced(instruction))
        add(code.back());
      else
        std::ranges::for_each(code, [&](const Word& part) { add(part); });
    }
  }

  const Function& function_;
  unsigned number_;
  Object& object_;
  SectionId section_;
  Sequence sequence_;
  std::vector<Item>& items_;
  const Instruction* current_ = nullptr;
  const Block* following_ = nullptr;
  /// No item before this may move into a delay slot that is still to come.
  std::uint32_t floor_ = 0;
  /// How much longer than a word each the items so far may turn out.
  std::uint64_t growth_ = 0;
};

} // namespace

Sequence unfold(const Function& function, unsigned number, Object& object, SectionId section) {
  return Unfolder(function, number, object, section).run();
}

} // namespace nj::mips
