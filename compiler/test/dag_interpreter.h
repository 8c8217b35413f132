// Evaluates a DAG of integers, before or after legalizing, and makes random ones.
#pragma once

#include "compiler/dag/dag.h"
#include "compiler/dag/evaluate.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace nj::dag {

using Number = std::optional<std::uint64_t>;

/// The operations behind RuntimeCall nodes: by symbol, the quotient's and the remainder's.
inline constexpr std::array<std::array<Op, 2>, 2> divisions = {
    {{Op::UDiv, Op::URem}, {Op::SDiv, Op::SRem}}};

class Interpreter {
public:
  /// A strict one leaves undefined all that is computed from something undefined, so it suits the
  /// original. For the rewritten DAG, a mask that hides such a value is enough.
  explicit Interpreter(bool strict) : strict_(strict) {}

  /// `input` gives the value of each register that is read. Every result is checked against the
  /// bits that its node claims to know.
  void run(const Dag& dag, const std::function<std::uint64_t(Register)>& input) {
    results_.assign(dag.nodes().size(), {});
    for (const Node* node : dag.nodes().subspan(1)) {
      const unsigned bits = node->type().bits();
      if (node->op == Op::ReadRegister || node->op == Op::Constant)
        results_[node->id][0] =
            (node->op == Op::Constant ? node->payload : input(node->payload)) & lowBits(bits);
      else if (!node->isRoot)
        compute(*node, bits);
      if (const Number value = results_[node->id][0]) {
        const std::int64_t top = signExtend(*value, bits) >> (bits - node->known.signBits);
        if ((*value & node->known.zero) != 0 || (~*value & node->known.one) != 0 ||
            (top != 0 && top != -1))
          ADD_FAILURE() << "wrong known bits of t" << node->id << " = " << *value;
      }
    }
  }

  /// Nothing if it is not defined.
  Number operator[](Value value) const { return results_[value->id].at(value.result()); }

private:
  __extension__ using Wide = unsigned __int128;

  void compute(const Node& node, unsigned bits) {
    std::array<Number, 4>& out = results_[node.id];
    if (node.op == Op::Select) {
      if (const Number condition = (*this)[node.operand(0)])
        out[0] = (*this)[node.operand(*condition != 0 ? 1 : 2)];
      return;
    }
    for (const Value operand : node.operands())
      if (!strict_ && ((node.op == Op::And && (*this)[operand] == 0) ||
                       (node.op == Op::Or && (*this)[operand] == lowBits(bits))))
        out[0] = (*this)[operand];
    in_.clear();
    for (const Value operand : node.operands()) {
      if (!(*this)[operand])
        return;
      in_.push_back(*(*this)[operand]);
    }
    const auto split = [&](Wide whole) {
      out[0] = whole & lowBits(bits);
      out[1] = whole >> bits & lowBits(bits);
    };
    const unsigned wordBits = node.operand(0).bits();
    const auto joined = [&](std::size_t first, std::size_t count) {
      std::uint64_t whole = 0;
      for (std::size_t i = 0; i < count; ++i)
        whole |= in_[first + i] << i * wordBits;
      return whole;
    };
    const std::size_t half = in_.size() / 2;
    const std::uint64_t carry = in_.size() == 3 ? in_[2] & 1 : 0;
    const std::uint64_t addend = in_.size() == 4 ? joined(2, 2) : 0;
    switch (node.op) {
    case Op::AddFirst:
    case Op::AddNext:
      return split(Wide{in_[0]} + in_[1] + carry);
    case Op::SubFirst:
    case Op::SubNext:
      return split(Wide{in_[0]} - in_[1] - carry);
    case Op::MulWideUnsigned:
    case Op::MulAddWideUnsigned:
      return split(Wide{in_[0]} * in_[1] + addend);
    case Op::MulWideSigned:
    case Op::MulAddWideSigned:
      return split(static_cast<Wide>(signExtend(in_[0], bits)) * signExtend(in_[1], bits) + addend);
    case Op::FunnelLeft:
    case Op::FunnelRight:
      if (const Wide pair = Wide{in_[0]} << bits | in_[1]; in_[2] < bits)
        out[0] =
            (node.op == Op::FunnelLeft ? pair << in_[2] >> bits : pair >> in_[2]) & lowBits(bits);
      return;
    case Op::UDivRem:
    case Op::SDivRem:
      for (std::size_t i = 0; i < 2; ++i)
        out.at(i) =
            evaluate(divisions.at(node.op == Op::SDivRem ? 1 : 0).at(i), bits, bits, in_, 0);
      return;
    case Op::CompareWords:
      out[0] = holds(node.relation(), joined(0, half), joined(half, half), half * wordBits);
      return;
    case Op::RuntimeCall:
      for (std::size_t i = 0; i < in_.size(); ++i)
        if (const Number whole =
                evaluate(divisions.at(node.payload).at(i / half), half * bits, half * bits,
                         std::array{joined(0, half), joined(half, half)}, 0))
          out.at(i) = *whole >> i % half * bits & lowBits(bits);
      return;
    default:
      out[0] = evaluate(node.op, bits, node.operand(0).bits(), in_, node.payload);
    }
  }

  bool strict_;
  std::vector<std::array<Number, 4>> results_;
  std::vector<std::uint64_t> in_;
};

/// Mostly the values at which arithmetic goes wrong.
inline std::uint64_t awkwardNumber(std::mt19937_64& random, unsigned bits) {
  const std::uint64_t power = std::uint64_t{1} << random() % bits;
  const std::array<std::uint64_t, 9> choices = {
      random(),  random() >> random() % 64, random() % bits,    power, power - 1, -power,
      power + 1, random() % 3 - 1,          ~0ULL << (bits - 1)};
  return choices.at(random() % choices.size()) & lowBits(bits);
}

/// The same seed asks for the same nodes in any DAG. Its inputs are the registers 1000 and 2000.
class RandomExpression {
public:
  RandomExpression(Dag& dag, std::uint64_t seed, unsigned bits, bool divides)
      : dag_(dag), random_(seed), type_(Type::integer(bits)), divides_(divides) {}

  Value make(int depth) {
    if (depth == 0 || pick(8) == 0)
      return dag_.leaf(Op::ReadRegister, type_, pick(3) == 0 ? 2000 : 1000);
    const unsigned bits = type_.bits();
    const Value a = make(depth - 1);
    const auto other = [&] { return pick(2) == 0 ? constant() : make(depth - 1); };
    switch (pick(12)) {
    case 0: {
      const Value narrow = dag_.resize(a, Type::integer(1 + pick(bits)));
      return dag_.resize(narrow, type_, pick(2) == 0);
    }
    case 1: {
      const Value condition = test(a, depth);
      const Value ifTrue = other();
      return dag_.select(condition, ifTrue, other());
    }
    case 2: {
      const Value first = test(a, depth);
      const Value second = test(pick(2) == 0 ? a : make(depth - 1), depth);
      const Value both = dag_.binary(oneOf({Op::And, Op::Or, Op::Xor}), first, second);
      return dag_.resize(both, type_, pick(2) == 0);
    }
    case 3: {
      const Op op = oneOf({Op::PopCount, Op::LeadingZeros, Op::TrailingZeros, Op::BitReverse,
                           bits % 16 == 0 ? Op::ByteSwap : Op::BitReverse});
      return dag_.unary(op, type_, a,
                        op == Op::LeadingZeros || op == Op::TrailingZeros ? pick(2) : 0);
    }
    case 4:
    case 5: {
      const Op op = oneOf({Op::Shl, Op::LShr, Op::AShr, Op::RotateRight});
      if (pick(3) != 0 || (op == Op::RotateRight && !std::has_single_bit(bits)))
        return dag_.binary(op, a, pick(bits));
      return dag_.binary(op, a, dag_.binary(Op::And, make(depth - 1), std::bit_ceil(bits) - 1));
    }
    case 6: {
      const Op op = divides_ ? oneOf({Op::UDiv, Op::SDiv, Op::URem, Op::SRem})
                             : oneOf({Op::MulHighUnsigned, Op::MulHighSigned});
      return dag_.binary(op, a, other());
    }
    default: {
      const Op op = oneOf({Op::Add, Op::Sub, Op::Mul, Op::And, Op::And, Op::Or, Op::Xor});
      const Value b = other();
      return pick(4) == 0 ? dag_.binary(op, b, a) : dag_.binary(op, a, b);
    }
    }
  }

private:
  unsigned pick(std::size_t count) { return random_() % count; }
  Op oneOf(std::initializer_list<Op> ops) { return ops.begin()[pick(ops.size())]; }
  Value constant() { return dag_.constant(type_, awkwardNumber(random_, type_.bits())); }
  Value test(Value value, int depth) {
    const Value other = pick(4) == 0 ? make(depth - 1) : constant();
    return dag_.compare(static_cast<Relation>(pick(10)), value, other);
  }

  Dag& dag_;
  std::mt19937_64 random_;
  Type type_;
  bool divides_;
};

} // namespace nj::dag
