// The N64 calling convention, what MIPS64 can do, and the top of its instruction selection.
#include "compiler/target/mips/selection.h"
#include "compiler/target/mips/target.h"

namespace nj::mips {
namespace {

using dag::Op;
namespace on = dag::on;

constexpr std::array<Register, 2> singleResults = {F0, F0 + 2};
constexpr std::array<Register, 2> doubleResults = {D0, D0 + 2};

/// Clang itself pads to an even register before an argument that is aligned to 16 bytes.
constexpr CallingConvention n64 = {
    .name = "n64",
    .arguments = {consecutive<A0, 8>, consecutive<F0 + 12, 8>, consecutive<D0 + 12, 8>},
    .results = {consecutive<V0, 2>, singleResults, doubleResults},
    .wrappedQuadResult = consecutive<D0, 2>,
    .sharesPositions = true,
    .splitsAggregates = true,
    .mostAlignment = 8,
    .mostAggregateAlignment = 16,
    .returnsResultAddress = true};

constexpr unsigned both = on::I32 | on::I64;

class MipsLowering final : public Lowering {
public:
  MipsLowering()
      : Lowering({.standard = n64,
                  .internal = n64,
                  .wordClass = General,
                  .singleClass = Single,
                  .doubleClass = Double,
                  .hasHalfWords = true,
                  .prefersSignExtension = true,
                  .repertoire = {{Op::UDivRem, both},
                                 {Op::SDivRem, both},
                                 {Op::RotateRight, both},
                                 {Op::ByteSwap, both},
                                 {Op::UnsignedToFloat, both},
                                 {Op::FloatToUnsigned, both}},
                  .testsAnyOutcomes = true,
                  .unaligned = Unaligned::WideIntegers,
                  .floatAlignment = 8,
                  .returnOpcode = RET}) {}

  void select(dag::Selector& selector, const dag::Node& node) const override {
    Selection(selector).select(node);
  }
  void selectCall(dag::Selector& selector, const dag::CallSite& call) const override {
    Selection(selector).call(call);
  }
};

} // namespace

const Lowering& lowering() {
  static const MipsLowering instance;
  return instance;
}

void Selection::select(const dag::Node& node) {
  const Value self(&node);
  switch (node.op) {
  case Op::Constant:
    emit(LI, {def(out(self)), immediate(number(self))});
    break;
  case Op::Symbol:
    emit(GOTENTRY, {def(out(self)), symbolOperand(node.symbol().id, GotEntry)});
    break;
  case Op::ThreadPointer:
  case Op::ThreadOffset:
  case Op::ThreadAddress:
  case Op::ThreadBlock:
  case Op::ThreadBlockOffset:
    threadLocal(self);
    break;
  case Op::SlotAddress:
    emit(DADDIU, {def(out(self)), slotOperand(node.payload), immediate(0)});
    break;
  case Op::FrameAddress:
  case Op::GetStack:
    emit(node.op == Op::GetStack ? GETSTACK : GETFRAME, {def(out(self))});
    break;
  case Op::SetStack:
    emit(SETSTACK, {in(self[1])});
    break;
  case Op::Add:
  case Op::Sub:
    add(self);
    break;
  case Op::Mul:
    multiply(self);
    break;
  case Op::MulWideSigned:
    withHiAndLo(node, DMULlow, DMULhigh);
    break;
  case Op::MulWideUnsigned:
    withHiAndLo(node, DMULUlow, DMULUhigh);
    break;
  case Op::SDivRem:
    withHiAndLo(node, isWide(self) ? DDIVlow : DIVlow, isWide(self) ? DDIVhigh : DIVhigh);
    break;
  case Op::UDivRem:
    withHiAndLo(node, isWide(self) ? DDIVUlow : DIVUlow, isWide(self) ? DDIVUhigh : DIVUhigh);
    break;
  case Op::And:
  case Op::Or:
  case Op::Xor:
    logic(self);
    break;
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
  case Op::RotateRight:
    shift(self);
    break;
  case Op::ZeroExtend:
  case Op::SignExtend:
  case Op::Truncate:
    resize(self);
    break;
  case Op::SignExtendLow:
    signExtendLow(self);
    break;
  case Op::ByteSwap:
    byteSwap(self);
    break;
  case Op::LeadingZeros:
    if (self[0].isInversion())
      emit(isWide(self) ? DCLO : CLO, {def(out(self)), in(self[0][0])});
    else
      emit(isWide(self) ? DCLZ : CLZ, {def(out(self)), in(self[0])});
    break;
  case Op::Compare:
  case Op::FloatCompare:
    boolean(self);
    break;
  case Op::Select:
    choose(self);
    break;
  case Op::Load:
  case Op::Store:
    access(node);
    break;
  case Op::AtomicSwap:
  case Op::AtomicAdd:
  case Op::AtomicSub:
  case Op::AtomicAnd:
  case Op::AtomicOr:
  case Op::AtomicXor:
  case Op::AtomicNand:
  case Op::AtomicCompareSwap:
    atomic(node);
    break;
  case Op::Fence:
    emit(SYNC, {immediate(0)});
    break;
  case Op::Trap:
    emit(BREAK, {immediate(0), immediate(0)});
    break;
  case Op::RoundingMode:
    roundingMode(self);
    break;
  case Op::Branch:
    branch(node);
    break;
  case Op::JumpTable:
    emit(JUMPTABLE,
         {compute(DSLL, {in(self[1]), immediate(3)}), jumpTableOperand(node.payload), use(ZERO)});
    break;
  case Op::IndirectJump:
    emit(JUMP, {in(self[1])});
    break;
  default:
    floating(self);
  }
}

} // namespace nj::mips
