#include "compiler/mc/call_frames.h"

#include "compiler/mc/dwarf.h"
#include "compiler/mc/emitter.h"

#include <algorithm>
#include <tuple>

namespace nj {
namespace {

using Kind = FrameStep::Kind;

/// DWARF 5, section 7.24. The last three carry an operand in their low six bits.
enum Operation : std::uint8_t {
  Advance1 = 0x02,
  Advance2 = 0x03,
  Advance4 = 0x04,
  OffsetExtended = 0x05,
  RestoreExtended = 0x06,
  Undefined = 0x07,
  SameValue = 0x08,
  InRegister = 0x09,
  RememberState = 0x0A,
  RestoreState = 0x0B,
  DefineCfa = 0x0C,
  DefineCfaRegister = 0x0D,
  DefineCfaOffset = 0x0E,
  OffsetExtendedSigned = 0x11,
  Advance = 0x40,
  Offset = 0x80,
  Restore = 0xC0,
};
constexpr unsigned smallLimit = 0x40;

/// The parts of a pointer's encoding.
constexpr std::uint8_t relativePointer = 0x10;
constexpr std::uint8_t signedFourBytes = 0x0B;

bool isPresent(const EncodedPointer& pointer) {
  return pointer.encoding != EncodedPointer::omitted;
}

class FrameWriter {
public:
  FrameWriter(Object& object, SectionId section, bool isForUnwinder)
      : object_(object), format_(object.emitter.format()), sectionId_(section),
        section_(object.sections[section]), isForUnwinder_(isForUnwinder) {}

  void write() {
    section_.alignment = std::max<std::uint64_t>(section_.alignment, format_.addressBytes);
    std::vector<const CallFrame*> frames;
    frames.reserve(object_.debug.frames.size());
    for (const CallFrame& frame : object_.debug.frames)
      frames.push_back(&frame);
    // Some unwinders expect an entry to follow its own common entry.
    std::ranges::sort(frames, [this](const CallFrame* left, const CallFrame* right) {
      return std::pair(keyOf(*left), left) < std::pair(keyOf(*right), right);
    });
    std::uint64_t common = 0;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      if (i == 0 || !shareCommonEntry(*frames[i], *frames[i - 1]))
        common = writeCommonEntry(*frames[i]);
      writeEntry(*frames[i], common, i + 1 == frames.size());
    }
  }

private:
  using Key = std::tuple<std::string_view, std::uint8_t, std::uint8_t, bool, bool, std::uint32_t>;

  Key keyOf(const CallFrame& frame) const {
    return {isPresent(frame.personality) ? object_.symbols[frame.personality.symbol].name
                                         : std::string_view(),
            frame.personality.encoding,
            frame.languageData.encoding,
            frame.isSignal,
            frame.isSimple,
            frame.returnColumn};
  }

  bool shareCommonEntry(const CallFrame& left, const CallFrame& right) const {
    return isForUnwinder_
               ? keyOf(left) == keyOf(right)
               : left.isSimple == right.isSimple && left.returnColumn == right.returnColumn;
  }

  void byte(std::uint64_t value) { section_.appendInteger(value, 1); }
  void number(std::uint64_t value) { appendUnsignedLeb(section_.bytes, value); }
  void withRegister(Operation operation, const FrameStep& step) {
    byte(operation);
    number(step.reg);
  }
  std::int64_t dataAlignment() const { return -std::int64_t{format_.addressBytes}; }

  void writeSaved(const FrameStep& step) {
    const std::int64_t factored = step.value / dataAlignment();
    if (factored < 0) {
      withRegister(OffsetExtendedSigned, step);
      appendSignedLeb(section_.bytes, factored);
      return;
    }
    if (step.reg < smallLimit)
      byte(Offset | step.reg);
    else
      withRegister(OffsetExtended, step);
    number(factored);
  }

  void writeStep(const FrameStep& step) {
    switch (step.kind) {
    case Kind::DefineCfa:
      withRegister(DefineCfa, step);
      return number(step.value);
    case Kind::CfaRegister:
      return withRegister(DefineCfaRegister, step);
    case Kind::CfaOffset:
      byte(DefineCfaOffset);
      return number(step.value);
    case Kind::Saved:
      return writeSaved(step);
    case Kind::InRegister:
      withRegister(InRegister, step);
      return number(step.value);
    case Kind::Restore:
      return step.reg < smallLimit ? byte(Restore | step.reg) : withRegister(RestoreExtended, step);
    case Kind::SameValue:
      return withRegister(SameValue, step);
    case Kind::Undefined:
      return withRegister(Undefined, step);
    case Kind::Remember:
      return byte(RememberState);
    case Kind::Recall:
      return byte(RestoreState);
    case Kind::Escape:
      return byte(step.value);
    }
  }

  void advance(std::uint64_t distance) {
    if (distance >= smallLimit) {
      const unsigned bytes = distance <= 0xFF ? 1 : distance <= 0xFFFF ? 2 : 4;
      byte(bytes == 1 ? Advance1 : bytes == 2 ? Advance2 : Advance4);
      section_.appendInteger(distance, bytes);
    } else if (distance != 0) {
      byte(Advance | distance);
    }
  }

  unsigned sizeOf(const EncodedPointer& pointer) const {
    const unsigned width = pointer.encoding & 7;
    return !isPresent(pointer) ? 0 : width == 0 ? format_.addressBytes : 1U << (width - 1);
  }

  void writePointer(const EncodedPointer& pointer) {
    const bool isRelative = (pointer.encoding & relativePointer) != 0;
    appendFixup(section_,
                {.symbol = pointer.symbol, .kind = isRelative ? Fixup::Relative : Fixup::Absolute},
                sizeOf(pointer));
  }

  void endEntry(std::uint64_t start, bool isLast) {
    const unsigned alignment = isForUnwinder_ && !isLast ? 4 : format_.addressBytes;
    section_.appendZeros(-section_.size() % alignment);
    endLength(section_, start);
  }

  void writeAugmentation(const CallFrame& frame) {
    const bool hasPersonality = isPresent(frame.personality);
    number((hasPersonality ? 1 + sizeOf(frame.personality) : 0) +
           (isPresent(frame.languageData) ? 1 : 0) + 1);
    if (hasPersonality) {
      byte(frame.personality.encoding);
      writePointer(frame.personality);
    }
    if (isPresent(frame.languageData))
      byte(frame.languageData.encoding);
    byte(relativePointer | signedFourBytes);
  }

  /// Returns its offset.
  std::uint64_t writeCommonEntry(const CallFrame& frame) {
    const std::uint64_t offset = section_.size();
    const std::uint64_t start = beginLength(section_);
    section_.appendInteger(isForUnwinder_ ? 0 : 0xFFFFFFFF, 4);
    byte(isForUnwinder_ ? 1 : 4); // The version.
    if (isForUnwinder_) {
      appendString(section_.bytes, std::string("z") + (isPresent(frame.personality) ? "P" : "") +
                                       (isPresent(frame.languageData) ? "L" : "") + "R" +
                                       (frame.isSignal ? "S" : ""));
    } else {
      appendString(section_.bytes, "");
      byte(format_.addressBytes);
      byte(0); // The size of a segment selector.
    }
    number(1); // The unit of code offsets.
    appendSignedLeb(section_.bytes, dataAlignment());
    if (isForUnwinder_) {
      byte(frame.returnColumn);
      writeAugmentation(frame);
    } else {
      number(frame.returnColumn);
    }
    if (!frame.isSimple)
      for (const FrameStep& step : format_.frames.entry)
        writeStep(step);
    endEntry(start, false);
    return offset;
  }

  void writeEntry(const CallFrame& frame, std::uint64_t common, bool isLast) {
    const std::uint64_t start = beginLength(section_);
    Sum code{.symbol = object_.sectionSymbol(frame.section),
             .addend = static_cast<std::int64_t>(frame.start)};
    if (isForUnwinder_) {
      section_.appendInteger(start - common, 4);
      code.kind = Fixup::Relative;
      appendFixup(section_, code, 4);
      section_.appendInteger(frame.end - frame.start, 4);
      number(sizeOf(frame.languageData));
      if (isPresent(frame.languageData))
        writePointer(frame.languageData);
    } else {
      appendFixup(section_,
                  {.symbol = object_.sectionSymbol(sectionId_),
                   .addend = static_cast<std::int64_t>(common)},
                  4);
      appendFixup(section_, code, format_.addressBytes);
      section_.appendInteger(frame.end - frame.start, format_.addressBytes);
    }
    std::uint64_t at = frame.start;
    for (const FrameStep& step : frame.steps) {
      advance(step.offset - at);
      at = step.offset;
      writeStep(step);
    }
    endEntry(start, isLast);
  }

  Object& object_;
  const ObjectFormat& format_;
  SectionId sectionId_;
  Section& section_;
  bool isForUnwinder_;
};

SectionId unwindSection(Object& object) {
  const std::uint32_t type = object.emitter.format().frames.ehFrameType;
  const SectionHeader header{".eh_frame", type != SHT_NULL ? type : SHT_PROGBITS, SHF_ALLOC};
  return object.findSection(header) != noSection ? debugSection(object, header.name)
                                                 : object.section(header);
}

} // namespace

std::string directiveFor(const FrameStep& step) {
  struct Spelling {
    std::string_view name;
    bool hasRegister, hasValue;
  };
  static constexpr Spelling spellings[] = {
      {"def_cfa", true, true},          {"def_cfa_register", true, false},
      {"def_cfa_offset", false, true},  {"offset", true, true},
      {"register", true, true},         {"restore", true, false},
      {"same_value", true, false},      {"undefined", true, false},
      {"remember_state", false, false}, {"restore_state", false, false},
      {"escape", false, true}};
  const Spelling& spelling = spellings[static_cast<unsigned>(step.kind)];
  std::string text = "\t.cfi_" + std::string(spelling.name);
  if (spelling.hasRegister)
    text += " " + std::to_string(step.reg);
  if (spelling.hasValue)
    text += (spelling.hasRegister ? ", " : " ") + std::to_string(step.value);
  return text;
}

void addCallFrames(Object& object) {
  if (object.debug.frames.empty())
    return;
  if (object.debug.wantsEhFrame)
    FrameWriter(object, unwindSection(object), true).write();
  if (object.debug.wantsDebugFrame)
    FrameWriter(object, debugSection(object, ".debug_frame"), false).write();
}

} // namespace nj
