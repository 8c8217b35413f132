// Which of the optional operations (those marked ? in ops.def) a target has, and for which types.
// The builder and the legalizer write all others in terms of the rest.
#pragma once

#include "compiler/dag/node.h"

#include <initializer_list>

namespace nj::dag {

/// Sets of types. The vectors are named by their lanes.
namespace on {
enum : std::uint16_t {
  I8 = 1U << 0,
  I16 = 1U << 1,
  I32 = 1U << 2,
  I64 = 1U << 3,
  Lanes8 = 1U << 4,
  Lanes16 = 1U << 5,
  Lanes32 = 1U << 6,
  Lanes64 = 1U << 7,
  F80 = 1U << 8,
};
} // namespace on

class Repertoire {
public:
  struct Row {
    Op op;
    unsigned types;
  };

  constexpr Repertoire(std::initializer_list<Row> rows = {}, bool chains = false)
      : chainsEqualities(chains) {
    for (const Row& row : rows)
      add(row);
  }

  constexpr void add(const Row& row) { types_[static_cast<unsigned>(row.op)] |= row.types; }
  constexpr bool has(Op op, Type type) const {
    return (types_[static_cast<unsigned>(op)] & setOf(type)) != 0;
  }

  /// A comparison can be made conditional on another, so that two equalities need no register.
  bool chainsEqualities;

private:
  static constexpr unsigned setOf(Type type) {
    const Type lane = type.lane();
    if (!lane.isSmallInteger() || !std::has_single_bit(lane.bits()))
      return type == Type::floating(80) ? on::F80 : 0;
    return lane.bits() / 8 * (type.isVector() ? on::Lanes8 : on::I8);
  }

  std::array<std::uint16_t, opCount> types_ = {};
};

} // namespace nj::dag
