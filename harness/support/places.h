// Where things live: the state folder, the parts installed beside the executable, and scratch
// space.
#pragma once

#include "harness/support/files.h"

namespace nightjar {

/// $NIGHTJAR_HOME, else $XDG_STATE_HOME/nightjar, else ~/.local/state/nightjar. Made if missing.
Path stateFolder();

/// This executable.
Path programPath();
/// A helper program or plugin of ours.
Path helperPath(std::string_view name);
Path shippedSuitesFolder();

/// A short path without spaces that leads to `folder`, for places that cannot take any path: socket
/// addresses, and recipes that leave $PREFIX unquoted. The same folder always gets the same alias.
Path plainAlias(const Path& folder);

/// A temporary folder whose path has the same length for every user and state folder. A program's
/// instruction count depends on the length of its own path, so $TMPDIR is ignored on purpose.
class ScratchFolder {
public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const Path& path() const { return path_; }

  /// Removes the scratch folders of processes that were killed.
  static void sweep();

private:
  Path path_;
  Descriptor inUse_;
};

/// An exclusive lock that the kernel releases when the process ends, however it ends.
class FileLock {
public:
  /// Waits for the lock; if that takes long, tells the user that it waits for `holder`.
  FileLock(const Path& file, std::string_view holder);

private:
  Descriptor file_;
};

/// One nightjar at a time builds and measures in a state folder, which also keeps timed work alone.
FileLock lockStateFolder();

} // namespace nightjar
