// A calling convention as a table. ArgumentPlaces reads it for callers and callees alike.
#pragma once

#include "compiler/target/description.h"

namespace nj {

/// The registers for arguments, or those for results.
struct ConventionRegisters {
  std::span<const Register> integers;
  /// Lists may overlap: a register is free while none of its units is taken. If there are no
  /// singles, floats travel as integers.
  std::span<const Register> singles;
  std::span<const Register> doubles;
  /// For floats of 80 bits, which otherwise go on the stack.
  std::span<const Register> extendeds;
  /// For vectors, and floats of 128 bits. Without these, such a float travels as two doubles.
  std::span<const Register> vectors;
};

struct CallingConvention {
  std::string_view name;
  ConventionRegisters arguments;
  ConventionRegisters results;
  /// If there are any: for a result that is a structure of just one float of 128 bits.
  std::span<const Register> wrappedQuadResult;
  /// An integer of up to this many bits travels in this many, and `signext` and `zeroext` reach so
  /// far. 0 stands for a word. Every place on the stack has a word at least.
  std::uint8_t narrowBits = 0;
  /// Otherwise a caller cannot rely on `signext` and `zeroext` of a result.
  bool extendsResults = true;
  /// The nth argument takes the nth register of its kind, and uses up the nth of the other kinds.
  bool sharesPositions = false;
  /// An argument aligned to two words starts in an even register.
  bool alignsRegisterPairs = false;
  /// An integer of two words is wholly in registers or wholly on the stack.
  bool keepsPairsTogether = false;
  /// A `byval` aggregate may have its start in the last registers and its rest on the stack.
  bool splitsAggregates = false;
  /// No argument is aligned to more than this on the stack, but for a `byval` aggregate.
  std::uint8_t mostAlignment = 8;
  /// A `byval` aggregate that asks for more is refused. If this exceeds the stack's alignment,
  /// frame lowering must heed Frame::outgoingAlignment.
  std::uint16_t mostAggregateAlignment = 8;
  /// The address for a result in memory comes back in the first result register.
  bool returnsResultAddress = false;

  /// What a va_list is.
  enum class VariadicList : std::uint8_t {
    /// A pointer. Unnamed floats travel as integers, and the callee stores the free integer
    /// registers just below its stack arguments; see Frame::savedArgumentBytes.
    Pointer,
    /// {i32 integer offset, i32 vector offset, stack arguments, save area}, where the save area is
    /// a local slot with room for all integer and vector registers.
    SaveArea,
  };
  VariadicList variadicList = VariadicList::Pointer;
  /// Tells a variadic callee, as an i32, how many float registers hold arguments.
  Register floatCountRegister = noRegister;
};

} // namespace nj
