#include "compiler/target/arm/unwind_directives.h"

#include "compiler/support/error.h"
#include "compiler/target/arm/fixups.h"

#include <algorithm>

namespace nj::arm {

using namespace assembler;

namespace {

constexpr std::string_view directives[] = {
    ".fnstart", ".fnend",       ".cantunwind", ".personality", ".personalityindex",
    ".pad",     ".handlerdata", ".save",       ".vsave",       ".setfp",
    ".movsp",   ".unwind_raw"};

constexpr std::uint32_t cannotUnwindMark = 1;
constexpr char finishOpcode = '\xB0';

} // namespace

bool UnwindDirectives::read(std::string_view name, Cursor& cursor) {
  if (std::ranges::find(directives, name) == std::end(directives))
    return false;
  if (name == ".fnstart") {
    if (entry_)
      throw SyntaxError(nullptr, "the .fnstart before this one has no .fnend");
    entry_ = {host_.label(), host_.section()};
    return true;
  }
  if (!entry_)
    throw SyntaxError(nullptr, std::string(name) + " needs a .fnstart before it");
  if (name == ".fnend") {
    Entry entry = std::move(*entry_);
    entry_.reset();
    writeIndex(entry);
    host_.switchTo(entry.section);
  } else if (entry_->table != noSymbol) {
    throw SyntaxError(nullptr, std::string(name) + " must come before .handlerdata");
  } else if (name == ".cantunwind" || name == ".handlerdata" || name.starts_with(".personality")) {
    readPersonality(*entry_, name, cursor);
  } else {
    readStep(*entry_, name, cursor);
  }
  return true;
}

void UnwindDirectives::readPersonality(Entry& entry, std::string_view name, Cursor& cursor) {
  const bool hasRoutine = entry.personality != noSymbol || entry.personalityIndex.has_value();
  if (name == ".cantunwind" ? hasRoutine : entry.cannotUnwind)
    throw SyntaxError(nullptr, "a function with .cantunwind has no personality or handler data");
  if (name == ".cantunwind") {
    entry.cannotUnwind = true;
  } else if (name == ".handlerdata") {
    writeTable(entry, pack(entry));
    host_.switchTo(tableSection(entry, false));
  } else if (hasRoutine) {
    throw SyntaxError(nullptr, "this function has a personality routine already");
  } else if (name == ".personality") {
    entry.personality = host_.symbol(cursor);
  } else {
    const char* at = cursor.position();
    cursor.accept('#');
    const std::int64_t index = host_.constant(cursor);
    if (index < 0 || index > 2)
      throw SyntaxError(at, "expected the routine 0, 1 or 2");
    entry.personalityIndex = index;
  }
}

Register UnwindDirectives::readCoreRegister(Cursor& cursor) {
  const char* at = cursor.position();
  const Register reg = names_.take(cursor);
  if (reg == noRegister || reg >= PC)
    throw SyntaxError(at, "expected a core register other than pc");
  return reg;
}

std::int64_t UnwindDirectives::readOffset(Cursor& cursor) {
  const char* at = cursor.position();
  if (!cursor.accept('#'))
    cursor.accept('$');
  const std::int64_t offset = host_.constant(cursor);
  if (offset % 4 != 0 || offset < -(1 << 18) || offset > UINT32_MAX)
    throw SyntaxError(at, "expected a size of stack that is a multiple of 4");
  return offset;
}

void UnwindDirectives::readStep(Entry& entry, std::string_view name, Cursor& cursor) {
  UnwindOpcodes& opcodes = entry.opcodes;
  const char* at = cursor.position();
  if (name == ".pad") {
    opcodes.lowerStack(readOffset(cursor));
  } else if (name == ".save" || name == ".vsave") {
    const std::vector<Register> list = names_.takeList(cursor);
    if (list.empty() || registers[list[0]].registerClass != (name == ".save" ? Core : Double))
      throw SyntaxError(at, name == ".save" ? "expected a list of core registers"
                                            : "expected a list of double registers");
    opcodes.push(list);
  } else if (name == ".setfp") {
    const Register reg = readCoreRegister(cursor);
    cursor.expect(',');
    at = cursor.position();
    const Register from = readCoreRegister(cursor);
    if (from != SP && from != opcodes.frameRegister())
      throw SyntaxError(at, "expected sp, or the register of the last .setfp or .movsp");
    opcodes.setFramePointer(reg, from, cursor.accept(',') ? readOffset(cursor) : 0);
  } else if (name == ".movsp") {
    const Register reg = readCoreRegister(cursor);
    if (reg == SP || opcodes.frameRegister() != SP)
      throw SyntaxError(at, ".movsp needs a register other than sp, and no frame pointer yet");
    opcodes.moveStackPointer(reg, cursor.accept(',') ? readOffset(cursor) : 0);
  } else {
    const std::int64_t bytes = readOffset(cursor);
    std::string raw;
    for (cursor.expect(','); raw.empty() || cursor.accept(',');) {
      at = cursor.position();
      const std::int64_t opcode = host_.constant(cursor);
      if (opcode < 0 || opcode > 255)
        throw SyntaxError(at, "expected a byte");
      raw += static_cast<char>(opcode);
    }
    opcodes.addRaw(bytes, raw);
  }
}

std::vector<std::uint32_t> UnwindDirectives::pack(Entry& entry) {
  std::string bytes = entry.opcodes.finish();
  const bool isOwn = entry.personality != noSymbol;
  const std::int64_t index = entry.personalityIndex.value_or(bytes.size() <= 3 ? 0 : 1);
  const bool hasLength = isOwn || index != 0;
  if (bytes.size() > (hasLength ? UnwindOpcodes::mostBytes : 3))
    throw SyntaxError(nullptr, "the prologue has more steps than its personality routine can undo");
  if (hasLength)
    bytes.insert(0, 1, static_cast<char>((bytes.size() + (isOwn ? 0 : 1)) / 4));
  if (!isOwn) {
    bytes.insert(0, 1, static_cast<char>(0x80 | index));
    entry.personalityIndex = index;
  }
  bytes.append(-bytes.size() % 4, finishOpcode);
  std::vector<std::uint32_t> words(bytes.size() / 4);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    words[i / 4] = words[i / 4] << 8 | static_cast<unsigned char>(bytes[i]);
  return words;
}

SectionId UnwindDirectives::tableSection(const Entry& entry, bool isIndex) {
  Object& object = host_.object();
  const SectionId parent = object.sections[entry.section].parent;
  const SectionId described = parent != noSection ? parent : entry.section;
  const Section& code = object.sections[described];
  return object.section(
      {.name = (isIndex ? ".ARM.exidx" : ".ARM.extab") + (code.name == ".text" ? "" : code.name),
       .type = static_cast<std::uint32_t>(isIndex ? SHT_ARM_EXIDX : SHT_PROGBITS),
       .flags = static_cast<std::uint64_t>(SHF_ALLOC | (isIndex ? SHF_LINK_ORDER : 0)),
       .group = code.group,
       .isComdat = code.isComdat,
       .linkedTo = isIndex ? described : noSection,
       .unique = code.unique});
}

void UnwindDirectives::appendReference(SectionId section, SymbolId symbol) {
  Section& table = host_.object().sections[section];
  table.fixups.push_back({table.size(), symbol, 0, fixup::Relative31});
  table.appendZeros(4);
}

void UnwindDirectives::writeTable(Entry& entry, std::span<const std::uint32_t> words) {
  Object& object = host_.object();
  const SectionId section = tableSection(entry, false);
  object.align(section, 4);
  entry.table = object.addTemporary(".Lextab" + std::to_string(object.symbols.size()));
  object.define(entry.table, section);
  if (entry.personality != noSymbol)
    appendReference(section, entry.personality);
  for (const std::uint32_t word : words)
    object.sections[section].appendInteger(word, 4);
}

void UnwindDirectives::writeIndex(Entry& entry) {
  Object& object = host_.object();
  std::uint32_t inPlace = cannotUnwindMark;
  if (!entry.cannotUnwind && entry.table == noSymbol) {
    std::vector<std::uint32_t> words = pack(entry);
    inPlace = words[0];
    // The ABI's routines read a list of handlers after the opcodes, which a zero ends.
    if (entry.personality == noSymbol)
      words.push_back(0);
    if (entry.personalityIndex != 0)
      writeTable(entry, words);
  }
  const SectionId section = tableSection(entry, true);
  object.align(section, 4);
  Section& index = object.sections[section];
  if (entry.personalityIndex)
    index.fixups.push_back(
        {index.size(),
         object.named("__aeabi_unwind_cpp_pr" + std::to_string(*entry.personalityIndex)), 0,
         fixup::Dependency, 0});
  appendReference(section, entry.start);
  if (entry.table != noSymbol)
    appendReference(section, entry.table);
  else
    index.appendInteger(inPlace, 4);
}

} // namespace nj::arm
