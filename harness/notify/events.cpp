#include "harness/notify/events.h"

#include "harness/detect/signature.h"
#include "harness/formats/amounts.h"
#include "harness/formats/history_text.h"
#include "harness/formats/json_document.h"
#include "harness/formats/json_report.h"
#include "harness/formats/text_report.h"
#include "harness/notify/mail.h"
#include "harness/support/hash.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <random>

namespace nightjar {
namespace {

struct News {
  std::string key;
  std::string event;
  std::string compiler;
  std::string headline;
  std::string text;
  std::string link;
  /// Further keys for the webhook.
  Json details = Json::object();
  /// Mailed besides those of the config.
  std::string author;
};

std::string newKey() {
  std::random_device random;
  return hashOf(random(), random(), random(), random());
}

std::vector<Message> address(const News& news, const NotifySettings& settings) {
  std::vector<Message> messages;
  if (news.event != "test" && !contains(settings.events, news.event))
    return messages;
  const auto add = [&](const std::string& recipient, std::string body) {
    messages.push_back({0, news.key, news.event, news.compiler, recipient, std::move(body)});
  };
  if (settings.hasWebhook()) {
    // Chat services show "text", in which these three would let a commit's subject call people.
    const std::string text = replaceAll(
        replaceAll(replaceAll(printable(news.headline), "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
    Json json = {{"id", news.key},
                 {"event", news.event},
                 {"text", trim(replaceAll(text, "@", "@\u200B") + " " + news.link)},
                 {"url", news.link.empty() ? Json() : Json(news.link)}};
    json.update(news.details);
    add("", dump(json));
  }
  Strings recipients = settings.mailTo;
  if (!news.author.empty() && !contains(recipients, news.author))
    recipients.push_back(news.author);
  for (const std::string& recipient : recipients)
    add(recipient,
        composeMail({.from = settings.mailFrom,
                     .to = recipient,
                     .subject = "[nightjar] " + news.headline,
                     .text = news.link.empty() ? news.text : news.text + "\n" + news.link,
                     .key = hashOf(news.key, recipient)}));
  return messages;
}

std::string headlineOf(const RegressionReport& report, const std::string& event) {
  const Regression& regression = report.regression;
  std::string text = fmt::format("Regression {}", regression.id);
  if (!regression.compiler.empty())
    text += " in " + regression.compiler;
  if (event == "fixed" || event == "withdrawn")
    return text + " is " + event;
  if (!regression.changes.empty()) {
    const Change worst = bySeverity(regression.changes).front();
    text += fmt::format(": {} {}", worst.test, formatChange(worst));
  } else if (!regression.alerts.empty()) {
    text += ": " + describeWorstAlert(regression.alerts);
  }
  if (const std::size_t count = std::max(regression.changes.size(), regression.alerts.size());
      count > 1)
    text += fmt::format(" and {} more", count - 1);
  if (report.culprit)
    text += fmt::format("; culprit {} ({})", shortId(report.culprit->id),
                        report.culprit->subject.substr(0, 100));
  if (regression.revert && regression.revert->verified)
    text += "; a tested revert waits";
  return text;
}

} // namespace

Announcement announcementOf(const Regression& regression, const Announcement& told) {
  // What is lost for a night, such as a revert that does not apply today, is no news when it is
  // back.
  Announcement now{regression.state == RegressionState::Open,
                   regression.culprit().empty() ? told.culprit : regression.culprit()};
  now.verified = (regression.revert && regression.revert->verified) ||
                 (told.verified && told.culprit == now.culprit);
  return now;
}

std::string eventOf(const Regression& regression, const Announcement& told) {
  const Announcement now = announcementOf(regression, told);
  if (!now.standing)
    return !told.standing                                   ? ""
           : regression.state == RegressionState::Fixed     ? "fixed"
           : regression.state == RegressionState::Withdrawn ? "withdrawn"
                                                            : "";
  if (!told.standing)
    return "regression";
  if (now.culprit != told.culprit)
    return "culprit";
  return now.verified && !told.verified ? "revert" : "";
}

std::vector<Message> messagesAbout(const RegressionReport& report, const std::string& event,
                                   const NotifySettings& settings) {
  News news{.key = newKey(),
            .event = event,
            .compiler = report.regression.compiler,
            .headline = headlineOf(report, event),
            .text = renderRegression(report, false),
            .details = {{"regression", Json::parse(regressionJson(report))}}};
  if (!settings.dashboard.empty())
    news.link = fmt::format("{}regression?id={}", settings.dashboard, report.regression.id);
  if (settings.mailsAuthor && report.culprit)
    news.author = addressOfAuthor(report.culprit->author, settings.authorDomains);
  return address(news, settings);
}

std::vector<Message> messagesAboutErrors(const Strings& errors, const std::string& compiler,
                                         const NotifySettings& settings) {
  constexpr std::time_t secondsADay = std::time_t{24} * 3600;
  const std::string text = join(errors, "\n");
  return address({.key = hashOf(compiler, signatureOf(text), std::time(nullptr) / secondsADay),
                  .event = "incomplete",
                  .compiler = compiler,
                  .headline = "The night is incomplete: " + firstLine(text).substr(0, 200),
                  .text = text + "\n",
                  .link = settings.dashboard,
                  .details = {{"errors", errors}}},
                 settings);
}

std::vector<Message> testMessages(const std::string& compiler, const NotifySettings& settings) {
  return address({.key = newKey(),
                  .event = "test",
                  .compiler = compiler,
                  .headline = "A test: notifications reach you",
                  .text = "Someone has run `nightjar notify --test`.\n",
                  .link = settings.dashboard},
                 settings);
}

} // namespace nightjar
