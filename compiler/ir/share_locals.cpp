// Local variables that are never alive together become one variable. If two are alive together on
// some path, the second started while the first was alive, so conflicts are noted only at starts.
//
// No later pass moves a load past a store or a call, so none needs to know that two names now mean
// one place.
#include "compiler/ir/passes.h"

#include <llvm/IR/IntrinsicInst.h>

#include <bitset>
#include <ranges>

namespace nj {
namespace {

using namespace llvm;
using Id = FlowGraph::Id;

/// Only the largest take part, which keeps the pass linear.
constexpr std::size_t mostLocals = 512;
using LocalSet = std::bitset<mostLocals>;

struct Local {
  AllocaInst* variable;
  std::uint64_t bytes;
  std::size_t order;
};

struct Marker {
  IntrinsicInst* instruction;
  std::size_t local;
  bool starts;
};

bool isStart(const User* user) {
  const auto* marker = dyn_cast<LifetimeIntrinsic>(user);
  return marker && marker->getIntrinsicID() == Intrinsic::lifetime_start;
}

/// The variables of fixed size whose markers cover all of them, the largest first.
std::vector<Local> findLocals(BasicBlock& entry) {
  std::vector<Local> locals;
  for (Instruction& instruction : entry) {
    auto* variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable || !variable->isStaticAlloca() || none_of(variable->users(), isStart))
      continue;
    const TypeSize size = *variable->getAllocationSize(entry.getDataLayout());
    if (!size.isScalable() && all_of(variable->users(), [&](const User* user) {
          return !isa<LifetimeIntrinsic>(user) ||
                 cast<ConstantInt>(user->getOperand(0))->uge(size.getFixedValue());
        }))
      locals.push_back({variable, size.getFixedValue(), locals.size()});
  }
  std::ranges::sort(locals, [](const Local& a, const Local& b) {
    return std::pair(b.bytes, a.order) < std::pair(a.bytes, b.order);
  });
  locals.resize(std::min(locals.size(), mostLocals));
  return locals;
}

class LocalSharer {
public:
  LocalSharer(const ControlFlow& flow, std::vector<Local> locals)
      : flow_(flow), locals_(std::move(locals)), markers_(flow.size()), conflicts_(locals_.size()) {
  }

  /// False if lifetimes cannot be trusted: a marker may stand for any of several variables, or a
  /// second return from setjmp revives what has ended.
  bool findMarkers() {
    DenseMap<const Value*, std::size_t> numbers;
    for (const auto& [number, local] : enumerate(locals_))
      numbers[local.variable] = number;
    for (const Id block : flow_.graph().order())
      for (Instruction& instruction : *flow_.block(block)) {
        if (auto* marker = dyn_cast<LifetimeIntrinsic>(&instruction)) {
          const Value* variable = marker->getArgOperand(1);
          if (!isa<AllocaInst>(variable))
            return false;
          if (const auto found = numbers.find(variable); found != numbers.end())
            markers_[block].push_back({marker, found->second, isStart(marker)});
        } else if (auto* call = dyn_cast<CallInst>(&instruction); call && call->canReturnTwice()) {
          return false;
        }
      }
    return true;
  }

  void findConflicts() {
    std::vector<LocalSet> aliveOnEntry(flow_.size());
    for (bool again = true; std::exchange(again, false);)
      for (const Id block : flow_.graph().order()) {
        LocalSet alive = aliveOnEntry[block];
        for (const Marker& marker : markers_[block]) {
          if (marker.starts)
            conflicts_[marker.local] |= alive;
          alive[marker.local] = marker.starts;
        }
        for (const FlowGraph::Edge& edge : flow_.edgesFrom(block)) {
          LocalSet& known = aliveOnEntry[edge.to];
          again |= flow_.graph().position(edge.to) <= flow_.graph().position(block) &&
                   (alive & ~known).any();
          known |= alive;
        }
      }
  }

  void share(bool keepBuffersApart) {
    struct Place {
      AllocaInst* variable;
      LocalSet tenants;
      LocalSet conflicts;
    };
    // They would be wrong for a shared variable, and nothing later reads them.
    for (const Marker& marker : markers_ | std::views::join)
      marker.instruction->eraseFromParent();
    std::vector<Place> places;
    for (const auto& [number, local] : enumerate(locals_)) {
      const LocalSet& own = conflicts_[number];
      auto place = std::ranges::find_if(places, [&, id = number, of = local.variable](Place& it) {
        return !it.conflicts[id] && (it.tenants & own).none() &&
               (!keepBuffersApart || isBuffer(*it.variable) == isBuffer(*of));
      });
      if (place == places.end())
        place = places.insert(place, {local.variable});
      else
        moveInto(*place->variable, *local.variable);
      place->tenants[number] = true;
      place->conflicts |= own;
    }
  }

private:
  static void moveInto(AllocaInst& host, AllocaInst& tenant) {
    host.setAlignment(std::max(host.getAlign(), tenant.getAlign()));
    if (Instruction& first = host.getParent()->front(); &first != &host)
      host.moveBefore(&first);
    tenant.replaceAllUsesWith(&host);
    tenant.eraseFromParent();
  }

  const ControlFlow& flow_;
  std::vector<Local> locals_;
  /// By block, in order.
  std::vector<SmallVector<Marker, 0>> markers_;
  /// By local: those that may be alive where it starts.
  std::vector<LocalSet> conflicts_;
};

} // namespace

void shareLocals(const ControlFlow& flow, bool keepBuffersApart) {
  std::vector<Local> locals = findLocals(*flow.block(0));
  if (locals.size() < 2)
    return;
  LocalSharer sharer(flow, std::move(locals));
  if (!sharer.findMarkers())
    return;
  sharer.findConflicts();
  sharer.share(keepBuffersApart);
}

} // namespace nj
