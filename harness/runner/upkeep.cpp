#include "harness/runner/upkeep.h"

namespace nightjar {

void trimStateFolder(const Config& config, const Path& stateFolder) {
  // Sizing thousands of source files would be most of a night that has nothing to do.
  const Path stamp = stateFolder / "trimmed";
  const std::string limits = std::to_string(config.sourceBytes);
  constexpr std::chrono::hours interval(12);
  if (!isFile(stamp) || readFile(stamp) != limits ||
      fs::last_write_time(stamp) < fs::file_time_type::clock::now() - interval) {
    // What last night used is needed tonight, whatever the limit.
    constexpr std::chrono::hours grace(36);
    for (const char* folder : {"sources", "downloads", "reproducers"})
      trimFolder(stateFolder / folder, config.sourceBytes, grace);
    writeFile(stamp, limits);
  }
  for (const char* folder : {"reports", "listings"})
    trimFolder(stateFolder / folder, config.logBytes);
}

} // namespace nightjar
