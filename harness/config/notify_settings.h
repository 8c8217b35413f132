// Who hears of what a night finds: the table [notify].
#pragma once

#include "harness/config/toml_table.h"

namespace nightjar {

struct NotifySettings {
  /// The URL, or the variable that holds it.
  std::string webhook;
  std::string webhookVariable;

  Strings mailTo;
  std::string mailFrom;
  bool mailsAuthor = false;
  /// If there are any, only authors at these get mail.
  Strings authorDomains;
  /// The program, and any options before ours.
  Strings sendmail = {"/usr/sbin/sendmail"};

  Strings events = {"regression", "culprit", "revert", "fixed", "withdrawn", "incomplete"};
  /// Whether the regressions of imported machines are announced too.
  bool imported = false;
  /// Where `nightjar serve` can be reached, for links.
  std::string dashboard;

  bool hasWebhook() const { return !webhook.empty() || !webhookVariable.empty(); }
  bool isOn() const { return hasWebhook() || !mailTo.empty() || mailsAuthor; }
};

NotifySettings readNotifySettings(const TomlTable& table, const Path& folder);

/// A bare name@host that is safe in a header and as an argument.
bool isMailAddress(std::string_view text);
bool isPlainUrl(std::string_view text);

} // namespace nightjar
