#include "compiler/ir/traits.h"
#include "compiler/target/x86/operands.h"
#include "compiler/target/x86/target.h"

namespace nj::x86 {
namespace {

AddressModes addressModes(AccessKind /*kind*/) {
  return {.lowestOffset = INT32_MIN,
          .highestOffset = INT32_MAX,
          .highestShift = 3,
          .indexesWithOffset = true,
          .holdsSymbols = true};
}

/// Code that must keep off the SSE registers, and hardening against speculation.
constexpr std::string_view refusedFeatures[] = {"+soft-float", "-sse2",  "+retpoline",
                                                "+lvi-",       "+seses", "+harden-sls"};

} // namespace

const IrTraits& irTraits() {
  static constexpr IrTraits traits{.wordBits = 64,
                                   .registers = 15,
                                   .preservedRegisters = 6,
                                   .widestAtomicBits = 64,
                                   .addressModes = addressModes,
                                   .isImmediate = fitsImmediate,
                                   .refusedFeatures = refusedFeatures,
                                   .hasHalfWords = true,
                                   .atomics = atomic::CompareSwap | atomic::Swap | atomic::Add |
                                              atomic::Sub,
                                   .atomicsWithoutResult = atomic::And | atomic::Or | atomic::Xor,
                                   .ordersStores = true,
                                   .guardOffset = 0x28};
  return traits;
}

} // namespace nj::x86
