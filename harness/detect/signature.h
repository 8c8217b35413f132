// What tells one failure from another, in text that also holds paths, addresses and process ids.
#pragma once

#include <string>
#include <string_view>

namespace nightjar {

/// A message without what varies from one time to the next.
std::string signatureOf(std::string_view message);

/// The first complaint of an assertion, an internal error or a sanitizer; empty if there is none.
std::string assertionIn(std::string_view output);

/// How it ended and what it asserted: "signal 6: Assertion `n > 0' failed".
std::string failureKind(std::string_view ending, std::string_view output);

} // namespace nightjar
