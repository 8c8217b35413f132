// Finds work for the instruction after each jump, which runs whether or not the jump is taken.
//
// Best is an instruction from before the jump, which both ways need. Failing that it takes one from
// the likelier successor, or from the other, if that does no harm on the way that does not want it.
#include "compiler/machine/unit_liveness.h"
#include "compiler/target/mips/sequence.h"

#include <algorithm>

namespace nj::mips {
namespace {

constexpr std::size_t furthestSearch = 8;

bool conflict(const Item& item, const UnitEffects& passed) {
  return (item.writes & passed.all()) != 0 || (item.reads & passed.writes) != 0;
}

bool isConstantLoad(const Word& word) {
  return word.relocation != NoRelocation && word.relocation != GotOffset;
}

bool isOffsetAccess(const Item& item) {
  return item.has(property::Loads | property::Stores) && item.word.relocation == NoRelocation &&
         rowOf(item.word.opcode).operands[1].role == OperandRow::Role::Base;
}

/// The access as it must be after the items that follow it, if one of them steps its base register
/// and nothing else is in the way.
std::optional<Item> pastStep(std::span<const Item> items, const Item& jump) {
  Item access = items.front();
  const std::int64_t base = access.word.operands[1];
  if (!isOffsetAccess(access) || access.word.operands[0] == base || base == SP)
    return std::nullopt;
  UnitEffects passed = {jump.reads, jump.writes};
  for (const Item& item : items.subspan(1)) {
    const auto& operands = item.word.operands;
    if (item.word.opcode == DADDIU && item.word.relocation == NoRelocation && operands[0] == base &&
        operands[1] == base) {
      access.word.operands[2] -= operands[2];
    } else {
      passed.reads |= item.reads;
      passed.writes |= item.writes;
    }
  }
  if (conflict(access, passed) || !fitsSigned16(access.word.operands[2]))
    return std::nullopt;
  return access;
}

/// Whether it may run where nobody asked for it, if its result is not missed.
bool isHarmless(const Item& item) {
  const Word& word = item.word;
  if (item.has(property::Loads) && word.relocation == NoRelocation &&
      (!isOffsetAccess(item) || word.operands[1] != SP))
    return false;
  constexpr UnitMask allowed = (unitsOf(AT, T8) | unitsOf(FP, RA) | hiAndLoUnit);
  // Floating-point arithmetic can raise exceptions.
  const bool onlyMoves = word.opcode == MOV_S || word.opcode == MOV_D || word.opcode == MTC1 ||
                         word.opcode == DMTC1 || item.has(property::Loads);
  return (item.writes & ~allowed & ~(onlyMoves ? unitsOf(D0, D0 + 31) : 0)) == 0;
}

class Filler {
public:
  Filler(Sequence& sequence, const Function& function)
      : sequence_(sequence), items_(sequence.items), function_(function), liveness_(function) {}

  void fill(const Sequence::Edge& edge) {
    const Block& from = *edge.branch->block;
    const Block& target = *function_.blocks[edge.branch->operand(0).id];
    if (edge.branch->condition == always) {
      takeFrom(target, edge, std::nullopt);
      return;
    }
    if (from.successors.size() != 2)
      return;
    const bool isFirst = from.successors[0].block == &target;
    const Successor other = from.successors[isFirst ? 1 : 0];
    const auto fromTarget = [&] {
      return (edge.fallsInto == other.block ||
              (edge.branch->next == from.last && from.last->opcode == B)) &&
             takeFrom(target, edge, liveness_.liveIn(*other.block));
    };
    const auto fromOther = [&] {
      return edge.fallsInto == other.block &&
             takeFrom(*other.block, edge, liveness_.liveIn(target));
    };
    const bool prefersOther = other.probability > 0.5F;
    if (!(prefersOther && fromOther()) && !fromTarget() && !prefersOther)
      fromOther();
  }

private:
  /// `elsewhere` is what is live on the other way, if there is one.
  bool takeFrom(const Block& block, const Sequence::Edge& edge, std::optional<UnitMask> elsewhere) {
    const Sequence::Span span = sequence_.blocks[block.id];
    const bool isOwn = span.entrances == 1;
    UnitEffects passed;
    std::size_t tried = 0;
    for (std::uint32_t index = span.start; index < span.end; ++index) {
      Item& item = items_[index];
      if (item.kind == Item::Kind::CallFrame || item.kind == Item::Kind::Removed)
        continue;
      if (!item.isPlain() || item.isPinned || item.has(property::SideEffects))
        return false;
      if (!conflict(item, passed) &&
          (!elsewhere || (isHarmless(item) && (item.writes & *elsewhere) == 0))) {
        move(index, edge, isOwn, &block == edge.fallsInto);
        return true;
      }
      if (!isOwn || ++tried == furthestSearch)
        return false;
      passed.reads |= item.reads;
      passed.writes |= item.writes;
    }
    return false;
  }

  /// A block that others enter too keeps its first instruction. The branch then goes past that, or
  /// if the block follows, has that very instruction as its slot.
  void move(std::uint32_t index, const Sequence::Edge& edge, bool isOwn, bool follows) {
    Item& slot = items_[edge.item + 1];
    slot = items_[index];
    slot.location = 0;
    if (isOwn || follows)
      (isOwn ? items_[index] : slot) = {.kind = Item::Kind::Removed, .bytes = 0};
    else
      items_[edge.item].target = index + 1;
  }

  Sequence& sequence_;
  std::vector<Item>& items_;
  const Function& function_;
  UnitLiveness liveness_;
};

} // namespace

Item itemOf(const Word& word) {
  using namespace property;
  Item item{word};
  const InstructionRow& row = rowOf(word.opcode);
  for (unsigned i = 0; i < row.operands.size() && row.operands[i].role != OperandRow::Role::None;
       ++i) {
    const OperandRow& operand = row.operands[i];
    if (operand.tiedTo >= 0)
      item.reads |= item.writes;
    else if (isRegisterField(operand.field))
      (operand.role == OperandRow::Role::Def ? item.writes : item.reads) |=
          registers[word.operands[i]].units;
  }
  if (row.has(Delayed)) {
    item.reads |= word.opcode == BC1F || word.opcode == BC1T ? flagsUnit : 0;
    item.writes |= word.opcode == JAL || word.opcode == BGEZAL ? unitsOf(RA) : 0;
    return item;
  }
  item.reads |= (row.has(ReadsFlags) ? flagsUnit : 0) |
                (row.has(Loads) && !isConstantLoad(word) ? memoryUnit : 0);
  // Memory below the stack pointer is not the function's.
  const bool movesStack = (item.writes & unitsOf(SP)) != 0;
  item.writes |= (row.has(WritesFlags) ? flagsUnit : 0) |
                 (row.has(Stores | SideEffects) || movesStack ? memoryUnit : 0) |
                 (row.has(SideEffects) || word.opcode == MUL ? hiAndLoUnit : 0);
  return item;
}

std::pair<std::uint32_t, bool> appendJump(std::vector<Item>& items, std::size_t floor,
                                          const Item& jump) {
  const auto place = [&](std::size_t index) { return items.begin() + std::ptrdiff_t(index); };
  UnitEffects passed = {jump.reads, jump.writes};
  std::size_t end = items.size();
  while (end > floor && items[end - 1].kind == Item::Kind::CallFrame)
    --end;
  for (std::size_t back = 1; back <= std::min(end - floor, furthestSearch); ++back) {
    const std::size_t index = end - back;
    const Item& item = items[index];
    if (!item.isPlain())
      break;
    if (item.isPinned) {
      // An unwinder takes the slot of a call for done. The rules that follow the item move with it.
      if (index + 1 != end || jump.writes != 0 || conflict(item, passed))
        break;
      items[index].location = 0;
      items.insert(place(index), jump);
      return {index, true};
    }
    std::optional<Item> moved = item;
    if (conflict(item, passed))
      moved = pastStep(std::span(items).subspan(index), jump);
    if (moved) {
      moved->location = 0;
      items.erase(place(index));
      items.insert(items.end(), {jump, *moved});
      return {items.size() - 2, true};
    }
    passed.reads |= item.reads;
    passed.writes |= item.writes;
  }
  items.insert(items.end(), {jump, Item()});
  return {items.size() - 2, false};
}

void fillSlotsFromSuccessors(Sequence& sequence, const Function& function) {
  if (std::ranges::none_of(sequence.edges, &Sequence::Edge::hasEmptySlot))
    return;
  Filler filler(sequence, function);
  for (const Sequence::Edge& edge : sequence.edges)
    if (edge.hasEmptySlot && !sequence.items[edge.item].isFar)
      filler.fill(edge);
}

} // namespace nj::mips
