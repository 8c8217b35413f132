// Neighbouring accesses as one wider access, with a byte swap if they are in big-endian order:
// loads whose bytes are put together with Or, and stores of constants or of the pieces of one
// value.
#pragma once

#include "compiler/dag/legalize.h"

namespace nj::dag {

class AccessMerger {
public:
  AccessMerger(Dag& dag, const Legalizer& legalizer, const Lowering& lowering, unsigned wordBits)
      : dag_(dag), legalizer_(legalizer), lowering_(lowering), wordBits_(wordBits) {}

  /// The value of an Or as one load, or else as it is.
  Value load(Value value);
  /// Stores an integer, together with the stores just before it if they suit.
  void store(Value value, Value address, Access access);

private:
  Value joined(Value low, Value high);

  Dag& dag_;
  const Legalizer& legalizer_;
  const Lowering& lowering_;
  const unsigned wordBits_;
};

} // namespace nj::dag
