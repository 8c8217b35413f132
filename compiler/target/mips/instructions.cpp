// instructions.def as an array, and the checks that make a mistake in it a build error that names
// the row.
#include "compiler/target/mips/instructions.h"

#include "compiler/assembler/aliases.h"
#include "compiler/target/generic_rows.h"

namespace nj::mips {
namespace {

using namespace property;
using Role = OperandRow::Role;

constexpr std::uint32_t X = SideEffects;
constexpr std::uint32_t Jumps = SideEffects | Delayed;
constexpr std::uint32_t C = WritesFlags | Compare;
/// Features are written among the properties.
constexpr unsigned featureShift = 28;
constexpr std::uint32_t IV = MipsIV << featureShift, R1 = Release1 << featureShift,
                        R2 = Release2 << featureShift;

constexpr OperandRow numberIn(Field field) {
  return {Role::Immediate, 0, field};
}

// clang-format off
constexpr OperandRow
    defD{Role::Def, General, Rd}, defT{Role::Def, General, Rt}, defDT{Role::Def, General, RtAndRd},
    useS{Role::Use, General, Rs}, useT{Role::Use, General, Rt}, baseS{Role::Base, General, Rs},
    defSd{Role::Def, Single, Fd}, defSs{Role::Def, Single, Rd}, defSt{Role::Def, Single, Rt},
    useSr{Role::Use, Single, Rs}, useSs{Role::Use, Single, Rd}, useSt{Role::Use, Single, Rt},
    defDd{Role::Def, Double, Fd}, defDs{Role::Def, Double, Rd}, defDt{Role::Def, Double, Rt},
    useDr{Role::Use, Double, Rs}, useDs{Role::Use, Double, Rd}, useDt{Role::Use, Double, Rt},
    signed16{Role::Literal, 0, Signed16}, unsigned16{Role::Literal, 0, Unsigned16},
    nearTarget{Role::Literal, 0, NearTarget}, farTarget{Role::Literal, 0, FarTarget},
    shift = numberIn(Shift), position = numberIn(Position), positionHigh = numberIn(PositionHigh),
    size = numberIn(Size), sizeHigh = numberIn(SizeHigh),
    sizeAsEnd = numberIn(SizeAsEnd), sizeAsEndHigh = numberIn(SizeAsEndHigh),
    testedCode = numberIn(TestedCode), writtenCode = numberIn(WrittenCode),
    control = numberIn(Control), selector = numberIn(Selector), hint = numberIn(Hint),
    trapCode = numberIn(TrapCode), breakCode = numberIn(BreakCode), callCode = numberIn(CallCode),
    number = numberIn(Number),
    block{Role::Block}, symbol{Role::Symbol}, jumpTable{Role::JumpTable};
// clang-format on

constexpr OperandRow tied(OperandRow result) {
  return {Role::Use, result.registerClass, NotEncoded, 0};
}

constexpr OperandRow early(OperandRow row) {
  row.early = true;
  return row;
}

constexpr auto rows = withGenericRows({
#define ROW(NAME, SYNTAX, BITS, PROPERTIES, ...)                                                   \
  {#NAME, SYNTAX, BITS, PROPERTIES, {__VA_ARGS__}, std::uint32_t{PROPERTIES} >> featureShift},
#include "compiler/target/mips/instructions.def"
#undef ROW
});

constexpr bool fieldsAreDisjoint(const InstructionRow& row) {
  std::uint64_t taken = row.bits;
  for (const OperandRow& operand : row.operands) {
    if ((taken & maskOf(operand.field)) != 0)
      return row.has(Composite | Macro);
    taken |= maskOf(operand.field);
  }
  return true;
}

constexpr bool syntaxShowsOperands(const InstructionRow& row) {
  unsigned shown = 0;
  for (std::size_t at = 0; at + 1 < row.syntax.size(); ++at)
    if (row.syntax[at] == '$' && row.syntax[at + 1] >= '0' && row.syntax[at + 1] <= '9')
      shown |= 1U << (row.syntax[at + 1] - '0');
  unsigned encoded = 0;
  for (unsigned i = 0; i < row.operands.size(); ++i)
    encoded |= row.operands[i].field != NotEncoded ? 1U << i : 0;
  return row.syntax.empty() || shown == encoded;
}

// clang-format off
#define ROW(NAME, ...) \
  static_assert(fieldsAreDisjoint(rows[NAME]), #NAME ": a field overlaps another, or a set bit of the encoding"); \
  static_assert(syntaxShowsOperands(rows[NAME]), #NAME ": the syntax must show each encoded operand, and no other");
// clang-format on
#include "compiler/target/mips/instructions.def"
#undef ROW

static_assert(realInstructionsHaveSyntax<rows, Pseudo | Composite>());
static_assert(C_NGT_D - C_NGT_S == ADD_D - ADD_S, "singles and doubles must be in the same order");

} // namespace

const TargetDescription description = {
    .registers = registers,
    .classes = classes,
    .instructions = rows,
    .conditionNames = conditionNames,
    // The return address is both: a call overwrites it, and the return needs it.
    .calleeSaved = unitsOf(S0, S7) | unitsOf(FP, RA) | unitsOf(D0 + 24, D0 + 31),
    .callClobbered = unitsOf(V0, T3) | unitsOf(T8) | unitsOf(RA) | unitsOf(D0, D0 + 23),
    .reserved = unitsOf(AT) | unitsOf(T9, SP),
    .stackPointer = SP,
    .framePointer = FP,
    .basePointer = S7,
    .linkRegister = RA,
    .branch = B,
    .wordBytes = 8,
    .stackAlignment = 16,
    .returnAddressColumn = 31,
};

} // namespace nj::mips
