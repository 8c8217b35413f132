#include "compiler/target/arm/literal_pool.h"

#include "compiler/mc/assembly_writer.h"
#include "compiler/target/arm/encoder.h"
#include "compiler/target/arm/object_code.h"

namespace nj::arm {
namespace {

constexpr std::int64_t coreReach = 4092;
constexpr std::int64_t vfpReach = 1020;

} // namespace

unsigned LiteralPool::entryFor(const Literal& literal, std::int64_t load) {
  const std::int64_t base = load + pcAhead;
  const std::int64_t reach = literal.isForVfp ? vfpReach : coreReach;
  while (firstInReach_ < firstWaiting_ && entries_[firstInReach_].offset < base - coreReach)
    ++firstInReach_;
  // Only some two thousand entries fit within reach, which bounds the search.
  for (unsigned i = entries_.size(); i-- > firstInReach_;)
    if (entries_[i].literal == literal &&
        (i >= firstWaiting_ || entries_[i].offset >= base - reach))
      return i;
  std::int64_t& bytes = literal.isForVfp ? vfpBytes_ : coreBytes_;
  std::int64_t& limit = literal.isForVfp ? vfpLimit_ : coreLimit_;
  limit = std::min(limit, base + reach - bytes);
  bytes += literal.bytes;
  entries_.push_back({literal});
  return entries_.size() - 1;
}

unsigned LiteralPool::addLoad(const Literal& literal) {
  const auto offset = static_cast<std::int64_t>(section_.bytes.size()) - 4;
  const Load load{offset, entryFor(literal, offset)};
  if (load.entry < firstWaiting_)
    patch(load);
  else
    loads_.push_back(load);
  return load.entry;
}

std::string LiteralPool::label(unsigned entry) const {
  return ".LCPI" + std::to_string(functionNumber_) + "_" + std::to_string(entry);
}

std::string LiteralPool::originLabel(unsigned entry) const {
  return ".LPC" + std::to_string(functionNumber_) + "_" + std::to_string(entry);
}

void LiteralPool::patch(Load load) {
  const Entry& entry = entries_[load.entry];
  setBits(&section_.bytes[load.offset], offsetBits(entry.literal.isForVfp ? OffsetVfp : Offset12,
                                                   entry.offset - (load.offset + pcAhead)));
}

void LiteralPool::placeEntry(unsigned number) {
  const Literal& literal = entries_[number].literal;
  const std::uint64_t offset = section_.bytes.size();
  entries_[number].offset = static_cast<std::int64_t>(offset);
  if (object_.keepsListing)
    section_.listing.push_back({offset, 0, label(number) + ":"});
  if (literal.symbol != noSymbol) {
    const std::int64_t distance = literal.origin ? entries_[number].offset - *literal.origin : 0;
    section_.fixups.push_back(
        {offset, literal.symbol, literal.value + distance, literal.fixupKind});
  }
  appendWord(section_, static_cast<std::uint32_t>(literal.value));
  if (literal.bytes == 8)
    appendWord(section_, static_cast<std::uint32_t>(literal.value >> 32));
  if (object_.keepsListing)
    listEntry(number);
}

/// Left to itself, the printer would show some numbers as strings, and a distance as a number,
/// which inline assembly between its two ends would make wrong.
void LiteralPool::listEntry(unsigned number) {
  const Literal& literal = entries_[number].literal;
  const auto offset = static_cast<std::uint64_t>(entries_[number].offset);
  if (literal.origin) {
    const Symbol& symbol = object_.symbols[literal.symbol];
    const std::string origin = "(" + originLabel(number) + "+8)";
    const std::string fromOrigin = "+(.-" + origin + ")";
    std::string text = "\t.long\t" + symbolExpression(symbol.name, literal.value);
    if (literal.fixupKind != Fixup::Relative)
      text.append(object_.emitter.format().suffixOf(literal.fixupKind)).append(fromOrigin);
    else if (symbol.binding != STB_WEAK)
      text += "-" + origin;
    else // An assembler would work the difference out, though another file may replace the symbol.
      text = "\t.reloc\t., R_ARM_REL32, " + symbolExpression(symbol.name) + "\n\t.long\t" +
             std::to_string(literal.value) + fromOrigin;
    object_.list(sectionId_, offset, std::move(text));
  }
  for (unsigned at = 0; literal.symbol == noSymbol && at < literal.bytes; at += 4)
    section_.listing.push_back(
        {offset + at, 4,
         "\t.long\t" + std::to_string(static_cast<std::uint32_t>(literal.value >> 8 * at))});
}

void LiteralPool::place() {
  if (isEmpty())
    return;
  object_.mark(sectionId_, dataMarker);
  for (const bool vfp : {true, false})
    for (unsigned i = firstWaiting_; i < entries_.size(); ++i)
      if (entries_[i].literal.isForVfp == vfp)
        placeEntry(i);
  for (const Load& load : loads_)
    patch(load);
  loads_.clear();
  firstWaiting_ = entries_.size();
  vfpBytes_ = coreBytes_ = 0;
  vfpLimit_ = coreLimit_ = noLimit;
}

} // namespace nj::arm
