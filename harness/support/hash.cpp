#include "harness/support/hash.h"

#include "harness/support/error.h"
#include "harness/support/process.h"

#include <memory>

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

namespace nightjar {
namespace {

std::string toHex(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace

std::string hashBytes(std::string_view bytes) {
  return toHex(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string hashFile(const Path& path) {
  const Descriptor file = Descriptor::open(path, O_RDONLY);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_128bits_reset(state.get());
  char buffer[1 << 16];
  while (const ssize_t got = ::read(file.get(), buffer, sizeof buffer)) {
    if (got > 0)
      XXH3_128bits_update(state.get(), buffer, got);
    else if (errno != EINTR)
      throw Fault("cannot read {}: {}", path.string(), lastError());
  }
  return toHex(XXH3_128bits_digest(state.get()));
}

std::string hashTree(const Path& folder) {
  Hasher hasher;
  for (const Path& entry : listTree(folder)) {
    hasher.add(entry.lexically_relative(folder).string());
    if (fs::is_symlink(entry))
      hasher.add(fs::read_symlink(entry).string());
    else if (isFile(entry))
      hasher.add(hashFile(entry)).add(isExecutable(entry));
  }
  return hasher.hex();
}

std::string sha256Of(const Path& file) {
  return runChecked({.words = {"sha256sum"}, .inputFile = file}, "take a checksum").substr(0, 64);
}

Hasher& Hasher::add(std::string_view value) {
  record_.append(std::to_string(value.size())).append(":").append(value);
  return *this;
}

Hasher& Hasher::add(const Strings& values) {
  add(static_cast<double>(values.size()));
  for (const std::string& value : values)
    add(value);
  return *this;
}

Hasher& Hasher::add(double value) {
  return add(fmt::format("{}", value));
}

} // namespace nightjar
