// Intrinsics that touch memory or the frame, those that mean nothing to us, and inline assembly.

#include "compiler/dag/builder.h"

#include <llvm/IR/IntrinsicInst.h>

namespace nj::dag {

namespace id = llvm::Intrinsic;

Scalars Builder::intrinsic(const llvm::CallInst& call) {
  const auto argument = [&](unsigned index) { return scalar(call.getArgOperand(index)); };
  switch (call.getIntrinsicID()) {
  case id::lifetime_start:
  case id::lifetime_end:
  case id::assume:
  case id::experimental_noalias_scope_decl:
  case id::dbg_declare:
  case id::dbg_value:
  case id::dbg_label:
  case id::dbg_assign:
  case id::donothing:
  case id::sideeffect:
  case id::vaend:
  case id::var_annotation:
  case id::invariant_end:
    return {};
  case id::invariant_start:
  case id::is_constant:
    return {dag_.constant(scalarType(call.getType()), 0)};
  case id::objectsize: // Unknown: the least or the most, as asked.
    return {dag_.constant(scalarType(call.getType()), argument(1).isConstant(1) ? 0 : ~0ULL)};
  case id::expect:
  case id::expect_with_probability:
  case id::annotation:
  case id::ptr_annotation:
  case id::launder_invariant_group:
  case id::strip_invariant_group:
  case id::threadlocal_address:
  case id::arithmetic_fence:
    return scalars(call.getArgOperand(0));
  case id::memcpy:
  case id::memcpy_inline:
  case id::memmove:
  case id::memset:
  case id::memset_inline:
    memoryIntrinsic(call);
    return {};
  case id::prefetch:
    // Its last argument tells data from code.
    if (lowering_.has(Op::Prefetch, word_) && argument(3).isConstant(1))
      dag_.effect(Op::Prefetch, {argument(0)}, argument(2).constant());
    return {};
  case id::load_relative: {
    Access access = accessAt(0, 32, 4);
    access.isInvariant = true;
    const Value entry = dag_.binary(Op::Add, argument(0), dag_.resize(argument(1), word_, true));
    const Value distance = dag_.load(Type::integer(32), entry, access);
    return {dag_.binary(Op::Add, argument(0), dag_.resize(distance, word_, true))};
  }
  case id::vastart:
    startVariadicList(argument(0));
    return {};
  case id::vacopy:
    copyVariadicList(argument(0), argument(1));
    return {};
  case id::stacksave:
    return {dag_.effect(Op::GetStack, {&word_, 1}, {})};
  case id::stackrestore:
    code_.frame.hasDynamicAlloca = true;
    dag_.effect(Op::SetStack, {argument(0)});
    return {};
  case id::trap:
  case id::debugtrap:
  case id::ubsantrap:
    dag_.effect(Op::Trap);
    return {};
  case id::clear_cache:
    libraryCall("__clear_cache", std::array{argument(0), argument(1)}, Type::chain());
    return {};
  case id::get_rounding:
    return {dag_.effect(Op::RoundingMode, std::array{Type::integer(32)}, {})};
  case id::thread_pointer:
    return {dag_.leaf(Op::ThreadPointer, word_)};
  case id::frameaddress:
  case id::returnaddress:
    // Outer frames cannot be found, for which both are documented to give zero.
    if (!argument(0).isConstant(0))
      return {dag_.constant(word_, 0)};
    if (call.getIntrinsicID() == id::frameaddress) {
      code_.frame.addressTaken = true;
      return {dag_.leaf(Op::FrameAddress, word_)};
    }
    if (target_.linkRegister == noRegister)
      return {dag_.leaf(Op::ReturnAddress, word_)};
    if (returnAddress_ == noRegister)
      returnAddress_ = code_.addRegister(lowering_.tables.wordClass);
    return {dag_.leaf(Op::ReadRegister, word_, returnAddress_)};
  case id::read_register:
  case id::read_volatile_register:
    return {readNamedRegister(call)};
  default:
    if (call.getType()->isVoidTy() && call.arg_empty())
      for (const Lowering::Intrinsic& own : lowering_.tables.intrinsics)
        if (call.getCalledFunction()->getName() == llvm::StringRef(own.name)) {
          dag_.effect(Op::Instruction, {}, own.opcode);
          return {};
        }
    return laneWise(call);
  }
}

} // namespace nj::dag
