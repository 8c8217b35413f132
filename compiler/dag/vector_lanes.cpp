// Vector constants, and the ways between scalars and lanes.

#include "compiler/dag/vectors.h"

#include <numeric>

namespace nj::dag {
namespace {

constexpr Type i32 = Type::integer(32);
constexpr Type i64 = Type::integer(64);

bool isConstant(Value scalar) {
  return scalar.isConstant() || scalar.is(Op::FloatConstant);
}

/// Follows the bits from `position` back through nodes that only move them, while they stay in one
/// piece.
void traceBits(Value& vector, unsigned& position, unsigned count) {
  for (;;) {
    const unsigned size = laneBits(vector.type());
    const unsigned lanes = vector.type().lanes();
    const unsigned lane = position / size;
    unsigned source = 0;
    if (vector.is(Op::Bitcast)) {
      vector = vector[0];
      continue;
    }
    if (size < count)
      return;
    if (vector.is(Op::Shuffle))
      source = vector->sourceLane(lane);
    else if (vector.is(Op::InterleaveLow) || vector.is(Op::InterleaveHigh))
      source = lane % 2 * lanes + lane / 2 + (vector.is(Op::InterleaveHigh) ? lanes / 2 : 0);
    else if (vector.is(Op::InsertLane) && vector->payload != lane)
      source = lane;
    else
      return;
    position = source % lanes * size + position % size;
    vector = vector[source / lanes];
  }
}

} // namespace

Value VectorMath::cast(Value vector, Type type) {
  if (vector.is(Op::Bitcast))
    vector = vector[0];
  if (vector.is(Op::VectorConstant))
    return make(Op::VectorConstant, type, {vector[0], vector[1]});
  return vector.type() == type ? vector : make(Op::Bitcast, type, {vector});
}

Value VectorMath::constant(Type type, llvm::ArrayRef<std::uint64_t> lanes) {
  const unsigned size = laneBits(type);
  std::array<std::uint64_t, 2> halves = {};
  for (unsigned position = 0; const std::uint64_t lane : lanes) {
    halves.at(position / 64) |= (lane & lowBits(size)) << position % 64;
    position += size;
  }
  const Value low = dag_.constant(i64, halves[0]);
  return make(Op::VectorConstant, type, {low, dag_.constant(i64, halves[1])});
}

Value VectorMath::splat(Type type, std::uint64_t lane) {
  return constant(type, llvm::SmallVector<std::uint64_t, 16>(type.lanes(), lane));
}

Value VectorMath::splat(Value scalar) {
  const Type type = Type::vector(scalar.type());
  if (isConstant(scalar))
    return splat(type, scalar->payload);
  const Value first = inFirstLane(type, scalar);
  return shuffle(first, first, llvm::SmallVector<int, 16>(type.lanes(), 0));
}

std::optional<std::uint64_t> VectorMath::constantLane(Value vector, unsigned index) {
  if (!vector.is(Op::VectorConstant))
    return std::nullopt;
  const unsigned size = laneBits(vector.type());
  return vector[index * size / 64].constant() >> index * size % 64 & lowBits(size);
}

std::optional<std::uint64_t> VectorMath::constantSplat(Value vector, unsigned count) {
  const std::optional<std::uint64_t> first = constantLane(vector, 0);
  for (unsigned i = 1; first && i < (count != 0 ? count : vector.type().lanes()); ++i)
    if (constantLane(vector, i) != first)
      return std::nullopt;
  return first;
}

Value VectorMath::inFirstLane(Type type, Value scalar) {
  if (scalar.bits() < 32)
    scalar = dag_.resize(scalar, i32);
  if (scalar.is(Op::ExtractLane) && scalar->payload == 0 && laneBits(scalar[0].type()) >= 32)
    return cast(scalar[0], type);
  return cast(make(Op::ScalarToVector, Type::vector(scalar.type()), {scalar}), type);
}

Value VectorMath::lane(Value vector, unsigned index) {
  const Type type = vector.type().lane();
  const unsigned size = type.bits();
  unsigned position = index * size;
  traceBits(vector, position, size);
  const unsigned sourceSize = laneBits(vector.type());
  if (const auto bits = constantLane(cast(vector, Type::vector(type)), position / size))
    return type.isFloat() ? dag_.leaf(Op::FloatConstant, type, *bits) : dag_.constant(type, *bits);
  Value scalar;
  if (vector.is(Op::ScalarToVector) && position == 0)
    scalar = vector[0];
  else if (vector.is(Op::InsertLane) && sourceSize >= size && position % sourceSize == 0)
    scalar = vector[1];
  if (scalar && scalar.type() == type)
    return scalar;
  if (scalar && scalar.type().isInteger() && type.isInteger() && scalar.bits() >= size)
    return dag_.resize(scalar, type);
  if (size >= 32)
    return dag_.unary(Op::ExtractLane, type, cast(vector, Type::vector(type)), position / size);
  const Value half =
      dag_.unary(Op::ExtractLane, i32, cast(vector, integerLanes(16)), position / 16);
  return dag_.resize(position % 16 == 0 ? half : dag_.binary(Op::LShr, half, 8), type);
}

Value VectorMath::insert(Value vector, Value scalar, unsigned index) {
  const Type type = vector.type();
  if (has(Op::InsertLane, vector))
    return make(Op::InsertLane, type,
                {vector, scalar.bits() < 32 ? dag_.resize(scalar, i32) : scalar}, index);
  llvm::SmallVector<int, 16> indices(type.lanes());
  std::iota(indices.begin(), indices.end(), 0);
  indices[index] = static_cast<int>(type.lanes());
  return shuffle(vector, inFirstLane(type, scalar), indices);
}

Value VectorMath::build(Type type, llvm::ArrayRef<Value> lanes) {
  while (!lanes.empty() && !lanes.back())
    lanes = lanes.drop_back();
  llvm::SmallVector<std::uint64_t, 16> constants;
  unsigned variables = 0;
  unsigned given = 0;
  bool areEqual = true;
  for (const Value lane : lanes) {
    constants.push_back(lane && isConstant(lane) ? lane->payload : 0);
    variables += lane && !isConstant(lane) ? 1 : 0;
    given += lane ? 1 : 0;
    areEqual = areEqual && (!lane || lane == lanes.back());
  }
  // Where all agree, so do the unused lanes, which lets others see a splat.
  if (given != 0 && areEqual && (lanes.size() > 1 || variables == 0))
    return splat(lanes.back());
  if (variables == 0)
    return constant(type, constants);
  if (lanes.size() == 1)
    return inFirstLane(type, lanes[0]);

  const unsigned size = laneBits(type);
  if (variables == 1 || repertoire_.has(Op::InsertLane, type)) {
    const bool startsItself = variables == given && lanes[0];
    Value vector = startsItself ? inFirstLane(type, lanes[0]) : constant(type, constants);
    for (unsigned i = startsItself ? 1 : 0; i < lanes.size(); ++i)
      if (lanes[i] && !isConstant(lanes[i]))
        vector = insert(vector, lanes[i], i);
    return vector;
  }
  if (size < 32) {
    const Type twice = Type::integer(2 * size);
    llvm::SmallVector<Value, 8> pairs((lanes.size() + 1) / 2, dag_.constant(twice, 0));
    for (unsigned i = 0; i < lanes.size(); ++i)
      if (lanes[i])
        pairs[i / 2] = dag_.binary(
            Op::Or, pairs[i / 2],
            dag_.binary(Op::Shl, dag_.resize(lanes[i], twice), std::uint64_t{i} % 2 * size));
    return cast(build(Type::vector(twice), pairs), type);
  }
  // By halves, each of which is then one lane of twice the width or more.
  const unsigned half = lanes.size() > 2 ? 2 : 1;
  const Type joined =
      half == 1 ? type : Type::vector(type.lane().isFloat() ? Type::floating(64) : i64);
  const Value low = cast(build(type, lanes.take_front(half)), joined);
  return cast(make(Op::InterleaveLow, low, cast(build(type, lanes.drop_front(half)), joined)),
              type);
}

Value VectorMath::fromBits(Type type, Value bits) {
  if (bits.bits() <= 64) {
    const Value word = dag_.resize(bits, bits.bits() <= 32 ? i32 : i64);
    return cast(build(Type::vector(word.type()), word), type);
  }
  const Value low = dag_.resize(bits, i64);
  const Value high = dag_.resize(dag_.binary(Op::LShr, bits, 64), i64);
  return cast(build(integerLanes(64), {low, high}), type);
}

Value VectorMath::toBits(Value vector, unsigned count) {
  const Type type = Type::integer(count);
  const Value words = cast(vector, integerLanes(count <= 32 ? 32 : 64));
  const Value low = dag_.resize(lane(words, 0), type);
  if (count <= 64)
    return low;
  return dag_.binary(Op::Or, low, dag_.binary(Op::Shl, dag_.resize(lane(words, 1), type), 64));
}

} // namespace nj::dag
