#include "compiler/dag/legalize.h"

#include "compiler/dag/known_bits.h"
#include "compiler/support/error.h"

#include <tuple>

namespace nj::dag {

Legalizer::Legalizer(const Lowering& lowering, unsigned wordBits, Dag& output,
                     std::function<SymbolId(std::string_view)> runtimeSymbol)
    : lowering_(lowering), dag_(output), math_(output, wordBits),
      runtimeSymbol_(std::move(runtimeSymbol)) {
  dag_.isLegal = true;
  dag_.booleanType = math_.word();
}

void Legalizer::run(Dag& input) {
  input.countUses();
  dag_.reset();
  mapped_.resize(std::max(mapped_.size(), input.nodes().size()));
  voteOnExtensions(input);
  for (const Node* node : input.nodes().subspan(1)) {
    if (!node->isLive())
      continue;
    const Words words = legalize(*node);
    const std::span<Value> kept = dag_.allocate<Value>(words.size());
    std::ranges::copy(words, kept.begin());
    mapped_[node->id] = kept.data();
  }
}

void Legalizer::voteOnExtensions(const Dag& input) {
  signVotes_.assign(input.nodes().size(), 0);
  for (const Node* node : input.nodes()) {
    int vote = 0;
    if (node->op == Op::SignExtend || node->op == Op::AShr || node->op == Op::SignedToFloat)
      vote = 1;
    else if (node->op == Op::ZeroExtend || node->op == Op::LShr)
      vote = -1;
    else if (node->op == Op::Compare && !isEquality(node->relation()))
      vote = isSigned(node->relation()) ? 1 : -1;
    else if (node->op == Op::WriteRegister)
      vote = static_cast<Extension>(node->payload >> 32) == Extension::Sign ? 1 : 0;
    if (vote != 0 && node->isLive())
      for (const Value operand : node->operands())
        signVotes_[operand->id] += vote;
  }
}

Words Legalizer::wordsOf(Value value) const {
  const Value* first = mapped_[value->id] + value.result();
  return {first, first + (value.type().isInteger() ? math_.wordsFor(value.bits()) : 1)};
}

Words Legalizer::extended(Value value, bool isSigned, unsigned count) {
  return math_.extend(wordsOf(value), value.bits(), isSigned, count);
}

Words Legalizer::fromCount(Value count, unsigned bits) {
  Words words(math_.wordsFor(bits), math_.constant(0));
  words[0] = count;
  return words;
}

Words Legalizer::legalize(const Node& node) {
  const Type type = node.type();
  const unsigned bits = type.bits();
  const unsigned wordBits = math_.word().bits();
  switch (node.op) {
  case Op::Constant: {
    Words words;
    for (unsigned low = 0; low < bits; low += wordBits)
      words.push_back(math_.constant(low < 64 ? node.payload >> low : 0));
    return words;
  }
  case Op::Undefined:
    if (type.isInteger())
      return Words(math_.wordsFor(bits), dag_.leaf(Op::Undefined, math_.word()));
    [[fallthrough]];
  case Op::FloatConstant:
  case Op::Symbol:
  case Op::ThreadOffset:
  case Op::ThreadPointer:
  case Op::SlotAddress:
  case Op::FrameAddress:
    return {dag_.leaf(node.op, type, node.payload)};
  case Op::StackPointer:
    return {dag_.pure(node.op, {&type, 1}, std::array{dag_.chain()})};
  case Op::ReadRegister:
    return readRegister(node);
  case Op::WriteRegister:
    writeRegister(node);
    return {};
  case Op::Load:
    return load(node);
  case Op::Store:
    store(node);
    return {};
  case Op::Compare:
    return {compare(node)};
  case Op::FloatCompare:
    return {floatCompare(node)};
  case Op::Select:
    return math_.select(extended(node.operand(0), false)[0], wordsOf(node.operand(1)),
                        wordsOf(node.operand(2)));
  case Op::Freeze:
    return wordsOf(node.operand(0));
  case Op::AssumeSigned:
  case Op::AssumeUnsigned: {
    const Value word = single(node.operand(0));
    if (word.result() == 0)
      word->known = node.known;
    return {word};
  }
  case Op::FAdd:
  case Op::FSub:
  case Op::FMul:
  case Op::FDiv:
  case Op::AddSaturated:
  case Op::SubSaturated:
    return {dag_.binary(node.op, single(node.operand(0)), single(node.operand(1)))};
  case Op::FNeg:
  case Op::FAbs:
  case Op::FSqrt:
  case Op::FloatResize:
  case Op::ClampSigned:
  case Op::ClampUnsigned:
    return {dag_.unary(node.op, type, single(node.operand(0)), node.payload)};
  case Op::SignedToFloat:
  case Op::UnsignedToFloat:
  case Op::FloatToSigned:
  case Op::FloatToUnsigned:
    return convert(node);
  case Op::Bitcast:
    if (type.isFloat())
      return {floatFromWords(type, wordsOf(node.operand(0)))};
    return wordsOfFloat(single(node.operand(0)));
  default:
    return node.isRoot ? copyEffect(node) : arithmetic(node);
  }
}

Words Legalizer::arithmetic(const Node& node) {
  const unsigned bits = node.type().bits();
  const unsigned count = math_.wordsFor(bits);
  const Value first = node.operand(0);
  switch (node.op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
    return sum(node);
  case Op::MulHighUnsigned:
  case Op::MulHighSigned:
    return multiplyHigh(node);
  case Op::UDiv:
  case Op::SDiv:
  case Op::URem:
  case Op::SRem:
    return divide(node);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return math_.bitwise(node.op, wordsOf(first), wordsOf(node.operand(1)));
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return math_.shift(node.op,
                       node.op == Op::Shl ? wordsOf(first) : extended(first, node.op == Op::AShr),
                       extended(node.operand(1), false)[0]);
  case Op::RotateRight:
    return rotate(node);
  case Op::ZeroExtend:
  case Op::SignExtend:
    return extended(first, node.op == Op::SignExtend, count);
  case Op::Truncate:
  case Op::SignExtendLow: {
    Words words = wordsOf(first);
    words.truncate(node.op == Op::Truncate ? count : math_.wordsFor(node.payload));
    return node.op == Op::Truncate ? words : math_.extend(words, node.payload, true, count);
  }
  case Op::ByteSwap:
  case Op::BitReverse:
    return math_.reverse(wordsOf(first), bits, node.op == Op::BitReverse);
  case Op::PopCount:
    return fromCount(math_.popCount(wordsOf(first), bits), bits);
  case Op::LeadingZeros:
    return fromCount(math_.leadingZeros(wordsOf(first), bits, node.payload != 0), bits);
  case Op::TrailingZeros:
    return fromCount(math_.trailingZeros(wordsOf(first), bits, node.payload != 0), bits);
  default:
    throw InternalError("the legalizer met a node that only it should make");
  }
}

Words Legalizer::sum(const Node& node) {
  const Value left = node.operand(0);
  const Value right = node.operand(1);
  const Words a = wordsOf(left);
  // A small negative constant makes a better immediate than its unsigned twin.
  const Words b = right.isConstant() ? extended(right, true) : wordsOf(right);
  if (node.op == Op::Mul)
    return math_.multiply(a, b);
  if (a.size() == 1)
    return {dag_.binary(node.op, a[0], b[0])};
  if (node.op == Op::Sub)
    return math_.subtract(a, b);
  if (a.size() == 2)
    for (const auto& [source, product, addend] : {std::tie(left, a, b), std::tie(right, b, a)})
      if (source->uses == 1 && (source.is(Op::Mul) || source.is(Op::Add)))
        if (const std::optional<Words> both = math_.addToProduct(product, addend))
          return *both;
  return math_.add(a, b);
}

Words Legalizer::multiplyHigh(const Node& node) {
  const unsigned bits = node.type().bits();
  const bool isSigned = node.op == Op::MulHighSigned;
  const unsigned count = math_.wordsFor(2 * bits);
  const Words a = extended(node.operand(0), isSigned, count);
  const Words b = extended(node.operand(1), isSigned, count);
  Words high = math_.shift(Op::LShr, math_.multiply(a, b), bits);
  high.truncate(math_.wordsFor(bits));
  return high;
}

Words Legalizer::divide(const Node& node) {
  const bool isSigned = node.op == Op::SDiv || node.op == Op::SRem;
  Words a = extended(node.operand(0), isSigned);
  Words b = extended(node.operand(1), isSigned);
  const unsigned count = a.size();
  if (count > 2)
    throw Unsupported("a division of " + std::to_string(node.type().bits()) + " bits");
  if (!isSigned && math_.fitsOneWord(a, false) && math_.fitsOneWord(b, false)) {
    a.truncate(1);
    b.truncate(1);
  }
  a.append(b);
  Words result = runtimeCall(lowering_.runtimeFunction(node.op, b.size(), 0), a, b.size());
  result.resize(count, math_.constant(0));
  return result;
}

Words Legalizer::runtimeCall(RuntimeFunction function, const Words& arguments,
                             unsigned resultWords) {
  // Always as many results as there can be, so that a quotient and a remainder share one call.
  const llvm::SmallVector<Type, 4> types(lowering_.tables.standard.integerResults.size(),
                                         math_.word());
  const Value call = dag_.pure(Op::RuntimeCall, types, arguments, runtimeSymbol_(function.name));
  Words results;
  for (unsigned i = 0; i < resultWords; ++i)
    results.push_back(call.withResult(function.firstResult + i));
  return results;
}

Words Legalizer::rotate(const Node& node) {
  const unsigned bits = node.type().bits();
  if (bits == math_.word().bits())
    return {dag_.binary(Op::RotateRight, single(node.operand(0)), single(node.operand(1)))};
  const Words number = extended(node.operand(0), false);
  Value down;
  Value up;
  if (const Value amount = node.operand(1); amount.isConstant()) {
    down = math_.constant(amount.constant() % bits);
    up = math_.constant((bits - amount.constant() % bits) % bits);
  } else {
    require(std::has_single_bit(bits), "a variable rotate needs a width that is a power of two");
    down = dag_.binary(Op::And, single(amount), bits - 1);
    up = dag_.binary(Op::And, dag_.negate(single(amount)), bits - 1);
  }
  const Words low = math_.shift(Op::LShr, number, down);
  return math_.bitwise(Op::Or, low, math_.shift(Op::Shl, number, up));
}

Value Legalizer::compare(const Node& node) {
  const Value left = node.operand(0);
  const Value right = node.operand(1);
  const unsigned wordBits = math_.word().bits();
  if (left.bits() == wordBits)
    return dag_.compare(node.relation(), single(left), single(right));
  // Sign extension keeps unsigned order too, so take it if it is there already.
  const auto isSignExtended = [&](Value value) {
    return value.isConstant() || single(value).known().signBits + value.bits() > wordBits;
  };
  const bool bySign = isSigned(node.relation()) ||
                      (left.bits() < wordBits && isSignExtended(left) && isSignExtended(right));
  const Words a = extended(left, bySign);
  return math_.compare(node.relation(), a, extended(right, bySign));
}

Value Legalizer::floatCompare(const Node& node) {
  const auto test = [&](unsigned outcomes) {
    return dag_.floatCompare(outcomes, single(node.operand(0)), single(node.operand(1)));
  };
  for (const auto& [one, other] : {std::pair(outcome::Less, outcome::Greater),
                                   std::pair(outcome::Equal, outcome::Unordered)}) {
    if (node.payload == static_cast<unsigned>(one | other)) {
      const Value first = test(one);
      return dag_.binary(Op::Or, first, test(other));
    }
  }
  return test(node.payload);
}

Words Legalizer::convert(const Node& node) {
  const Type type = node.type();
  const Value source = node.operand(0);
  const unsigned count = math_.wordsFor(type.isFloat() ? source.bits() : type.bits());
  if (count > 2)
    throw Unsupported("a conversion between a float and an integer of more than two words");
  if (!type.isFloat()) {
    if (count == 1)
      return {dag_.unary(node.op, math_.word(), single(source))};
    return runtimeCall(lowering_.runtimeFunction(node.op, 2, source.bits()),
                       wordsOfFloat(single(source)), 2);
  }
  const bool isSigned = node.op == Op::SignedToFloat;
  const Words number = extended(source, isSigned);
  if (math_.fitsOneWord(number, isSigned))
    return {dag_.unary(node.op, type, number[0])};
  return {floatFromWords(type, runtimeCall(lowering_.runtimeFunction(node.op, 2, type.bits()),
                                           number, math_.wordsFor(type.bits())))};
}

Value Legalizer::floatFromWords(Type type, const Words& words) {
  if (words.size() == 1)
    return dag_.unary(Op::Bitcast, type, words[0]);
  if (words[0].is(Op::SplitDouble) && words[0].result() == 0 && words[1] == words[0].withResult(1))
    return words[0][0];
  return dag_.pure(Op::JoinDouble, {&type, 1}, words);
}

Words Legalizer::wordsOfFloat(Value value) {
  const Type word = math_.word();
  if (value.bits() <= word.bits())
    return {dag_.unary(Op::Bitcast, word, value)};
  if (value.is(Op::JoinDouble))
    return {value[0], value[1]};
  if (value.is(Op::FloatConstant))
    return {math_.constant(value->payload), math_.constant(value->payload >> word.bits())};
  const Value halves = dag_.pure(Op::SplitDouble, std::array{word, word}, {&value, 1});
  return {halves, halves.withResult(1)};
}

Words Legalizer::readRegister(const Node& node) {
  if (node.type().isFloat())
    return {dag_.leaf(Op::ReadRegister, node.type(), node.payload)};
  Words words;
  for (Register reg = node.payload; words.size() < math_.wordsFor(node.type().bits()); ++reg) {
    const KnownBits facts =
        dag_.combines && reg < registerFacts.size() ? registerFacts[reg] : KnownBits{};
    if ((facts.zero | facts.one) == lowBits(math_.word().bits())) {
      words.push_back(math_.constant(facts.one));
      continue;
    }
    words.push_back(dag_.leaf(Op::ReadRegister, math_.word(), reg));
    words.back()->known = facts;
  }
  return words;
}

void Legalizer::writeRegister(const Node& node) {
  const Value value = node.operand(0);
  const auto extension = static_cast<Extension>(node.payload >> 32);
  auto reg = static_cast<Register>(node.payload);
  for (const Value word : extension == Extension::None
                              ? wordsOf(value)
                              : extended(value, extension == Extension::Sign)) {
    if (reg >= registerFacts.size())
      registerFacts.resize(std::size_t{2} * reg);
    registerFacts[reg] = word.known();
    dag_.writeRegister(reg++, word);
  }
}

/// Calls, terminators and the like: the builder gives them words, floats and one-bit conditions.
Words Legalizer::copyEffect(const Node& node) {
  Words operands;
  for (const Value operand : node.operands().subspan(1))
    operands.push_back(operand.bits() == 1 ? extended(operand, false)[0] : single(operand));
  const unsigned count = node.results->count - 1;
  const Value copy =
      dag_.effect(node.op, {node.results->types.data(), count}, operands, node.payload);
  Words results;
  for (unsigned i = 0; i < count; ++i)
    results.push_back(copy.withResult(i));
  return results;
}

} // namespace nj::dag
