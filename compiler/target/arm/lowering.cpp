// ARM's calling conventions and run-time library, and the top of its instruction selection.

#include "compiler/support/error.h"
#include "compiler/target/arm/object_code.h"
#include "compiler/target/arm/selection.h"
#include "compiler/target/arm/target.h"

namespace nj::arm {
namespace {

using dag::Op;

/// The base standard of the AAPCS.
constexpr CallingConvention standardConvention = {.name = "aapcs",
                                                  .arguments = {consecutive<R0, 4>},
                                                  .results = {consecutive<R0, 4>},
                                                  .alignsRegisterPairs = true,
                                                  .splitsAggregates = true};

/// arm_aapcscc.
constexpr unsigned aapcsInIr = 67;

/// fastcc: floats stay in their registers, as in the VFP variant of the AAPCS, which is what LLVM
/// makes of it too.
constexpr ConventionRegisters withFloats = {consecutive<R0, 4>, consecutive<S0, 16>,
                                            consecutive<D0, 8>};
constexpr CallingConvention internalConvention = {.name = "internal",
                                                  .arguments = withFloats,
                                                  .results = withFloats,
                                                  .alignsRegisterPairs = true,
                                                  .splitsAggregates = true};

constexpr dag::Repertoire repertoire({{Op::RotateRight, dag::on::I32},
                                      {Op::ByteSwap, dag::on::I32},
                                      {Op::ClampSigned, dag::on::I32},
                                      {Op::AddSaturated, dag::on::I32},
                                      {Op::UnsignedToFloat, dag::on::I32},
                                      {Op::FloatToUnsigned, dag::on::I32},
                                      {Op::ShlFar, dag::on::I32},
                                      {Op::AddFirst, dag::on::I32},
                                      {Op::MulAddWideUnsigned, dag::on::I32}},
                                     /*chains=*/true);

Operand threadLocal(const dag::Node& node, Operand::Reference reference) {
  Operand operand = symbolOperand(node.symbol().id);
  operand.reference = reference;
  return operand;
}

class ArmLowering final : public Lowering {
public:
  ArmLowering()
      : Lowering({.standard = standardConvention,
                  .standardId = aapcsInIr,
                  .internal = internalConvention,
                  .wordClass = Core,
                  .singleClass = Single,
                  .doubleClass = Double,
                  .repertoire = repertoire,
                  .strictAlignmentFeature = "+strict-align",
                  .floatAlignment = 4,
                  .directCall = BL,
                  .indirectCall = BLX,
                  .directTailCall = TAILB,
                  .indirectTailCall = TAILBX,
                  .returnOpcode = RET,
                  .tailCallRegister = R12}) {}

  RuntimeFunction runtimeFunction(Op op, unsigned words, unsigned floatBits) const override {
    const bool single = floatBits == 32;
    switch (op) {
    case Op::UDiv:
      return {words == 1 ? "__aeabi_uidiv" : "__aeabi_uldivmod"};
    case Op::SDiv:
      return {words == 1 ? "__aeabi_idiv" : "__aeabi_ldivmod"};
    case Op::URem:
      return {words == 1 ? "__aeabi_uidivmod" : "__aeabi_uldivmod", words};
    case Op::SRem:
      return {words == 1 ? "__aeabi_idivmod" : "__aeabi_ldivmod", words};
    case Op::SignedToFloat:
      return {single ? "__aeabi_l2f" : "__aeabi_l2d"};
    case Op::UnsignedToFloat:
      return {single ? "__aeabi_ul2f" : "__aeabi_ul2d"};
    case Op::FloatToSigned:
      return {single ? "__aeabi_f2lz" : "__aeabi_d2lz"};
    case Op::FloatToUnsigned:
      return {single ? "__aeabi_f2ulz" : "__aeabi_d2ulz"};
    default:
      throw InternalError("the run-time library has no function for this node");
    }
  }

  void select(dag::Selector& selector, const dag::Node& node) const override {
    Selection(selector).select(node);
  }
};

} // namespace

const Lowering& lowering() {
  static const ArmLowering instance;
  return instance;
}

void Selection::select(const dag::Node& node) {
  const Value self(&node);
  if (isSimple(self)) {
    if (!addBoolean(node))
      simple(self, selector_.reg(self));
    return;
  }
  switch (node.op) {
  case Op::ThreadOffset:
    emit(LDRlit, {out(node),
                  threadLocal(node, node.symbol().isIndirect ? reference::threadOffsetEntry
                                                             : Operand::Reference::ThreadOffset)});
    break;
  case Op::ThreadBlockOffset:
    emit(LDRlit, {out(node), threadLocal(node, reference::inThreadBlock)});
    break;
  case Op::ThreadAddress:
  case Op::ThreadBlock: {
    const Register descriptor = selector_.temporary(Core);
    emit(LDRlit, {def(descriptor),
                  threadLocal(node, node.op == Op::ThreadAddress ? reference::threadDescriptor
                                                                 : reference::moduleDescriptor)});
    emit(generic::Copy, {def(R0), use(descriptor)});
    selector_.emitCall({.node = node, .linkage = {{}, consecutive<R0, 1>}, .isTail = false}, BL,
                       {symbolOperand(selector_.runtimeSymbol("__tls_get_addr").id), use(R0)});
    break;
  }
  case Op::ThreadPointer:
    emit(READTP, {out(node)});
    break;
  case Op::SlotAddress:
    emit(ADDri, {out(node), slotOperand(node.payload), immediate(0)});
    break;
  case Op::FrameAddress:
    emit(GETFRAME, {out(node)});
    break;
  case Op::GetStack:
    emit(GETSTACK, {out(node)});
    break;
  case Op::SetStack:
    emit(SETSTACK, {in(node.operand(1))});
    break;
  case Op::AddFirst:
  case Op::AddNext:
  case Op::SubFirst:
  case Op::SubNext:
    carrying(node);
    break;
  case Op::MulWideUnsigned:
  case Op::MulWideSigned:
  case Op::MulAddWideUnsigned:
  case Op::MulAddWideSigned:
    wideMultiply(node);
    break;
  case Op::ClampSigned:
  case Op::ClampUnsigned:
    emit(node.op == Op::ClampSigned ? SSAT : USAT,
         {out(node), in(self[0]), immediate(static_cast<std::int64_t>(node.payload))});
    break;
  case Op::AddSaturated:
  case Op::SubSaturated:
    emit(node.op == Op::AddSaturated ? QADD : QSUB, {out(node), in(self[0]), in(self[1])});
    break;
  case Op::Compare:
  case Op::CompareWords:
  case Op::FloatCompare:
    boolean(self, selector_.reg(self));
    break;
  case Op::Select:
    choose(node);
    break;
  case Op::Load:
  case Op::Store:
    access(node);
    break;
  case Op::Fence:
    emit(BARRIER, {});
    break;
  case Op::Trap:
    emit(UDF, {});
    break;
  case Op::Branch: {
    const Condition holds = condition(node.operand(1));
    emit(B, {blockOperand(static_cast<std::uint32_t>(node.payload))}).condition = holds;
    emit(B, {blockOperand(node.payload >> 32)});
    break;
  }
  case Op::JumpTable:
    emit(JUMPTABLE,
         {in(node.operand(1)),
          {.kind = Operand::Kind::JumpTable, .id = static_cast<std::uint32_t>(node.payload)}});
    break;
  case Op::IndirectJump:
    emit(BX, {in(node.operand(1))});
    break;
  default:
    floating(node);
  }
}

} // namespace nj::arm
