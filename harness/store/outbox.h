// Notifications that wait to be sent. They enter in one transaction with the record that their
// event has been announced, so no crash loses an event or makes it twice.
#pragma once

#include "harness/store/connection.h"

namespace nightjar {

struct Announcement {
  bool standing = false;
  std::string culprit;
  bool verified = false;

  bool operator==(const Announcement&) const = default;
};

struct Message {
  std::int64_t id = 0;
  std::string key;
  std::string event;
  std::string compiler;
  /// A mail address; empty for the webhook.
  std::string recipient;
  std::string body;
  /// Why the last attempt failed.
  std::string problem;
};

/// One nightjar at a time has the outbox, from any machine.
class Outbox {
public:
  explicit Outbox(Connection& database);
  ~Outbox();
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;

  /// By regression: those that were standing when they were last announced.
  std::map<std::int64_t, Announcement> standing();
  void record(std::int64_t regression, const Announcement& announcement,
              const std::vector<Message>& messages);
  /// Does nothing if its recipient has had a message of that key.
  void add(const Message& message);

  /// Oldest first.
  std::vector<Message> waiting(const Strings& compilers);
  void markSent(const Message& message);
  void abandon(const Message& message);
  /// Returns true if it has failed for so long that it is given up.
  bool markFailed(const Message& message);

private:
  Connection& database_;
};

} // namespace nightjar
