// What each integer operation means. Constant folding uses it, and so do the tests of the combiner
// and the legalizer, which evaluate a DAG before and after.
#pragma once

#include "compiler/dag/node.h"

#include <optional>

namespace nj::dag {

/// `operandBits` is the width of the first operand. Nothing if the operation is not on integers of
/// at most 64 bits, or if its result is not defined for these values.
std::optional<std::uint64_t> evaluate(Op op, unsigned bits, unsigned operandBits,
                                      std::span<const std::uint64_t> operands,
                                      std::uint64_t payload);

bool holds(Relation relation, std::uint64_t left, std::uint64_t right, unsigned bits);

} // namespace nj::dag
