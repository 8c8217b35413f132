// Judges all series of a window, and then adds what no series can tell by itself: whether the
// executable changed, whether the machine did, and where the others stepped. No I/O.
#pragma once

#include "harness/detect/window.h"

namespace nightjar {

/// By test, then by metric.
std::vector<Sighting> judgeWindow(const Window& window);

} // namespace nightjar
