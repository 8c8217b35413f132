#include "compiler/assembler/encoding_comment.h"

#include "compiler/support/error.h"

#include <cstring>

namespace nj::assembler {
namespace {

constexpr std::size_t commentColumn = 48;
constexpr std::size_t noteColumn = 40;

std::string hexadecimal(unsigned char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  return {'0', 'x', digits[byte >> 4], digits[byte & 15]};
}

/// The bits of the field. The target is asked to store some values, and we see what changes.
std::uint64_t maskOf(const Fixup& fixup, const Emitter& emitter) {
  std::uint64_t mask = 0;
  if ((emitter.format().flagsOf(fixup.kind) & FixupRow::Plain) == 0 && fixup.bytes != 0) {
    for (const std::int64_t value : {-1, -4, 16, 0xFFF, 0xFFFFFFC, -0x10001}) {
      std::array<char, 16> place = {};
      try {
        emitter.storeAddend({0, noSymbol, value, fixup.kind, fixup.bytes}, place.data());
      } catch (const Unsupported&) {
        continue;
      }
      std::uint64_t bits = 0;
      std::memcpy(&bits, place.data(), sizeof bits);
      mask |= bits;
    }
  }
  return mask != 0 ? mask : ~std::uint64_t{0};
}

/// `letters` has a letter or a 0 for each bit.
std::string byteText(unsigned char byte, std::string_view letters) {
  if (letters.find_first_not_of(letters[0]) == std::string_view::npos) {
    if (letters[0] == '\0')
      return hexadecimal(byte);
    return byte == 0 ? std::string(1, letters[0]) : hexadecimal(byte) + "'" + letters[0] + "'";
  }
  std::string text = "0b";
  for (unsigned bit = 8; bit-- > 0;)
    text += letters[bit] != '\0' ? letters[bit] : static_cast<char>('0' + (byte >> bit & 1));
  return text;
}

std::string valueText(const Fixup& fixup, const Object& object) {
  const auto name = [&](SymbolId id) {
    return object.symbols[id].name.empty() ? "(expression)" : object.symbols[id].name;
  };
  std::string text = fixup.symbol != noSymbol ? name(fixup.symbol) : "0";
  if (fixup.kind != Fixup::Relative && fixup.kind != Fixup::Explicit)
    text += object.emitter.format().suffixOf(fixup.kind);
  if (fixup.minus != noSymbol)
    text += "-" + name(fixup.minus);
  if (fixup.addend != 0)
    text += (fixup.addend > 0 ? "+" : "") + std::to_string(fixup.addend);
  return text;
}

} // namespace

void appendEncoding(std::string& line, char comment, std::string_view bytes,
                    std::span<const Fixup> fixups, const Object& object) {
  std::string letters(8 * bytes.size(), '\0');
  std::string notes;
  char letter = 'A';
  for (const Fixup& fixup : fixups) {
    const std::uint64_t mask = maskOf(fixup, object.emitter);
    for (unsigned bit = 0; bit < 8U * fixup.bytes; ++bit)
      if ((mask >> bit & 1) != 0)
        letters.at(8 * fixup.offset + bit) = letter;
    notes += "\n" + std::string(noteColumn, ' ') + comment + "   fixup " + letter++ +
             " - offset: " + std::to_string(fixup.offset) + ", value: " + valueText(fixup, object);
  }
  std::size_t column = 0;
  for (const char c : line)
    column = c == '\n' ? 0 : c == '\t' ? (column | 7) + 1 : column + 1;
  line.append(column < commentColumn ? commentColumn - column : 1, ' ');
  line.append(1, comment).append(" encoding: [");
  for (std::size_t at = 0; at < bytes.size(); ++at)
    line.append(at != 0 ? "," : "")
        .append(byteText(bytes[at], std::string_view(letters).substr(8 * at, 8)));
  line.append("]").append(notes);
}

} // namespace nj::assembler
