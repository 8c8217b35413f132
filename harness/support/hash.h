// Content hashes (XXH3-128, as 32 hex digits). They tell equal from different; they are no defence
// against forgery, which is why downloads are pinned by SHA-256 instead.
#pragma once

#include "harness/support/files.h"
#include "harness/support/text.h"

namespace nightjar {

std::string hashBytes(std::string_view bytes);
std::string hashFile(const Path& path);
/// Names, contents, link targets and execute bits of everything below `folder`.
std::string hashTree(const Path& folder);

/// As `sha256sum` prints it, for what another machine has to check.
std::string sha256Of(const Path& file);

/// Hashes a sequence of values; ("ab", "c") and ("a", "bc") differ.
class Hasher {
public:
  Hasher& add(std::string_view value);
  Hasher& add(const Strings& values);
  Hasher& add(double value);
  std::string hex() const { return hashBytes(record_); }

private:
  std::string record_;
};

template <typename... Values>
std::string hashOf(const Values&... values) {
  Hasher hasher;
  (hasher.add(values), ...);
  return hasher.hex();
}

} // namespace nightjar
