#include "compiler/regalloc/checker.h"

#include "compiler/machine/control_flow.h"
#include "compiler/machine/print.h"
#include "compiler/regalloc/leave_ssa.h"
#include "compiler/support/error.h"

#include <limits>
#include <optional>
#include <set>

namespace nj {

AllocationChecker::AllocationChecker(const Function& function)
    : function_(function), names_(function.registerLimit()) {
  for (Register reg = 1; reg < function.target.registers.size(); ++reg)
    if ((function.target.registers[reg].units & ~function.arguments) == 0 &&
        !function.target.isConstant(reg))
      onEntry_.emplace_back(reg, names_[reg] = ++nameCount_);
  const FlowGraph graph = flowGraphOf(function);
  for (const FlowGraph::Id id : graph.order())
    nameBlock(*order_.emplace_back(function.blocks[id]));
  for (const Block* block : order_)
    for (const Instruction* phi = block->first; phi->opcode == generic::Phi; phi = phi->next)
      for (unsigned i = 1; i < phi->operandCount; i += 2)
        phis_[{phi->operand(i + 1).id, block->id}].push_back(
            {names_[phi->operand(0).id], names_[phi->operand(i).id]});
  seeThroughConstantPhis();
}

void AllocationChecker::seeThroughConstantPhis() {
  // By name: the repeatable that it always equals, 0 while no input is known, or else `varies`.
  constexpr Name varies = ~Name{0};
  std::vector<Name> constants(nameCount_ + 1, varies);
  std::vector<std::vector<Name>> readers(nameCount_ + 1);
  for (const auto& [key, name] : repeatables_)
    constants[name] = name;
  for (const auto& [edge, renamings] : phis_)
    for (const Renaming& renaming : renamings) {
      constants[renaming.phi] = 0;
      readers[renaming.input].push_back(renaming.phi);
    }
  std::vector<Name> work;
  for (Name name = 1; name <= nameCount_; ++name)
    if (constants[name] != 0)
      work.push_back(name);
  while (!work.empty()) {
    const Name input = work.back();
    work.pop_back();
    for (const Name phi : readers[input])
      if (constants[phi] != varies && constants[phi] != constants[input]) {
        constants[phi] = constants[phi] == 0 ? constants[input] : varies;
        work.push_back(phi);
      }
  }

  const auto resolve = [&](Name& name) {
    name = constants[name] == varies ? name : constants[name];
  };
  for (auto& [instruction, names] : expected_)
    std::ranges::for_each(names, resolve);
  for (auto& [edge, renamings] : phis_)
    for (Renaming& renaming : renamings)
      resolve(renaming.input);
}

AllocationChecker::Name AllocationChecker::nameOfRepeatable(const Instruction& instruction) {
  std::vector<std::int64_t> key = {instruction.opcode,
                                   function_.classOf(instruction.operand(0).id)};
  for (const Operand& operand : instruction.operands().subspan(1))
    key.insert(key.end(), {static_cast<int>(operand.kind), static_cast<int>(operand.reference),
                           operand.id, operand.value});
  return repeatables_.try_emplace(key, ++nameCount_).first->second;
}

void AllocationChecker::nameBlock(const Block& block) {
  for (const Instruction* at = block.first; at != nullptr; at = at->next) {
    const auto isReserved = [&](const Operand& operand) {
      return !isVirtual(operand.id) &&
             (function_.target.registers[operand.id].units & ~function_.reserved) == 0;
    };
    if (at->opcode == generic::Phi) {
      names_[at->operand(0).id] = ++nameCount_;
    } else if (at->opcode == generic::Copy && !isReserved(at->operand(1))) {
      names_[at->operand(0).id] = names_[at->operand(1).id];
    } else if (isRepeatable(function_, *at)) {
      names_[at->operand(0).id] = nameOfRepeatable(*at);
    } else {
      std::vector<Name>& names = expected_[at];
      for (const Operand& operand : at->operands())
        names.push_back(operand.isUse() && !isReserved(operand) ? names_[operand.id] : 0);
      for (unsigned i = 0; i < at->operandCount; ++i)
        if (at->operand(i).isDef)
          names[i] = names_[at->operand(i).id] = ++nameCount_;
      if (at->has(property::Commutes))
        conditions_[at] = at->condition;
    }
  }
}

void AllocationChecker::overwrite(Facts& facts, UnitMask units) const {
  const auto registers = std::ranges::lower_bound(facts, Fact(0, 0));
  const auto lost = [&](const auto& fact) {
    return (function_.target.registers[fact.first].units & units) != 0;
  };
  facts.erase(std::remove_if(registers, facts.end(), lost), facts.end());
}

void AllocationChecker::copy(Facts& facts, Place to, Place from) const {
  const auto at = [&](Place place) {
    return std::ranges::equal_range(facts, place, {}, &Fact::first);
  };
  Facts copied;
  for (const auto& fact : at(from))
    copied.emplace_back(to, fact.second);
  if (to >= 0)
    overwrite(facts, function_.target.registers[to].units);
  const auto old = at(to);
  if (old.size() == copied.size())
    std::ranges::copy(copied, old.begin());
  else
    facts.insert(facts.erase(old.begin(), old.end()), copied.begin(), copied.end());
}

void AllocationChecker::step(Facts& facts, const Instruction& instruction) {
  const auto define = [&](Register reg, Name name) {
    overwrite(facts, function_.target.registers[reg].units);
    facts.emplace(std::ranges::lower_bound(facts, Fact(reg, name)), reg, name);
  };
  const std::span<const Operand> operands = instruction.operands();
  if (const auto found = expected_.find(&instruction); found != expected_.end()) {
    const std::vector<Name>& names = found->second;
    const auto holds = [&](unsigned operand, unsigned name) {
      return names[name] == 0 ||
             std::ranges::binary_search(facts, Fact(operands[operand].id, names[name]));
    };
    const bool commuted =
        instruction.has(property::Commutes) &&
        (instruction.condition == always ? holds(1, 2) && holds(2, 1)
                                         : instruction.condition != conditions_.at(&instruction));
    for (unsigned i = 0; i < operands.size(); ++i)
      if (operands[i].isUse() && !holds(i, commuted && (i == 1 || i == 2) ? 3 - i : i))
        throw InternalError("after allocation, " + printRegister(function_, operands[i].id) +
                            " may hold the wrong value in bb" +
                            std::to_string(instruction.block->id) + " of " + function_.name +
                            ", at: " + printInstruction(function_, instruction));
    for (const Operand& operand : operands)
      if (operand.kind == Operand::Kind::Clobbers)
        overwrite(facts, operand.value);
    for (unsigned i = 0; i < operands.size(); ++i)
      if (operands[i].isDef)
        define(operands[i].id, names[i]);
  } else if (instruction.opcode == generic::Copy) {
    copy(facts, operands[0].id, operands[1].id);
  } else if (isRepeatable(function_, instruction)) {
    define(operands[0].id, nameOfRepeatable(instruction));
  } else {
    const auto slot = std::ranges::find(operands, Operand::Kind::Slot, &Operand::kind);
    require(slot != operands.end(), "the allocator adds only copies, repeats and spill code");
    const Operand& data = *std::ranges::find_if(operands, &Operand::isRegister);
    const Place memory = std::numeric_limits<Place>::min() + slot->id;
    if (data.isDef)
      copy(facts, data.id, memory);
    else
      copy(facts, memory, data.id);
  }
}

AllocationChecker::Facts AllocationChecker::acrossEdge(const Facts& facts, const Block& from,
                                                       const Block& to) const {
  const auto found = phis_.find({from.id, to.id});
  if (found == phis_.end())
    return facts;
  Facts renamed;
  for (const auto& [place, name] : facts) {
    if (std::ranges::count(found->second, name, &Renaming::phi) == 0)
      renamed.emplace_back(place, name);
    for (const Renaming& renaming : found->second)
      if (renaming.input == name)
        renamed.emplace_back(place, renaming.phi);
  }
  std::ranges::sort(renamed);
  return renamed;
}

void AllocationChecker::check() {
  std::vector<std::uint32_t> positions(function_.blocks.size());
  for (std::uint32_t position = 0; position < order_.size(); ++position)
    positions[order_[position]->id] = position;
  // Facts only ever get fewer, so a use that fails on the way would fail at the end too.
  std::vector<std::optional<Facts>> entering(order_.size());
  entering[0] = onEntry_;
  for (std::set<std::uint32_t> work = {0}; !work.empty();) {
    const std::uint32_t position = work.extract(work.begin()).value();
    const Block& block = *order_[position];
    Facts facts = *entering[position];
    for (const Instruction* at = block.first; at != nullptr; at = at->next)
      step(facts, *at);
    for (const Successor& edge : block.successors) {
      Facts arriving = acrossEdge(facts, block, *edge.block);
      std::optional<Facts>& known = entering[positions[edge.block->id]];
      if (known) {
        std::erase_if(arriving,
                      [&](const auto& fact) { return !std::ranges::binary_search(*known, fact); });
        if (arriving.size() == known->size())
          continue;
      }
      known = std::move(arriving);
      work.insert(positions[edge.block->id]);
    }
  }
}

} // namespace nj
