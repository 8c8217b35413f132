// What a function can ask for beside its instructions, and would silently not get.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace nj {

struct IrTraits;

/// Throws Unsupported for an attribute that changes what the code must do, and that no pass
/// implements. Those that only permit or hint are ignored.
void refuseUnimplemented(const llvm::Function& function, const IrTraits& traits);

} // namespace nj
