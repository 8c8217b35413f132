// Loads and stores of any size and alignment, as little-endian accesses that the target has.

#include "compiler/dag/legalize.h"

#include <algorithm>

namespace nj::dag {
namespace {

/// Calls visit(offset, access) for each piece, in order of address. None crosses a word of the
/// value.
template <typename Visit>
void forEachPiece(const Legalizer& legalizer, Access whole, unsigned wordBytes, Visit visit) {
  const unsigned bytes = (whole.bits + 7) / 8;
  for (unsigned offset = 0; offset < bytes;) {
    Access piece = whole;
    piece.alignmentLog = std::min<int>(whole.alignmentLog, std::countr_zero(offset));
    unsigned size = std::bit_floor(std::min(bytes - offset, wordBytes));
    while (legalizer.neededAlignment(size) > std::uint64_t{1} << piece.alignmentLog)
      size /= 2;
    piece.bits = size * 8;
    visit(offset, piece);
    offset += size;
  }
}

Value offsetBy(Dag& dag, Value address, unsigned bytes) {
  return bytes == 0 ? address : dag.binary(Op::Add, address, bytes);
}

} // namespace

unsigned Legalizer::neededAlignment(unsigned bytes) const {
  using enum Lowering::Unaligned;
  const Lowering::Unaligned unaligned = lowering_.tables.unaligned;
  const bool isFree = unaligned == All || (unaligned == Integers ? !alignsStrictly : bytes >= 4);
  return isFree ? 1 : bytes;
}

bool Legalizer::suitsFloatRegisters(Type type, Access access) const {
  return !isInWords(type) &&
         (type.isVector() || std::uint64_t{1} << access.alignmentLog >=
                                 std::min(lowering_.tables.floatAlignment, type.bits() / 8));
}

Words Legalizer::load(const Node& node) {
  const Type type = node.type();
  const Value address = single(node.operand(1));
  if (suitsFloatRegisters(type, node.access()))
    return {dag_.load(type, address, node.access())};
  const Votes votes = votes_[node.id];
  const Type part = mathFor(type.bits()).word();
  const Type loadedType = votes.isWidened ? whole_.word() : part;
  const unsigned wordBytes = whole_.word().bits() / 8;
  Words words;
  forEachPiece(*this, node.access(), wordBytes, [&](unsigned offset, Access piece) {
    piece.signExtends =
        votes.sign > 0 && offset * 8 + piece.bits == type.bits() && piece.bits < loadedType.bits();
    const Value loaded = dag_.load(loadedType, offsetBy(dag_, address, offset), piece);
    if (const unsigned position = offset % wordBytes * 8; position == 0)
      words.push_back(loaded);
    else
      words.back() = dag_.binary(Op::Or, words.back(), dag_.binary(Op::Shl, loaded, position));
  });
  words[0] = dag_.resize(words[0], part);
  if (!isInWords(type))
    return {floatFromWords(type, words)};
  return words;
}

void Legalizer::store(const Node& node) {
  const Value value = node.operand(1);
  const Value address = single(node.operand(2));
  Words words = value.bits() % 8 != 0 ? extended(value, false) : wordsOf(value);
  if (!isInWords(value.type())) {
    const bool cameFromWords = value.type().isFloat() && words[0].is(Op::Bitcast);
    if (suitsFloatRegisters(value.type(), node.access()) && !cameFromWords) {
      dag_.store(words[0], address, node.access());
      return;
    }
    words = wordsOfFloat(words[0]);
  } else if (value.is(Op::Bitcast) && suitsFloatRegisters(value[0].type(), node.access())) {
    dag_.store(single(value[0]), address, node.access());
    return;
  }
  const unsigned wordBytes = whole_.word().bits() / 8;
  forEachPiece(*this, node.access(), wordBytes, [&](unsigned offset, Access piece) {
    const unsigned position = offset % wordBytes * 8;
    const Value word = words[offset / wordBytes];
    const Value part = position == 0 ? word : dag_.binary(Op::LShr, word, position);
    dag_.store(part, offsetBy(dag_, address, offset), piece);
  });
}

} // namespace nj::dag
