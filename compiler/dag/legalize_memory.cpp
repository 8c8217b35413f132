// Loads and stores of any size and alignment, as little-endian accesses that the target has.

#include "compiler/dag/legalize.h"

#include <algorithm>

namespace nj::dag {
namespace {

/// Calls visit(offset, access) for each piece, in order of address. None crosses a word of the
/// value.
template <typename Visit>
void forEachPiece(Access whole, unsigned wordBytes, bool strict, Visit visit) {
  const unsigned bytes = (whole.bits + 7) / 8;
  for (unsigned offset = 0; offset < bytes;) {
    Access piece = whole;
    piece.alignmentLog = std::min<int>(whole.alignmentLog, std::countr_zero(offset));
    unsigned size = std::bit_floor(std::min(bytes - offset, wordBytes));
    if (strict)
      size = std::min<std::uint64_t>(size, std::uint64_t{1} << piece.alignmentLog);
    piece.bits = size * 8;
    visit(offset, piece);
    offset += size;
  }
}

/// Float registers are loaded and stored in aligned 32-bit steps.
bool suitsFloatRegisters(Access access) {
  return access.alignmentLog >= 2;
}

} // namespace

Words Legalizer::load(const Node& node) {
  const Type type = node.type();
  const Value address = single(node.operand(1));
  if (type.isFloat() && suitsFloatRegisters(node.access()))
    return {dag_.load(type, address, node.access())};
  const unsigned wordBytes = math_.word().bits() / 8;
  Words words;
  forEachPiece(node.access(), wordBytes, alignsStrictly, [&](unsigned offset, Access piece) {
    piece.signExtends = signVotes_[node.id] > 0 && offset * 8 + piece.bits == type.bits() &&
                        piece.bits < wordBytes * 8;
    const Value loaded = dag_.load(math_.word(), dag_.binary(Op::Add, address, offset), piece);
    if (const unsigned position = offset % wordBytes * 8; position == 0)
      words.push_back(loaded);
    else
      words.back() = dag_.binary(Op::Or, words.back(), dag_.binary(Op::Shl, loaded, position));
  });
  if (type.isFloat())
    return {floatFromWords(type, words)};
  return words;
}

void Legalizer::store(const Node& node) {
  const Value value = node.operand(1);
  const Value address = single(node.operand(2));
  Words words = value.bits() % 8 != 0 ? extended(value, false) : wordsOf(value);
  if (value.type().isFloat()) {
    const bool cameFromWords = words[0].is(Op::Bitcast);
    if (suitsFloatRegisters(node.access()) && !cameFromWords) {
      dag_.store(words[0], address, node.access());
      return;
    }
    words = wordsOfFloat(words[0]);
  } else if (suitsFloatRegisters(node.access()) && value.is(Op::Bitcast)) {
    dag_.store(single(value[0]), address, node.access());
    return;
  }
  const unsigned wordBytes = math_.word().bits() / 8;
  forEachPiece(node.access(), wordBytes, alignsStrictly, [&](unsigned offset, Access piece) {
    const unsigned position = offset % wordBytes * 8;
    const Value word = words[offset / wordBytes];
    const Value part = position == 0 ? word : dag_.binary(Op::LShr, word, position);
    dag_.store(part, dag_.binary(Op::Add, address, offset), piece);
  });
}

} // namespace nj::dag
