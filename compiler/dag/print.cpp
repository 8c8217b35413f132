#include "compiler/dag/dag.h"

namespace nj::dag {
namespace {

std::string nameOf(Type type) {
  if (type.bits() == 0)
    return type == Type::chain() ? "chain" : "glue";
  if (type.isVector())
    return std::to_string(type.lanes()) + "x" + nameOf(type.lane());
  return (type.isFloat() ? "f" : "i") + std::to_string(type.bits());
}

std::string nameOf(Value value) {
  if (value.isConstant())
    return std::to_string(signExtend(value.constant(), value.bits()));
  return "t" + std::to_string(value->id) +
         (value.result() == 0 ? "" : "." + std::to_string(value.result()));
}

std::string payloadOf(const Node& node) {
  constexpr std::array relations = {"eq",  "ne",  "ult", "uge", "ule",
                                    "ugt", "slt", "sge", "sle", "sgt"};
  switch (node.op) {
  case Op::Compare:
  case Op::CompareWords:
  case Op::CompareLanes:
    return relations.at(node.payload);
  case Op::Load:
  case Op::Store:
    return std::to_string(node.access().bits) + (node.access().signExtends ? " signed" : "");
  case Op::Call:
  case Op::TailCall:
  case Op::Return:
  case Op::InlineAssembly:
  case Op::AssemblyResult:
    return "";
  default:
    return node.payload == 0 ? "" : std::to_string(static_cast<std::uint32_t>(node.payload));
  }
}

} // namespace

std::string print(const Dag& dag) {
  constexpr std::array names = {
#define OP(NAME) #NAME,
#include "compiler/dag/ops.def"
#undef OP
  };
  std::string text;
  for (const Node* node : dag.nodes()) {
    if (!node->isLive() || node->op == Op::Constant)
      continue;
    text += "  t" + std::to_string(node->id) + ":";
    for (unsigned i = 0; i < node->results->count; ++i)
      text += " " + nameOf(node->results->types[i]);
    text += std::string(" = ") + names.at(static_cast<unsigned>(node->op));
    if (const std::string payload = payloadOf(*node); !payload.empty())
      text += "[" + payload + "]";
    for (const Value operand : node->operands())
      text += " " + nameOf(operand);
    text += "\n";
  }
  return text;
}

} // namespace nj::dag
