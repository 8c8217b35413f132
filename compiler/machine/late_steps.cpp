#include "compiler/machine/late_steps.h"

#include <algorithm>

namespace nj {
namespace {

constexpr unsigned window = 48;

std::ptrdiff_t readsOf(const Instruction& instruction, Register reg) {
  return std::ranges::count_if(instruction.operands(), [&](const Operand& operand) {
    return operand.isUse() && operand.id == reg;
  });
}

bool areFlagsLiveAfter(const Instruction& instruction) {
  const Instruction* at = instruction.next;
  while (at != nullptr && !at->readsFlags() && !at->writesFlags())
    at = at->next;
  return at != nullptr && at->readsFlags();
}

void delay(Function& function, Instruction& step, const StepRules& rules) {
  const Register next = step.operand(0).id;
  const Register old = step.operand(1).id;
  const std::int64_t amount = step.operand(2).value;
  const bool isAddress = rules.stepsAddress(step);
  // The address, if that is all that reads `base`, and has room for `change`.
  const auto movable = [&](const Instruction& user, Register base, std::int64_t change) {
    const auto address =
        isAddress && readsOf(user, base) == 1 ? rules.addressOf(user) : std::nullopt;
    return address && address->base->sameAs(use(base)) && rules.isOffset(*address->offset + change)
               ? address
               : std::nullopt;
  };
  const auto rebase = [&](const Instruction& user, Register from, Register to,
                          std::int64_t change) {
    if (const auto address = movable(user, from, change)) {
      address->base->id = to;
      *address->offset += change;
    }
  };

  Instruction* lastReader = nullptr;
  Instruction* at = step.next;
  unsigned steps = 0;
  for (; !step.setsFlags && steps < window && !at->has(property::Terminator) &&
         (readsOf(*at, next) == 0 || movable(*at, next, amount));
       ++steps, at = at->next)
    if (readsOf(*at, old) != 0)
      lastReader = at;
  if (lastReader != nullptr) {
    for (const Instruction* passed = step.next; passed != lastReader->next; passed = passed->next)
      rebase(*passed, next, old, amount);
    lastReader->block->remove(&step);
    if (step.writesFlags() && areFlagsLiveAfter(*lastReader))
      rules.sparingFlags(function, step, *lastReader->next).location = step.location;
    else
      lastReader->block->insert(lastReader->next, &step);
  }
  for (; at != nullptr && steps < window; ++steps, at = at->next)
    rebase(*at, old, next, -amount);
}

} // namespace

void delaySteps(Function& function, const StepRules& rules) {
  // By register: the result of a phi that it flows into. The layout has a phi before what it
  // dominates.
  std::vector<Register> becomes(function.registerLimit());
  std::vector<Instruction*> steps;
  for (const Block* block : function.layout) {
    for (Instruction* at = block->first; at != nullptr; at = at->next) {
      if (at->opcode == generic::Phi)
        for (unsigned i = 1; i < at->operandCount; i += 2)
          becomes[at->operand(i).id] = at->operand(0).id;
      else if (rules.isStep(*at) && at->operand(1).sameAs(use(becomes[at->operand(0).id])))
        steps.push_back(at);
    }
  }
  for (Instruction* step : steps)
    delay(function, *step, rules);
}

} // namespace nj
