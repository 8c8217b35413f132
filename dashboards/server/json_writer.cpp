#include "dashboards/server/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace nightjar::server {

namespace {

bool isPlain(std::string_view text) {
  return std::ranges::none_of(text,
                              [](unsigned char c) { return c < 0x20 || c == '"' || c == '\\'; });
}

} // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  needsComma_ = false;
  return *this;
}

JsonWriter& JsonWriter::members(const Keys& keys, const Strings& taken) {
  for (const auto& [name, json] : keys)
    if (!contains(taken, name))
      key(name).raw(json);
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  if (!isPlain(text))
    return raw(jsonString(text));
  if (std::exchange(needsComma_, true))
    text_ += ',';
  text_ += '"';
  text_.append(text) += '"';
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  if (!std::isfinite(number))
    return null();
  std::array<char, 32> digits{};
  return raw({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (needsComma_)
    text_ += ',';
  text_ += json;
  needsComma_ = true;
  return *this;
}

} // namespace nightjar::server
