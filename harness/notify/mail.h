// Plain-text mail in which no text, whatever it holds, can become a header.
#pragma once

#include "harness/support/text.h"

namespace nightjar {

struct Mail {
  /// Bare addresses. Without a sender, sendmail fills one in.
  std::string from;
  std::string to;
  std::string subject;
  std::string text;
  /// Of letters and digits: makes the Message-ID.
  std::string key;
};

/// With plain line feeds, as sendmail takes it.
std::string composeMail(const Mail& mail);

/// The address in git's "Name <address>", if it is fit to be mailed; otherwise empty.
std::string addressOfAuthor(const std::string& author, const Strings& allowedDomains);

} // namespace nightjar
