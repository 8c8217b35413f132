#include "compiler/dag/lowering.h"

#include "compiler/dag/selector.h"
#include "compiler/support/error.h"

namespace nj {

void Lowering::selectCall(dag::Selector& selector, const dag::CallSite& call) const {
  if (!call.address) {
    selector.emitCall(call, call.isTail ? tables.directTailCall : tables.directCall,
                      {symbolOperand(call.symbol.id)});
  } else if (call.isTail) {
    selector.emit(generic::Copy, {def(tables.tailCallRegister), selector.useOf(call.address)});
    selector.emitCall(call, tables.indirectTailCall, {use(tables.tailCallRegister)});
  } else {
    selector.emitCall(call, tables.indirectCall, {selector.useOf(call.address)});
  }
}

RuntimeFunction Lowering::runtimeFunction(dag::Op op, unsigned words,
                                          unsigned /*floatBits*/) const {
  const bool isWide = words == 2;
  switch (op) {
  case dag::Op::UDiv:
    return {isWide ? "__udivti3" : "__udivdi3"};
  case dag::Op::SDiv:
    return {isWide ? "__divti3" : "__divdi3"};
  case dag::Op::URem:
    return {isWide ? "__umodti3" : "__umoddi3"};
  case dag::Op::SRem:
    return {isWide ? "__modti3" : "__moddi3"};
  default:
    throw InternalError("the run-time library has no function for this node");
  }
}

} // namespace nj
