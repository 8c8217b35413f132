// The `.cfi_*` directives.
#include "compiler/assembler/assembler.h"
#include "compiler/mc/formulas.h"

#include <limits>

namespace nj::assembler {
namespace {

using Kind = FrameStep::Kind;

constexpr std::int64_t largestOffset = std::int64_t{1} << 48;

CallFrame& openFrame(Assembler& assembler) {
  DebugRecords& debug = assembler.object().debug;
  if (!debug.isInFrame)
    throw SyntaxError(nullptr, "this must come between .cfi_startproc and .cfi_endproc");
  if (debug.frames.back().section != assembler.section())
    throw SyntaxError(nullptr, "this must be in the same section as its .cfi_startproc");
  return debug.frames.back();
}

void add(Assembler& assembler, const FrameStep& step) {
  openFrame(assembler);
  assembler.input.spend(2 * sizeof step);
  assembler.object().addFrameStep(assembler.section(), step);
}

std::uint32_t readRegister(Assembler& assembler, Cursor& cursor) {
  Cursor ahead = cursor;
  if (!isDigit(cursor.peek())) {
    if (const std::optional<unsigned> number = assembler.parser->dwarfRegister(ahead)) {
      cursor = ahead;
      return *number;
    }
    if (const auto value = assembler.tryExpression(ahead = cursor); !value || !value->isConstant())
      cursor.fail("expected a register, or its DWARF number");
  }
  return assembler.constantIn(cursor, 0, std::numeric_limits<std::uint32_t>::max(), "the register");
}

std::int64_t readOffset(Assembler& assembler, Cursor& cursor) {
  return assembler.constantIn(cursor, -largestOffset, largestOffset, "the offset");
}

void startFrame(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  DebugRecords& debug = assembler.object().debug;
  if (debug.isInFrame)
    throw SyntaxError(nullptr, "the last .cfi_startproc has no .cfi_endproc");
  assembler.input.spend(2 * sizeof(CallFrame));
  const FrameFormat& format = assembler.format.frames;
  debug.frames.push_back({.section = assembler.section(),
                          .start = assembler.present().size(),
                          .returnColumn = format.returnColumn,
                          .isSimple = cursor.acceptWord("simple")});
  debug.isInFrame = true;
  assembler.frame = {assembler.input.origin(), {0}};
  for (const FrameStep& step : format.entry)
    if (step.kind == Kind::DefineCfa && !debug.frames.back().isSimple)
      assembler.frame.offsets.back() = step.value;
}

void endFrame(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  openFrame(assembler).end = assembler.present().size();
  assembler.object().debug.isInFrame = false;
}

void chooseSections(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  DebugRecords& debug = assembler.object().debug;
  debug.wantsEhFrame = debug.wantsDebugFrame = false;
  for (; !cursor.atEnd(); cursor.accept(',')) {
    if (cursor.acceptWord(".eh_frame"))
      debug.wantsEhFrame = true;
    else if (cursor.acceptWord(".debug_frame"))
      debug.wantsDebugFrame = true;
    else
      cursor.fail("expected .eh_frame or .debug_frame");
  }
}

void defineCfa(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const std::uint32_t reg = readRegister(assembler, cursor);
  cursor.expect(',');
  const std::int64_t offset = readOffset(assembler, cursor);
  add(assembler, {Kind::DefineCfa, reg, offset});
  assembler.frame.offsets.back() = offset;
}

void setCfaOffset(Assembler& assembler, Cursor& cursor, int isRelative) {
  openFrame(assembler);
  std::int64_t& offset = assembler.frame.offsets.back();
  offset = wrappingAdd(isRelative != 0 ? offset : 0, readOffset(assembler, cursor));
  add(assembler, {Kind::CfaOffset, 0, offset});
}

/// The offset counts from the canonical frame address, or from the register that gives it.
void saved(Assembler& assembler, Cursor& cursor, int isFromRegister) {
  openFrame(assembler);
  const std::uint32_t reg = readRegister(assembler, cursor);
  cursor.expect(',');
  const char* start = cursor.position();
  const std::uint64_t base = isFromRegister != 0 ? assembler.frame.offsets.back() : 0;
  const std::int64_t offset = wrappingAdd(readOffset(assembler, cursor), -base);
  if (offset % assembler.format.addressBytes != 0)
    throw SyntaxError(start, "the offset is no multiple of the size of a saved register");
  add(assembler, {Kind::Saved, reg, offset});
}

void inRegister(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const std::uint32_t reg = readRegister(assembler, cursor);
  cursor.expect(',');
  add(assembler, {Kind::InRegister, reg, readRegister(assembler, cursor)});
}

void ofRegisters(Assembler& assembler, Cursor& cursor, int kind) {
  do
    add(assembler, {static_cast<Kind>(kind), readRegister(assembler, cursor)});
  while (cursor.accept(','));
}

void remember(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  add(assembler, {Kind::Remember});
  assembler.frame.offsets.push_back(assembler.frame.offsets.back());
}

void recall(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  openFrame(assembler);
  if (assembler.frame.offsets.size() == 1)
    throw SyntaxError(nullptr, "this has no .cfi_remember_state");
  add(assembler, {Kind::Recall});
  assembler.frame.offsets.pop_back();
}

void escape(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  do
    add(assembler, {Kind::Escape, 0, assembler.constantIn(cursor, -128, 255, "a byte")});
  while (cursor.accept(','));
}

/// .cfi_personality encoding, symbol
void pointer(Assembler& assembler, Cursor& cursor, int isPersonality) {
  CallFrame& frame = openFrame(assembler);
  const char* start = cursor.position();
  EncodedPointer chosen{
      static_cast<std::uint8_t>(assembler.constantIn(cursor, 0, 255, "the encoding"))};
  if (chosen.encoding != EncodedPointer::omitted) {
    // Two, four or eight bytes or an address; absolute or relative; direct or not.
    const unsigned width = chosen.encoding & 7;
    if (width == 1 || width > 4 || (chosen.encoding & 0x60) != 0)
      throw SyntaxError(start, "this encoding of a pointer is not supported");
    cursor.expect(',');
    chosen.symbol = assembler.symbol(cursor);
    assembler.symbols.use(chosen.symbol);
  }
  (isPersonality != 0 ? frame.personality : frame.languageData) = chosen;
}

void returnColumn(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  openFrame(assembler).returnColumn = readRegister(assembler, cursor);
}

void signalFrame(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  openFrame(assembler).isSignal = true;
}

constexpr Directive directives[] = {
    {".cfi_sections", chooseSections},
    {".cfi_startproc", startFrame},
    {".cfi_endproc", endFrame},
    {".cfi_def_cfa", defineCfa},
    {".cfi_def_cfa_register", ofRegisters, static_cast<int>(Kind::CfaRegister)},
    {".cfi_def_cfa_offset", setCfaOffset, 0},
    {".cfi_adjust_cfa_offset", setCfaOffset, 1},
    {".cfi_offset", saved, 0},
    {".cfi_rel_offset", saved, 1},
    {".cfi_register", inRegister},
    {".cfi_restore", ofRegisters, static_cast<int>(Kind::Restore)},
    {".cfi_same_value", ofRegisters, static_cast<int>(Kind::SameValue)},
    {".cfi_undefined", ofRegisters, static_cast<int>(Kind::Undefined)},
    {".cfi_remember_state", remember},
    {".cfi_restore_state", recall},
    {".cfi_escape", escape},
    {".cfi_personality", pointer, 1},
    {".cfi_lsda", pointer, 0},
    {".cfi_return_column", returnColumn},
    {".cfi_signal_frame", signalFrame},
};

} // namespace

std::span<const Directive> frameDirectives() {
  return directives;
}

} // namespace nj::assembler
