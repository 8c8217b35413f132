// Puts instructions, data and padding into the present section.
#include "compiler/assembler/assembler.h"
#include "compiler/assembler/encoding_comment.h"
#include "compiler/mc/formulas.h"
#include "compiler/mc/layout.h"

#include <algorithm>

namespace nj::assembler {

void Assembler::print(std::string_view line) {
  if (!wantsText())
    return;
  input.spend(2 * line.size());
  printed_.append(line).push_back('\n');
}

void Assembler::printInstruction(std::string_view bytes, std::span<const Fixup> fixups,
                                 std::string_view text) {
  if (!wantsText())
    return;
  std::string line = "\t" + std::string(text);
  if (options.showsEncoding)
    appendEncoding(line, dialect.comment, bytes, fixups, object_);
  print(line);
}

void Assembler::beginInstruction() {
  Section& into = present();
  if (into.type == SHT_NOBITS)
    throw Unsupported("the section " + into.name + " has no contents, so it cannot hold code");
  into.alignment = std::max<std::uint64_t>(into.alignment, dialect.leastInstructionBytes);
  if (!format.codeMarker.empty()) {
    // A section of nothing but data needs no marker, so the first one waited until now.
    if (into.lastMarker.empty() && into.size() != 0) {
      object_.mark(section(), format.dataMarker);
      object_.symbols.back().value = 0;
    }
    object_.mark(section(), format.codeMarker);
  }
  recordLine(*this, true);
}

void Assembler::beginData(bool isZero) {
  const Section& into = present();
  if (into.type == SHT_NOBITS && !isZero)
    throw Unsupported("the section " + into.name + " can hold only zeros");
  if (!into.lastMarker.empty() || (!format.dataMarker.empty() && into.parent != noSection))
    object_.mark(section(), format.dataMarker);
}

void Assembler::emitInstruction(std::string_view bytes, std::span<const Fixup> fixups,
                                std::string_view text) {
  input.spend(64 + 2 * sizeof(Fixup) * fixups.size());
  beginInstruction();
  Section& into = present();
  for (Fixup fixup : fixups) {
    fixup.offset += into.size();
    if (fixup.origin == 0)
      fixup.origin = input.origin();
    into.fixups.push_back(fixup);
  }
  into.bytes += bytes;
  printInstruction(bytes, fixups, text);
}

void Assembler::emitRelaxable(const Sum& value, const Form& brief, const Form& wide,
                              std::string_view text) {
  input.spend(2 * sizeof(Stretch));
  beginInstruction();
  object_.append(section(),
                 {.value = value, .brief = brief, .wide = wide, .origin = input.origin()});
  const Fixup fixup{brief.fieldOffset, value.symbol,     wrappingAdd(value.addend, brief.bias),
                    brief.kind,        brief.fieldBytes, value.minus};
  printInstruction({brief.bytes.data(), brief.size}, {&fixup, 1}, text);
}

void Assembler::emitBytes(std::string_view bytes) {
  if (bytes.empty())
    return;
  input.spend(2 * bytes.size());
  beginData(bytes.find_first_not_of('\0') == std::string_view::npos);
  recordLine(*this, false);
  if (present().type == SHT_NOBITS)
    present().appendZeros(bytes.size());
  else
    present().bytes += bytes;
}

void Assembler::emitData(const Sum& value, unsigned bytes) {
  if (value.isConstant() && value.kind == Fixup::Absolute) {
    if (!fitsEitherWay(value.addend, bytes))
      throw Unsupported("the value " + std::to_string(value.addend) + " does not fit in " +
                        std::to_string(8 * bytes) + " bits");
    return emitBytes({reinterpret_cast<const char*>(&value.addend), bytes});
  }
  format.checkDatum(value.kind, bytes);
  input.spend(2 * sizeof(Fixup));
  beginData(false);
  recordLine(*this, false);
  present().fixups.push_back({present().size(), value.symbol, value.addend, value.kind,
                              static_cast<std::uint8_t>(bytes), value.minus, input.origin()});
  present().appendZeros(bytes);
}

void Assembler::emitStretch(Stretch stretch) {
  using Kind = Stretch::Kind;
  Section& into = present();
  const bool isLeb = stretch.kind == Kind::UnsignedLeb || stretch.kind == Kind::SignedLeb;
  if (stretch.kind == Kind::Alignment && (into.type != SHT_NOBITS || stretch.pattern == 0))
    into.alignment = std::max<std::uint64_t>(into.alignment, stretch.value.addend);
  else
    beginData(stretch.pattern == 0 && !isLeb);
  constexpr std::int64_t largestCount = std::int64_t{1} << 48;
  const std::int64_t number = stretch.value.addend;
  const bool isOffsetKnown = into.stretches.empty() && into.parent == noSection;
  const bool isCount = stretch.value.isConstant() && number >= 0 && number <= largestCount;
  std::uint64_t count = 0;
  if (stretch.kind == Kind::Alignment && isOffsetKnown) {
    count = paddingAt(stretch, into.size());
  } else if (stretch.kind == Kind::Fill && isCount && into.size() <= largestCount) {
    count = number * stretch.patternBytes;
  } else if (stretch.kind == Kind::Advance && isOffsetKnown && isCount &&
             static_cast<std::uint64_t>(number) >= into.size()) {
    count = number - into.size();
  } else if (section() == offsetSection) {
    throw Unsupported("after .struct, a size must be known at this point");
  } else {
    input.spend(2 * sizeof(Stretch));
    stretch.origin = input.origin();
    return object_.append(section(), stretch);
  }
  if (into.type != SHT_NOBITS)
    input.spend(2 * count);
  appendPadding(into, stretch, count, object_);
}

} // namespace nj::assembler
