// Integer arithmetic of any width, in machine words.
//
// A number is its words, lowest first. The bits of the top word beyond the number's width may be
// anything, so narrow arithmetic needs no masking; an operation that would see them extends first,
// and the combiner drops that extension where known bits show it to be there already.
#pragma once

#include "compiler/dag/dag.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace nj::dag {

using Words = llvm::SmallVector<Value, 4>;

class WordMath {
public:
  WordMath(Dag& dag, const Repertoire& repertoire, unsigned wordBits)
      : dag_(dag), repertoire_(repertoire), word_(Type::integer(wordBits)), size_(wordBits) {}

  Type word() const { return word_; }
  unsigned wordsFor(unsigned bits) const { return (bits + size_ - 1) / size_; }
  bool has(Op op) const { return repertoire_.has(op, word_); }
  Value constant(std::uint64_t value) { return dag_.constant(word_, value); }

  /// A number of `bits` bits, with every bit of `count` words defined; by default of those it has.
  Words extend(Words number, unsigned bits, bool isSigned, unsigned count = 0);

  // These treat all bits of all words as the number.
  Words add(const Words& a, const Words& b);
  Words subtract(const Words& a, const Words& b);
  /// Two words each, as one operation; nothing if `product` is not that of two words.
  std::optional<Words> addToProduct(const Words& product, Words addend);
  Words multiply(const Words& a, const Words& b);
  /// Shl, LShr or AShr.
  Words shift(Op op, const Words& number, unsigned amount);
  Words shift(Op op, const Words& number, Value amount);
  Words bitwise(Op op, const Words& a, const Words& b);
  Words select(Value condition, const Words& a, const Words& b);
  Value compare(Relation relation, Words a, Words b);

  // These take a number of `bits` bits.
  Value leadingZeros(const Words& number, unsigned bits, bool zeroIsUndefined);
  Value trailingZeros(Words number, unsigned bits, bool zeroIsUndefined);
  Value popCount(const Words& number, unsigned bits);
  Words reverse(const Words& number, unsigned bits, bool everyBit);

  /// Whether all words above the first only repeat its sign, or are zero.
  bool fitsOneWord(const Words& number, bool isSigned);

private:
  Words carryChain(Op plain, const Words& a, const Words& b);
  void compareCarries(Op plain, const Words& a, const Words& b, Words& result);
  Words wideProduct(Op op, Value a, Value b);
  Words shiftPair(Op op, const Words& number, Value amount);
  /// The word that a shift by less than a word makes of `own` and the bits of its neighbour.
  Value funnel(bool left, Value own, Value neighbour, Value amount);
  Value compareByWord(Relation relation, const Words& a, const Words& b);
  Value signOf(Value word) { return dag_.binary(Op::AShr, word, size_ - 1); }

  Dag& dag_;
  const Repertoire& repertoire_;
  Type word_;
  unsigned size_;
};

} // namespace nj::dag
