// Drops a compare whose flags are there already, or can be had from an earlier instruction.
#include "compiler/machine/passes.h"
#include "compiler/machine/ssa.h"

namespace nj {
namespace {

/// How far back from a compare to look.
constexpr unsigned window = 48;

/// Selection repeats a comparison for each reader. One may take several instructions, of which all
/// but the first also read the flags.
void dropRepeats(Block& block, const std::vector<std::uint32_t>& useCounts) {
  const auto onlySetsFlags = [&](const Instruction& instruction) {
    return !instruction.has(property::SideEffects | property::Call | property::Loads |
                            property::Stores) &&
           std::ranges::all_of(instruction.operands(), [&](const Operand& operand) {
             return !operand.isRegister() ||
                    (isVirtual(operand.id) && (!operand.isDef || useCounts[operand.id] == 0));
           });
  };
  // The instructions that made the flags what they are.
  std::vector<const Instruction*> writers;
  for (Instruction* at = block.first; at != nullptr;) {
    if (!at->writesFlags()) {
      at = at->next;
      continue;
    }
    if (!at->readsFlags()) {
      const Instruction* end = at;
      const bool repeats =
          !writers.empty() && std::ranges::all_of(writers, [&](const Instruction* writer) {
            const bool same = end != nullptr && computeAlike(*writer, *end) && onlySetsFlags(*end);
            end = same ? end->next : nullptr;
            return same;
          });
      if (repeats) {
        while (at != end)
          at = block.remove(at);
        continue;
      }
      writers.clear();
    }
    writers.push_back(at);
    at = at->next;
  }
}

/// Gives the readers of `compare` the conditions for the flags of `producer`, if all have one.
bool translateReaders(const MachineHooks& hooks, const Instruction& producer,
                      const Instruction& compare) {
  std::vector<std::pair<Instruction*, Condition>> changes;
  // After a conditional writer, a reader may see its flags or ours.
  bool shared = false;
  for (Instruction* at = compare.next; at != nullptr; at = at->next) {
    if (at->has(property::ReadsFlags))
      return false;
    if (at->isPredicated()) {
      const auto folded = hooks.foldedCondition(producer, compare, at->condition);
      if (!folded || (shared && *folded != at->condition))
        return false;
      changes.emplace_back(at, *folded);
    }
    if (at->writesFlags() && !at->isPredicated())
      break;
    shared |= at->writesFlags();
  }
  for (const auto& [reader, condition] : changes)
    reader->condition = condition;
  return !changes.empty();
}

bool namesRegister(const Instruction& instruction, Register reg) {
  return std::ranges::any_of(instruction.operands(), [&](const Operand& operand) {
    return operand.isRegister() && operand.id == reg;
  });
}

bool foldIntoProducer(const MachineHooks& hooks, const Instruction& compare) {
  const Register compared = compare.operand(0).id;
  if (!compare.operand(0).isRegister() || !isVirtual(compared))
    return false;
  Instruction* at = compare.previous;
  for (unsigned steps = 0; at != nullptr && steps < window; at = at->previous, ++steps) {
    if (at->has(property::CanSetFlags) && at->condition == always && namesRegister(*at, compared) &&
        translateReaders(hooks, *at, compare)) {
      at->setsFlags = true;
      return true;
    }
    // A reader in between would get the new flags, and a writer would destroy them.
    if (at->readsFlags() || at->writesFlags())
      return false;
  }
  return false;
}

} // namespace

void foldCompares(Function& function, const MachineHooks& hooks) {
  const std::vector<std::uint32_t> useCounts = countUses(function);
  for (Block* block : function.layout) {
    dropRepeats(*block, useCounts);
    for (Instruction* at = block->first; at != nullptr;) {
      const bool folded =
          at->has(property::Compare) && at->condition == always && foldIntoProducer(hooks, *at);
      at = folded ? block->remove(at) : at->next;
    }
  }
}

} // namespace nj
