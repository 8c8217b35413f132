#pragma once

#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"

namespace nightjar {

/// Does `work` again if it loses its machine. The fourth loss in a row is thrown.
template <typename Work>
auto retryingLosses(const Work& work) {
  constexpr int mostAttempts = 4;
  for (int attempt = 1;; ++attempt) {
    try {
      return work();
    } catch (const LostMachine& loss) {
      if (attempt == mostAttempts)
        throw Fault("{} (tried {} times)", loss.what(), attempt);
      log::warning("{}; trying again", loss.what());
    }
    sleepFor(0.25 * attempt * attempt);
  }
}

} // namespace nightjar
