// What the passes on LLVM IR need to know of a target: which addresses and constants cost nothing.
// A wrong answer about those makes code slower, never wrong.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace nj {

/// The addresses that one kind of load or store can form by itself.
struct AddressModes {
  /// [base + offset], for multiples of `offsetStep`.
  std::int32_t lowestOffset = 0;
  std::int32_t highestOffset = 0;
  std::int32_t offsetStep = 1;
  /// [base + (index << n)] for n up to this; negative if there is no indexed form.
  int highestShift = -1;
  /// Whether the access can also step its base register.
  bool postIndexed = false;
  /// Whether one access can have both an index and an offset.
  bool indexesWithOffset = false;
  /// Whether a symbol can be part of the offset, unless the code is position-independent.
  bool holdsSymbols = false;

  bool reaches(std::int64_t offset) const {
    return offset >= lowestOffset && offset <= highestOffset && offset % offsetStep == 0;
  }
  bool scales(std::int64_t scale) const {
    return scale > 0 && highestShift >= 0 && (scale & (scale - 1)) == 0 &&
           scale <= std::int64_t{1} << highestShift;
  }
};

struct AccessKind {
  unsigned bytes;
  bool floating;
  /// A load whose value is only sign-extended.
  bool signExtends;
};

/// The atomic nodes of the DAG that a target selects, for accesses of up to a word.
namespace atomic {
enum : std::uint16_t {
  /// Any other update becomes a loop round this. Without it, all are calls of __sync functions.
  CompareSwap = 1U << 0,
  Swap = 1U << 1,
  Add = 1U << 2,
  Sub = 1U << 3,
  And = 1U << 4,
  Or = 1U << 5,
  Xor = 1U << 6,
  Nand = 1U << 7,
};
} // namespace atomic

struct IrTraits {
  /// Of registers and pointers alike.
  unsigned wordBits;
  /// How many general registers can be allocated, and how many of those survive a call.
  unsigned registers;
  unsigned preservedRegisters;
  /// The widest access that instructions or the __sync functions make atomic.
  unsigned widestAtomicBits;
  AddressModes (*addressModes)(AccessKind kind);
  /// Whether an addition, a comparison or a bit test can hold the constant.
  bool (*isImmediate)(std::int64_t value);
  /// The beginnings of the target features that we do not implement.
  std::span<const std::string_view> refusedFeatures;
  /// As Lowering::Tables has it.
  bool hasHalfWords = false;
  /// Whether comparisons set flags. Otherwise a branch can itself test two registers for equality,
  /// or one against zero.
  bool hasFlags = true;
  unsigned atomics = 0;
  /// Those that it has only if the old value is not used.
  unsigned atomicsWithoutResult = 0;
  /// Only a store and a later load can pass each other, and no access passes an atomic node.
  bool ordersStores = false;
  /// Where the stack protector's guard lies from the thread pointer; 0 for __stack_chk_guard.
  std::int32_t guardOffset = 0;

  /// The narrowest width that has its own arithmetic and holds this many bits.
  unsigned legalBits(unsigned bits) const {
    return hasHalfWords && bits <= wordBits / 2 ? wordBits / 2 : std::max(bits, wordBits);
  }
};

} // namespace nj
