// The combiner: rules that offer a simpler value for a node that is about to be made.
//
// A rule cannot know how many users its operands will have, so none may need more nodes than the
// one that it replaces unless that one is dear (a division) or the old operands are very likely to
// die. Each function gives nothing if no rule applies. test/combine_test.cpp evaluates both sides
// of every integer rule.
#pragma once

#include "compiler/dag/dag.h"

namespace nj::dag {

Value combine(Dag& dag, Op op, Type type, Operands operands, std::uint64_t payload);

/// `value` without outer operations that change none of the bits in `seen`.
Value withoutUnseenWork(Value value, std::uint64_t seen);
/// A value, perhaps of another width, whose lowest `count` bits are those of `value`.
Value sourceOfLowBits(Value value, unsigned count);

// For integers of at most 64 bits, with any constant of a commutative operation on the right.
Value combineLogic(Dag& dag, Op op, Value left, Value right);
Value combineShift(Dag& dag, Op op, Value value, Value amount);
Value combineDivision(Dag& dag, Op op, Value dividend, Value divisor);
Value combineCompare(Dag& dag, Relation relation, Value left, Value right);
/// And or Or of two comparisons as one.
Value mergeCompares(Dag& dag, Op op, Value left, Value right);

} // namespace nj::dag
