// Tells people what has become of the regressions since they were last told.
//
// Events are not raised where things happen. They are read off the database afterwards, so it does
// not matter which command changed a regression, or whether it lived to the end.
#pragma once

#include "harness/notify/delivery.h"
#include "harness/runner/runner.h"

namespace nightjar {

struct Report;

/// After a night: keeps its reports in the state folder, calls markAnnounced(), and sends the news.
/// What goes wrong with reports or news is only a warning, since the next night makes up for it.
void announceNight(Runner& runner, const Report& report);

/// `nightjar notify`. The news of a compiler whose night is running is left to that night.
Delivery notify(const Config& config, bool test);

} // namespace nightjar
