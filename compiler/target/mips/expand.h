// Takes apart the composite instructions that the code generator and the assembler have in common:
// constants, and whatever passes through HI and LO.
#pragma once

#include "compiler/target/mips/encoder.h"

namespace nj::mips {

/// Room for the longest: a constant of 64 bits, and its move to a floating-point register.
class Expansion {
public:
  void add(const Word& word) { words_.at(size_++) = word; }
  std::size_t size() const { return size_; }
  const Word* begin() const { return words_.data(); }
  const Word* end() const { return words_.data() + size_; }
  const Word& back() const { return words_[size_ - 1]; }

private:
  std::array<Word, 7> words_;
  std::size_t size_ = 0;
};

/// Uses no register but `to`.
Expansion loadConstant(Register to, std::int64_t value, bool hasBitFields = true);

/// One of the rows from LI to LI_D. The last two overwrite $at.
Expansion expand(const Word& composite);

/// The instruction that leaves a composite's result in HI or LO, or 0.
Opcode producerOf(Opcode composite);

} // namespace nj::mips
