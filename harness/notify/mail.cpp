#include "harness/notify/mail.h"

#include "harness/config/notify_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace nightjar {
namespace {

bool isPlain(char letter) {
  return letter >= ' ' && letter <= '~';
}

std::string escaped(char letter) {
  return fmt::format("={:02X}", static_cast<unsigned char>(letter));
}

/// As it is if it can be, or else in RFC 2047's words, none of which splits a character.
std::string encodeSubject(const std::string& subject) {
  constexpr std::size_t longestPlain = 900;
  constexpr std::size_t longestWord = 42;
  std::string text = printable(join(splitWords(subject), " "));
  if (text.size() < longestPlain && std::ranges::all_of(text, isPlain) && !contains(text, "=?"))
    return text;
  Strings words = {""};
  for (const char letter : text) {
    if (words.back().size() >= longestWord && (letter & 0xC0) != 0x80)
      words.emplace_back();
    const bool safe = isPlain(letter) && std::isalnum(letter) != 0;
    words.back() += safe ? std::string(1, letter) : letter == ' ' ? "_" : escaped(letter);
  }
  return "=?UTF-8?Q?" + join(words, "?=\n =?UTF-8?Q?") + "?=";
}

std::string quotedPrintable(const std::string& text) {
  constexpr std::size_t longestLine = 75;
  std::string encoded;
  for (const std::string& line : split(printable(text), '\n')) {
    std::size_t length = 0;
    for (const char& letter : line) {
      // A lone dot would end the mail for a sendmail that ignores -i.
      const bool safe = isPlain(letter) && letter != '=' &&
                        (letter != '.' || length % longestLine != 0) &&
                        (letter != ' ' || &letter != &line.back());
      const std::string piece = safe ? std::string(1, letter) : escaped(letter);
      if (length + piece.size() > longestLine) {
        encoded += "=\n";
        length = 0;
      }
      encoded += piece;
      length += piece.size();
    }
    encoded += '\n';
  }
  return encoded;
}

std::string lowered(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

} // namespace

std::string composeMail(const Mail& mail) {
  return fmt::format("{}To: {}\nSubject: {}\nMessage-ID: <{}@nightjar.invalid>\n"
                     "Auto-Submitted: auto-generated\nMIME-Version: 1.0\n"
                     "Content-Type: text/plain; charset=UTF-8\n"
                     "Content-Transfer-Encoding: quoted-printable\n\n{}",
                     mail.from.empty() ? "" : "From: Nightjar <" + mail.from + ">\n", mail.to,
                     encodeSubject(mail.subject), mail.key, quotedPrintable(mail.text));
}

std::string addressOfAuthor(const std::string& author, const Strings& allowedDomains) {
  const std::size_t start = author.rfind('<');
  if (start == std::string::npos || !author.ends_with('>'))
    return "";
  std::string address = author.substr(start + 1, author.size() - start - 2);
  const bool allowed =
      allowedDomains.empty() || std::ranges::any_of(allowedDomains, [&](const std::string& domain) {
        return lowered(address).ends_with("@" + lowered(domain));
      });
  return allowed && isMailAddress(address) ? address : "";
}

} // namespace nightjar
