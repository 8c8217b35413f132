// Loop-invariant code motion. The IR has had its own, so what is left is what selection made:
// constants, addresses and parts of wider operations. Loops are taken from the outside in, so that
// a value moves only once. Hoisting stops when the loop would run out of registers.
#include "compiler/machine/passes.h"
#include "compiler/machine/ssa.h"

namespace nj {
namespace {

using Id = FlowGraph::Id;

/// Registers left for the values that live within one trip.
constexpr int temporaries = 3;
/// A block must run this much more often than the loop is entered, and on this share of the trips.
constexpr float leastGain = 1.5F;
constexpr float leastShare = 0.1F;

/// Of all loads, only those of the function's own constants and of the linker's tables are sure not
/// to fault.
bool isSafeEarly(const Instruction& instruction) {
  if (!instruction.has(property::Loads))
    return true;
  bool isOwn = false;
  for (unsigned i = 0; instruction.isInvariant && i < instruction.row->operandCount(); ++i) {
    const Operand& operand = instruction.operand(i);
    if (isVirtualUse(operand) && operand.tiedTo < 0)
      return false;
    isOwn |= operand.kind == Operand::Kind::Constant ||
             operand.reference >= Operand::Reference::FirstOfTarget;
  }
  return isOwn;
}

/// The last place before the block's terminators at which the instruction can stand, or null.
Instruction* placeFor(const Instruction& instruction, const Block& block) {
  Instruction* place = block.firstTerminator();
  if (!instruction.writesFlags())
    return place;
  for (bool flagsLive = place->readsFlags(); flagsLive;) {
    place = place->previous;
    flagsLive = place->readsFlags() || !place->writesFlags();
    for (const Operand& result : place->operands())
      for (const Operand& operand : instruction.operands())
        if (result.isDef && operand.isUse() && operand.id == result.id)
          return nullptr;
  }
  return place;
}

class Hoister {
public:
  Hoister(Function& function, const FlowGraph& graph)
      : function_(function), graph_(graph), knownBlocks_(function.blocks.size()),
        directlyUsed_(findDirectlyUsed(function)), home_(function.registerLimit()),
        countedIn_(function.registerLimit(), FlowGraph::none), uses_(function.registerLimit()),
        renaming_(function) {
    for (const Block* block : function.layout)
      for (const Instruction* at = block->first; at != nullptr; at = at->next)
        setHome(*at);
  }

  void run() {
    const auto members = loopMembers(graph_);
    for (loop_ = 0; loop_ < members.size(); ++loop_)
      if (!members[loop_].empty())
        hoistFrom(members[loop_]);
    renaming_.apply(function_);
  }

private:
  void setHome(const Instruction& instruction) {
    for (const Operand& operand : instruction.operands())
      if (operand.isDef)
        home_[operand.id] = instruction.block->id;
  }
  bool contains(Id block) const {
    return block < knownBlocks_ && graph_.loopContains(loop_, block);
  }

  /// Counts the registers that neither the values from outside nor the header's phis take.
  void measureRoom(std::span<const Id> members) {
    room_.assign(function_.target.classes.size(), -temporaries);
    float calls = 0;
    for (const Id id : members) {
      const Block& block = *function_.blocks[id];
      if (block.frequency < header_->frequency * leastShare)
        continue;
      for (Instruction* at = block.first; at != nullptr; at = at->next) {
        if (at->opcode == generic::Phi) {
          room_[function_.classOf(at->operand(0).id)] -= &block == header_;
          continue;
        }
        calls += at->has(property::Call) ? block.frequency : 0;
        renaming_.apply(*at);
        for (const Operand& operand : at->operands()) {
          if (!isVirtualUse(operand) || contains(home_[operand.id]))
            continue;
          if (countedIn_[operand.id] != loop_) {
            countedIn_[operand.id] = loop_;
            uses_[operand.id] = 0;
            --room_[function_.classOf(operand.id)];
          }
          ++uses_[operand.id];
        }
      }
    }
    const TargetDescription& target = function_.target;
    const bool callsOften = calls > header_->frequency / 2;
    const UnitMask lost = function_.reserved | (callsOften ? target.callClobbered : 0);
    for (std::size_t i = 0; i < room_.size(); ++i) {
      room_[i] += callsOften ? temporaries : 0;
      for (const Register reg : target.classes[i].order)
        room_[i] += (target.registers[reg].units & lost) == 0;
    }
  }

  bool isInvariant(Instruction& instruction) const {
    if (!onlyComputes(function_.target, instruction) || !isSafeEarly(instruction) ||
        instruction.opcode == generic::Undefined)
      return false;
    renaming_.apply(instruction);
    if (std::ranges::none_of(instruction.operands(), isVirtualUse))
      return directlyUsed_[instruction.operand(0).id];
    return std::ranges::none_of(instruction.operands(), [&](const Operand& operand) {
      return isVirtualUse(operand) && contains(home_[operand.id]);
    });
  }

  void hoistFrom(std::span<const Id> members) {
    header_ = function_.blocks[members.front()];
    preheader_ = function_.blocks[graph_.immediateDominator(header_->id)];
    float entries = preheader_->frequency;
    needsSplit_ = std::ranges::count(header_->predecessors, preheader_) != 0 &&
                  preheader_->successors.size() > 1 && !isCrowded(*preheader_) &&
                  function_.canSplitEdge(preheader_) &&
                  std::ranges::count_if(header_->predecessors, [&](const Block* from) {
                    return !contains(from->id);
                  }) == 1;
    if (needsSplit_)
      entries *= edgeProbability(*preheader_, header_);
    measureRoom(members);

    std::vector<Block*> hot;
    for (const Id id : members)
      if (Block* block = function_.blocks[id];
          block->frequency >= std::max(entries * leastGain, header_->frequency * leastShare))
        hot.push_back(block);
    std::ranges::sort(hot, {}, [&](const Block* block) {
      return std::pair(-block->frequency, graph_.position(block->id));
    });
    hoisted_.clear();
    for (const Block* block : hot) {
      for (Instruction *at = block->first, *next = nullptr; at != nullptr; at = next) {
        next = at->next;
        if (isInvariant(*at))
          hoist(*at);
      }
    }
  }

  void hoist(Instruction& instruction) {
    constexpr std::size_t remembered = 64;
    for (const Instruction* earlier : hoisted_) {
      if (computeAlike(*earlier, instruction)) {
        renaming_.replace(instruction, *earlier);
        return;
      }
    }
    // An operand that the loop reads nowhere else gives its register to the result.
    const ClassId registerClass = function_.classOf(instruction.operand(0).id);
    int cost = 1;
    for (const Operand& operand : instruction.operands())
      if (operand.isUse() && countedIn_[operand.id] == loop_ && uses_[operand.id] == 1)
        cost -= function_.classOf(operand.id) == registerClass;
    if ((cost > 0 && room_[registerClass] < cost) ||
        (!needsSplit_ && placeFor(instruction, *preheader_) == nullptr))
      return;
    room_[registerClass] -= cost;
    for (const Operand& operand : instruction.operands())
      if (operand.isUse() && countedIn_[operand.id] == loop_)
        --uses_[operand.id];

    if (needsSplit_)
      preheader_ = function_.splitEdge(preheader_, header_);
    needsSplit_ = false;
    instruction.block->remove(&instruction);
    preheader_->insert(placeFor(instruction, *preheader_), &instruction);
    setHome(instruction);
    if (hoisted_.size() < remembered)
      hoisted_.push_back(&instruction);
  }

  Function& function_;
  const FlowGraph& graph_;
  /// Later blocks are preheaders, which lie in no loop that is still to come.
  std::size_t knownBlocks_;
  std::vector<bool> directlyUsed_;
  /// By register: the block that defines it, the last loop that read it from outside, and how
  /// often.
  std::vector<Id> home_;
  std::vector<Id> countedIn_;
  std::vector<std::uint32_t> uses_;
  Renaming renaming_;

  Id loop_ = 0;
  Block* header_ = nullptr;
  /// The header's dominator, or the block split off the edge from there.
  Block* preheader_ = nullptr;
  bool needsSplit_ = false;
  /// By class.
  std::vector<int> room_;
  std::vector<const Instruction*> hoisted_;
};

} // namespace

void hoistInvariants(Function& function, const FlowGraph& graph) {
  if (!graph.loops().empty())
    Hoister(function, graph).run();
}

} // namespace nj
