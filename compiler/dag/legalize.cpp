#include "compiler/dag/legalize.h"

#include "compiler/support/error.h"

namespace nj::dag {

Legalizer::Legalizer(const Lowering& lowering, unsigned wordBits, Dag& output,
                     std::function<SymbolUse(std::string_view)> runtimeSymbol)
    : lowering_(lowering), dag_(output), whole_(output, lowering.tables.repertoire, wordBits),
      half_(output, lowering.tables.repertoire,
            lowering.tables.hasHalfWords ? wordBits / 2 : wordBits),
      runtimeSymbol_(std::move(runtimeSymbol)) {
  dag_.legalFor = &lowering.tables.repertoire;
  dag_.booleanType = half_.word();
}

void Legalizer::run(Dag& input) {
  input.countUses();
  dag_.reset();
  mapped_.resize(std::max(mapped_.size(), input.nodes().size()));
  voteOnExtensions(input);
  for (const Node* node : input.nodes().subspan(1)) {
    if (!node->isLive())
      continue;
    dag_.location = node->location;
    const Words words = legalize(*node);
    const std::span<Value> kept = dag_.allocate<Value>(words.size());
    std::ranges::copy(words, kept.begin());
    mapped_[node->id] = kept.data();
  }
}

void Legalizer::voteOnExtensions(const Dag& input) {
  // A widening would be an instruction of its own, where the other users do not mind much.
  constexpr int weightOfWidening = 16;
  votes_.assign(input.nodes().size(), {});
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
    if (vote == 0 || !node->isLive())
      continue;
    const bool widens = (node->op == Op::SignExtend || node->op == Op::ZeroExtend) &&
                        partOf(node->type()) != partOf(node->operand(0).type());
    for (const Value operand : node->operands()) {
      votes_[operand->id].sign += widens ? vote * weightOfWidening : vote;
      votes_[operand->id].isWidened |= widens;
    }
  }
}

Words Legalizer::wordsOf(Value value) const {
  const Value* first = mapped_[value->id] + value.result();
  return {first, first + partsOf(value.type())};
}

Words Legalizer::extended(Value value, bool isSigned, unsigned bits) {
  Words words = mathFor(value.bits()).extend(wordsOf(value), value.bits(), isSigned);
  if (bits <= half_.word().bits())
    return words;
  words[0] = dag_.resize(words[0], whole_.word(), isSigned);
  return whole_.extend(words, 0, isSigned, whole_.wordsFor(bits));
}

Words Legalizer::legalize(const Node& node) {
  const Type type = node.type();
  const Value first = node.operandCount != 0 ? node.operand(0) : Value();
  switch (node.op) {
  case Op::Constant: {
    Words words;
    const Type part = partOf(type);
    for (unsigned low = 0; low < type.bits(); low += part.bits())
      words.push_back(dag_.constant(part, low < 64 ? node.payload >> low : 0));
    return words;
  }
  case Op::Undefined:
    return Words(partsOf(type), dag_.leaf(Op::Undefined, partOf(type)));
  case Op::FloatConstant:
  case Op::Symbol:
  case Op::ThreadPointer:
  case Op::ThreadOffset:
  case Op::ThreadAddress:
  case Op::ThreadBlock:
  case Op::ThreadBlockOffset:
  case Op::SlotAddress:
  case Op::FrameAddress:
  case Op::ReturnAddress:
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
  case Op::Freeze:
    return wordsOf(first);
  default:
    break;
  }
  if (node.isRoot)
    return copyEffect(node);
  if (type.isVector() || first.type().isVector() || node.op == Op::Instruction)
    return {copy(node)};

  switch (node.op) {
  case Op::Compare:
    return {compare(node)};
  case Op::FloatCompare:
    return {floatCompare(node)};
  case Op::Select: {
    const Value condition = extended(first, false)[0];
    if (isInWords(type))
      return whole_.select(condition, wordsOf(node.operand(1)), wordsOf(node.operand(2)));
    return {selectFloat(condition, single(node.operand(1)), single(node.operand(2)))};
  }
  case Op::AssumeSigned:
  case Op::AssumeUnsigned: {
    const Value word = single(first);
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
    return {dag_.binary(node.op, single(first), single(node.operand(1)))};
  case Op::FNeg:
  case Op::FAbs:
  case Op::FSqrt:
  case Op::FloatResize:
  case Op::ClampSigned:
  case Op::ClampUnsigned:
    return {dag_.unary(node.op, type, single(first), node.payload)};
  case Op::SignedToFloat:
  case Op::UnsignedToFloat:
    return {toFloat(node)};
  case Op::FloatToSigned:
  case Op::FloatToUnsigned:
    return fromFloat(node);
  case Op::Bitcast:
    if (!isInWords(type))
      return {floatFromWords(type, wordsOf(first))};
    return isInWords(first.type()) ? wordsOf(first) : wordsOfFloat(single(first));
  default:
    return arithmetic(node);
  }
}

Words Legalizer::runtimeCall(RuntimeFunction function, const Words& arguments,
                             unsigned resultWords) {
  // Always as many results as there can be, so that a quotient and a remainder share one call.
  const llvm::SmallVector<Type, 4> types(lowering_.tables.standard.results.integers.size(),
                                         whole_.word());
  const Value call = dag_.pure(Op::RuntimeCall, types, arguments,
                               std::bit_cast<std::uint64_t>(runtimeSymbol_(function.name)));
  Words results;
  for (unsigned i = 0; i < resultWords; ++i)
    results.push_back(call.withResult(function.firstResult + i));
  return results;
}

Words Legalizer::readRegister(const Node& node) {
  const Type part = partOf(node.type());
  if (!part.isInteger())
    return {dag_.leaf(Op::ReadRegister, part, node.payload)};
  Words words;
  for (Register reg = node.payload; words.size() < partsOf(node.type()); ++reg) {
    const KnownBits facts =
        dag_.combines && reg < registerFacts.size() ? registerFacts[reg] : KnownBits{};
    if ((facts.zero | facts.one) == lowBits(part.bits())) {
      words.push_back(dag_.constant(part, facts.one));
      continue;
    }
    words.push_back(dag_.leaf(Op::ReadRegister, part, reg));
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

/// A node whose operands and result have legal types already.
Value Legalizer::copy(const Node& node) {
  Words operands;
  for (const Value operand : node.operands())
    operands.push_back(single(operand));
  const Type type = node.type();
  const Value made = dag_.pure(node.op, {&type, 1}, operands, node.payload);
  made->known = node.known;
  return made;
}

/// Calls, terminators and the like: the builder gives them legal types and one-bit conditions.
Words Legalizer::copyEffect(const Node& node) {
  Words operands;
  for (const Value operand : node.operands().subspan(1))
    operands.push_back(operand.bits() == 1 ? extended(operand, false)[0] : single(operand));
  const unsigned count = node.results->count - 1;
  const Value made =
      dag_.effect(node.op, {node.results->types.data(), count}, operands, node.payload);
  Words results;
  for (unsigned i = 0; i < count; ++i)
    results.push_back(made.withResult(i));
  return results;
}

} // namespace nj::dag
