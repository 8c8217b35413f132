// Hands out registers and stack space to arguments, one after another, as a CallingConvention says.
// Caller and callee both use it, so they cannot disagree.
#pragma once

#include "compiler/dag/convention.h"
#include "compiler/dag/node.h"

namespace nj::dag {

class ArgumentPlaces {
public:
  /// A register, or else an offset among the stack arguments.
  struct Place {
    Register reg = noRegister;
    std::uint32_t offset = 0;
  };
  /// An aggregate passed by value: its first words in registers, and the rest from an offset.
  struct Spread {
    std::span<const Register> registers;
    std::uint32_t offset = 0;
  };

  ArgumentPlaces(const TargetDescription& target, const CallingConvention& convention,
                 bool forResults)
      : target_(target), convention_(convention),
        registers_(forResults ? convention.results : convention.arguments),
        sharesPositions_(convention.sharesPositions && !forResults) {}

  /// For a legal integer, or a float or vector if the convention has registers for floats.
  Place next(Type type, unsigned alignment);
  Spread nextAggregate(std::uint64_t bytes, unsigned alignment);

  std::span<const Register> freeIntegers() const {
    return registers_.integers.subspan(usedIntegers_);
  }
  /// How many registers hold floats or vectors.
  unsigned floatCount() const { return floatCount_; }
  std::uint32_t stackBytes() const { return stackBytes_; }
  /// What the address of the stack arguments must be a multiple of.
  unsigned stackAlignment() const { return stackAlignment_; }

private:
  Register nextInteger(unsigned alignment);
  Register nextFloat(Type type);
  void alignRegisters(unsigned alignment);
  std::uint32_t onStack(std::uint64_t bytes, unsigned alignment);

  const TargetDescription& target_;
  const CallingConvention& convention_;
  const ConventionRegisters& registers_;
  const bool sharesPositions_;
  std::size_t usedIntegers_ = 0;
  UnitMask usedFloats_ = 0;
  unsigned floatCount_ = 0;
  std::uint32_t stackBytes_ = 0;
  unsigned stackAlignment_ = 1;
};

} // namespace nj::dag
