#include "harness/support/places.h"

#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"

#include <cstdlib>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace nightjar {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Path installRoot() {
  return programPath().parent_path().parent_path();
}

Path runtimeFolder() {
  struct statvfs tmp{};
  const bool usable = ::statvfs("/tmp", &tmp) == 0 && (tmp.f_flag & (ST_NOEXEC | ST_RDONLY)) == 0;
  // Both names have the same length.
  Path folder = usable ? fmt::format("/tmp/nightjar-{:014}", geteuid())
                       : fmt::format("/var/tmp/nightjar-{:010}", geteuid());
  ::mkdir(folder.c_str(), 0700);
  struct stat status{};
  if (::lstat(folder.c_str(), &status) != 0)
    throw Fault("cannot make {}: {}", folder.string(), lastError());
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 077) != 0)
    throw Fault("{} must be a folder that only you can use; remove it", folder.string());
  return folder;
}

} // namespace

Path stateFolder() {
  Path folder = variable("NIGHTJAR_HOME");
  if (folder.empty() && !variable("XDG_STATE_HOME").empty())
    folder = Path(variable("XDG_STATE_HOME")) / "nightjar";
  if (folder.empty() && !variable("HOME").empty())
    folder = Path(variable("HOME")) / ".local/state/nightjar";
  if (folder.empty())
    throw InputError("there is no home folder to keep state in; set NIGHTJAR_HOME");
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || ::access(folder.c_str(), W_OK) != 0)
    throw Fault("cannot use the state folder {}: {}; set NIGHTJAR_HOME to another", folder.string(),
                error ? error.message() : lastError());
  return fs::canonical(folder);
}

Path programPath() {
  static const Path path = fs::read_symlink("/proc/self/exe");
  return path;
}

Path helperPath(std::string_view name) {
  Path path = installRoot() / "libexec/nightjar" / name;
  if (!isFile(path))
    throw Fault("{} is missing; build or install Nightjar again", path.string());
  return path;
}

Path shippedSuitesFolder() {
  return fs::weakly_canonical(installRoot() / "share/nightjar/suites");
}

Path plainAlias(const Path& folder) {
  Path alias = runtimeFolder() / ("link-" + hashBytes(folder.string()).substr(0, 16));
  if (::symlink(folder.c_str(), alias.c_str()) != 0 && errno != EEXIST)
    throw Fault("cannot make {}: {}", alias.string(), lastError());
  return alias;
}

ScratchFolder::ScratchFolder() {
  const Path parent = runtimeFolder();
  // A sweep locks the parent exclusively, so it never sees a folder between mkdir and flock.
  const Descriptor making = Descriptor::open(parent, O_RDONLY);
  ::flock(making.get(), LOCK_SH);
  std::string name = parent / "work-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throw Fault("cannot make a folder in {}: {}", parent.string(), lastError());
  path_ = name;
  inUse_ = Descriptor::open(path_, O_RDONLY);
  ::flock(inUse_.get(), LOCK_EX);
}

ScratchFolder::~ScratchFolder() {
  try {
    removeTree(path_);
  } catch (const fs::filesystem_error& error) {
    log::writeProblem("warning", error.what());
  }
}

void ScratchFolder::sweep() {
  const Path parent = runtimeFolder();
  const Descriptor sweeping = Descriptor::open(parent, O_RDONLY);
  ::flock(sweeping.get(), LOCK_EX);
  for (const Path& entry : listFolder(parent)) {
    const Descriptor folder(::open(entry.c_str(), O_RDONLY | O_CLOEXEC));
    const bool abandoned = entry.filename().string().starts_with("work-")
                               ? folder && ::flock(folder.get(), LOCK_EX | LOCK_NB) == 0
                               : !folder && errno == ENOENT; // an alias that leads nowhere
    std::error_code leftForNextTime;
    if (abandoned)
      fs::remove_all(entry, leftForNextTime);
  }
}

FileLock::FileLock(const Path& file, std::string_view holder)
    : file_(Descriptor::open(file, O_RDWR | O_CREAT)) {
  for (int attempt = 0; ::flock(file_.get(), LOCK_EX | LOCK_NB) != 0; ++attempt) {
    if (errno != EWOULDBLOCK)
      throw Fault("cannot lock {}: {}", file.string(), lastError());
    if (attempt == 40)
      log::note("waiting for {}", holder);
    sleepFor(0.05);
  }
}

FileLock lockStateFolder() {
  FileLock lock(stateFolder() / "lock", "another nightjar that uses " + stateFolder().string());
  ScratchFolder::sweep();
  return lock;
}

} // namespace nightjar
