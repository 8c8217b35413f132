// Arithmetic, comparisons, shifts and conversions of vectors.

#include "compiler/support/error.h"
#include "compiler/target/x86/vector_selection.h"

#include <algorithm>

namespace nj::x86 {
namespace {

using dag::Op;
using dag::Value;

/// An operation's rows by the type of its first operand's lanes, or 0.
struct PackedRow {
  Op op;
  /// Integers of 8, 16, 32 and 64 bits, and floats of 32 and 64.
  std::array<Opcode, 6> opcodes;
};

// clang-format off
constexpr PackedRow packedRows[] = {
    {Op::Add,                  {PADDBrr,     PADDWrr,     PADDDrr,     PADDQrr}},
    {Op::Sub,                  {PSUBBrr,     PSUBWrr,     PSUBDrr,     PSUBQrr}},
    {Op::Or,                   {PORrr,       PORrr,       PORrr,       PORrr}},
    {Op::Xor,                  {PXORrr,      PXORrr,      PXORrr,      PXORrr}},
    {Op::Mul,                  {0,           PMULLWrr}},
    {Op::MulHighSigned,        {0,           PMULHWrr}},
    {Op::MulHighUnsigned,      {0,           PMULHUWrr}},
    {Op::MulLowHalves,         {0,           0,           0,           PMULUDQrr}},
    {Op::AddSaturated,         {PADDSBrr,    PADDSWrr}},
    {Op::SubSaturated,         {PSUBSBrr,    PSUBSWrr}},
    {Op::AddSaturatedUnsigned, {PADDUSBrr,   PADDUSWrr}},
    {Op::SubSaturatedUnsigned, {PSUBUSBrr,   PSUBUSWrr}},
    {Op::MinSigned,            {0,           PMINSWrr}},
    {Op::MaxSigned,            {0,           PMAXSWrr}},
    {Op::MinUnsigned,          {PMINUBrr}},
    {Op::MaxUnsigned,          {PMAXUBrr}},
    {Op::Average,              {PAVGBrr,     PAVGWrr}},
    {Op::NarrowSigned,         {0,           PACKSSWBrr,  PACKSSDWrr}},
    {Op::NarrowUnsigned,       {0,           PACKUSWBrr}},
    {Op::InterleaveLow,        {PUNPCKLBWrr, PUNPCKLWDrr, PUNPCKLDQrr, PUNPCKLQDQrr, UNPCKLPSrr, UNPCKLPDrr}},
    {Op::InterleaveHigh,       {PUNPCKHBWrr, PUNPCKHWDrr, PUNPCKHDQrr, PUNPCKHQDQrr, UNPCKHPSrr, UNPCKHPDrr}},
    {Op::FAdd,                 {0,           0,           0,           0,            ADDPSrr,    ADDPDrr}},
    {Op::FSub,                 {0,           0,           0,           0,            SUBPSrr,    SUBPDrr}},
    {Op::FMul,                 {0,           0,           0,           0,            MULPSrr,    MULPDrr}},
    {Op::FDiv,                 {0,           0,           0,           0,            DIVPSrr,    DIVPDrr}},
    {Op::Lesser,               {0,           0,           0,           0,            MINPSrr,    MINPDrr}},
    {Op::Greater,              {0,           0,           0,           0,            MAXPSrr,    MAXPDrr}},
    {Op::FSqrt,                {0,           0,           0,           0,            SQRTPSrr,   SQRTPDrr}},
    {Op::SignMask,             {PMOVMSKBrr,  0,           MOVMSKPSrr,  MOVMSKPDrr,   MOVMSKPSrr, MOVMSKPDrr}},
    {Op::ShlLanes,             {0,           PSLLWrr,     PSLLDrr,     PSLLQrr}},
    {Op::LShrLanes,            {0,           PSRLWrr,     PSRLDrr,     PSRLQrr}},
    {Op::AShrLanes,            {0,           PSRAWrr,     PSRADrr}},
};
constexpr PackedRow constantShifts[] = {
    {Op::ShlLanes,             {0,           PSLLWri,     PSLLDri,     PSLLQri}},
    {Op::LShrLanes,            {0,           PSRLWri,     PSRLDri,     PSRLQri}},
    {Op::AShrLanes,            {0,           PSRAWri,     PSRADri}},
};
constexpr PackedRow equal[]   = {{Op::CompareLanes, {PCMPEQBrr, PCMPEQWrr, PCMPEQDrr}}};
constexpr PackedRow greater[] = {{Op::CompareLanes, {PCMPGTBrr, PCMPGTWrr, PCMPGTDrr}}};
// clang-format on

Opcode rowFor(const dag::Node& node, std::span<const PackedRow> table = packedRows) {
  const dag::Type lane = node.operand(0).type().lane();
  const unsigned column = std::countr_zero(lane.bits() / 8) + (lane.isFloat() ? 2 : 0);
  const auto found = std::ranges::find(table, node.op, &PackedRow::op);
  require(found != table.end() && found->opcodes[column] != 0, "SSE2 has this vector operation");
  return found->opcodes[column];
}

bool isVectorCast(Value value) {
  return value.is(Op::Bitcast) && value[0].type().isVector();
}

bool isFilledWith(Value value, std::uint64_t word) {
  while (isVectorCast(value))
    value = value[0];
  return value.is(Op::VectorConstant) && value[0].isConstant(word) && value[1].isConstant(word);
}

bool isOnes(Value value) {
  return isFilledWith(value, ~std::uint64_t{0});
}

} // namespace

void Selection::selectVector(const dag::Node& node) {
  VectorSelection(*this, node).select();
}

void VectorSelection::select() {
  switch (node_.op) {
  case Op::VectorConstant:
    return constant();
  case Op::ScalarToVector:
    return fromScalar();
  case Op::ExtractLane:
    return extract();
  case Op::InsertLane:
    return withSource(PINSRWrri, {result(), in(self_[0])}, self_[1], node_.payload, 16);
  case Op::Shuffle:
    return shuffle();
  case Op::ShiftBytesUp:
  case Op::ShiftBytesDown:
    return emit(node_.op == Op::ShiftBytesUp ? PSLLDQri : PSRLDQri,
                {result(), in(self_[0]), immediate(static_cast<std::int64_t>(node_.payload))});
  case Op::And:
    return conjunction();
  case Op::ShlLanes:
  case Op::LShrLanes:
  case Op::AShrLanes:
    return shift();
  case Op::CompareLanes:
    return binary(rowFor(node_, node_.relation() == dag::Relation::Eq ? equal : greater), self_[0],
                  self_[1]);
  case Op::FloatCompareLanes:
    return compareFloats();
  case Op::SignedToFloat:
  case Op::FloatToSigned:
  case Op::FloatResize:
    return convert();
  case Op::FSqrt:
    return withSource(rowFor(node_), {result()}, self_[0]);
  case Op::SignMask:
    return emit(rowFor(node_), {result(), in(self_[0])});
  default:
    return binary(rowFor(node_), self_[0], self_[1]);
  }
}

Value VectorSelection::plain(Value value) const {
  while (isVectorCast(value) && (scalar_.isPrivate(value) || value[0].is(Op::VectorConstant)))
    value = value[0];
  return value;
}

bool VectorSelection::isZero(Value value) {
  return isFilledWith(value, 0);
}

bool VectorSelection::isInMemory(Value value, unsigned bits) const {
  value = plain(value);
  if (value.is(Op::VectorConstant))
    return !isZero(value) && !scalar_.selector_.isWanted(value);
  // Only an operand of the whole width must be aligned.
  return scalar_.folds(value, bits) &&
         (bits < dag::vectorBits || value->access().alignmentLog >= 4);
}

void VectorSelection::withSource(Opcode opcode, OperandList first, Value source,
                                 std::optional<unsigned> last, unsigned bits) {
  const bool folds = isInMemory(source, bits);
  source = plain(source);
  const bool isConstant = source.is(Op::VectorConstant);
  if (!folds)
    first.add(in(source));
  else if (isConstant)
    first.add(scalar_.pooled(source[0].constant(), source[1].constant(), 16));
  else
    first.add(scalar_.address(source[1]));
  if (last)
    first.add(immediate(*last));
  Instruction& made = scalar_.emit(folds ? memoryForm(opcode) : opcode, first);
  if (folds)
    isConstant ? Selection::invariant(made) : Selection::accessing(made, *source.node());
}

void VectorSelection::binary(Opcode opcode, Value left, Value right, std::optional<unsigned> last) {
  if (rows[opcode].has(property::Commutes) && isInMemory(left) && !isInMemory(right))
    std::swap(left, right);
  withSource(opcode, {result(), in(left)}, right, last);
}

void VectorSelection::constant() {
  if (isZero(self_) || isOnes(self_))
    emit(isZero(self_) ? ZEROPS : ONES, {result()});
  else
    Selection::invariant(scalar_.emit(
        MOVAPSrm, {result(), scalar_.pooled(self_[0].constant(), self_[1].constant(), 16)}));
}

void VectorSelection::conjunction() {
  for (const unsigned side : {0U, 1U}) {
    Value flipped = self_[side];
    while (isVectorCast(flipped))
      flipped = flipped[0];
    if (flipped.is(Op::Xor) && (isOnes(flipped[0]) || isOnes(flipped[1]))) {
      const Value kept = flipped[isOnes(flipped[1]) ? 0 : 1];
      return withSource(PANDNrr, {result(), in(kept)}, self_[1 - side]);
    }
  }
  binary(PANDrr, self_[0], self_[1]);
}

void VectorSelection::convert() {
  const bool fromDoubles = self_[0].type().lanes() == 2;
  if (self_.type().lanes() == 2)
    withSource(node_.op == Op::FloatResize ? CVTPS2PDrr : CVTDQ2PDrr, {result()}, self_[0], {}, 64);
  else if (node_.op == Op::FloatToSigned)
    withSource(fromDoubles ? CVTTPD2DQrr : CVTTPS2DQrr, {result()}, self_[0]);
  else
    withSource(fromDoubles ? CVTPD2PSrr : CVTDQ2PSrr, {result()}, self_[0]);
}

void VectorSelection::shift() {
  const Value amount = self_[1];
  if (!amount.isConstant())
    return emit(rowFor(node_), {result(), in(self_[0]), scalar_.compute(MOVDxr, {in(amount)})});
  const auto count = static_cast<std::int64_t>(std::min<std::uint64_t>(amount.constant(), 255));
  emit(rowFor(node_, constantShifts), {result(), in(self_[0]), immediate(count)});
}

void VectorSelection::compareFloats() {
  using namespace dag::outcome;
  // By predicate; the next four are their opposites.
  constexpr std::array<std::uint64_t, 4> outcomes = {Equal, Less, Less | Equal, Unordered};
  for (unsigned predicate = 0; predicate < 8; ++predicate)
    if (node_.payload == (outcomes[predicate % 4] ^ (predicate < 4 ? 0 : Any)))
      return binary(self_.type().lanes() == 4 ? CMPPSrri : CMPPDrri, self_[0], self_[1], predicate);
  throw InternalError("SSE2 has no such comparison of floats");
}

} // namespace nj::x86
