// Making and checking the tokens that allow writing.
#pragma once

#include "harness/store/connection.h"

namespace nightjar::server {

/// 256 random bits, as hex digits.
std::string newToken();
/// Stores its hash. One that is too short, or unfit for a header, is an InputError.
void addToken(Connection& database, const std::string& name, const std::string& token);
/// Nothing if it is not valid.
std::optional<std::string> nameOfToken(Connection& database, const std::string& token);

} // namespace nightjar::server
