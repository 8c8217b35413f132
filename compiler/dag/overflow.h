// Signed overflow has no node: it is the sign of some XORs. A target with an overflow flag finds it
// again with this.
#pragma once

#include "compiler/dag/node.h"

namespace nj::dag {

/// The sum or difference whose signed overflow is the sign of `value`, if there is one.
inline Value signedOverflowOf(Value value) {
  const auto isXorOf = [](Value both, Value a, Value b) {
    return both.is(Op::Xor) && ((both[0] == a && both[1] == b) || (both[0] == b && both[1] == a));
  };
  if (!value.is(Op::And) || !value[0].is(Op::Xor))
    return {};
  const Value result = value[0][0];
  if (!result.is(Op::Add) && !result.is(Op::Sub))
    return {};
  const bool matches = isXorOf(value[0], result, result[0]) &&
                       isXorOf(value[1], result.is(Op::Add) ? result : result[0], result[1]);
  return matches ? result : Value();
}

} // namespace nj::dag
