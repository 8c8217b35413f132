// What selection needs to know of a target. ops.def says which nodes its selector meets.
#pragma once

#include "compiler/dag/convention.h"
#include "compiler/dag/repertoire.h"

#include <optional>

namespace nj {

namespace dag {
class Selector;

/// A call, as Lowering::selectCall gets it.
struct CallSite {
  const Node& node;
  /// Null for a direct call.
  Value address;
  SymbolUse symbol;
  std::span<const Value> arguments;
  Linkage linkage;
  bool isTail;
};
} // namespace dag

/// A function of the run-time library that takes and gives words in registers.
struct RuntimeFunction {
  const char* name;
  /// Which of its result words is the first that is wanted.
  unsigned firstResult = 0;
};

class Lowering {
public:
  /// Which under-aligned accesses the target's selector takes. The others are split.
  enum class Unaligned : std::uint8_t {
    /// Those of integers, unless the function has `strictAlignmentFeature`.
    Integers,
    /// Those of integers of 32 bits and more.
    WideIntegers,
    /// All, and they cost so little that block copies may overlap their last piece.
    All,
  };

  /// An intrinsic of the target's own that is one instruction. Its operands are the result and then
  /// each argument in a register; or it has neither, and only then may have side effects.
  struct Intrinsic {
    std::string_view name;
    Opcode opcode;
  };

  struct Tables {
    const CallingConvention& standard;
    /// The IR's number for it, besides that of the C convention.
    unsigned standardId = 0;
    /// For fastcc, which the optimiser gives to functions whose every caller it sees.
    const CallingConvention& internal;

    /// The class of every legal integer.
    ClassId wordClass = 0;
    ClassId singleClass = 0;
    ClassId doubleClass = 0;
    /// Floats of 80 bits and vectors are legal types only with a class.
    std::optional<ClassId> extendedClass;
    std::optional<ClassId> vectorClass;
    /// Integers of half a word are legal too, and narrower ones are promoted to them. Shared code
    /// assumes nothing of the rest of their register, and changes their width only through nodes,
    /// so the target may keep it sign-extended or leave it undefined.
    bool hasHalfWords = false;
    /// It keeps them sign-extended, so that this extension is the one to choose if either would do.
    bool prefersSignExtension = false;
    dag::Repertoire repertoire;
    /// Otherwise FloatCompare never has Less | Greater or Equal | Unordered.
    bool testsAnyOutcomes = false;
    std::span<const Intrinsic> intrinsics;

    Unaligned unaligned = Unaligned::Integers;
    std::string_view strictAlignmentFeature;
    /// With this feature, longer vectors travel in registers that we do not use.
    std::string_view wideVectorFeature;
    /// A float that is aligned to less than both this and its size is accessed as integers.
    unsigned floatAlignment = 1;

    /// The first four are for the default selectCall().
    Opcode directCall = 0;
    Opcode indirectCall = 0;
    Opcode directTailCall = 0;
    Opcode indirectTailCall = 0;
    Opcode returnOpcode = 0;
    /// Holds the address of an indirect tail call through the epilogue.
    Register tailCallRegister = noRegister;
  };

  explicit Lowering(const Tables& given) : tables(given) {}
  virtual ~Lowering() = default;

  /// Emits a legal node that the Selector does not handle itself.
  virtual void select(dag::Selector& selector, const dag::Node& node) const = 0;

  /// Chooses the instruction, and hands it to Selector::emitCall().
  virtual void selectCall(dag::Selector& selector, const dag::CallSite& call) const;
  /// For a division or remainder of `words` words that the repertoire lacks; by default libgcc's
  /// for words of 64 bits.
  /// Where floats travel as integers, also for a conversion between a float of `floatBits` and two
  /// words.
  virtual RuntimeFunction runtimeFunction(dag::Op op, unsigned words, unsigned floatBits) const;

  ClassId classOf(dag::Type type) const {
    if (type.isInteger())
      return tables.wordClass;
    if (type.isVector())
      return tables.vectorClass.value_or(0);
    return type.bits() == 32   ? tables.singleClass
           : type.bits() == 64 ? tables.doubleClass
                               : tables.extendedClass.value_or(0);
  }
  bool has(dag::Op op, dag::Type type) const { return tables.repertoire.has(op, type); }

  const Tables tables;
};

} // namespace nj
