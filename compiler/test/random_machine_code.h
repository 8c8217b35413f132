// Seeded ARM code in SSA form with all that makes allocation hard: cycles with several entries,
// computed gotos, phis that swap, calls, ties, early defs, and singles within doubles.
#pragma once

#include "compiler/machine/function.h"
#include "compiler/target/arm/instructions.h"

#include <random>

namespace nj::arm {

class RandomMachineCode {
public:
  /// Half of the `variables` change from block to block, and the others are set in the entry.
  RandomMachineCode(Function& function, unsigned seed, unsigned blocks, unsigned variables)
      : function_(function), random_(seed), changing_(variables / 2) {
    function.reset("random");
    function.arguments = unitsOf(R0);
    function.frame.addSlot({Slot::Kind::Local, 16, 8});
    for (unsigned i = 0; i < blocks; ++i)
      function.layout.push_back(function.addBlock());
    for (Block* block : function.layout)
      addEdges(*block);
    for (Block* block : function.layout) {
      block_ = block;
      block->id == 0 ? defineAll(variables) : addPhis();
      for (unsigned count = pick(12); count != 0; --count)
        addWork();
      addTerminators();
      leaving_.emplace_back(current_.begin(), current_.begin() + changing_);
    }
    for (const Block* block : function.layout)
      fillPhis(*block);
  }

private:
  unsigned pick(std::size_t count) { return random_() % count; }
  static ClassId classOf(unsigned variable) { return variable % 4 < 2 ? 0 : variable % 4 - 1; }
  unsigned pickVariable(ClassId wanted, std::size_t count) {
    unsigned variable = pick(count);
    while (classOf(variable) != wanted)
      variable = pick(count);
    return variable;
  }
  Operand any(ClassId wanted) { return use(current_[pickVariable(wanted, current_.size())]); }
  Instruction& add(Opcode opcode, std::initializer_list<Operand> operands) {
    return *block_->append(function_.make(opcode, operands));
  }
  /// Its defs are given as classes, and become the values of some variables.
  Instruction& define(Opcode opcode, std::initializer_list<Operand> operands) {
    Instruction& made = add(opcode, operands);
    for (Operand& operand : made.operands())
      if (operand.isDef)
        operand.id = current_[pickVariable(operand.id, changing_)] =
            function_.addRegister(operand.id);
    return made;
  }

  void addEdges(Block& block) {
    const std::size_t count = function_.blocks.size();
    block.frequency = 1 << pick(8);
    if (block.id + 1 == count)
      return;
    block.addSuccessor(function_.blocks[block.id + 1], 0.5);
    for (unsigned more = pick(8) == 0 ? 3 : pick(2); more != 0; --more) {
      const std::size_t near = std::max(block.id + pick(12), 6U) - 5;
      block.addSuccessor(function_.blocks[std::min(near, count - 1)], 0.25);
    }
  }

  void defineAll(unsigned variables) {
    const Register argument = function_.addRegister(Core);
    add(generic::Copy, {def(argument), use(R0)});
    for (unsigned i = 0; i < variables; ++i) {
      const Register reg = current_.emplace_back(function_.addRegister(classOf(i)));
      const std::array<Opcode, 3> literals = {LDRlit, VLDRSlit, VLDRDlit};
      const std::array<Opcode, 3> loads = {LDRi, VLDRS, VLDRD};
      if (pick(3) == 0)
        add(literals[classOf(i)], {def(reg), immediate(i)});
      else
        add(loads[classOf(i)], {def(reg), use(argument), immediate(0)});
    }
  }

  void addPhis() {
    for (unsigned i = 0; i < changing_; ++i) {
      std::vector<Operand> operands = {def(current_[i] = function_.addRegister(classOf(i)))};
      for (const Block* predecessor : block_->predecessors)
        operands.insert(operands.end(), {use(noRegister), blockOperand(predecessor->id)});
      block_->append(function_.make(generic::Phi, operands));
    }
  }

  void fillPhis(const Block& block) {
    const Instruction* phi = block.first;
    for (unsigned variable = 0; phi->opcode == generic::Phi; phi = phi->next, ++variable)
      for (unsigned i = 1; i < phi->operandCount; i += 2)
        phi->operand(i).id = leaving_[phi->operand(i + 1).id][variable];
  }

  void addWork() {
    switch (pick(12)) {
    case 0:
      add(generic::Copy, {def(R0), any(Core)});
      add(generic::Copy, {def(R1), any(Core)});
      add(BLX, {any(Core), clobbers(description.callClobbered), use(R0), use(R1), def(R0)});
      define(generic::Copy, {def(Core), use(R0)});
      break;
    case 1:
      define(UMLAL, {def(Core), def(Core), any(Core), any(Core), any(Core), any(Core)});
      break;
    case 2:
      define(STRpost, {def(Core), any(Core), any(Core), immediate(4)});
      break;
    case 3:
      add(CMPri, {any(Core), immediate(0)});
      define(MOVr, {def(Core), any(Core), tiedUse(any(Core).id, 0)}).condition = EQ;
      break;
    case 4:
      define(VMLAD, {def(Double), any(Double), any(Double), any(Double)});
      break;
    case 5:
      define(VCVTSD, {def(Single), any(Double)});
      break;
    case 6:
      add(VSTRS, {any(Single), any(Core), immediate(0)});
      break;
    case 7:
      define(ADDri, {def(Core), slotOperand(0), immediate(std::int64_t{4} * pick(4))});
      break;
    case 8:
    case 9: {
      const auto registerClass = static_cast<ClassId>(pick(3));
      std::swap(current_[pickVariable(registerClass, changing_)],
                current_[pickVariable(registerClass, changing_)]);
      define(generic::Copy, {def(registerClass), any(registerClass)});
      break;
    }
    default:
      define(ADDrr, {def(Core), any(Core), any(Core)});
    }
  }

  void addTerminators() {
    const std::vector<Successor>& edges = block_->successors;
    if (edges.empty()) {
      add(generic::Copy, {def(R0), any(Core)});
      add(RET, {use(R0)});
    } else if (edges.size() > 2) {
      for (const Successor& edge : edges)
        edge.block->addressSymbol = edge.block->id;
      add(BX, {any(Core)});
    } else {
      if (edges.size() == 2) {
        add(CMPrr, {any(Core), any(Core)});
        add(B, {blockOperand(edges[1].block->id)}).condition = LT;
      }
      add(B, {blockOperand(edges[0].block->id)});
    }
  }

  Function& function_;
  std::mt19937 random_;
  unsigned changing_;
  Block* block_ = nullptr;
  /// The register of each variable: now, and at the end of each block.
  std::vector<Register> current_;
  std::vector<std::vector<Register>> leaving_;
};

} // namespace nj::arm
