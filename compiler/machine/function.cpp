#include "compiler/machine/function.h"

#include "compiler/support/error.h"

namespace nj {

Instruction* Block::insert(Instruction* position, Instruction* instruction) {
  instruction->block = this;
  instruction->next = position;
  instruction->previous = position != nullptr ? position->previous : last;
  (instruction->previous != nullptr ? instruction->previous->next : first) = instruction;
  (position != nullptr ? position->previous : last) = instruction;
  return instruction;
}

Instruction* Block::remove(Instruction* instruction) {
  (instruction->previous != nullptr ? instruction->previous->next : first) = instruction->next;
  (instruction->next != nullptr ? instruction->next->previous : last) = instruction->previous;
  instruction->block = nullptr;
  return instruction->next;
}

Instruction* Block::firstTerminator() const {
  Instruction* found = nullptr;
  for (Instruction* at = last; at != nullptr && at->has(property::Terminator); at = at->previous)
    found = at;
  return found;
}

Instruction* Block::firstAfterPhis() const {
  Instruction* at = first;
  while (at != nullptr && at->opcode == generic::Phi)
    at = at->next;
  return at;
}

void Block::addSuccessor(Block* successor, float probability) {
  // The shorter list tells whether the edge exists, which keeps a huge switch linear.
  const std::vector<Block*>& others = successor->predecessors;
  if (successors.size() <= others.size() || std::ranges::count(others, this) != 0) {
    if (const auto edge = std::ranges::find(successors, successor, &Successor::block);
        edge != successors.end()) {
      edge->probability += probability;
      return;
    }
  }
  successors.push_back({successor, probability});
  successor->predecessors.push_back(this);
}

void Block::removeSuccessor(Block* successor) {
  std::erase_if(successors, [&](const Successor& edge) { return edge.block == successor; });
  std::erase(successor->predecessors, this);
}

std::uint8_t Frame::addState(const FrameState& state) {
  auto found = std::ranges::find(states, state);
  if (found == states.end())
    found = states.insert(found, state);
  require(states.size() < 256, "a frame has few states");
  return static_cast<std::uint8_t>(found - states.begin() + 1);
}

void Function::reset(std::string newName) {
  name = std::move(newName);
  stage = Stage::Ssa;
  hasKillFlags = false;
  optimiseForSize = false;
  blocks.clear();
  layout.clear();
  registerClasses.clear();
  jumpTables.clear();
  constants.clear();
  assemblies.clear();
  locations.resize(1);
  location = 0;
  frame = {};
  arguments = 0;
  reserved = target.reserved;
  arena_.reset();
}

Block* Function::addBlock() {
  if (blocks.size() == blockPool_.size())
    blockPool_.push_back(std::make_unique<Block>());
  Block& block = *blockPool_[blocks.size()];
  block.successors.clear();
  block.predecessors.clear();
  block = {.id = static_cast<std::uint32_t>(blocks.size()),
           .successors = std::move(block.successors),
           .predecessors = std::move(block.predecessors)};
  return blocks.emplace_back(&block);
}

std::uint32_t Function::addConstant(const PooledConstant& constant) {
  constexpr std::ptrdiff_t mostSearched = 256;
  auto found = std::find(constants.end() - std::min(std::ssize(constants), mostSearched),
                         constants.end(), constant);
  if (found == constants.end())
    found = constants.insert(found, constant);
  return static_cast<std::uint32_t>(found - constants.begin());
}

Instruction* Function::make(Opcode opcode, std::span<const Operand> operands) {
  auto* instruction = arena_.make<Instruction>();
  instruction->opcode = opcode;
  instruction->location = location;
  instruction->row = &target.instructions[opcode];
  instruction->operandCount = static_cast<std::uint32_t>(operands.size());
  instruction->first = arena_.make<Operand>(operands.size());
  std::ranges::copy(operands, instruction->first);
  const auto& rows = instruction->row->operands;
  for (std::size_t i = 0; i < std::min(rows.size(), operands.size()); ++i) {
    if (rows[i].tiedTo >= 0)
      instruction->first[i].tiedTo = rows[i].tiedTo;
    if (rows[i].early)
      instruction->first[i].isEarly = true;
  }
  return instruction;
}

Instruction* Function::clone(const Instruction& original) {
  Instruction* copy = make(original.opcode, original.operands());
  Operand* operands = copy->first;
  *copy = original;
  copy->first = operands;
  copy->previous = copy->next = nullptr;
  copy->block = nullptr;
  return copy;
}

bool Function::canSplitEdge(const Block* from) const {
  return !from->last->has(property::IndirectBranch) ||
         std::ranges::count(from->last->operands(), Operand::Kind::JumpTable, &Operand::kind) != 0;
}

void Function::redirect(Block* from, Block* old, Block* to) {
  for (Instruction* at = from->firstTerminator(); at != nullptr; at = at->next) {
    for (Operand& operand : at->operands()) {
      if (operand.kind == Operand::Kind::Block && operand.id == old->id)
        operand.id = to->id;
      else if (operand.kind == Operand::Kind::JumpTable)
        std::ranges::replace(jumpTables[operand.id], old->id, to->id);
    }
  }
  const float probability =
      std::ranges::find(from->successors, old, &Successor::block)->probability;
  from->removeSuccessor(old);
  from->addSuccessor(to, probability);
}

Block* Function::splitEdge(Block* from, Block* to) {
  Block* middle = layout.emplace_back(addBlock());
  redirect(from, to, middle);
  middle->frequency = from->frequency * from->successors.back().probability;
  middle->append(make(target.branch, {blockOperand(to->id)}));
  middle->addSuccessor(to, 1);
  for (Instruction* phi = to->first; phi != nullptr && phi->opcode == generic::Phi; phi = phi->next)
    for (Operand& operand : phi->operands())
      if (operand.kind == Operand::Kind::Block && operand.id == from->id)
        operand.id = middle->id;
  return middle;
}

} // namespace nj
