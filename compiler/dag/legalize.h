// Rebuilds a DAG so that every integer is a word or a half word, and every operation is one that
// the target selects. Vectors are legal already: the builder has seen to that.
#pragma once

#include "compiler/dag/lowering.h"
#include "compiler/dag/words.h"

#include <functional>

namespace nj::dag {

/// How the top word of a narrow value is filled when it is written to a register.
enum class Extension : std::uint8_t { None, Zero, Sign };

class Legalizer {
public:
  Legalizer(const Lowering& lowering, unsigned wordBits, Dag& output,
            std::function<SymbolUse(std::string_view)> runtimeSymbol);

  /// Resets the output and fills it.
  void run(Dag& input);
  /// The words, or the one float or vector, that a value of the input has become.
  Words wordsOf(Value value) const;

  /// The legal type of the parts that a value of this type becomes, and how many there are.
  Type partOf(Type type) const {
    if (!isInWords(type))
      return type;
    return type.bits() <= half_.word().bits() ? half_.word() : whole_.word();
  }
  unsigned partsOf(Type type) const { return isInWords(type) ? whole_.wordsFor(type.bits()) : 1; }

  /// The least alignment in bytes that the selector needs for an integer access of this size.
  unsigned neededAlignment(unsigned bytes) const;

  /// The function has Tables::strictAlignmentFeature.
  bool alignsStrictly = true;
  /// By register: what its writer knew. It carries known bits from block to block.
  std::vector<KnownBits> registerFacts;

private:
  /// What the users of a node would like, if it is a load.
  struct Votes {
    /// Positive for a sign extension.
    int sign = 0;
    /// One of them extends it beyond a half word.
    bool isWidened = false;
  };

  static bool isInWords(Type type) { return type.isInteger() || type == Type::floating(128); }
  WordMath& mathFor(unsigned bits) { return bits <= half_.word().bits() ? half_ : whole_; }

  // legalize.cpp
  void voteOnExtensions(const Dag& input);
  Words legalize(const Node& node);
  /// With every bit defined of the parts that an integer of `bits` has; by default of its own.
  Words extended(Value value, bool isSigned, unsigned bits = 0);
  Value single(Value value) const { return mapped_[value->id][value.result()]; }
  Words runtimeCall(RuntimeFunction function, const Words& arguments, unsigned resultWords);
  Words readRegister(const Node& node);
  void writeRegister(const Node& node);
  Value copy(const Node& node);
  Words copyEffect(const Node& node);

  // legalize_integer.cpp
  Words arithmetic(const Node& node);
  Words fromCount(Value count, unsigned bits);
  Words sum(const Node& node);
  Words multiplyHigh(const Node& node);
  Words divide(const Node& node);
  Words rotate(const Node& node);
  Value compare(const Node& node);

  // legalize_float.cpp
  Value floatCompare(const Node& node);
  Value toFloat(const Node& node);
  Value unsignedToFloat(Type type, Value word);
  Words fromFloat(const Node& node);
  Value floatToUnsigned(Value value);
  Value selectFloat(Value condition, Value ifTrue, Value ifFalse);
  Value floatFromWords(Type type, const Words& words);
  Words wordsOfFloat(Value value);

  // legalize_memory.cpp
  bool suitsFloatRegisters(Type type, Access access) const;
  Words load(const Node& node);
  void store(const Node& node);

  const Lowering& lowering_;
  Dag& dag_;
  WordMath whole_;
  /// The same, if the target has no half words.
  WordMath half_;
  std::function<SymbolUse(std::string_view)> runtimeSymbol_;
  /// By input node: its words, or one value for each of its results.
  std::vector<const Value*> mapped_;
  /// By input node.
  std::vector<Votes> votes_;
};

} // namespace nj::dag
