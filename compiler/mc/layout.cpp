#include "compiler/mc/layout.h"

#include "compiler/mc/dwarf.h"
#include "compiler/mc/emitter.h"
#include "compiler/mc/formulas.h"

#include <algorithm>
#include <utility>

namespace nj {
namespace {

using Kind = Stretch::Kind;

/// Real code settles in a few rounds. After this many every instruction takes its wide form, and
/// after twice as many we give up. Millions of stretches get fewer, to bound the time.
unsigned patienceFor(const Object& object) {
  std::size_t work = 1 + object.formulas.size();
  for (const Section& section : object.sections)
    work += section.stretches.size();
  return std::clamp<std::size_t>(20'000'000 / work, 8, 100);
}

/// Keeps sums of sizes from wrapping round, in sections that take no memory too.
constexpr std::uint64_t largestSection = std::uint64_t{1} << 56;

/// Calls `move(section, offset)`, which may change both, for each label and call frame.
template <typename Move>
void movePlaces(Object& object, const Move& move) {
  const auto moveOffset = [&](SectionId section, std::uint64_t& offset) { move(section, offset); };
  for (Symbol& symbol : object.symbols) {
    if (symbol.section == noSection)
      continue;
    std::uint64_t end = symbol.value + symbol.size;
    moveOffset(symbol.section, end);
    move(symbol.section, symbol.value);
    symbol.size = end - symbol.value;
  }
  for (CallFrame& frame : object.debug.frames) {
    for (FrameStep& step : frame.steps)
      moveOffset(frame.section, step.offset);
    moveOffset(frame.section, frame.end);
    move(frame.section, frame.start);
  }
}

template <typename Records>
void moveRecords(Records& from, Records& to, std::uint64_t start) {
  for (auto& record : from) {
    record.offset += start;
    to.push_back(record);
  }
  from.clear();
}

void mergeSubsections(Object& object) {
  std::vector<std::pair<std::uint64_t, SectionId>> order;
  for (SectionId id = 0; id < object.sections.size(); ++id)
    if (object.sections[id].parent != noSection && object.sections[id].type != SHT_NULL)
      order.emplace_back(object.sections[id].unique, id);
  if (order.empty())
    return;
  std::ranges::sort(order);
  std::vector<std::uint64_t> starts(object.sections.size());
  for (const auto& [rank, id] : order) {
    Section& part = object.sections[id];
    Section& whole = object.sections[part.parent];
    starts[id] = whole.size();
    whole.alignment = std::max(whole.alignment, part.alignment);
    whole.bytes += std::exchange(part.bytes, {});
    whole.emptyBytes += std::exchange(part.emptyBytes, 0);
    moveRecords(part.fixups, whole.fixups, starts[id]);
    moveRecords(part.stretches, whole.stretches, starts[id]);
    moveRecords(part.lines, whole.lines, starts[id]);
    part.type = SHT_NULL;
  }
  const auto toParent = [&](SectionId& id) {
    if (id != noSection && object.sections[id].parent != noSection)
      id = object.sections[id].parent;
  };
  movePlaces(object, [&](SectionId& id, std::uint64_t& offset) {
    offset += starts[id];
    toParent(id);
  });
  for (Section& section : object.sections)
    toParent(section.linkedTo);
}

/// Padded to `least` bytes, so that a number that has grown never shrinks again.
std::string lebOf(const Stretch& stretch, std::int64_t value, std::size_t least) {
  std::string bytes;
  const bool isSigned = stretch.kind == Kind::SignedLeb;
  isSigned ? appendSignedLeb(bytes, value) : appendUnsignedLeb(bytes, value);
  while (bytes.size() < least) {
    bytes.back() = static_cast<char>(bytes.back() | 0x80);
    bytes += isSigned && value < 0 ? '\x7F' : '\0';
  }
  return bytes;
}

class Relaxer {
public:
  Relaxer(Object& object, std::uint64_t mostBytes)
      : object_(object), mostBytes_(mostBytes), guesses_(object.sections.size()),
        evaluator_(object, [this](const Symbol& to, const Symbol& from) {
          return std::optional<std::int64_t>(placeOf(to) - placeOf(from));
        }) {
    for (SectionId id = 0; id < guesses_.size(); ++id) {
      guesses_[id].reserve(object.sections[id].stretches.size());
      for (const Stretch& stretch : object.sections[id].stretches)
        guesses_[id].push_back({&stretch, stretch.offset});
    }
  }

  void run() {
    for (unsigned round = 0; settleRound(round); ++round)
      ;
    for (SectionId id = 0; id < guesses_.size(); ++id)
      if (!guesses_[id].empty())
        rewrite(id);
    movePlaces(object_,
               [this](SectionId id, std::uint64_t& offset) { offset = moved(id, offset); });
    for (Section& section : object_.sections)
      section.stretches.clear();
  }

private:
  struct Guess {
    const Stretch* stretch;
    std::uint64_t oldOffset;
    std::uint64_t start = 0;
    std::uint64_t size = 1;
    /// The stretch's, as last worked out; for an instruction, 1 if it is wide.
    std::int64_t value = 0;
  };

  std::uint64_t moved(SectionId section, std::uint64_t offset) const {
    const std::vector<Guess>& guesses = guesses_[section];
    const auto after = std::ranges::lower_bound(guesses, offset, {}, &Guess::oldOffset);
    if (after == guesses.begin())
      return offset;
    const Guess& before = after[-1];
    return before.start + before.size + (offset - before.oldOffset - 1);
  }
  std::uint64_t placeOf(const Symbol& symbol) const { return moved(symbol.section, symbol.value); }

  static std::uint64_t sizeOf(const Guess& guess) {
    const Stretch& stretch = *guess.stretch;
    const std::uint64_t count = std::clamp<std::int64_t>(guess.value, 0, largestSection + 1);
    switch (stretch.kind) {
    case Kind::Instruction:
      return guess.value != 0 ? stretch.wide.size : stretch.brief.size;
    case Kind::Alignment:
      return paddingAt(stretch, guess.start);
    case Kind::Fill:
      return count * stretch.patternBytes;
    case Kind::Advance:
      return std::max(count, guess.start) - guess.start;
    default:
      return lebOf(stretch, guess.value, guess.size).size();
    }
  }

  void place() {
    std::uint64_t total = 0;
    for (SectionId id = 0; id < guesses_.size(); ++id) {
      std::uint64_t growth = 0;
      for (Guess& guess : guesses_[id]) {
        guess.start = guess.oldOffset + growth;
        guess.size = sizeOf(guess);
        growth += guess.size - 1;
        total += object_.sections[id].type != SHT_NOBITS ? guess.size : 0;
        if (total > mostBytes_ || guess.start + guess.size > largestSection)
          throw LateError(guess.stretch->origin, "the object would be too large");
      }
    }
    evaluator_.forget();
  }

  bool fitsBrief(SectionId section, const Guess& guess) {
    const Stretch& stretch = *guess.stretch;
    const Form& form = stretch.brief;
    const std::uint8_t flags = object_.emitter.format().flagsOf(form.kind);
    const Sum value = evaluator_.evaluate(stretch.value);
    if (value.kind != Fixup::Absolute || value.minus != noSymbol ||
        (flags & FixupRow::NeedsLinker) != 0)
      return false;
    const std::int64_t number = wrappingAdd(value.addend, form.bias);
    if ((flags & FixupRow::Relative) == 0)
      return value.isConstant() && fitsSigned(number, form.fieldBytes);
    if (value.isConstant())
      return false;
    // An alias has a binding of its own.
    const Symbol& label = object_.symbols[value.symbol];
    const bool isNamed =
        stretch.value.symbol != noSymbol && !object_.symbols[stretch.value.symbol].name.empty();
    const Symbol& named = isNamed ? object_.symbols[stretch.value.symbol] : label;
    return label.section == section && named.binding == STB_LOCAL && named.type != STT_GNU_IFUNC &&
           fitsSigned(wrappingAdd(number, placeOf(label) - guess.start - form.fieldOffset),
                      form.fieldBytes);
  }

  std::int64_t judge(SectionId section, const Guess& guess, unsigned round) {
    const Stretch& stretch = *guess.stretch;
    if (stretch.kind == Kind::Instruction)
      return guess.value != 0 || round >= patience_ || !fitsBrief(section, guess) ? 1 : 0;
    const Sum value = evaluator_.evaluate(stretch.value);
    if (value.isConstant())
      return value.addend;
    if (stretch.kind == Kind::Advance && value.minus == noSymbol &&
        object_.symbols[value.symbol].section == section)
      return wrappingAdd(value.addend, placeOf(object_.symbols[value.symbol]));
    throw Unsupported("expected a number, or a distance between labels of one section");
  }

  /// Returns whether anything changed.
  bool settleRound(unsigned round) {
    place();
    bool changed = false;
    for (SectionId id = 0; id < guesses_.size(); ++id) {
      for (Guess& guess : guesses_[id]) {
        blaming(guess.stretch->origin, [&] {
          const std::int64_t value = judge(id, guess, round);
          if (std::exchange(guess.value, value) == value)
            return;
          changed = true;
          if (round == 2 * patience_)
            throw Unsupported("the size of this depends on itself");
        });
      }
    }
    return changed;
  }

  void appendStretch(Section& section, const Guess& guess) const {
    const Stretch& stretch = *guess.stretch;
    if (stretch.kind == Kind::Instruction) {
      const Form& form = guess.value != 0 ? stretch.wide : stretch.brief;
      section.fixups.push_back({guess.start + form.fieldOffset, stretch.value.symbol,
                                wrappingAdd(stretch.value.addend, form.bias), form.kind,
                                form.fieldBytes, stretch.value.minus, stretch.origin});
      section.bytes.append(form.bytes.data(), form.size);
    } else if (stretch.kind == Kind::UnsignedLeb || stretch.kind == Kind::SignedLeb) {
      section.bytes += lebOf(stretch, guess.value, guess.size);
    } else if (stretch.kind == Kind::Advance &&
               guess.value < static_cast<std::int64_t>(guess.start)) {
      throw LateError(stretch.origin, "cannot move back from the offset " +
                                          std::to_string(guess.start) + " to " +
                                          std::to_string(guess.value));
    } else if (guess.value < 0) {
      throw LateError(stretch.origin, "the count is negative: " + std::to_string(guess.value));
    } else {
      appendPadding(section, stretch, guess.size, object_);
    }
  }

  void rewrite(SectionId id) {
    Section& section = object_.sections[id];
    for (LineRow& row : section.lines)
      row.offset = moved(id, row.offset);
    const std::uint64_t oldSize = section.size();
    const std::string old = std::exchange(section.bytes, {});
    const std::vector<Fixup> fixups = std::exchange(section.fixups, {});
    section.emptyBytes = 0;
    auto fixup = fixups.begin();
    std::uint64_t at = 0;
    const auto copyUpTo = [&](std::uint64_t end) {
      for (; fixup != fixups.end() && fixup->offset <= end; ++fixup)
        section.fixups.emplace_back(*fixup).offset = moved(id, fixup->offset);
      if (section.type == SHT_NOBITS)
        section.emptyBytes += end - at;
      else
        section.bytes.append(old, at, end - at);
      at = end + 1;
    };
    for (const Guess& guess : guesses_[id]) {
      copyUpTo(guess.oldOffset);
      appendStretch(section, guess);
    }
    copyUpTo(oldSize);
  }

  Object& object_;
  std::uint64_t mostBytes_;
  unsigned patience_ = patienceFor(object_);
  /// By section, one for each stretch.
  std::vector<std::vector<Guess>> guesses_;
  Evaluator evaluator_;
};

/// Symbols without a name keep their formulas, so that a relocation names what is inside.
void settleFormulas(Object& object) {
  Evaluator evaluator(object);
  std::vector<std::pair<SymbolId, Sum>> values;
  for (SymbolId id = 0; id < object.symbols.size(); ++id)
    if (object.symbols[id].formula != noFormula && !object.symbols[id].name.empty())
      values.emplace_back(id, evaluator.evaluate({id}));
  for (const auto& [id, value] : values) {
    Symbol& symbol = object.symbols[id];
    const bool isPlain = value.minus == noSymbol && value.kind == Fixup::Absolute;
    if (isPlain && value.symbol == noSymbol) {
      symbol.isAbsolute = true;
      symbol.value = value.addend;
    } else if (isPlain && object.symbols[value.symbol].section != noSection) {
      object.defineAlias({id, value.symbol, value.addend});
      if (symbol.type == STT_NOTYPE)
        symbol.type = object.symbols[value.symbol].type;
    } else if (symbol.binding == STB_LOCAL) {
      continue;
    } else {
      throw LateError(object.formulas[symbol.formula].origin,
                      "the global symbol " + symbol.name +
                          " must be a number or a place in this file");
    }
    symbol.formula = noFormula;
  }
}

} // namespace

std::uint64_t paddingAt(const Stretch& alignment, std::uint64_t offset) {
  const std::uint64_t padding = -offset & (alignment.value.addend - 1);
  return padding <= alignment.limit ? padding : 0;
}

void appendPadding(Section& section, const Stretch& stretch, std::uint64_t count,
                   const Object& object) {
  const bool isCode = stretch.patternBytes == 0 && (section.flags & SHF_EXECINSTR) != 0;
  if (section.type == SHT_NOBITS || (!isCode && stretch.pattern == 0)) {
    section.appendZeros(count);
  } else if (isCode) {
    object.appendNops(section.bytes, count);
  } else {
    section.appendZeros(count % stretch.patternBytes);
    for (count /= stretch.patternBytes; count > 0; --count)
      section.appendInteger(stretch.pattern, stretch.patternBytes);
  }
}

void layOut(Object& object, std::uint64_t mostBytes) {
  mergeSubsections(object);
  if (std::ranges::any_of(object.sections,
                          [](const Section& section) { return !section.stretches.empty(); }))
    Relaxer(object, mostBytes).run();
  if (!object.formulas.empty())
    settleFormulas(object);
}

} // namespace nj
