// Calls, and the thread-local variables that some of them find.
#include "compiler/target/mips/selection.h"

namespace nj::mips {

using dag::Op;

/// Jump26 marks a callee that needs no address in $t9; got.h says why. The stub behind a CallEntry
/// needs the caller's $gp, which a tail call has given up.
void Selection::call(const dag::CallSite& site) {
  if (site.address) {
    if (site.isTail)
      emit(generic::Copy, {def(T8), selector_.useOf(site.address)});
    selector_.emitCall(site, site.isTail ? TAILr : CALLr,
                       {site.isTail ? use(T8) : selector_.useOf(site.address)});
  } else if (site.isTail && site.symbol.isOnlyCalled && !selector_.self().isOnlyCalled) {
    callAndReturn(site);
  } else {
    const Relocation way = site.symbol.isOnlyCalled             ? Jump26
                           : site.symbol.isLocal || site.isTail ? GotEntry
                                                                : CallEntry;
    selector_.emitCall(site, site.isTail ? TAIL : CALL, {symbolOperand(site.symbol.id, way)});
  }
}

/// In place of a tail call whose callee counts on a $gp that the epilogue would take away.
void Selection::callAndReturn(const dag::CallSite& site) {
  std::vector operands = {symbolOperand(site.symbol.id, Jump26),
                          clobbers(description.callClobbered)};
  for (std::size_t i = 0; i < site.arguments.size(); ++i) {
    emit(generic::Copy, {def(site.linkage.arguments[i]), selector_.useOf(site.arguments[i])});
    operands.push_back(use(site.linkage.arguments[i]));
  }
  operands.insert(operands.end(), {def(V0), def(V1), def(D0), def(D0 + 1), def(D0 + 2)});
  selector_.emit(CALL, operands);
  emit(RET, {use(V0), use(V1), use(D0), use(D0 + 1), use(D0 + 2)});
}

void Selection::threadLocal(Value value) {
  const Operand result = def(out(value));
  const SymbolId symbol = value->symbol().id;
  const auto inHalves = [&](Relocation high, Relocation low) {
    emit(DADDIU, {result, compute(LUI, {symbolOperand(symbol, high)}), symbolOperand(symbol, low)});
  };
  if (value.is(Op::ThreadPointer)) {
    // Where the kernel must emulate the instruction, it is quick only for this register.
    emit(THREAD, {def(V1)});
    emit(generic::Copy, {result, use(V1)});
  } else if (value.is(Op::ThreadBlockOffset)) {
    inHalves(InModuleHigh, InModuleLow);
  } else if (value.is(Op::ThreadOffset) && !value->symbol().isIndirect) {
    inHalves(InThreadHigh, InThreadLow);
  } else if (value.is(Op::ThreadOffset)) {
    emit(GOTENTRY, {result, symbolOperand(symbol, InThreadGot)});
  } else {
    const Relocation entry = value.is(Op::ThreadAddress) ? TlsVariable : TlsModule;
    emit(generic::Copy, {def(A0), compute(GOTPLACE, {symbolOperand(symbol, entry)})});
    emit(CALL, {symbolOperand(selector_.runtimeSymbol("__tls_get_addr").id, CallEntry),
                clobbers(description.callClobbered), use(A0), def(V0)});
    emit(generic::Copy, {result, use(V0)});
  }
}

} // namespace nj::mips
