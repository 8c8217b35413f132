// Comparisons, selects and conversions of floats that have registers.

#include "compiler/dag/known_bits.h"
#include "compiler/dag/legalize.h"
#include "compiler/support/error.h"

#include <cmath>

namespace nj::dag {
namespace {

void requireTwoWordsAtMost(unsigned words) {
  if (words > 2)
    throw Unsupported("a conversion between a float and an integer of more than two words");
}

float powerOfTwo(unsigned exponent) {
  return std::ldexp(1.0F, static_cast<int>(exponent));
}

} // namespace

Value Legalizer::floatCompare(const Node& node) {
  const auto test = [&](unsigned outcomes) {
    return dag_.floatCompare(outcomes, single(node.operand(0)), single(node.operand(1)));
  };
  for (const auto& [one, other] : {std::pair(outcome::Less, outcome::Greater),
                                   std::pair(outcome::Equal, outcome::Unordered)}) {
    if (node.payload == static_cast<unsigned>(one | other) && !lowering_.tables.testsAnyOutcomes) {
      const Value first = test(one);
      return dag_.binary(Op::Or, first, test(other));
    }
  }
  return test(node.payload);
}

Value Legalizer::selectFloat(Value condition, Value ifTrue, Value ifFalse) {
  const Type type = ifTrue.type();
  if (type.bits() <= 64 || lowering_.has(Op::Select, type))
    return dag_.select(condition, ifTrue, ifFalse);
  const Words first = wordsOfFloat(ifTrue);
  return floatFromWords(type, whole_.select(condition, first, wordsOfFloat(ifFalse)));
}

Value Legalizer::toFloat(const Node& node) {
  const Type type = node.type();
  const bool isSigned = node.op == Op::SignedToFloat;
  const Words number = extended(node.operand(0), isSigned);
  requireTwoWordsAtMost(number.size());
  if (number.size() == 2 && !whole_.fitsOneWord(number, isSigned))
    return floatFromWords(type, runtimeCall(lowering_.runtimeFunction(node.op, 2, type.bits()),
                                            number, whole_.wordsFor(type.bits())));
  if (isSigned || lowering_.has(node.op, number[0].type()))
    return dag_.unary(node.op, type, number[0]);
  if (isNonNegative(number[0]))
    return dag_.unary(Op::SignedToFloat, type, number[0]);
  if (number[0].type() != whole_.word())
    return dag_.unary(Op::SignedToFloat, type, dag_.resize(number[0], whole_.word()));
  return unsignedToFloat(type, number[0]);
}

Value Legalizer::unsignedToFloat(Type type, Value word) {
  const auto isHuge = [&] { return dag_.compare(Relation::Slt, word, 0); };
  const unsigned precision = type.bits() == 32 ? 24 : type.bits() == 64 ? 53 : 64;
  if (precision >= word.bits()) {
    // The signed conversion is exact, and only too low by a power of two.
    const Type narrow = Type::floating(32);
    const Value power = dag_.floatConstant(narrow, powerOfTwo(word.bits()));
    const Value zero = dag_.floatConstant(narrow, 0);
    const Value missing = dag_.unary(Op::FloatResize, type, dag_.select(isHuge(), power, zero));
    return dag_.binary(Op::FAdd, dag_.unary(Op::SignedToFloat, type, word), missing);
  }
  // Half of it rounds as the whole does, if the bit that is lost sticks to the lowest.
  const Value sticky = dag_.binary(Op::And, word, 1);
  const Value half = dag_.binary(Op::Or, dag_.binary(Op::LShr, word, 1), sticky);
  const Value converted = dag_.unary(Op::SignedToFloat, type, dag_.select(isHuge(), half, word));
  const Value doubled = dag_.binary(Op::FAdd, converted, converted);
  return dag_.select(isHuge(), doubled, converted);
}

Words Legalizer::fromFloat(const Node& node) {
  const Value source = single(node.operand(0));
  const Type part = partOf(node.type());
  requireTwoWordsAtMost(partsOf(node.type()));
  if (partsOf(node.type()) == 2)
    return runtimeCall(lowering_.runtimeFunction(node.op, 2, source.bits()), wordsOfFloat(source),
                       2);
  if (node.op == Op::FloatToSigned || lowering_.has(node.op, part))
    return {dag_.unary(node.op, part, source)};
  if (node.type() == whole_.word())
    return {floatToUnsigned(source)};
  const Type wider = node.type() == part ? whole_.word() : part;
  return {dag_.resize(dag_.unary(Op::FloatToSigned, wider, source), part)};
}

Value Legalizer::floatToUnsigned(Value value) {
  const Type word = whole_.word();
  const Value limit = dag_.floatConstant(value.type(), powerOfTwo(word.bits() - 1));
  const Value small = dag_.unary(Op::FloatToSigned, word, value);
  const Value excess = dag_.unary(Op::FloatToSigned, word, dag_.binary(Op::FSub, value, limit));
  const Value huge = dag_.binary(Op::Xor, excess, std::uint64_t{1} << (word.bits() - 1));
  return dag_.select(dag_.floatCompare(outcome::Less, value, limit), small, huge);
}

Value Legalizer::floatFromWords(Type type, const Words& words) {
  if (words.size() == 1)
    return dag_.unary(Op::Bitcast, type, words[0]);
  if (words[0].is(Op::SplitFloat) && words[0].result() == 0 && words[1] == words[0].withResult(1))
    return words[0][0];
  return dag_.pure(Op::JoinFloat, {&type, 1}, words);
}

Words Legalizer::wordsOfFloat(Value value) {
  const Type word = whole_.word();
  if (value.bits() <= word.bits())
    return {dag_.unary(Op::Bitcast, mathFor(value.bits()).word(), value)};
  if (value.is(Op::JoinFloat))
    return {value[0], value[1]};
  if (value.is(Op::FloatConstant))
    return {whole_.constant(value->payload), whole_.constant(value->payload >> word.bits())};
  const Value halves = dag_.pure(Op::SplitFloat, std::array{word, word}, {&value, 1});
  return {halves, halves.withResult(1)};
}

} // namespace nj::dag
