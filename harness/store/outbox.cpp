#include "harness/store/outbox.h"

#include "harness/store/database.h"
#include "harness/support/log.h"

namespace nightjar {

Outbox::Outbox(Connection& database) : database_(database) {
  lockOutbox(database_);
}

Outbox::~Outbox() {
  try {
    unlockOutbox(database_);
  } catch (const std::exception& error) {
    log::writeProblem("warning", error.what());
  }
}

std::map<std::int64_t, Announcement> Outbox::standing() {
  std::map<std::int64_t, Announcement> found;
  for (const Row& row : database_.query("SELECT * FROM announcement WHERE standing"))
    found[row.integer("regression_id")] = {true, row.text("culprit"), row.boolean("verified")};
  return found;
}

void Outbox::record(std::int64_t regression, const Announcement& announcement,
                    const std::vector<Message>& messages) {
  Transaction transaction(database_);
  database_.query(R"(
      INSERT INTO announcement VALUES ($1, $2, $3, $4) ON CONFLICT (regression_id)
      DO UPDATE SET standing = $2, culprit = $3, verified = $4)",
                  {regression, announcement.standing, announcement.culprit, announcement.verified});
  for (const Message& message : messages)
    add(message);
  transaction.commit();
}

void Outbox::add(const Message& message) {
  database_.query("INSERT INTO outbox (key, event, compiler, recipient, body) "
                  "VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
                  {message.key, message.event, message.compiler, message.recipient, message.body});
}

std::vector<Message> Outbox::waiting(const Strings& compilers) {
  std::vector<Message> messages;
  for (const Row& row : database_.query(
           "SELECT * FROM outbox WHERE state = 'waiting' AND compiler = ANY ($1) ORDER BY id",
           {compilers}))
    messages.push_back({row.integer("id"), row.text("key"), row.text("event"), row.text("compiler"),
                        row.text("recipient"), row.text("body"), row.text("problem")});
  return messages;
}

void Outbox::markSent(const Message& message) {
  database_.query("UPDATE outbox SET state = 'sent', attempts = attempts + 1, problem = '', "
                  "body = '' WHERE id = $1",
                  {message.id});
}

void Outbox::abandon(const Message& message) {
  database_.query("UPDATE outbox SET state = 'abandoned', problem = $2 WHERE id = $1",
                  {message.id, message.problem});
}

bool Outbox::markFailed(const Message& message) {
  return database_
             .query(R"(
      UPDATE outbox SET attempts = attempts + 1, problem = $2,
             state = CASE WHEN created < now() - interval '14 days' THEN 'abandoned' ELSE state END
      WHERE id = $1 RETURNING state)",
                    {message.id, message.problem})
             .at(0)
             .text("state") == "abandoned";
}

} // namespace nightjar
