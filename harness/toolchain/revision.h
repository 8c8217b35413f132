#pragma once

#include <cstdint>
#include <string>

namespace nightjar {

struct Revision {
  /// A full commit hash, or the name of an installed release.
  std::string id;
  /// Greater than that of every ancestor.
  std::int64_t order = 0;
  std::string author;
  /// Seconds since 1970.
  std::int64_t date = 0;
  std::string subject;
};

inline bool isCommitHash(const std::string& id) {
  return id.size() >= 40 && id.find_first_not_of("0123456789abcdef") == id.npos;
}

/// The start of a hash; the whole of a release's name.
inline std::string shortId(const std::string& id) {
  return isCommitHash(id) ? id.substr(0, 10) : id;
}

} // namespace nightjar
