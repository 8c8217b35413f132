// Reads number literals as GNU as spells them.
#pragma once

#include "compiler/assembler/cursor.h"

#include <optional>

namespace nj::assembler {

__extension__ using WideInteger = unsigned __int128;

/// 10, 0x0A, 012 or 0b1010, with any of C's suffixes. Nothing if it is no such word, or too large.
std::optional<WideInteger> integerOf(std::string_view word);

/// Reads 'c or 'c', where c may be an escape. The cursor is at the quote.
std::uint8_t readCharacter(Cursor& cursor);

/// The bytes of a float or a double: decimal, hexadecimal, `inf` or `nan`, with a sign.
std::string readFloat(Cursor& cursor, unsigned bytes);

} // namespace nj::assembler
