#include "harness/formats/lnt_client.h"

#include "harness/input/place.h"
#include "harness/support/interrupt.h"
#include "harness/support/text.h"

#include <httplib.h>

namespace nightjar {
namespace {

constexpr int attempts = 3;

std::string withoutEscapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escape = text[at] == '%' && at + 2 < text.size() &&
                        std::isxdigit(static_cast<unsigned char>(text[at + 1])) != 0 &&
                        std::isxdigit(static_cast<unsigned char>(text[at + 2])) != 0;
    plain += escape ? static_cast<char>(std::stoi(std::string(text.substr(at + 1, 2)), nullptr, 16))
                    : text[at];
    at += escape ? 2 : 0;
  }
  return plain;
}

/// A name or address, and perhaps a port. httplib would take anything else for a host's name.
bool isHostAndPort(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && !text.ends_with(']')) {
    const std::string_view port = text.substr(colon + 1);
    if (port.find_first_not_of("0123456789") != std::string_view::npos ||
        parseNumber(port).value_or(1e6) > 65535)
      return false;
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']'))
    return text.size() > 2 && text.find_first_not_of("0123456789:", 1) == text.size() - 1;
  return !text.empty() && text.find_first_of(":[] ") == std::string_view::npos;
}

} // namespace

LntClient::LntClient(const std::string& url) {
  const std::size_t hostStart = url.find("://") + 3;
  const std::string rest = url.substr(hostStart, url.find_first_of("?#") - hostStart);
  const std::size_t slash = std::min(rest.find('/'), rest.size());
  const std::size_t at = rest.rfind('@', slash);
  const std::size_t host = at == std::string::npos ? 0 : at + 1;
  server_ = url.substr(0, hostStart) + rest.substr(host, slash - host);
  if (!isHostAndPort(rest.substr(host, slash - host)))
    throw InputError("the address of an LNT instance looks like https://HOST[:PORT][/PATH]");

  // /ROOT[/api][/db_NAME][/v4/SUITE/...] or /ROOT[/db_NAME]/submitRun
  Strings parts = split(rest.substr(slash), '/');
  std::erase(parts, "");
  const auto marker = std::ranges::find_if(parts, [](const std::string& part) {
    return part == "v4" || part == "submitRun" || part.starts_with("db_");
  });
  const bool inApi = marker != parts.begin() && marker[-1] == "api";
  for (auto part = parts.begin(); part != marker - (inApi ? 1 : 0); ++part)
    root_ += '/' + *part;
  if (marker != parts.end() && marker->starts_with("db_"))
    database_ = marker->substr(3);
  if (const auto version = std::find(marker, parts.end(), "v4"); parts.end() - version >= 2)
    suite_ = version[1];

  client_ = std::make_unique<httplib::Client>(server_);
  client_->set_keep_alive(true);
  client_->set_tcp_nodelay(true);
  client_->set_connection_timeout(30);
  // LNT can take minutes over the runs of an old machine.
  client_->set_read_timeout(600);
  if (host > 0) {
    const std::size_t colon = std::min(rest.find(':'), at);
    client_->set_basic_auth(withoutEscapes(rest.substr(0, colon)),
                            colon == at ? ""
                                        : withoutEscapes(rest.substr(colon + 1, at - colon - 1)));
  }
}

LntClient::~LntClient() = default;

std::optional<std::string> LntClient::get(const std::string& path) {
  for (int attempt = 1;; ++attempt) {
    std::string body;
    bool tooLarge = false;
    const httplib::Result reply =
        client_->Get(root_ + path, [&](const char* data, std::size_t size) {
          tooLarge = body.size() + size > limit::fileBytes;
          body.append(data, tooLarge ? 0 : size);
          return !tooLarge && interruptSignal() == 0;
        });
    throwIfInterrupted();
    if (tooLarge)
      throw InputError("{}: the reply is larger than the limit of {} MiB", address(path),
                       limit::fileBytes >> 20);
    const int status = reply ? reply->status : 0;
    if (status == 200)
      return body;
    if (status == 404)
      return std::nullopt;
    if (status >= 300 && status < 400)
      throw InputError("{} has moved to {}; import from there if you trust it", address(path),
                       cite(reply->get_header_value("Location")));
    if (status > 0 && status < 500 && status != 429)
      throw InputError("{} answers with the status {}: {}", address(path), status,
                       cite(trim(body.substr(0, 200))));
    if (attempt == attempts)
      throw Fault("cannot read {}: {}. Nothing was imported; the same command goes on from here",
                  address(path),
                  reply ? fmt::format("the status is {}", status)
                        : "the request failed (" + httplib::to_string(reply.error()) + ")");
    sleepFor(0.5 * attempt * attempt);
  }
}

} // namespace nightjar
