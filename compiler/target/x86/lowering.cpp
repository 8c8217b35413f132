// The System V calling convention, what the target can select, and the top of its selection.

#include "compiler/target/x86/selection.h"
#include "compiler/target/x86/target.h"
#include "compiler/target/x86/vector_selection.h"

namespace nj::x86 {
namespace {

using dag::Op;
namespace on = dag::on;

constexpr Register integerArguments[] = {RDI, RSI, RDX, RCX, R8, R9};
/// The ABI has only the first two. Like LLVM, we give a third word of an IR aggregate in rcx.
constexpr Register integerResults[] = {RAX, RDX, RCX};
constexpr Register extendedResults[] = {FP0, FP1};
constexpr auto sseArguments = std::span(sseOrder).first<8>();
constexpr auto sseResults = std::span(sseOrder).first<2>();

constexpr CallingConvention systemV = {.name = "sysv",
                                       .arguments = {.integers = integerArguments,
                                                     .singles = sseArguments,
                                                     .doubles = sseArguments,
                                                     .vectors = sseArguments},
                                       .results = {.integers = integerResults,
                                                   .singles = sseResults,
                                                   .doubles = sseResults,
                                                   .extendeds = extendedResults,
                                                   .vectors = std::span(sseOrder).first<4>()},
                                       .narrowBits = 32,
                                       .extendsResults = false,
                                       .keepsPairsTogether = true,
                                       .mostAlignment = 16,
                                       .mostAggregateAlignment = 1U << 14,
                                       .returnsResultAddress = true,
                                       .variadicList = CallingConvention::VariadicList::SaveArea,
                                       .floatCountRegister = RAX};

/// x86_64_sysvcc.
constexpr unsigned systemVInIr = 78;

constexpr unsigned longs = on::I32 | on::I64;
constexpr unsigned narrowLanes = on::Lanes8 | on::Lanes16;
constexpr dag::Repertoire repertoire = {
    {Op::UDivRem, longs},
    {Op::RotateRight, longs},
    {Op::ByteSwap, longs},
    {Op::TrailingZeros, longs},
    {Op::FunnelLeft, longs},
    {Op::AddFirst, on::I64},
    {Op::Prefetch, on::I64},
    // SSE2.
    {Op::Mul, on::Lanes16},
    {Op::MulHighSigned, on::Lanes16},
    {Op::MulHighUnsigned, on::Lanes16},
    {Op::AddSaturated, narrowLanes},
    {Op::SubSaturated, narrowLanes},
    {Op::AddSaturatedUnsigned, narrowLanes},
    {Op::SubSaturatedUnsigned, narrowLanes},
    {Op::MinSigned, on::Lanes16},
    {Op::MaxSigned, on::Lanes16},
    {Op::MinUnsigned, on::Lanes8},
    {Op::MaxUnsigned, on::Lanes8},
    {Op::Average, narrowLanes},
    {Op::InsertLane, on::Lanes16},
    {Op::NarrowUnsigned, on::Lanes8},
};

class X86Lowering final : public Lowering {
public:
  X86Lowering()
      : Lowering({.standard = systemV,
                  .standardId = systemVInIr,
                  .internal = systemV,
                  .wordClass = Gpr,
                  .singleClass = Xmm,
                  .doubleClass = Xmm,
                  .extendedClass = X87,
                  .vectorClass = Xmm,
                  .hasHalfWords = true,
                  .repertoire = repertoire,
                  .testsAnyOutcomes = true,
                  .intrinsics = vectorIntrinsics(),
                  .unaligned = Unaligned::All,
                  .wideVectorFeature = "+avx",
                  .directCall = CALL,
                  .indirectCall = CALLr,
                  .directTailCall = TAILJMP,
                  .indirectTailCall = TAILJMPr,
                  .returnOpcode = RET,
                  .tailCallRegister = R11}) {}

  void select(dag::Selector& selector, const dag::Node& node) const override {
    Selection(selector).select(node);
  }
  void selectCall(dag::Selector& selector, const dag::CallSite& call) const override {
    if (!Selection(selector).callThroughMemory(call))
      Lowering::selectCall(selector, call);
  }
};

} // namespace

const Lowering& lowering() {
  static const X86Lowering instance;
  return instance;
}

Operand Selection::compute(Opcode opcode, std::initializer_list<OperandList::Part> sources) {
  const Register result = selector_.temporary(rows[opcode].operands[0].registerClass);
  OperandList operands = {def(result)};
  for (const OperandList::Part& source : sources)
    operands.add(source);
  emit(opcode, operands);
  return use(result);
}

void Selection::select(const dag::Node& node) {
  const Value self(&node);
  if (node.op == Op::Load) {
    load(node);
    return;
  }
  const dag::Type first = node.operandCount != 0 ? self[0].type() : node.type();
  if (node.type().isVector() || first.isVector()) {
    selectVector(node);
    return;
  }
  switch (node.op) {
  case Op::Constant:
    constant(node.payload, out(node).id);
    break;
  case Op::Symbol:
    symbol(node);
    break;
  case Op::ThreadPointer:
  case Op::ThreadOffset:
  case Op::ThreadAddress:
  case Op::ThreadBlock:
  case Op::ThreadBlockOffset:
    threadLocal(node);
    break;
  case Op::SlotAddress:
    emit(LEA64, {out(node), offsetFrom(slotOperand(node.payload))});
    break;
  case Op::FrameAddress:
    emit(generic::Copy, {out(node), use(RBP)});
    break;
  case Op::ReturnAddress:
    emit(MOV64rm, {out(node), offsetFrom(slotOperand(selector_.function().frame.addSlot(
                                  {Slot::Kind::Argument, 8, 8, -8})))});
    break;
  case Op::GetStack:
    emit(GETSTACK, {out(node)});
    break;
  case Op::SetStack:
    emit(SETSTACK, {in(self[1])});
    break;
  case Op::Add:
  case Op::Sub:
    add(node);
    break;
  case Op::And:
  case Op::Or:
  case Op::Xor:
    logic(node);
    break;
  case Op::Mul:
    multiply(node);
    break;
  case Op::UDivRem:
  case Op::SDivRem:
  case Op::MulWideUnsigned:
  case Op::MulWideSigned:
    throughAccumulator(node);
    break;
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
  case Op::RotateRight:
  case Op::FunnelLeft:
  case Op::FunnelRight:
    shift(node);
    break;
  case Op::Truncate:
    selector_.alias(self, self[0]);
    break;
  case Op::ZeroExtend:
  case Op::SignExtend:
  case Op::SignExtendLow:
    extend(node);
    break;
  case Op::ByteSwap:
    emit(ofWidth(BSWAP32r, self.bits()), {out(node), in(self[0])});
    break;
  case Op::LeadingZeros:
  case Op::TrailingZeros:
    countZeros(node);
    break;
  case Op::AddFirst:
  case Op::AddNext:
  case Op::SubFirst:
  case Op::SubNext:
    carrying(node);
    break;
  case Op::Compare:
  case Op::CompareWords:
  case Op::FloatCompare:
    boolean(node);
    break;
  case Op::Select:
    node.type().isInteger() ? choose(node) : chooseFloat(node);
    break;
  case Op::Store:
    store(node);
    break;
  case Op::AtomicSwap:
  case Op::AtomicAdd:
  case Op::AtomicSub:
  case Op::AtomicAnd:
  case Op::AtomicOr:
  case Op::AtomicXor:
  case Op::AtomicCompareSwap:
    atomic(node);
    break;
  case Op::Fence:
    emit(MFENCE);
    break;
  case Op::Prefetch:
    emit(std::array{PREFETCHNTA, PREFETCHT2, PREFETCHT1, PREFETCHT0}.at(node.payload),
         {address(self[1])});
    break;
  case Op::Trap:
    emit(UD2);
    break;
  case Op::RoundingMode:
    roundingMode(node);
    break;
  case Op::Branch:
    branch(node);
    break;
  case Op::JumpTable:
    jumpTable(node);
    break;
  case Op::IndirectJump:
    withSource(JMPr, self[1], 64, {});
    break;
  default:
    isExtended(node.type()) || isExtended(first) ? extended(node) : floating(node);
  }
}

} // namespace nj::x86
