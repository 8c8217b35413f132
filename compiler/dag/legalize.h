// Rebuilds a DAG so that every integer is one word and every operation is one that the target
// selects.
#pragma once

#include "compiler/dag/lowering.h"
#include "compiler/dag/words.h"
#include "compiler/machine/function.h"

#include <functional>

namespace nj::dag {

/// How the top word of a narrow value is filled when it is written to a register.
enum class Extension : std::uint8_t { None, Zero, Sign };

class Legalizer {
public:
  Legalizer(const Lowering& lowering, unsigned wordBits, Dag& output,
            std::function<SymbolId(std::string_view)> runtimeSymbol);

  /// Resets the output and fills it.
  void run(Dag& input);
  /// The words, or the one float, that a value of the input has become.
  Words wordsOf(Value value) const;

  bool alignsStrictly = true;
  /// By register: what its writer knew. It carries known bits from block to block.
  std::vector<KnownBits> registerFacts;

private:
  void voteOnExtensions(const Dag& input);
  Words legalize(const Node& node);
  Words extended(Value value, bool isSigned, unsigned count = 0);
  Value single(Value value) const { return mapped_[value->id][value.result()]; }
  Words fromCount(Value count, unsigned bits);

  Words arithmetic(const Node& node);
  Words sum(const Node& node);
  Words multiplyHigh(const Node& node);
  Words divide(const Node& node);
  Words rotate(const Node& node);
  Value compare(const Node& node);
  Value floatCompare(const Node& node);
  Words convert(const Node& node);
  Words runtimeCall(RuntimeFunction function, const Words& arguments, unsigned resultWords);
  Value floatFromWords(Type type, const Words& words);
  Words wordsOfFloat(Value value);

  Words readRegister(const Node& node);
  void writeRegister(const Node& node);
  Words load(const Node& node);
  void store(const Node& node);
  Words copyEffect(const Node& node);

  const Lowering& lowering_;
  Dag& dag_;
  WordMath math_;
  std::function<SymbolId(std::string_view)> runtimeSymbol_;
  /// By input node: its words, or one value for each of its results.
  std::vector<const Value*> mapped_;
  /// By input node: positive if most users want it sign-extended.
  std::vector<int> signVotes_;
};

} // namespace nj::dag
