// Selection sees one block at a time, so an address computed elsewhere costs an instruction and a
// register even if the access could have formed it for nothing. This pass repeats such arithmetic
// beside the access. What does not fold is shared: the variable part of `a[i].x` and `a[i].y`, and
// a nearer base for offsets beyond an access's reach.
#include "compiler/ir/addresses.h"
#include "compiler/ir/passes.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/ValueHandle.h>

namespace nj {
namespace {

using namespace llvm;
using Id = FlowGraph::Id;

/// Bounds on the search, which keep the pass linear.
constexpr unsigned longestChain = 6;
constexpr unsigned mostUsersSeen = 16;

class AddressSinker {
public:
  AddressSinker(const ControlFlow& flow, const IrTraits& traits)
      : flow_(flow), traits_(traits), layout_(flow.block(0)->getDataLayout()) {}

  void run() {
    for (const Id block : flow_.graph().order())
      for (Instruction& instruction : make_early_inc_range(*flow_.block(block)))
        if (auto* element = dyn_cast<GetElementPtrInst>(&instruction))
          separateOffset(*element, block);
    for (const Id block : flow_.graph().order())
      for (Instruction& instruction : *flow_.block(block))
        if (Use* operand = addressOperand(instruction); operand && isa<GetElementPtrInst>(*operand))
          sink(instruction, *operand, block);
    shareFarBases();
  }

private:
  struct FarAccess {
    Instruction* access;
    std::int64_t offset;
    AddressModes modes;
    /// Breaks ties between equal offsets, so that the output does not depend on the sort.
    std::size_t order = 0;
  };

  std::optional<Address> split(Value* value) const { return splitAddress(value, layout_, traits_); }
  AddressModes modesOf(Instruction& access) const {
    return addressModesOf(access, layout_, traits_);
  }

  static void replace(Use& operand, Value* address) {
    Value* old = operand;
    operand.set(address);
    eraseIfUnused(old);
  }

  /// Whether every user can form base + index * scale + offset by itself, with any constant that is
  /// added on the way to it.
  bool foldsIntoAllUsers(Value* address, std::int64_t scale, bool hasOffset,
                         bool mayAddMore = true) const {
    return !address->hasNUsesOrMore(mostUsersSeen) && all_of(address->uses(), [&](const Use& use) {
      if (auto* field = dyn_cast<GetElementPtrInst>(use.getUser()))
        return mayAddMore && field->hasAllConstantIndices() &&
               foldsIntoAllUsers(field, scale, true, false);
      if (!isAddressOperand(use))
        return false;
      const AddressModes modes = modesOf(*cast<Instruction>(use.getUser()));
      return modes.scales(scale) && (!hasOffset || modes.indexesWithOffset);
    });
  }
  bool foldsIntoAllUsers(Value* value, const Address& address) const {
    return address.indices.size() == 1 &&
           foldsIntoAllUsers(value, address.indices.front().scale,
                             address.offset != 0 && !isa<Constant>(address.base));
  }

  /// Turns base + index + offset into two instructions, the first of which others may share.
  void separateOffset(GetElementPtrInst& element, Id block) {
    if (element.hasAllConstantIndices())
      return;
    const std::optional<Address> address = split(&element);
    if (!address || address->indices.size() != 1)
      return;
    const Term index = address->indices.front();
    if (foldsIntoAllUsers(&element, *address))
      return;
    Instruction*& shared = elements_[{address->base, index.value, index.scale}];
    if (!shared || !flow_.graph().dominates(flow_.blockOf(shared), block)) {
      if (address->offset == 0) {
        // It may come to stand for others, whose indices it knows nothing about.
        element.dropPoisonGeneratingFlags();
        shared = &element;
        return;
      }
      shared = cast<Instruction>(addIndex(address->base, index, &element));
    }
    element.replaceAllUsesWith(addOffset(shared, address->offset, &element, traits_));
    element.eraseFromParent();
  }

  /// Such a pointer needs its register anyway, and is usually what its base becomes: looking
  /// through it would keep both alive.
  static bool feedsPhi(const Value* pointer) {
    unsigned seen = 0;
    for (const User* user : pointer->users())
      if (isa<PHINode>(user) || ++seen == mostUsersSeen)
        return isa<PHINode>(user);
    return false;
  }

  void sink(Instruction& access, Use& operand, Id block) {
    const AddressModes modes = modesOf(access);
    Value* base = operand;
    std::int64_t offset = 0;
    bool elsewhere = false;
    for (unsigned step = 0; step < longestChain; ++step) {
      const std::optional<Address> address = split(base);
      if (!address)
        break;
      const bool here = cast<Instruction>(base)->getParent() == access.getParent();
      if (!address->indices.empty()) {
        if (!here && (step == 0 || modes.indexesWithOffset) &&
            isWorthRepeating(*cast<Instruction>(base), *address, block)) {
          repeatIndexed(access, operand, *address, offset);
          return;
        }
        break;
      }
      const std::int64_t sum = offset + static_cast<std::uint64_t>(address->offset);
      if (feedsPhi(base) || (step > 0 && modes.reaches(offset) && !modes.reaches(sum) &&
                             !isa<AllocaInst>(address->base)))
        break;
      elsewhere |= !here;
      base = address->base;
      offset = sum;
    }
    if (modes.reaches(offset) || isa<AllocaInst, Constant>(base)) {
      if (elsewhere)
        replace(operand, addOffset(base, offset, &access, traits_));
    } else {
      farAccesses_[base].push_back({&access, offset, modes});
    }
  }

  /// The base and the index take two registers where the address took one, so this is done only if
  /// it makes the address dead, and never for an address that a loop leaves unchanged.
  bool isWorthRepeating(Instruction& element, const Address& address, Id block) const {
    return flow_.graph().loopOf(flow_.blockOf(&element)) == flow_.graph().loopOf(block) &&
           foldsIntoAllUsers(&element, address);
  }

  void repeatIndexed(Instruction& access, Use& operand, const Address& address,
                     std::uint64_t further) {
    const std::int64_t offset = address.offset + further;
    const bool isFirst = isa<Constant>(address.base);
    Value* base = isFirst ? addOffset(address.base, offset, &access, traits_) : address.base;
    Value* element = addIndex(base, address.indices.front(), &access);
    replace(operand, isFirst ? element : addOffset(element, offset, &access, traits_));
  }

  /// The highest offset up to the given one that a single addition reaches.
  std::int64_t roundToImmediate(std::int64_t offset) const {
    for (unsigned bits = 2; bits < traits_.wordBits; ++bits)
      if (const std::int64_t rounded = offset >> bits << bits; traits_.isImmediate(rounded))
        return rounded;
    return offset;
  }

  void shareFarBases() {
    SmallVector<WeakVH> replaced;
    for (auto& [base, accesses] : farAccesses_) {
      for (std::size_t order = 0; FarAccess & far : accesses)
        far.order = order++;
      std::ranges::sort(accesses, {},
                        [](const FarAccess& far) { return std::pair(far.offset, far.order); });
      for (ArrayRef<FarAccess> rest = accesses; !rest.empty();) {
        std::int64_t start = roundToImmediate(rest.front().offset);
        if (!rest.front().modes.reaches(rest.front().offset - start))
          start = rest.front().offset;
        const ArrayRef<FarAccess> group = rest.take_while(
            [&](const FarAccess& far) { return far.modes.reaches(far.offset - start); });
        rest = rest.drop_front(group.size());
        if (group.size() < 2)
          continue;
        Value* shared = addOffset(base, start, placeBefore(group), traits_);
        for (const FarAccess& far : group) {
          Use& operand = *addressOperand(*far.access);
          replaced.emplace_back(operand.get());
          operand.set(addOffset(shared, far.offset - start, far.access, traits_));
        }
      }
    }
    // Only now, since one access's address may be another's base.
    for (const WeakVH& old : replaced)
      if (old)
        eraseIfUnused(old);
  }

  /// The latest point that comes before all the accesses.
  Instruction* placeBefore(ArrayRef<FarAccess> group) const {
    Id block = flow_.blockOf(group.front().access);
    for (const FarAccess& far : group)
      while (!flow_.graph().dominates(block, flow_.blockOf(far.access)))
        block = flow_.graph().immediateDominator(block);
    Instruction* place = flow_.block(block)->getTerminator();
    for (const FarAccess& far : group)
      if (far.access->getParent() == place->getParent() && far.access->comesBefore(place))
        place = far.access;
    return place;
  }

  const ControlFlow& flow_;
  const IrTraits& traits_;
  const DataLayout& layout_;
  /// The latest instruction that computes base + index * scale.
  DenseMap<std::tuple<Value*, Value*, std::int64_t>, Instruction*> elements_;
  MapVector<Value*, SmallVector<FarAccess, 2>> farAccesses_;
};

} // namespace

void sinkAddresses(const ControlFlow& flow, const IrTraits& traits) {
  AddressSinker(flow, traits).run();
}

} // namespace nj
