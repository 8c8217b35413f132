// instructions.def as an array that can be read at compile time. Code that only needs it at run
// time uses `description`.
#pragma once

#include "compiler/target/arm/instructions.h"
#include "compiler/target/arm/processors.h"
#include "compiler/target/generic_rows.h"

namespace nj::arm {

using Role = OperandRow::Role;

/// The words that the table is written in.
namespace table {

using namespace property;

constexpr std::uint32_t P = Predicable;
constexpr std::uint32_t S = CanSetFlags;
/// For the assembler only. No pass should meet one, and none may touch it.
constexpr std::uint32_t A = SideEffects;

/// A row gives the features that it needs among its properties.
constexpr std::uint64_t needs(std::uint32_t features) {
  return std::uint64_t{features} << 32;
}

constexpr OperandRow number(Field field) {
  return {Role::Immediate, 0, field};
}
constexpr OperandRow label(Field field) {
  return {Role::Literal, 0, field};
}

// clang-format off
constexpr std::uint64_t
    V4T = needs(feature::V4T), V5T = needs(feature::V5T), V5TE = needs(feature::V5TE),
    V6 = needs(feature::V6), V6K = needs(feature::V6K), V6T2 = needs(feature::V6T2),
    V7 = needs(feature::V7),
    VFP2 = needs(feature::Vfp2), VFP3 = needs(feature::Vfp3), VFP4 = needs(feature::Vfp4);

constexpr OperandRow
    defD{Role::Def, Core, Rd}, defN{Role::Def, Core, Rn}, defNext{Role::Def, Core, NotEncoded},
    useD{Role::Use, Core, Rd}, useN{Role::Use, Core, Rn}, useNext{Role::Use, Core, NotEncoded},
    useS{Role::Use, Core, Rs}, useM{Role::Use, Core, Rm},
    baseN{Role::Base, Core, Rn}, indexM{Role::Use, Core, IndexRm},
    defSd{Role::Def, Single, Vd}, defSn{Role::Def, Single, Vn},
    useSd{Role::Use, Single, Vd}, useSn{Role::Use, Single, Vn}, useSm{Role::Use, Single, Vm},
    defSm{Role::Def, Single, Vm}, defDn{Role::Def, Double, Vn},
    defSNext{Role::Def, Single, NotEncoded}, useSNext{Role::Use, Single, NotEncoded},
    defDd{Role::Def, Double, Vd}, defDm{Role::Def, Double, Vm},
    useDd{Role::Use, Double, Vd}, useDn{Role::Use, Double, Vn}, useDm{Role::Use, Double, Vm},
    modified{Role::Immediate, 0, Modified}, rotation{Role::Immediate, 0, Rotation},
    shiftBy{Role::Immediate, 0, ShiftBy}, shiftKind{Role::Immediate, 0, ShiftKind},
    signedWidth{Role::Immediate, 0, SignedWidth}, unsignedWidth{Role::Immediate, 0, UnsignedWidth},
    offset12{Role::Immediate, 0, Offset12}, offset8{Role::Immediate, 0, Offset8},
    offsetVfp{Role::Immediate, 0, OffsetVfp},
    scaledIndex{Role::Immediate, 0, ScaledIndex}, plainIndex{Role::Immediate, 0, PlainIndex},
    literal12{Role::Literal, 0, Literal12}, literalVfp{Role::Literal, 0, LiteralVfp},
    blockTarget{Role::Block, 0, Branch24}, symbolTarget{Role::Symbol, 0, Branch24},
    jumpTable{Role::JumpTable, 0, NotEncoded};
// clang-format on

constexpr OperandRow tied(std::int8_t index, OperandRow like = defD) {
  return {Role::Use, like.registerClass, NotEncoded, index};
}

constexpr OperandRow early(OperandRow row) {
  row.early = true;
  return row;
}

inline constexpr auto rows = withGenericRows({
#define ROW(NAME, SYNTAX, BITS, PROPERTIES, ...)                                                   \
  {#NAME,         SYNTAX,                                                                          \
   BITS,          static_cast<std::uint32_t>(PROPERTIES),                                          \
   {__VA_ARGS__}, std::uint64_t{PROPERTIES} >> 32},
#include "compiler/target/arm/instructions.def"
#undef ROW
});
static_assert(rows.size() == opcodeCount);

} // namespace table

using table::rows;

} // namespace nj::arm
