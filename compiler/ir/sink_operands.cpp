// Copies into each using block the instructions that cost nothing when selection sees them with
// their user: comparisons before branches and selects, the mask of a bit test, extensions to two
// words and casts that change no bits. An extension of a load moves the other way, up to the load.
#include "compiler/ir/passes.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>

namespace nj {
namespace {

using namespace llvm;
using Id = FlowGraph::Id;

bool comparesWithZero(const User* user) {
  const auto* compare = dyn_cast<ICmpInst>(user);
  const auto* constant = compare ? dyn_cast<ConstantInt>(compare->getOperand(1)) : nullptr;
  return constant && constant->isZero() && compare->isEquality();
}

class OperandSinker {
public:
  OperandSinker(const ControlFlow& flow, const IrTraits& traits)
      : flow_(flow), traits_(traits), layout_(flow.block(0)->getDataLayout()) {}

  /// Users come before their operands, so that a copied comparison draws its mask after it.
  void run() {
    for (const Id block : reverse(flow_.graph().order()))
      for (Instruction& instruction : make_early_inc_range(reverse(*flow_.block(block))))
        if (isa<CmpInst, CastInst>(instruction) || instruction.getOpcode() == Instruction::And)
          if (!instruction.getType()->isVectorTy() && !joinLoad(instruction))
            copyToUsers(instruction, block);
  }

private:
  bool fitsWord(const Value* value) const {
    return value->getType()->isPointerTy() ||
           (value->getType()->isIntegerTy() &&
            value->getType()->getIntegerBitWidth() <= traits_.wordBits);
  }

  bool isImmediate(const Value* value) const {
    const auto* constant = dyn_cast<ConstantInt>(value);
    return isa<ConstantPointerNull>(value) ||
           (constant && fitsWord(constant) && traits_.isImmediate(constant->getSExtValue()));
  }

  bool isTestedForFree(const Value* value) const {
    return isImmediate(value) && (traits_.hasFlags || cast<Constant>(value)->isNullValue());
  }

  unsigned legalBits(const Value* value) const {
    return traits_.legalBits(layout_.getTypeSizeInBits(value->getType()));
  }

  bool joinLoad(Instruction& extension) const {
    auto* load = dyn_cast<LoadInst>(extension.getOperand(0));
    if (!isa<ZExtInst, SExtInst>(extension) || !load || !fitsWord(&extension) ||
        load->getParent() == extension.getParent() ||
        (isa<SExtInst>(extension) && !load->hasOneUse()))
      return false;
    extension.moveAfter(load);
    return true;
  }

  /// `hotter` says that the user is in a loop that the instruction is outside.
  bool isFreeBeside(const Instruction& instruction, const Use& use, bool hotter) const {
    const auto* user = cast<Instruction>(use.getUser());
    const Value* source = instruction.getOperand(0);
    switch (instruction.getOpcode()) {
    case Instruction::ICmp:
    case Instruction::FCmp:
      return isa<BranchInst, SelectInst>(user) && use.getOperandNo() == 0 &&
             (!hotter || (fitsWord(source) && isTestedForFree(instruction.getOperand(1))));
    case Instruction::And:
      return traits_.hasFlags && fitsWord(source) &&
             (!hotter || isImmediate(instruction.getOperand(1)));
    case Instruction::ZExt:
      return fitsWord(source) && !fitsWord(&instruction) &&
             (!hotter || source->getType()->isIntegerTy(traits_.wordBits));
    case Instruction::SExt:
      return source->getType()->isIntegerTy(traits_.wordBits) &&
             user->getOpcode() == Instruction::Mul;
    case Instruction::Trunc:
      return fitsWord(source) && legalBits(source) == legalBits(&instruction);
    default:
      return cast<CastInst>(instruction).isNoopCast(layout_) && fitsWord(source) &&
             fitsWord(&instruction);
    }
  }

  void copyToUsers(Instruction& instruction, Id home) {
    if (instruction.getOpcode() == Instruction::And &&
        !all_of(instruction.users(), comparesWithZero))
      return;
    SmallDenseMap<BasicBlock*, Instruction*, 4> copies;
    for (Use& use : make_early_inc_range(instruction.uses())) {
      auto* user = cast<Instruction>(use.getUser());
      BasicBlock* block = user->getParent();
      if (block == instruction.getParent() || isa<PHINode>(user) || block->isEHPad() ||
          !isFreeBeside(instruction, use, flow_.entersLoop(home, flow_.id(block))))
        continue;
      // A comparison stays next to its user, since little else may come between them.
      Instruction*& copy = copies[block];
      if (!copy || isa<CmpInst>(instruction)) {
        copy = instruction.clone();
        copy->insertBefore(isa<CmpInst>(instruction) || instruction.hasOneUse()
                               ? user
                               : &*block->getFirstInsertionPt());
      }
      use.set(copy);
    }
    if (instruction.use_empty())
      instruction.eraseFromParent();
  }

  const ControlFlow& flow_;
  const IrTraits& traits_;
  const DataLayout& layout_;
};

} // namespace

void sinkOperands(const ControlFlow& flow, const IrTraits& traits) {
  OperandSinker(flow, traits).run();
}

} // namespace nj
