#include "harness/config/notify_settings.h"

#include "harness/config/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace nightjar {
namespace {

bool consistsOf(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](unsigned char letter) {
    return std::isalnum(letter) != 0 || punctuation.find(letter) != std::string_view::npos;
  });
}

void readMail(const TomlTable& table, const Path& folder, NotifySettings& settings) {
  settings.mailTo = table.isText("mail") ? Strings{table.text("mail")} : table.texts("mail");
  settings.mailFrom = table.text("mail_from", "");
  const auto requireAddress = [&](const char* key, const std::string& address) {
    if (!isMailAddress(address))
      table.fail(key, fmt::format(R"("{}" is not a bare address such as "team@example.org")",
                                  printable(address)));
  };
  for (const std::string& address : settings.mailTo)
    requireAddress("mail", address);
  if (table.has("mail_from"))
    requireAddress("mail_from", settings.mailFrom);
  settings.mailsAuthor = table.boolean("mail_author", false);
  settings.authorDomains = table.texts("author_domains");
  if (table.has("author_domains") && !settings.mailsAuthor)
    table.fail("author_domains", R"("author_domains" limits mail_author = true, which is not set)");
  if (!table.has("sendmail"))
    return;
  settings.sendmail =
      table.isText("sendmail") ? Strings{table.text("sendmail")} : table.texts("sendmail");
  if (settings.sendmail.empty())
    table.fail("sendmail", R"("sendmail" names no program)");

  settings.sendmail[0] = resolveProgram(settings.sendmail[0], folder);
}

} // namespace

bool isMailAddress(std::string_view text) {
  const std::size_t at = text.find('@');
  return at != std::string_view::npos && text.size() <= 254 && !text.starts_with('-') &&
         consistsOf(text.substr(0, at), ".+-_='") && consistsOf(text.substr(at + 1), ".-");
}

bool isPlainUrl(std::string_view text) {
  return (text.starts_with("http://") || text.starts_with("https://")) &&
         consistsOf(text.substr(text.find("//") + 2), "-._~:/?#[]@!$&'()*+,;=%");
}

NotifySettings readNotifySettings(const TomlTable& table, const Path& folder) {
  table.allowOnly({"webhook", "webhook_env", "mail", "mail_from", "mail_author", "author_domains",
                   "sendmail", "events", "imported", "dashboard"});
  NotifySettings settings{.webhook = table.text("webhook", ""),
                          .webhookVariable = table.text("webhook_env", ""),
                          .imported = table.boolean("imported", false),
                          .dashboard = table.text("dashboard", "")};
  // A webhook's address is a secret, so it is not quoted.
  for (const char* key : {"webhook", "dashboard"})
    if (table.has(key) && !isPlainUrl(table.text(key)))
      table.fail(key, fmt::format(R"("{}" must be an address that starts with http:// or )"
                                  "https://",
                                  key));
  if (table.has("webhook") && table.has("webhook_env"))
    table.fail("webhook_env", R"(keep either "webhook" or "webhook_env")");
  if (!settings.dashboard.empty() && !settings.dashboard.ends_with('/'))
    settings.dashboard += '/';
  readMail(table, folder, settings);
  for (const std::string& event : table.texts("events"))
    if (!contains(settings.events, event))
      table.fail("events", fmt::format("there is no event \"{}\"{}", event,
                                       suggestion(event, settings.events, "events")));
  if (table.has("events"))
    settings.events = table.texts("events");
  return settings;
}

} // namespace nightjar
