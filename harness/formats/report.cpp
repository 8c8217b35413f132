#include "harness/formats/report.h"

#include <algorithm>

namespace nightjar {

Verdict BisectionReport::verdict() const {
  return suspects.empty() ? Verdict::NoChange
                          : std::ranges::min(suspects, {}, &Suspect::verdict).verdict;
}

} // namespace nightjar
