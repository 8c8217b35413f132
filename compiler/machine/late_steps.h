// A variable that a loop steps by a constant needs a second register, and a copy on each trip, if
// its old value is read after the step. So the step waits for those reads. Addresses count from
// whichever value exists where they stand.
//
// It is for targets whose accesses cannot step their own base, and runs in SSA form.
#pragma once

#include "compiler/machine/hooks.h"

namespace nj {

struct StepRules {
  /// Whether it sets operand 0 to operand 1 plus the number in operand 2; and does so in the width
  /// of an address.
  bool (*isStep)(const Instruction& instruction);
  bool (*stepsAddress)(const Instruction& step);
  /// The base and the number in the instruction's address, if it has one with both.
  std::optional<OffsetAccess> (*addressOf)(const Instruction& instruction);
  bool (*isOffset)(std::int64_t value);
  /// For a step that clobbers the flags: inserts one that does not, before `position`.
  Instruction& (*sparingFlags)(Function& function, const Instruction& step,
                               Instruction& position) = nullptr;
};

void delaySteps(Function& function, const StepRules& rules);

} // namespace nj
