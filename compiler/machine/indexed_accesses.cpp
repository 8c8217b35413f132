// Folds the addition of a constant to a pointer into a load or store that writes its base back.
// That pays only if the old pointer dies there, so later accesses are moved over to the new one.
#include "compiler/machine/passes.h"
#include "compiler/machine/ssa.h"

namespace nj {
namespace {

constexpr unsigned mostRebased = 8;

class Indexer {
public:
  Indexer(Function& function, const MachineHooks& hooks)
      : function_(function), hooks_(hooks), useCounts_(countUses(function)),
        users_(function.registerLimit()), phiOf_(function.registerLimit()) {
    for (const Block* block : function.layout)
      for (Instruction* at = block->first; at != nullptr && at->opcode == generic::Phi;
           at = at->next)
        phiOf_[at->operand(0).id] = at;
  }

  void run(const Block& block) {
    additions_.clear();
    bool accesses = false;
    std::uint32_t position = 0;
    for (Instruction* at = block.firstAfterPhis(); at != nullptr; at = at->next) {
      at->mark = position++;
      if (at->has(property::Loads | property::Stores))
        accesses = true;
      else if (at->has(property::CanSetFlags) && hooks_.addedConstant(*at) &&
               onlyComputes(function_.target, *at) && at->operand(1).isRegister())
        additions_.push_back(at);
    }
    if (!accesses || additions_.empty())
      return;
    listUsers(block);
    for (Instruction* addition : additions_)
      if (diesHere(*addition) && (foldIntoOldBase(*addition) || foldIntoNewBase(*addition)))
        addition->block->remove(addition);
  }

private:
  /// A register's uses in one block, as a list through `links_` from the last.
  struct Users {
    const Block* block = nullptr;
    Instruction* first = nullptr;
    std::uint32_t last = 0;
    std::uint32_t count = 0;
  };
  struct Link {
    Instruction* user;
    std::uint32_t earlier;
  };

  void listUsers(const Block& block) {
    links_.assign(1, {});
    for (Instruction* at = block.firstAfterPhis(); at != nullptr; at = at->next) {
      for (const Operand& operand : at->operands()) {
        if (!operand.isUse())
          continue;
        Users& users = users_[operand.id];
        if (users.block != &block)
          users = {&block, at};
        links_.push_back({at, users.last});
        users.last = static_cast<std::uint32_t>(links_.size() - 1);
        ++users.count;
      }
    }
  }

  /// Whether the old pointer is unlikely to be needed after the block.
  bool diesHere(const Instruction& addition) const {
    const Register base = addition.operand(1).id;
    const Instruction* phi = phiOf_[base];
    constexpr unsigned mostOperands = 33;
    if (phi != nullptr && phi->operandCount <= mostOperands)
      for (const Operand& operand : phi->operands())
        if (operand.isUse() && operand.id == addition.operand(0).id)
          return true;
    return users_[base].count == useCounts_[base];
  }

  Instruction* firstUser(const Instruction& addition) const {
    const Users& users = users_[addition.operand(0).id];
    return users.block == addition.block ? users.first : nullptr;
  }

  /// The offset, if `user` is still there and reads `base` only as its address.
  std::optional<std::int64_t> offsetFrom(const Instruction& user, Register base) const {
    const auto access = hooks_.offsetAccess(user);
    if (!access || user.block == nullptr || user.condition != always ||
        !access->base->isRegister() || access->base->id != base || user.operand(0).id == base)
      return std::nullopt;
    return *access->offset;
  }

  bool replace(Instruction& access, std::int64_t offset, const Instruction& addition) {
    Instruction* indexed =
        hooks_.withWriteBack(function_, access, addition.operand(1).id, offset,
                             addition.operand(0).id, *hooks_.addedConstant(addition));
    if (indexed == nullptr)
      return false;
    indexed->isVolatile = access.isVolatile;
    indexed->alignmentLog = access.alignmentLog;
    access.block->insert(&access, indexed);
    access.block->remove(&access);
    return true;
  }

  bool foldIntoOldBase(const Instruction& addition) {
    const Register base = addition.operand(1).id;
    const std::int64_t step = *hooks_.addedConstant(addition);
    const Instruction* needsSum = firstUser(addition);
    std::array<Instruction*, mostRebased> later{};
    unsigned laterCount = 0;
    for (std::uint32_t link = users_[base].last; link != 0; link = links_[link].earlier) {
      Instruction& user = *links_[link].user;
      if (&user == &addition)
        continue;
      const auto offset = offsetFrom(user, base);
      if (!offset)
        return false;
      if ((needsSum == nullptr || user.mark < needsSum->mark) && replace(user, *offset, addition)) {
        for (const Instruction* rebased : std::span(later).first(laterCount)) {
          const OffsetAccess access = *hooks_.offsetAccess(*rebased);
          access.base->id = addition.operand(0).id;
          *access.offset -= step;
        }
        return true;
      }
      if (laterCount == mostRebased || !hooks_.canReach(user, *offset - step))
        return false;
      later[laterCount++] = &user;
    }
    return false;
  }

  bool foldIntoNewBase(const Instruction& addition) {
    Instruction* user = firstUser(addition);
    return user != nullptr && offsetFrom(*user, addition.operand(0).id) == 0 &&
           links_[users_[addition.operand(1).id].last].user->mark < user->mark &&
           replace(*user, *hooks_.addedConstant(addition), addition);
  }

  Function& function_;
  const MachineHooks& hooks_;
  /// By register.
  std::vector<std::uint32_t> useCounts_;
  std::vector<Users> users_;
  std::vector<const Instruction*> phiOf_;
  std::vector<Link> links_;
  std::vector<Instruction*> additions_;
};

} // namespace

void formIndexedAccesses(Function& function, const MachineHooks& hooks) {
  Indexer indexer(function, hooks);
  for (const Block* block : function.layout)
    indexer.run(*block);
}

} // namespace nj
