#include "dashboards/server/http.h"

#include "dashboards/server/json_writer.h"
#include "harness/input/place.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace nightjar::server {
namespace {

constexpr std::size_t mostFields = 1000;

int hexValue(char digit) {
  if (digit >= '0' && digit <= '9')
    return digit - '0';
  const int lower = digit | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/// `plus` is what a plus sign stands for. A percent sign without two digits stands for itself.
std::string percentDecode(std::string_view text, char plus) {
  std::string decoded(text.size(), '\0');
  char* out = decoded.data();
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() && hexValue(text[i + 1]) >= 0 &&
        hexValue(text[i + 2]) >= 0) {
      *out++ = static_cast<char>(hexValue(text[i + 1]) * 16 + hexValue(text[i + 2]));
      i += 2;
    } else {
      *out++ = text[i] == '+' ? plus : text[i];
    }
  }
  decoded.resize(out - decoded.data());
  return decoded;
}

/// Returns what stands before the separator, and leaves in `text` what stands after it.
std::string_view takePiece(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

} // namespace

void parseFields(std::string_view encoded, Fields& fields) {
  while (!encoded.empty()) {
    if (fields.size() >= mostFields)
      throw Refusal(413, "the request has more than {} fields", mostFields);
    std::string_view value = takePiece(encoded, '&');
    const std::string_view name = takePiece(value, '=');
    fields.emplace(percentDecode(name, ' '), percentDecode(value, ' '));
  }
}

std::string percentEncode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0 || c == '-' || c == '_' || c == '.')
      encoded += c;
    else
      encoded += fmt::format("%{:02X}", byte);
  }
  return encoded;
}

void Request::setTarget(std::string_view target) {
  std::string_view rest = takePiece(target, '?');
  endsInSlash = rest.ends_with('/');
  query = target.empty() ? "" : "?" + std::string(target);
  while (!rest.empty())
    if (const std::string_view piece = takePiece(rest, '/'); !piece.empty())
      path.push_back(percentDecode(piece, '+'));
  parseFields(target, fields);
}

void Request::readForm() {
  parseFields(body, fields);
  std::string().swap(body);
}

std::optional<std::string> Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::nullopt : std::optional(found->second);
}

std::string_view Request::field(const std::string& name, std::string_view otherwise) const {
  const auto [first, end] = fields.equal_range(name);
  return first == end || first->second.empty() ? otherwise : first->second;
}

std::string Request::requiredField(const std::string& name) const {
  if (field(name).empty())
    throw Refusal(400, "the request lacks \"{}\"", name);
  return std::string(field(name));
}

std::optional<std::size_t> Request::countField(const std::string& name) const {
  if (field(name).empty())
    return std::nullopt;
  if (const std::optional<std::int64_t> count = parseId(field(name)))
    return *count;
  throw Refusal(400, "\"{}\" must be a whole number, not {}", name, cite(field(name)));
}

Strings Request::allFields(const std::string& name) const {
  Strings values;
  for (auto [next, end] = fields.equal_range(name); next != end; ++next)
    values.push_back(next->second);
  return values;
}

Response errorResponse(int status, std::string_view message) {
  const std::string text = toUtf8(message);
  JsonWriter json;
  json.object([&] { json.member("success", false).member("error", text).member("msg", text); });
  return {status, json.take()};
}

Response redirect(const std::string& location) {
  return {.status = 302, .type = "text/plain", .headers = {{"Location", location}}};
}

std::pair<std::string, std::string> attachment(const std::string& fileName) {
  return {"Content-Disposition", "attachment; filename=\"" + fileName + '"'};
}

std::optional<std::int64_t> parseId(std::string_view text) {
  std::int64_t id = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), id);
  if (error != std::errc() || end != text.end() || text.starts_with('-'))
    return std::nullopt;
  return id;
}

} // namespace nightjar::server
