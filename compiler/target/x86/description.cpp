#include "compiler/target/x86/instructions.h"

namespace nj::x86 {
namespace {

constexpr UnitMask preserved = unitsOf(RBX) | unitsOf(RBP) | unitsOf(R12, R15);
constexpr UnitMask allUnits = unitsOf(RAX, XMM0 + 15) | unitsOf(FP0, FP6);

} // namespace

const TargetDescription description = {
    .registers = registers,
    .classes = classes,
    .instructions = rows,
    .conditionNames = conditionNames,
    .calleeSaved = preserved,
    .callClobbered = allUnits & ~preserved & ~unitsOf(RSP),
    .reserved = unitsOf(RSP),
    .stackPointer = RSP,
    .framePointer = RBP,
    .basePointer = R15,
    .linkRegister = noRegister,
    .branch = JMP,
    .wordBytes = 8,
    .stackAlignment = 16,
    .returnAddressColumn = registers[RIP].dwarf,
    .pushedByCall = 8,
};

} // namespace nj::x86
