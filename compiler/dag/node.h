// The nodes of the selection DAG.
#pragma once

#include "compiler/target/description.h"

#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace nj::dag {

/// The width of every vector in a DAG. The builder splits, widens or scalarises all others.
constexpr unsigned vectorBits = 128;

/// An integer of any width, a float, a vector, or one of the two kinds of ordering edge. Pointers
/// are integers; aggregates are taken apart before they get here.
class Type {
public:
  constexpr Type() = default;
  static constexpr Type integer(unsigned bits) { return Type(bits); }
  /// Of 32, 64, 80 or 128 bits.
  static constexpr Type floating(unsigned bits) { return Type(floatTag | bits); }
  /// As many lanes of 8, 16, 32 or 64 bits as fill `vectorBits`.
  static constexpr Type vector(Type lane) { return Type(vectorTag | lane.code_); }
  /// Orders side effects.
  static constexpr Type chain() { return Type(orderTag); }
  /// Passes the flags to the very next node.
  static constexpr Type glue() { return Type(orderTag | floatTag); }

  constexpr unsigned bits() const { return isVector() ? vectorBits : code_ & ~tags; }
  /// Neither holds for a vector.
  constexpr bool isInteger() const { return (code_ & tags) == 0; }
  constexpr bool isFloat() const { return (code_ & tags) == floatTag; }
  constexpr bool isVector() const { return (code_ & vectorTag) != 0; }
  /// Of a scalar, itself and 1.
  constexpr Type lane() const { return Type(code_ & ~vectorTag); }
  constexpr unsigned lanes() const { return isVector() ? vectorBits / lane().bits() : 1; }
  /// Constants, known bits and the combiner stop at 64 bits.
  constexpr bool isSmallInteger() const { return code_ <= 64; }
  constexpr std::uint32_t code() const { return code_; }
  constexpr bool operator==(const Type&) const = default;

private:
  static constexpr std::uint32_t vectorTag = 1U << 29;
  static constexpr std::uint32_t floatTag = 1U << 30;
  static constexpr std::uint32_t orderTag = 1U << 31;
  static constexpr std::uint32_t tags = vectorTag | floatTag | orderTag;
  constexpr explicit Type(std::uint32_t code) : code_(code) {}

  std::uint32_t code_ = 0;
};

constexpr std::uint64_t lowBits(unsigned count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}
constexpr std::int64_t signExtend(std::uint64_t value, unsigned bits) {
  return bits >= 64 ? static_cast<std::int64_t>(value)
                    : static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

enum class Op : std::uint8_t {
#define OP(NAME) NAME,
#include "compiler/dag/ops.def"
#undef OP
};
constexpr unsigned opCount = static_cast<unsigned>(Op::Unreachable) + 1;

/// The plain shift that a far one goes beyond; any other operation stays as it is.
constexpr Op nearForm(Op op) {
  return op == Op::ShlFar    ? Op::Shl
         : op == Op::LShrFar ? Op::LShr
         : op == Op::AShrFar ? Op::AShr
                             : op;
}
/// Near or far.
constexpr bool isShift(Op op) {
  return nearForm(op) == Op::Shl || nearForm(op) == Op::LShr || nearForm(op) == Op::AShr;
}

/// The lowest bit turns each into its opposite.
enum class Relation : std::uint8_t { Eq, Ne, Ult, Uge, Ule, Ugt, Slt, Sge, Sle, Sgt };

constexpr Relation opposite(Relation relation) {
  return static_cast<Relation>(static_cast<unsigned>(relation) ^ 1);
}
constexpr bool isSigned(Relation relation) {
  return relation >= Relation::Slt;
}
constexpr bool isEquality(Relation relation) {
  return relation <= Relation::Ne;
}
constexpr Relation withoutSign(Relation relation) {
  constexpr int distance = static_cast<int>(Relation::Slt) - static_cast<int>(Relation::Ult);
  return static_cast<Relation>(static_cast<int>(relation) - (isSigned(relation) ? distance : 0));
}
/// What holds between b and a if `relation` holds between a and b.
constexpr Relation mirrored(Relation relation) {
  using enum Relation;
  constexpr std::array mirrors = {Eq, Ne, Ugt, Ule, Uge, Ult, Sgt, Sle, Sge, Slt};
  return mirrors[static_cast<unsigned>(relation)];
}

/// A float comparison is the set of outcomes for which it holds.
namespace outcome {
enum : std::uint8_t { Equal = 1, Greater = 2, Less = 4, Unordered = 8, Any = 15 };
} // namespace outcome

/// The payload of a load, a store or an atomic operation.
struct Access {
  /// How much memory it touches. For a vector, and after legalizing for an integer, this may be
  /// less than the value's width.
  std::uint32_t bits = 0;
  std::uint8_t alignmentLog = 0;
  bool isVolatile = false;
  bool isInvariant = false;
  bool signExtends = false;
};

/// The payload of a node that names a symbol.
struct SymbolUse {
  std::uint32_t id = 0;
  /// Its address or offset must be read from the global offset table, since the dynamic linker
  /// chooses it. Calls go through the procedure linkage table.
  bool isIndirect = false;
  /// It has local binding: a static function or variable, or a label.
  bool isLocal = false;
  bool isFunction = false;
  /// A local function that nothing reaches but plain calls in this module.
  bool isOnlyCalled = false;
};

/// The payload of a call or return: where its operands and results go.
struct Linkage {
  std::span<const Register> arguments;
  std::span<const Register> results;
};

/// What is certain about an integer of at most 64 bits.
struct KnownBits {
  std::uint64_t zero = 0;
  std::uint64_t one = 0;
  /// How many of the top bits are equal; at least 1.
  std::uint8_t signBits = 1;
};

struct Node;

/// One result of a node, in a word: nodes are aligned, which leaves room for the result's number.
class Value {
public:
  static constexpr unsigned mostResults = 8;

  Value() = default;
  explicit Value(const Node* node, unsigned result = 0)
      : bits_(reinterpret_cast<std::uintptr_t>(node) | result) {}

  explicit operator bool() const { return bits_ != 0; }
  bool operator==(const Value&) const = default;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  Node* node() const { return reinterpret_cast<Node*>(bits_ & ~std::uintptr_t{mostResults - 1}); }
  Node* operator->() const { return node(); }
  unsigned result() const { return bits_ & (mostResults - 1); }
  Value withResult(unsigned other) const { return Value(node(), other); }

  Type type() const;
  unsigned bits() const { return type().bits(); }
  bool is(Op op) const;
  bool isConstant() const { return is(Op::Constant); }
  bool isConstant(std::uint64_t value) const;
  bool isAllOnes() const { return bits() <= 64 && isConstant(lowBits(bits())); }
  /// Whether it is `op` with a constant as its second operand.
  bool isWithConstant(Op op) const;
  /// Whether it is its first operand with every bit flipped.
  bool isInversion() const;
  std::uint64_t constant() const;
  /// An operand of its node.
  Value operator[](unsigned index) const;
  KnownBits known() const;
  /// The bits that may be 1.
  std::uint64_t possible() const { return ~known().zero & lowBits(bits()); }

private:
  std::uintptr_t bits_ = 0;
};

/// Result types. Equal lists are one object, so a node points to its list and compares it by
/// address.
struct TypeList {
  std::uint32_t count = 0;
  std::array<Type, Value::mostResults> types;
};

struct alignas(Value::mostResults) Node {
  Op op;
  /// Whether it must be kept without a use.
  bool isRoot;
  std::uint16_t operandCount;
  /// Its place in the order of creation, which is also the order of the code.
  std::uint32_t id;
  const TypeList* results;
  const Value* firstOperand;
  std::uint64_t payload;
  /// Of result 0.
  [[no_unique_address]] KnownBits known;
  /// By live nodes, of any result; valid after Dag::countUses().
  std::uint32_t uses;
  std::uint32_t hash;
  /// As Instruction::location.
  std::uint32_t location;

  std::span<const Value> operands() const { return {firstOperand, operandCount}; }
  Value operand(unsigned index) const { return firstOperand[index]; }
  Type type() const { return results->types[0]; }
  bool isLive() const { return isRoot || uses != 0; }
  Relation relation() const { return static_cast<Relation>(payload); }
  Access access() const { return std::bit_cast<Access>(payload); }
  SymbolUse symbol() const { return std::bit_cast<SymbolUse>(payload); }
  /// Of a Shuffle: where a lane comes from. The second operand's lanes follow the first's.
  unsigned sourceLane(unsigned lane) const { return payload >> 4 * lane & 15; }
  const Linkage& linkage() const { return *std::bit_cast<const Linkage*>(payload); }
};

inline Type Value::type() const {
  return node()->results->types[result()];
}
inline bool Value::is(Op op) const {
  return node()->op == op;
}
inline bool Value::isConstant(std::uint64_t value) const {
  return isConstant() && node()->payload == value;
}
inline bool Value::isWithConstant(Op op) const {
  return is(op) && (*this)[1].isConstant();
}
inline bool Value::isInversion() const {
  return is(Op::Xor) && (*this)[1].isAllOnes();
}
inline std::uint64_t Value::constant() const {
  return node()->payload;
}
inline Value Value::operator[](unsigned index) const {
  return node()->operand(index);
}
inline KnownBits Value::known() const {
  return result() == 0 ? node()->known : KnownBits{};
}

} // namespace nj::dag
