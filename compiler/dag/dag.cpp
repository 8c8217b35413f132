#include "compiler/dag/dag.h"

#include "compiler/dag/combine.h"
#include "compiler/dag/known_bits.h"
#include "compiler/support/error.h"

#include <ranges>

namespace nj::dag {
namespace {

std::uint32_t hashOf(Op op, const TypeList* results, Operands operands, std::uint64_t payload) {
  constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15;
  std::uint64_t hash =
      (payload * mixer) ^ results->types[0].code() << 8 ^ static_cast<unsigned>(op);
  for (const Value operand : operands)
    hash = hash * mixer + operand->id;
  return (hash * mixer) >> 32;
}

} // namespace

Dag::Dag() : table_(1024) {
  reset();
}

void Dag::reset() {
  for (const std::uint32_t slot : filledSlots_)
    table_[slot] = nullptr;
  filledSlots_.clear();
  nodes_.clear();
  arena_.reset();
  unreadStores_ = 0;
  chain_ = Value(add(Op::Entry, internType(Type::chain()), {}, 0));
}

const TypeList* Dag::internTypes(std::span<const Type> types) {
  require(types.size() <= Value::mostResults, "a node has too many results");
  for (const TypeList& list : typeLists_)
    if (list.count == types.size() && std::equal(types.begin(), types.end(), list.types.begin()))
      return &list;
  TypeList& list = typeLists_.emplace_back();
  list.count = static_cast<std::uint32_t>(types.size());
  std::ranges::copy(types, list.types.begin());
  return &list;
}

const TypeList* Dag::internType(Type type) {
  if (!type.isSmallInteger())
    return internTypes({&type, 1});
  const TypeList*& list = integerLists_[type.bits()];
  if (list == nullptr)
    list = internTypes({&type, 1});
  return list;
}

Node* Dag::add(Op op, const TypeList* results, Operands operands, std::uint64_t payload) {
  if (operands.size() > UINT16_MAX)
    throw Unsupported("an operation with more than 65,535 words of operands");
  auto* copies = arena_.make<Value>(operands.size());
  std::ranges::copy(operands, copies);
  Node* node = arena_.make<Node>();
  *node = {.op = op,
           .operandCount = static_cast<std::uint16_t>(operands.size()),
           .id = static_cast<std::uint32_t>(nodes_.size()),
           .results = results,
           .firstOperand = copies,
           .payload = payload,
           .location = location};
  return nodes_.emplace_back(node);
}

void Dag::growTable() {
  std::vector<Node*> old(table_.size() * 4);
  old.swap(table_);
  for (std::uint32_t& slot : filledSlots_) {
    Node* node = old[slot];
    for (slot = node->hash & (table_.size() - 1); table_[slot] != nullptr;)
      slot = (slot + 1) & (table_.size() - 1);
    table_[slot] = node;
  }
}

Value Dag::findOrAdd(Op op, const TypeList* results, Operands operands, std::uint64_t payload,
                     const KnownBits& known) {
  if (filledSlots_.size() * 2 > table_.size())
    growTable();
  const std::uint32_t hash = hashOf(op, results, operands, payload);
  const std::uint32_t mask = table_.size() - 1;
  std::uint32_t slot = hash & mask;
  for (; table_[slot] != nullptr; slot = (slot + 1) & mask) {
    const Node* node = table_[slot];
    if (node->hash == hash && node->op == op && node->payload == payload &&
        node->results == results && std::ranges::equal(node->operands(), operands))
      return Value(node);
  }
  Node* node = table_[slot] = add(op, results, operands, payload);
  filledSlots_.push_back(slot);
  node->hash = hash;
  node->known = known;
  return Value(node);
}

Value Dag::make(Op op, Type type, Operands operands, std::uint64_t payload) {
  KnownBits known;
  if (combines) {
    if (type.isSmallInteger()) {
      known = computeKnownBits(op, type.bits(), operands, payload);
      if ((known.zero | known.one) == lowBits(type.bits()))
        return constant(type, known.one);
    }
    if (const Value simpler = combine(*this, op, type, operands, payload))
      return simpler;
  }
  return findOrAdd(op, internType(type), operands, payload, known);
}

Value Dag::constant(Type type, std::uint64_t value) {
  value &= lowBits(type.bits());
  return findOrAdd(Op::Constant, internType(type), {}, value,
                   type.isSmallInteger() ? knownConstant(value, type.bits()) : KnownBits{});
}

Value Dag::floatConstant(Type type, float value) {
  if (type.bits() == 32)
    return leaf(Op::FloatConstant, type, std::bit_cast<std::uint32_t>(value));
  const Value exact =
      leaf(Op::FloatConstant, Type::floating(64), std::bit_cast<std::uint64_t>(double{value}));
  return type == exact.type() ? exact : unary(Op::FloatResize, type, exact);
}

Value Dag::allOnes(Type type) {
  return type.isSmallInteger() ? constant(type, ~0ULL)
                               : unary(Op::SignExtend, type, constant(Type::integer(1), 1));
}

Value Dag::leaf(Op op, Type type, std::uint64_t payload) {
  return findOrAdd(op, internType(type), {}, payload);
}

Value Dag::unary(Op op, Type type, Value operand, std::uint64_t payload) {
  return make(op, type, {&operand, 1}, payload);
}

Value Dag::binary(Op op, Value left, Value right) {
  require(left.type() == right.type(), "the operands of a node differ in type");
  return make(op, left.type(), std::array{left, right}, 0);
}

Value Dag::compare(Relation relation, Value left, Value right) {
  require(left.type() == right.type(), "the operands of a comparison differ in type");
  return make(Op::Compare, booleanType, std::array{left, right}, static_cast<unsigned>(relation));
}

Value Dag::floatCompare(unsigned outcomes, Value left, Value right) {
  if (outcomes == 0 || outcomes == outcome::Any)
    return constant(booleanType, outcomes & 1);
  return make(Op::FloatCompare, booleanType, std::array{left, right}, outcomes);
}

Value Dag::select(Value condition, Value ifTrue, Value ifFalse) {
  return make(Op::Select, ifTrue.type(), std::array{condition, ifTrue, ifFalse}, 0);
}

Value Dag::resize(Value value, Type type, bool isSigned) {
  if (value.type() == type)
    return value;
  const Op extension = isSigned ? Op::SignExtend : Op::ZeroExtend;
  return unary(type.bits() < value.bits() ? Op::Truncate : extension, type, value);
}

Value Dag::pure(Op op, std::span<const Type> results, Operands operands, std::uint64_t payload) {
  return findOrAdd(op, internTypes(results), operands, payload);
}

Value Dag::glued(Op op, Operands operands) {
  return Value(add(op, internTypes(std::array{operands[0].type(), Type::glue()}), operands, 0));
}

Value Dag::load(Type type, Value address, Access access) {
  const auto payload = std::bit_cast<std::uint64_t>(access);
  unreadStores_ = 0;
  const Value loaded = access.isVolatile ? effect(Op::Load, {&type, 1}, {&address, 1}, payload)
                                         : findOrAdd(Op::Load, internType(type),
                                                     std::array{chain_, address}, payload);
  if (type.isSmallInteger() && access.bits < type.bits())
    loaded->known = knownExtension(access.bits, type.bits(), access.signExtends);
  return loaded;
}

void Dag::store(Value value, Value address, Access access) {
  if (combines && value.type().isSmallInteger())
    value = isLegal() ? sourceOfLowBits(value, access.bits)
                      : withoutUnseenWork(value, lowBits(access.bits));
  effect(Op::Store, {value, address}, std::bit_cast<std::uint64_t>(access));
}

void Dag::dropUnreadStore() {
  chain_->isRoot = false;
  chain_ = chain_[0];
  --unreadStores_;
}

Value Dag::effect(Op op, std::span<const Type> results, Operands operands, std::uint64_t payload) {
  require(results.size() < Value::mostResults, "a node has too many results");
  std::array<Type, Value::mostResults> types;
  *std::ranges::copy(results, types.begin()).out = Type::chain();
  const std::span<Value> all = allocate<Value>(operands.size() + 1);
  all[0] = chain_;
  std::ranges::copy(operands, all.begin() + 1);
  Node* node = add(op, internTypes({types.data(), results.size() + 1}), all, payload);
  node->isRoot = true;
  unreadStores_ = op == Op::Store ? unreadStores_ + 1 : 0;
  chain_ = Value(node, results.size());
  return Value(node);
}

void Dag::writeRegister(Register reg, Value value, std::uint64_t detail) {
  add(Op::WriteRegister, nodes_[0]->results, {&value, 1}, reg | detail << 32)->isRoot = true;
}

void Dag::countUses() {
  for (Node* node : nodes_)
    node->uses = 0;
  for (const Node* node : std::views::reverse(nodes_))
    if (node->isLive())
      for (const Value operand : node->operands())
        ++operand->uses;
}

} // namespace nj::dag
