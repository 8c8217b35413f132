// What selection needs to know of a target.
#pragma once

#include "compiler/dag/node.h"

namespace nj {

namespace dag {
class Selector;
} // namespace dag

/// A function of the run-time library that takes and gives words in registers.
struct RuntimeFunction {
  const char* name;
  /// Which of its result words is the first that is wanted.
  unsigned firstResult = 0;
};

class Lowering {
public:
  struct Tables {
    const CallingConvention& standard;
    /// The IR's number for it, besides that of the C convention.
    unsigned standardId;
    /// For fastcc, which the optimiser gives to functions whose every caller it sees.
    const CallingConvention& internal;
    ClassId wordClass;
    ClassId singleClass;
    ClassId doubleClass;
    Opcode directCall;
    Opcode indirectCall;
    Opcode directTailCall;
    Opcode indirectTailCall;
    Opcode returnOpcode;
    /// Holds the address of an indirect tail call through the epilogue.
    Register tailCallRegister;
    /// The function attribute feature that forbids unaligned accesses.
    std::string_view strictAlignmentFeature;
  };

  explicit Lowering(const Tables& given) : tables(given) {}
  virtual ~Lowering() = default;

  /// For a division or remainder of `words` words, or a conversion between a float of `floatBits`
  /// and two words.
  virtual RuntimeFunction runtimeFunction(dag::Op op, unsigned words, unsigned floatBits) const = 0;
  /// Emits a legal node that the Selector does not handle itself.
  virtual void select(dag::Selector& selector, const dag::Node& node) const = 0;

  ClassId classOf(dag::Type type) const {
    if (type.isInteger())
      return tables.wordClass;
    return type.bits() == 32 ? tables.singleClass : tables.doubleClass;
  }

  const Tables tables;
};

} // namespace nj
