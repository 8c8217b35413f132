// Integers, floating-point numbers, strings, LEB128 and the contents of files.
#include "compiler/assembler/assembler.h"
#include "compiler/assembler/numbers.h"
#include "compiler/mc/dwarf.h"
#include "compiler/support/error.h"

namespace nj::assembler {
namespace {

/// Sizes that the target chooses.
enum { WordSize = -1, AddressSize = -2 };

/// Calls `item` for each of a list with commas, which may be empty.
template <typename Item>
void forEachItem(Cursor& cursor, const Item& item) {
  if (cursor.atEnd())
    return;
  do {
    const char* start = cursor.position();
    try {
      item();
    } catch (const Unsupported& error) {
      throw SyntaxError(start, error.what());
    }
  } while (cursor.accept(','));
}

void integers(Assembler& assembler, Cursor& cursor, int size) {
  const unsigned bytes = size == WordSize      ? assembler.dialect.wordBytes
                         : size == AddressSize ? assembler.format.addressBytes
                                               : size;
  forEachItem(cursor, [&] { assembler.emitData(assembler.expression(cursor), bytes); });
}

void wideIntegers(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  forEachItem(cursor, [&] {
    Cursor literal = cursor;
    const bool isNegative = literal.accept('-');
    std::optional<WideInteger> value = integerOf(literal.word());
    if (value && (literal.atEnd() || literal.peek() == ',')) {
      cursor = literal;
      value = isNegative ? -*value : *value;
    } else {
      value = assembler.constant(cursor);
    }
    assembler.emitBytes({reinterpret_cast<const char*>(&*value), sizeof *value});
  });
}

void floats(Assembler& assembler, Cursor& cursor, int bytes) {
  forEachItem(cursor, [&] { assembler.emitBytes(readFloat(cursor, bytes)); });
}

/// `width` is that of a character and of the zero at the end; 0 is for bytes without the zero.
void strings(Assembler& assembler, Cursor& cursor, int width) {
  forEachItem(cursor, [&] {
    std::string text = cursor.string();
    while (cursor.peek() == '"')
      text += cursor.string();
    if (width != 0)
      text += '\0';
    if (width <= 1)
      return assembler.emitBytes(text);
    for (const char c : text)
      assembler.emitData({.addend = static_cast<unsigned char>(c)}, width);
  });
}

void lebs(Assembler& assembler, Cursor& cursor, int isSigned) {
  forEachItem(cursor, [&] {
    const Value value = assembler.expression(cursor);
    if (!value.isConstant())
      return assembler.emitStretch(
          {.kind = isSigned != 0 ? Stretch::Kind::SignedLeb : Stretch::Kind::UnsignedLeb,
           .value = value});
    std::string bytes;
    isSigned != 0 ? appendSignedLeb(bytes, value.addend) : appendUnsignedLeb(bytes, value.addend);
    assembler.emitBytes(bytes);
  });
}

/// .incbin "file"[, skip[, count]]
void includeBytes(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const std::string contents = assembler.input.readNamedFile(cursor).second;
  std::string_view bytes = contents;
  if (cursor.accept(',') && cursor.peek() != ',')
    bytes.remove_prefix(assembler.constantIn(cursor, 0, bytes.size(), "the offset in the file"));
  if (cursor.accept(','))
    bytes = bytes.substr(0, assembler.constantIn(cursor, 0, bytes.size(), "the count"));
  assembler.emitBytes(bytes);
}

void identify(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  Object& object = assembler.object();
  Section& comments =
      object.sections[object.section({".comment", SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1})];
  if (comments.bytes.empty())
    comments.bytes += '\0';
  appendString(comments.bytes, cursor.string());
}

constexpr Directive directives[] = {
    {".byte", integers, 1},        {".2byte", integers, 2},
    {".short", integers, 2},       {".hword", integers, 2},
    {".value", integers, 2},       {".4byte", integers, 4},
    {".long", integers, 4},        {".int", integers, 4},
    {".8byte", integers, 8},       {".quad", integers, 8},
    {".word", integers, WordSize}, {".dc", integers, 2},
    {".dc.b", integers, 1},        {".dc.w", integers, 2},
    {".dc.l", integers, 4},        {".dc.a", integers, AddressSize},
    {".octa", wideIntegers},       {".float", floats, 4},
    {".single", floats, 4},        {".dc.s", floats, 4},
    {".double", floats, 8},        {".dc.d", floats, 8},
    {".ascii", strings, 0},        {".asciz", strings, 1},
    {".string", strings, 1},       {".string8", strings, 1},
    {".string16", strings, 2},     {".string32", strings, 4},
    {".string64", strings, 8},     {".uleb128", lebs, 0},
    {".sleb128", lebs, 1},         {".incbin", includeBytes},
    {".ident", identify},
};

} // namespace

std::span<const Directive> dataDirectives() {
  return directives;
}

} // namespace nj::assembler
