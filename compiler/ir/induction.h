// Induction variables of an innermost loop, and the values that are linear in one of them. Only
// word-sized integers and pointers take part, and their arithmetic wraps, so no form depends on
// flags or on how often the loop runs.
#pragma once

#include "compiler/ir/addresses.h"
#include "compiler/ir/control_flow.h"

namespace nj {

/// A loop with one edge into it and one edge back.
struct SimpleLoop {
  FlowGraph::Id id;
  llvm::BasicBlock* entry;
  llvm::BasicBlock* header;
  llvm::BasicBlock* latch;
  /// In reverse postorder.
  llvm::ArrayRef<llvm::BasicBlock*> blocks;
};

/// scale * factor * variable + the sum of the terms + offset. The factor and the terms are the same
/// in every round. Of a pointer's variable and terms, exactly one is a pointer, and its scale is 1.
struct Affine {
  /// Null for a value that the loop does not change.
  llvm::PHINode* variable = nullptr;
  std::int64_t scale = 0;
  /// Null stands for 1.
  llvm::Value* factor = nullptr;
  llvm::SmallVector<Term, 2> terms;
  std::int64_t offset = 0;

  bool differsByConstantFrom(const Affine& other) const {
    return variable == other.variable && scale == other.scale && factor == other.factor &&
           terms == other.terms;
  }
};

struct InductionVariable {
  llvm::PHINode* phi;
  llvm::Value* start;
  llvm::Instruction* next;
  /// What each round adds. It has no variable.
  Affine step;
};

class Induction {
public:
  Induction(const SimpleLoop& loop, const ControlFlow& flow, const IrTraits& traits);

  const SimpleLoop& loop() const { return loop_; }
  const ControlFlow& flow() const { return flow_; }
  const IrTraits& traits() const { return traits_; }
  bool runsEveryRound(const llvm::Instruction* instruction) const {
    return flow_.graph().dominates(flow_.blockOf(instruction), flow_.id(loop_.latch));
  }

  llvm::ArrayRef<InductionVariable> variables() const { return variables_; }
  /// The instructions that have a form, but for the phis, each after its operands.
  llvm::ArrayRef<llvm::Instruction*> derived() const { return derived_; }
  /// Null unless the value is an instruction of the loop that is linear in one of its phis, which
  /// may yet be no induction variable.
  const Affine* formOf(const llvm::Value* value) const {
    const auto found = forms_.find(value);
    return found == forms_.end() ? nullptr : &found->second;
  }
  bool isInvariant(const llvm::Value* value) const;

  /// The form times a constant.
  Affine scaled(Affine form, std::int64_t scale) const;
  std::int64_t wrap(std::uint64_t value) const {
    return llvm::SignExtend64(value, traits_.wordBits);
  }

private:
  std::optional<Affine> operandForm(llvm::Value* value) const;
  bool add(Affine& sum, llvm::Value* value, std::int64_t scale) const;
  std::optional<Affine> derive(llvm::Instruction& instruction) const;
  std::optional<Affine> deriveProduct(llvm::Value* varying, llvm::Value* factor) const;

  const SimpleLoop& loop_;
  const ControlFlow& flow_;
  const IrTraits& traits_;
  const llvm::DataLayout& layout_;
  llvm::SmallDenseMap<const llvm::Value*, Affine, 16> forms_;
  llvm::SmallVector<llvm::Instruction*, 16> derived_;
  llvm::SmallVector<InductionVariable, 4> variables_;
};

} // namespace nj
