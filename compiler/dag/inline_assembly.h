// Inline assembly on its way through the DAG.
//
// An InlineAssembly node has the pieces that go into registers as its operands. A node has few
// results, so each piece that comes out is an AssemblyResult node of its own, right after it.
#pragma once

#include "compiler/dag/node.h"
#include "compiler/target/inline_assembly_hooks.h"

#include <deque>

namespace nj::dag {

class Selector;

/// The payload of an InlineAssembly node.
struct AssemblyPlan {
  /// The payload of an AssemblyResult node.
  struct Result {
    /// Its place among `operands`, unless it comes from the flags.
    unsigned operand;
    Condition condition;
    ClassId registerClass;
    /// Where the program wants it. Selection, which goes backwards, sets this first.
    Register wanted = noRegister;
  };

  const InlineAssemblyHooks& hooks;
  Opcode opcode;
  /// Those of the instruction, with noRegister for each virtual register.
  std::vector<Operand> operands = {};
  /// For each of the node's operands but the chain: its place among those.
  std::vector<unsigned> inputs = {};
  std::deque<Result> results = {};
};

/// For both kinds of node.
void selectInlineAssembly(Selector& selector, const Node& node);

} // namespace nj::dag
