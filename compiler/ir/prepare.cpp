#include "compiler/ir/passes.h"

#include <llvm/IR/IntrinsicInst.h>

#include <optional>

namespace nj {
namespace {

using namespace llvm;

bool isWideArithmetic(const Instruction& instruction, const IrTraits& traits) {
  switch (instruction.getOpcode()) {
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
  case Instruction::FPToUI:
  case Instruction::FPToSI:
    return instruction.getType()->getScalarSizeInBits() > 2 * traits.wordBits;
  case Instruction::UIToFP:
  case Instruction::SIToFP:
    return instruction.getOperand(0)->getType()->getScalarSizeInBits() > 2 * traits.wordBits;
  default:
    return false;
  }
}

bool isAtomicAccess(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return load->isAtomic();
  if (const auto* store = dyn_cast<StoreInst>(&instruction))
    return store->isAtomic();
  return isa<AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(instruction);
}

/// Only lines are kept, and what says where variables are must not sway any pass.
void dropVariableRecords(Function& function) {
  for (BasicBlock& block : function)
    for (Instruction& instruction : make_early_inc_range(block)) {
      instruction.dropDbgRecords();
      if (isa<DbgInfoIntrinsic>(instruction))
        instruction.eraseFromParent();
    }
}

void expand(Function& function, const IrTraits& traits) {
  if (function.getSubprogram() != nullptr)
    dropVariableRecords(function);
  SmallVector<Instruction*> found;
  for (BasicBlock& block : function)
    for (Instruction& instruction : block)
      if (isAtomicAccess(instruction) || isWideArithmetic(instruction, traits) ||
          isMaskedAccess(instruction))
        found.push_back(&instruction);
  // Backwards, so that splitting blocks moves each instruction once.
  for (Instruction* instruction : reverse(found))
    if (isAtomicAccess(*instruction))
      expandAtomic(*instruction, traits);
    else if (isMaskedAccess(*instruction))
      expandMaskedAccess(*instruction);
    else
      expandWideArithmetic(*instruction);
}

PreparedFunction withEvenProbabilities(const ControlFlow& flow) {
  PreparedFunction prepared;
  prepared.blocks.reserve(flow.size());
  prepared.probabilities.reserve(2 * std::size_t{flow.size()});
  for (const FlowGraph::Id block : flow.graph().order()) {
    prepared.blocks.push_back(
        {flow.block(block), static_cast<unsigned>(prepared.probabilities.size())});
    const std::size_t count = flow.edgesFrom(block).size();
    for (std::size_t edge = 0; edge < count; ++edge)
      prepared.probabilities.push_back(1.0F / count);
  }
  return prepared;
}

} // namespace

PreparedFunction prepareFunction(Function& function, const IrTraits& traits, PassRunner& passes) {
  passes.required("expand", [&] { expand(function, traits); });
  const AllocaInst* guard = nullptr;
  passes.required("stack-protector", [&] { guard = protectStack(function, traits); });

  SmallVector<SwitchInst*> switches;
  for (BasicBlock& block : function)
    if (auto* found = dyn_cast<SwitchInst>(block.getTerminator()))
      switches.push_back(found);
  const SwitchOptions options{.jumpTables = !switches.empty() && passes.allows("jump-tables"),
                              .bitTests = !switches.empty() && passes.allows("bit-tests")};
  passes.required("switches", [&] { lowerSwitches(switches, traits, options); });
  passes.optional("inline-roots", [&] { inlineRoots(function); });
  passes.optional("split-branches", [&] { splitBranches(function); });
  passes.optional("duplicate-returns", [&] { duplicateReturns(function); });

  std::optional<ControlFlow> flow;
  passes.timed("control-flow", [&] { flow.emplace(function); });
  passes.optional("share-locals", [&] { shareLocals(*flow, guard != nullptr); });
  passes.optional("lsr", [&] {
    if (reduceLoopStrength(*flow, traits))
      flow.emplace(function);
  });
  passes.optional("sink-addresses", [&] { sinkAddresses(*flow, traits); });
  passes.optional("sink-operands", [&] { sinkOperands(*flow, traits); });

  PreparedFunction prepared = withEvenProbabilities(*flow);
  prepared.stackGuard = guard;
  passes.optional("probabilities", [&] { estimateProbabilities(*flow, prepared); });
  return prepared;
}

} // namespace nj
