#include "harness/notify/delivery.h"

#include "harness/formats/json_document.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"
#include "harness/support/process.h"
#include "harness/support/tools.h"

#include <cstdlib>

namespace nightjar {
namespace {

/// $1 is the folder of one message, and the rest sends it. The lock keeps out a second sender while
/// the one of a killed nightjar is at work, and a rename needs no room on the disk.
constexpr const char* sendOnce = R"sh(
cd "$1" && shift && exec 9<. && flock 9 || exit
[ -e sent ] || { "$@" 9<&- && mv unsent sent; }
)sh";

/// curl ends with 0 on a redirection too, and its options come on a descriptor, not in `ps`.
constexpr const char* post = R"sh(
status=$(curl --disable --config - --silent --show-error --globoff --max-time 30 --output /dev/null \
  --write-out '%{http_code}' --header 'Content-Type: application/json' \
  --header "Idempotency-Key: $1" --user-agent nightjar --data-binary @body) || exit
case $status in 2??) ;; *) echo "it answers with the status $status" >&2; exit 1 ;; esac
)sh";

std::string recipientOf(const Message& message) {
  return message.recipient.empty() ? "the webhook" : message.recipient;
}

bool isStillWanted(const Message& message, const NotifySettings& settings) {
  return message.recipient.empty()
             ? settings.hasWebhook()
             : settings.mailsAuthor || contains(settings.mailTo, message.recipient);
}

std::string webhookOf(const NotifySettings& settings) {
  if (settings.webhookVariable.empty())
    return settings.webhook;
  const char* url = std::getenv(settings.webhookVariable.c_str());
  if (url == nullptr || !isPlainUrl(url))
    throw Fault("${} does not hold an address that starts with http:// or https://",
                settings.webhookVariable);
  return url;
}

void send(const Message& message, const NotifySettings& settings, const Path& folder) {
  Command command{.words = {"/bin/sh", "-c", sendOnce, "sh", folder},
                  .input = message.body,
                  .logFile = folder / "log",
                  // A mail system may leave a process behind to deliver it.
                  .limits = {.seconds = 120, .startsDaemon = true, .finishes = true}};
  if (message.recipient.empty()) {
    requireTool("curl");
    command.input = fmt::format("url = \"{}\"\n", webhookOf(settings));
    append(command.words, {"/bin/sh", "-c", post, "sh", message.key});
  } else {
    Strings words = settings.sendmail;
    words[0] = requireTool(words[0]);
    append(command.words, words);
    if (!settings.mailFrom.empty())
      append(command.words, {"-f", settings.mailFrom});
    append(command.words, {"-i", "--", message.recipient});
  }
  writeFile(folder / "body", message.body);
  writeFile(folder / "unsent", "");
  const Outcome outcome = run(command);
  if (isFile(folder / "sent"))
    return;
  const std::string said = lastLines(readFile(folder / "log"), 2);
  throw Fault("{}", said.empty() ? "sending ended with " + outcome.describe() : said);
}

/// Returns why it could not be sent; empty if it was.
std::string sendPatiently(const Message& message, const NotifySettings& settings,
                          const Path& folder) {
  constexpr int mostAttempts = 3;
  for (int attempt = 1; !isFile(folder / "sent"); ++attempt) {
    try {
      send(message, settings, folder);
    } catch (const Fault& fault) {
      if (attempt == mostAttempts)
        return fault.what();
      sleepFor(0.25 * attempt * attempt);
    }
  }
  return "";
}

} // namespace

Delivery deliver(Outbox& outbox, const Strings& compilers, const NotifySettings& settings,
                 const Path& stateFolder) {
  Delivery delivery;
  // Once one has failed, the others for that recipient wait: "fixed" must not come first.
  std::map<std::string, std::string> problems;
  for (Message& message : outbox.waiting(compilers)) {
    const Path folder = stateFolder / "outbox" / hashOf(message.key, message.recipient);
    if (!isStillWanted(message, settings)) {
      log::note("{} is not in the config any more, so a message is dropped", recipientOf(message));
      outbox.abandon(message);
      continue;
    }
    std::string& problem = problems[message.recipient];
    const bool tried = problem.empty();
    if (tried)
      problem = sendPatiently(message, settings, folder);
    message.problem = problem;
    if (problem.empty()) {
      outbox.markSent(message);
      removeTree(folder);
    } else if (message.event == "test") {
      outbox.abandon(message);
    } else if (tried && outbox.markFailed(message)) {
      log::warning("after two weeks, a message for {} is given up: {}", recipientOf(message),
                   problem);
      problem.clear();
      removeTree(folder);
    }
    (message.problem.empty() ? delivery.sent : delivery.failed).push_back(std::move(message));
  }
  for (const auto& [recipient, problem] : problems)
    if (!problem.empty())
      log::warning("cannot notify {}: {}; the next night or `nightjar notify` tries again",
                   recipientOf({.recipient = recipient}), problem);
  return delivery;
}

std::string renderDelivery(const Delivery& delivery) {
  std::string text;
  for (const Message& message : delivery.sent)
    text += fmt::format("Sent to {}: {}\n", recipientOf(message), message.event);
  for (const Message& message : delivery.failed)
    text += fmt::format("Not sent to {}: {}\n", recipientOf(message), message.event);
  return text.empty() ? "There is nothing to send.\n" : text;
}

std::string deliveryJson(const Delivery& delivery) {
  Json json = {{"sent", Json::array()}, {"failed", Json::array()}};
  for (const std::vector<Message>* messages : {&delivery.sent, &delivery.failed})
    for (const Message& message : *messages)
      json[message.problem.empty() ? "sent" : "failed"].push_back(
          {{"id", message.key},
           {"event", message.event},
           {"to", message.recipient.empty() ? "webhook" : message.recipient},
           {"problem", message.problem.empty() ? Json() : Json(message.problem)}});
  return dump(json);
}

} // namespace nightjar
