// Sends what waits in the outbox.
//
// Sending and recording it cannot be one step. So the command that sends also leaves a receipt in
// the state folder, and runs to its end even if nightjar is killed; the next delivery finds the
// receipt. Only if the machine itself stops in between is a message sent again, with the same id.
#pragma once

#include "harness/config/notify_settings.h"
#include "harness/store/outbox.h"

namespace nightjar {

struct Delivery {
  std::vector<Message> sent;
  /// Each with its problem. They wait for the next delivery.
  std::vector<Message> failed;
};

/// Only the messages about these compilers.
Delivery deliver(Outbox& outbox, const Strings& compilers, const NotifySettings& settings,
                 const Path& stateFolder);

std::string renderDelivery(const Delivery& delivery);
std::string deliveryJson(const Delivery& delivery);

} // namespace nightjar
