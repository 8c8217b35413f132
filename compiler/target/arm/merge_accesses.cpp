#include "compiler/target/arm/merge_accesses.h"

#include "compiler/machine/unit_liveness.h"
#include "compiler/target/arm/instructions.h"

namespace nj::arm {
namespace {

/// How far past an access to look for its neighbours.
constexpr unsigned window = 14;

using Run = std::span<Instruction* const>;

Register dataOf(const Instruction* access) {
  return access->operand(0).id;
}
Register baseOf(const Instruction* access) {
  return access->operand(1).id;
}
std::int64_t offsetOf(const Instruction* access) {
  return access->operand(2).value;
}

bool isMergeable(const Instruction& access) {
  return (access.opcode == LDRi || access.opcode == STRi) && access.condition == always &&
         !access.isVolatile && access.alignmentLog >= 2 && dataOf(&access) != SP;
}

/// Whether `access` and `other` may change places.
bool commute(const Instruction& access, const Instruction& other) {
  const UnitEffects ours = unitEffects(description, access);
  const UnitEffects theirs = unitEffects(description, other);
  if ((ours.writes & theirs.all()) != 0 || (ours.reads & theirs.writes) != 0)
    return false;
  if (!other.has(access.opcode == STRi ? property::Loads | property::Stores : property::Stores))
    return true;
  return isMergeable(other) && baseOf(&other) == baseOf(&access) &&
         std::abs(offsetOf(&other) - offsetOf(&access)) >= 4;
}

/// The first or the last of the run, if all the others can move there; otherwise null.
Instruction* meetingPlace(Run run) {
  const auto [first, last] = std::ranges::minmax(run, {}, &Instruction::mark);
  bool upwards = true;
  bool downwards = true;
  for (const Instruction* at = first; at != last; at = at->next)
    if (std::ranges::count(run, at) == 0)
      for (const Instruction* access : run)
        if (!commute(*access, *at))
          (access->mark > at->mark ? upwards : downwards) = false;
  return upwards ? first : downwards ? last : nullptr;
}

std::optional<Opcode> multipleFor(Run run) {
  const bool loads = run.front()->opcode == LDRi;
  if (offsetOf(run.front()) == 0)
    return loads ? LDMIA : STMIA;
  if (offsetOf(run.front()) == 4)
    return loads ? LDMIB : STMIB;
  if (offsetOf(run.back()) == 0)
    return loads ? LDMDA : STMDA;
  if (offsetOf(run.back()) == -4)
    return loads ? LDMDB : STMDB;
  return std::nullopt;
}

/// Replaces accesses whose addresses are consecutive and whose registers ascend.
bool merge(Function& function, Run run) {
  const bool loads = run.front()->opcode == LDRi;
  const Register low = dataOf(run.front());
  const std::int64_t offset = offsetOf(run.front());
  const std::optional<Opcode> multiple = multipleFor(run);
  const bool isPair = run.size() == 2 && (low - R0) % 2 == 0 && dataOf(run.back()) == low + 1 &&
                      offsetFits(Offset8, offset);
  // A register that is about to be loaded can hold the address until then.
  const bool canAddress =
      loads && run.size() > 2 && isModified(static_cast<std::uint32_t>(std::abs(offset)));
  Instruction* place = multiple || isPair || canAddress ? meetingPlace(run) : nullptr;
  if (place == nullptr)
    return false;

  Block& block = *place->block;
  const auto emit = [&](Instruction* instruction) {
    block.insert(place, instruction)->mark = place->mark;
  };
  Register base = baseOf(place);
  const auto role = loads ? def : use;
  if (!multiple && isPair) {
    emit(function.make(loads ? LDRDi : STRDi,
                       {role(low), role(low + 1), use(base), immediate(offset)}));
  } else {
    if (!multiple) {
      emit(function.make(offset < 0 ? SUBri : ADDri,
                         {def(low), use(base), immediate(std::abs(offset))}));
      base = low;
    }
    std::vector<Operand> operands = {use(base)};
    for (const Instruction* access : run)
      operands.push_back(role(dataOf(access)));
    emit(function.make(multiple.value_or(LDMIA), operands));
  }
  for (Instruction* access : run)
    block.remove(access);
  return true;
}

/// Merges `start` with as many of the accesses after it as it can.
bool mergeFrom(Function& function, Instruction& start, std::vector<Instruction*>& group) {
  group.clear();
  const UnitMask base = unitsOf(baseOf(&start));
  Instruction* at = &start;
  for (unsigned steps = 0; at != nullptr && steps < window; at = at->next, ++steps) {
    if (at->has(property::Call | property::SideEffects) || at->isVolatile)
      break;
    if (at->opcode == start.opcode && isMergeable(*at) && baseOf(at) == baseOf(&start) &&
        std::ranges::count(group, offsetOf(at), offsetOf) == 0)
      group.push_back(at);
    if ((unitEffects(description, *at).writes & base) != 0)
      break;
  }
  if (group.size() < 2)
    return false;

  std::ranges::sort(group, {}, offsetOf);
  const auto continues = [&](std::size_t i) {
    return offsetOf(group[i]) == offsetOf(group[i - 1]) + 4 &&
           dataOf(group[i]) > dataOf(group[i - 1]);
  };
  const std::size_t own = std::ranges::find(group, &start) - group.begin();
  std::size_t begin = own;
  std::size_t end = own + 1;
  while (begin > 0 && continues(begin))
    --begin;
  while (end < group.size() && continues(end))
    ++end;
  for (std::size_t size = end - begin; size >= 2; --size)
    for (std::size_t from = begin; from <= own && from + size <= end; ++from)
      if (from + size > own && merge(function, Run(group).subspan(from, size)))
        return true;
  return false;
}

} // namespace

void mergeAccesses(Function& function) {
  std::vector<Instruction*> group;
  for (const Block* block : function.layout) {
    std::uint32_t position = 0;
    for (Instruction* at = block->first; at != nullptr; at = at->next)
      at->mark = position++;
    for (Instruction* at = block->first; at != nullptr;) {
      Instruction* previous = at->previous;
      if (isMergeable(*at) && mergeFrom(function, *at, group))
        at = previous != nullptr ? previous->next : block->first;
      else
        at = at->next;
    }
  }
}

} // namespace nj::arm
