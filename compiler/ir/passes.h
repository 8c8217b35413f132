// The passes that prepareFunction runs, in their order. Each has a file of its own, which says how
// it works.
#pragma once

#include "compiler/ir/control_flow.h"
#include "compiler/ir/prepare.h"
#include "compiler/ir/traits.h"

namespace nj {

/// The parts of `expand`. Each may split the instruction's block.
void expandAtomic(llvm::Instruction& instruction, const IrTraits& traits);
void expandWideArithmetic(llvm::Instruction& instruction);
bool isMaskedAccess(const llvm::Instruction& instruction);
void expandMaskedAccess(llvm::Instruction& access);

/// Returns the guard's variable, or null if the function needs none.
const llvm::AllocaInst* protectStack(llvm::Function& function, const IrTraits& traits);

struct SwitchOptions {
  bool jumpTables;
  bool bitTests;
};
void lowerSwitches(llvm::ArrayRef<llvm::SwitchInst*> switches, const IrTraits& traits,
                   SwitchOptions options);

void inlineRoots(llvm::Function& function);
void splitBranches(llvm::Function& function);
void duplicateReturns(llvm::Function& function);

void shareLocals(const ControlFlow& flow, bool keepBuffersApart);

/// Returns whether it added blocks.
bool reduceLoopStrength(const ControlFlow& flow, const IrTraits& traits);

void sinkAddresses(const ControlFlow& flow, const IrTraits& traits);
void sinkOperands(const ControlFlow& flow, const IrTraits& traits);

/// Overwrites the probabilities, which come in as even ones.
void estimateProbabilities(const ControlFlow& flow, PreparedFunction& prepared);

} // namespace nj
