// What the passes on LLVM IR need to know of a target: which addresses and constants cost nothing.
// A wrong answer about those makes code slower, never wrong.
#pragma once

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

struct IrTraits {
  /// Of registers and pointers alike.
  unsigned wordBits;
  /// How many general registers can be allocated, and how many of those survive a call.
  unsigned registers;
  unsigned preservedRegisters;
  /// The widest access that the __sync functions make atomic.
  unsigned widestAtomicBits;
  AddressModes (*addressModes)(AccessKind kind);
  /// Whether an addition, a comparison or a bit test can hold the constant.
  bool (*isImmediate)(std::int64_t value);
  /// The beginnings of the target features that we do not implement.
  std::span<const std::string_view> refusedFeatures;
};

} // namespace nj
