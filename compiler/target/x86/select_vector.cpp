// Vectors of 128 bits, in SSE2.

#include "compiler/support/error.h"
#include "compiler/target/x86/selection.h"

namespace nj::x86 {

void Selection::selectVector(const dag::Node& node) {
  if (node.op != dag::Op::VectorConstant)
    throw Unsupported("this operation on vectors");
  const std::uint64_t low = node.operand(0).constant();
  const std::uint64_t high = node.operand(1).constant();
  if ((low | high) == 0)
    emit(ZEROPS, {out(node)});
  else
    invariant(emit(MOVAPSrm, {out(node), pooled(low, high, 16)}));
}

} // namespace nj::x86
