// Brings stored alerts into line with what a window shows. An alert keeps its row, and with it the
// regression that people know it by, while later or late runs confirm it, move it, show it to be
// drift, or end it. No I/O.
#pragma once

#include "harness/detect/window.h"
#include "harness/store/alert_store.h"

namespace nightjar {

/// By the id of an order, the index of its first run in the window, or of the run that follows
/// where it would be. An order before the window has -1.
using OrderPlaces = std::map<Id, std::ptrdiff_t>;

/// Changes `alerts` in place. New ones are added at the end, without a regression.
void reviseAlerts(const Window& window, const OrderPlaces& places,
                  const std::vector<Sighting>& sightings, std::vector<AlertRecord>& alerts);

/// Gives each alert that is new or has moved the regression of those whose range it shares.
/// `stored` are the first of `alerts` as they were. `regressionFor` is asked if there is no such
/// regression; it is told of one that the alert has to itself, or 0.
void groupAlerts(const OrderPlaces& places, const std::vector<AlertRecord>& stored,
                 std::vector<AlertRecord>& alerts,
                 const std::function<Id(const AlertRecord& alert, Id own)>& regressionFor);

} // namespace nightjar
