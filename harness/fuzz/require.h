// What all fuzz targets share.
#pragma once

#include "harness/support/error.h"
#include "harness/support/text.h"

#include <cstdlib>

namespace nightjar {

/// On standard output, since the script closes the stream that the readers' notes go to.
inline void require(bool holds, std::string_view promise) {
  if (holds)
    return;
  fmt::print("broken: {}\n", promise);
  std::fflush(stdout);
  std::abort();
}

/// A refusal names the file, and is text that can go into a JSON reply.
inline void requireGoodRefusal(const InputError& error) {
  const std::string_view message = error.what();
  require(message.starts_with("input:") && toUtf8(message) == message, message);
}

} // namespace nightjar
