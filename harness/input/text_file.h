// From a user's file to text that the parsers can trust.
#pragma once

#include "harness/support/files.h"

namespace nightjar {

/// The bytes of a file or pipe; "-" is standard input. One that is missing, unreadable or past the
/// size limit is an InputError.
std::string readInputFile(const Path& file);

/// Valid UTF-8 without NUL or byte-order mark. The mark names the encoding; without one it is
/// `encoding`, by iconv's names. Bytes that do not fit it are refused with their line.
std::string decodeText(std::string_view bytes, std::string_view origin,
                       const std::string& encoding = "UTF-8");

} // namespace nightjar
