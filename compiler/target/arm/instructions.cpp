#include "compiler/target/arm/rows.h"

namespace nj::arm {

const TargetDescription description = {
    .registers = registers,
    .classes = classes,
    .instructions = rows,
    .conditionNames = conditionNames,
    // The link register is both: a call overwrites it, and the return needs it.
    .calleeSaved = unitsOf(R4, R11) | unitsOf(LR) | unitsOf(D0 + 8, D0 + 15),
    .callClobbered = unitsOf(R0, R3) | unitsOf(R12) | unitsOf(LR) | unitsOf(D0, D0 + 7),
    .reserved = unitsOf(SP) | unitsOf(PC),
    .stackPointer = SP,
    .framePointer = R11,
    .basePointer = R10,
    .linkRegister = LR,
    .branch = B,
    .wordBytes = 4,
    .stackAlignment = 8,
    .returnAddressColumn = 14,
};

} // namespace nj::arm
