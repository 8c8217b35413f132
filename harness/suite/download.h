// Third-party sources: fetched when first needed, checked against a pinned SHA-256, and cached.
#pragma once

#include "harness/support/files.h"
#include "harness/support/text.h"

namespace nightjar {

struct Download {
  /// The folder under which programs see it.
  std::string name;
  /// A file of a Debian source package…
  std::string debianPackage;
  std::string file;
  /// …or a URL, or neither if `prepare` generates everything.
  std::string url;
  std::string sha256;
  /// Run once with `sh -c` in the unpacked folder, and the programs that it needs.
  std::string prepare;
  Strings needs;

  /// Changes if the unpacked folder would.
  std::string key() const;
};

/// The unpacked and prepared folder. Any failure is a Fault.
Path unpack(const Download& download, const Path& stateFolder);

} // namespace nightjar
