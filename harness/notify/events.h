// What counts as news, and the messages that tell it.
#pragma once

#include "harness/config/notify_settings.h"
#include "harness/formats/report.h"
#include "harness/store/outbox.h"

namespace nightjar {

/// What people will know of it once they have been told. `told` is what they know now.
Announcement announcementOf(const Regression& regression, const Announcement& told);

/// The name of the one event that takes people from `told` to the regression as it is; empty if it
/// is no news. A regression that comes with its culprit and its revert is still one event.
std::string eventOf(const Regression& regression, const Announcement& told);

// These give a message for each recipient, and none if the config does not ask for the event.
std::vector<Message> messagesAbout(const RegressionReport& report, const std::string& event,
                                   const NotifySettings& settings);
/// The same errors give the same messages for the rest of the day, so that the outbox drops them.
std::vector<Message> messagesAboutErrors(const Strings& errors, const std::string& compiler,
                                         const NotifySettings& settings);
std::vector<Message> testMessages(const std::string& compiler, const NotifySettings& settings);

} // namespace nightjar
