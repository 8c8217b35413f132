#include "compiler/machine/verify.h"

#include "compiler/machine/control_flow.h"
#include "compiler/machine/print.h"
#include "compiler/machine/verify_parts.h"

namespace nj {
namespace {

using Ids = std::vector<std::uint32_t>;

/// Returns whether they were all different.
bool makeSet(Ids& ids) {
  std::ranges::sort(ids);
  const std::size_t before = ids.size();
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids.size() == before;
}

Ids predecessorsOf(const Block& block) {
  Ids ids;
  for (const Block* predecessor : block.predecessors)
    ids.push_back(predecessor->id);
  std::ranges::sort(ids);
  return ids;
}

bool verifyLinks(const Block& block, Findings& findings) {
  const Instruction* previous = nullptr;
  for (const Instruction* at = block.first; at != nullptr; previous = at, at = at->next)
    if (at->previous != previous || at->block != &block)
      break;
  if (previous != block.last || (previous != nullptr && previous->next != nullptr)) {
    findings.add(block, "its list of instructions is broken");
    return false;
  }
  return true;
}

void verifyOrder(const Function& function, const Block& block, Findings& findings) {
  const bool laidOut = function.stage == Function::Stage::LaidOut;
  for (const Instruction* at = block.first; at != nullptr && at->next != nullptr; at = at->next) {
    if (at->next->opcode == generic::Phi && at->opcode != generic::Phi)
      findings.add(*at->next, "a phi must stand at the start of its block");
    if (!at->has(property::Terminator))
      continue;
    if (at->endsFlow())
      findings.add(*at->next, "it follows an unconditional terminator");
    else if (!laidOut && !at->next->has(property::Terminator))
      findings.add(*at->next, "it follows a terminator");
  }
}

/// `next` follows the block in the layout.
void verifyTargets(const Function& function, const Block& block, const Block* next,
                   Findings& findings) {
  Ids targets;
  bool computed = false;
  for (const Instruction* at = block.first; at != nullptr; at = at->next) {
    if (!at->has(property::Terminator))
      continue;
    const std::size_t before = targets.size();
    for (const Operand& operand : at->operands())
      if (operand.kind == Operand::Kind::Block)
        targets.push_back(operand.id);
      else if (operand.kind == Operand::Kind::JumpTable && operand.id < function.jumpTables.size())
        std::ranges::copy(function.jumpTables[operand.id], std::back_inserter(targets));
    computed |= at->has(property::IndirectBranch) && targets.size() == before;
  }
  if (block.last == nullptr || !block.last->endsFlow()) {
    if (function.stage != Function::Stage::LaidOut)
      findings.add(block, "it does not end in an unconditional terminator");
    else if (next == nullptr)
      findings.add(block, "it falls off the end of the function");
    else
      targets.push_back(next->id);
  }

  Ids successors;
  for (const Successor& edge : block.successors) {
    successors.push_back(edge.block->id);
    if (computed && edge.block->addressSymbol != noSymbol)
      targets.push_back(edge.block->id);
  }
  if (!makeSet(successors))
    findings.add(block, "it lists a successor twice");
  makeSet(targets);
  if (targets != successors)
    findings.add(block, "its successors are not the blocks that it goes to");
}

void verifyPhi(const Instruction& phi, const Ids& predecessors, Findings& findings) {
  Ids sources;
  for (unsigned i = 2; i < phi.operandCount; i += 2)
    sources.push_back(phi.operand(i).id);
  std::ranges::sort(sources);
  if (sources != predecessors)
    findings.add(phi, "a phi needs one input for each predecessor");
}

} // namespace

void Findings::add(const Block& block, std::string_view problem) {
  messages.push_back("bb" + std::to_string(block.id) + ": " + std::string(problem));
}

void Findings::add(const Instruction& instruction, std::string_view problem) {
  add(*instruction.block, printInstruction(function_, instruction) + ": " + std::string(problem));
}

void verifyGraph(const Function& function, Findings& findings) {
  if (function.layout.empty() || function.layout[0]->id != 0) {
    findings.messages.emplace_back("the layout must start with bb0");
    return;
  }
  if (!function.layout[0]->predecessors.empty())
    findings.add(*function.layout[0], "the entry must have no predecessors");
  std::vector<bool> exists(function.blocks.size());
  std::vector<Ids> sources(function.blocks.size());
  for (const Block* block : function.layout) {
    if (exists[block->id])
      findings.add(*block, "it is in the layout twice");
    exists[block->id] = true;
    for (const Successor& edge : block->successors)
      sources[edge.block->id].push_back(block->id);
  }
  for (const Block* block : function.blocks) {
    makeSet(sources[block->id]);
    if (!exists[block->id] && !sources[block->id].empty())
      findings.add(*block, "an edge leads to it, but it is not in the layout");
    else if (exists[block->id] && sources[block->id] != predecessorsOf(*block))
      findings.add(*block, "its predecessors are not the blocks that lead to it");
  }
  for (std::size_t index = 0; index < function.layout.size(); ++index) {
    const Block& block = *function.layout[index];
    if (!verifyLinks(block, findings))
      continue;
    verifyOrder(function, block, findings);
    const Block* next = index + 1 < function.layout.size() ? function.layout[index + 1] : nullptr;
    verifyTargets(function, block, next, findings);
  }
}

void verifySsa(const Function& function, Findings& findings) {
  if (function.stage != Function::Stage::Ssa)
    return;
  struct Definition {
    const Block* block = nullptr;
    std::uint32_t position = 0;
  };
  std::vector<Definition> definitions(function.registerClasses.size());
  std::uint32_t position = 0;
  for (const Block* block : function.layout) {
    const Ids predecessors = predecessorsOf(*block);
    for (const Instruction* at = block->first; at != nullptr; at = at->next, ++position) {
      if (at->opcode == generic::Phi)
        verifyPhi(*at, predecessors, findings);
      for (const Operand& operand : at->operands()) {
        if (!operand.isDef || !isVirtual(operand.id))
          continue;
        if (definitions[operand.id - firstVirtual].block != nullptr)
          findings.add(*at, printRegister(function, operand.id) + " has a second def");
        definitions[operand.id - firstVirtual] = {block, position};
      }
    }
  }

  const FlowGraph graph = flowGraphOf(function);
  position = 0;
  for (const Block* block : function.layout)
    for (const Instruction* at = block->first; at != nullptr; at = at->next, ++position)
      for (unsigned i = 0; i < at->operandCount; ++i) {
        const Operand& operand = at->operand(i);
        if (!operand.isUse() || !isVirtual(operand.id))
          continue;
        const bool isPhi = at->opcode == generic::Phi;
        const std::uint32_t reader = isPhi ? at->operand(i + 1).id : block->id;
        const Definition& definition = definitions[operand.id - firstVirtual];
        if (graph.position(reader) == FlowGraph::none)
          continue;
        if (definition.block == nullptr)
          findings.add(*at, printRegister(function, operand.id) + " has no def");
        else if (graph.position(definition.block->id) == FlowGraph::none ||
                 !graph.dominates(definition.block->id, reader) ||
                 (!isPhi && definition.block == block && definition.position >= position))
          findings.add(*at, "the def of " + printRegister(function, operand.id) +
                                " does not dominate it");
      }
}

std::vector<std::string> verifyFunction(const Function& function) {
  Findings findings(function);
  for (const auto part : {verifyGraph, verifyInstructions, verifySsa, verifyLiveness})
    if (findings.messages.empty())
      part(function, findings);
  return std::move(findings.messages);
}

} // namespace nj
