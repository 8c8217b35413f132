// The selection DAG of one block.
//
// Nodes never change, and there are no use lists. Asking for a node first lets the combiner offer a
// simpler one and then finds an equal one if there is any, so building a DAG also combines it. The
// legalizer builds a second DAG from the first, which combines again. Operands are older than their
// users, so every pass is one loop over the nodes and none recurses.
#pragma once

#include "compiler/dag/repertoire.h"
#include "compiler/support/arena.h"

#include <deque>
#include <initializer_list>
#include <string>

namespace nj::dag {

using Operands = std::span<const Value>;

class Dag {
public:
  Dag();

  /// Forgets all nodes, and keeps the memory.
  void reset();
  /// Whether new nodes go through the combiner.
  bool combines = true;
  /// Set if the combiner must keep to what the target can select.
  const Repertoire* legalFor = nullptr;
  bool isLegal() const { return legalFor != nullptr; }
  bool allows(Op op, Type type) const { return !isLegal() || legalFor->has(op, type); }
  /// Of the nodes that are made from now on.
  std::uint32_t location = 0;

  Value constant(Type type, std::uint64_t value);
  Value leaf(Op op, Type type, std::uint64_t payload = 0);
  Value unary(Op op, Type type, Value operand, std::uint64_t payload = 0);
  /// Of the type of `left`.
  Value binary(Op op, Value left, Value right);
  Value binary(Op op, Value left, std::uint64_t right) {
    return binary(op, left, constant(left.type(), right));
  }
  Value compare(Relation relation, Value left, Value right);
  Value compare(Relation relation, Value left, std::uint64_t right) {
    return compare(relation, left, constant(left.type(), right));
  }
  Value floatCompare(unsigned outcomes, Value left, Value right);
  Value select(Value condition, Value ifTrue, Value ifFalse);
  /// Of 32, 64 or 80 bits; `value` must be exact in 32.
  Value floatConstant(Type type, float value);
  Value allOnes(Type type);
  Value negate(Value value) { return binary(Op::Sub, constant(value.type(), 0), value); }
  Value invert(Value value) { return binary(Op::Xor, value, allOnes(value.type())); }
  /// Extends or truncates an integer.
  Value resize(Value value, Type type, bool isSigned = false);

  /// A pure node with any operands and results, found again if it exists, but not combined.
  Value pure(Op op, std::span<const Type> results, Operands operands, std::uint64_t payload = 0);
  /// A node that gives glue. It is always new, since its user must come right after it.
  Value glued(Op op, Operands operands);
  Value load(Type type, Value address, Access access);
  void store(Value value, Value address, Access access);
  /// The last node on the chain, if it is a store and nothing has been loaded since.
  const Node* unreadStore() const { return unreadStores_ != 0 ? chain_.node() : nullptr; }
  void dropUnreadStore();
  /// A node on the chain, which it continues.
  Value effect(Op op, std::span<const Type> results, Operands operands, std::uint64_t payload = 0);
  Value effect(Op op, std::initializer_list<Value> operands = {}, std::uint64_t payload = 0) {
    return effect(op, {}, {operands.begin(), operands.size()}, payload);
  }
  void writeRegister(Register reg, Value value, std::uint64_t detail = 0);
  Value chain() const { return chain_; }

  /// The type of a comparison's result: one bit, or after legalizing the narrowest integer.
  Type booleanType = Type::integer(1);

  std::span<Node* const> nodes() const { return nodes_; }
  /// Sets Node::uses, which tells the live nodes.
  void countUses();
  /// Lives until reset().
  template <typename T>
  std::span<T> allocate(std::size_t count) {
    return {arena_.make<T>(count), count};
  }

private:
  const TypeList* internTypes(std::span<const Type> types);
  const TypeList* internType(Type type);
  Value make(Op op, Type type, Operands operands, std::uint64_t payload);
  Value findOrAdd(Op op, const TypeList* results, Operands operands, std::uint64_t payload,
                  const KnownBits& known = {});
  Node* add(Op op, const TypeList* results, Operands operands, std::uint64_t payload);
  void growTable();

  Arena arena_;
  std::vector<Node*> nodes_;
  /// Open addressing; the size is a power of two.
  std::vector<Node*> table_;
  std::vector<std::uint32_t> filledSlots_;
  /// A module has a few dozen different lists; those of one small integer are found by index.
  std::deque<TypeList> typeLists_;
  std::array<const TypeList*, 65> integerLists_ = {};
  Value chain_;
  /// How many such stores the chain ends in.
  unsigned unreadStores_ = 0;
};

/// The live nodes, one a line. countUses() must have run.
std::string print(const Dag& dag);

} // namespace nj::dag
