// Writes JSON straight into a string. A comparison has some 30,000 values; building a tree of them
// first would cost more than reading them from the database.
#pragma once

#include "harness/store/submission.h"

#include <concepts>

namespace nightjar::server {

class JsonWriter {
public:
  /// `fill` writes the members.
  JsonWriter& object(const std::invocable auto& fill) { return enclose('{', fill, '}'); }
  /// `fill` writes the items.
  JsonWriter& list(const std::invocable auto& fill) { return enclose('[', fill, ']'); }
  /// `write` writes one of `items`.
  JsonWriter& list(const auto& items, const auto& write) {
    return list([&] {
      for (const auto& item : items)
        write(item);
    });
  }

  /// `fill` writes the members of the object for one of `items`.
  JsonWriter& objects(const auto& items, const auto& fill) {
    return list(items, [&](const auto& item) { object([&] { fill(item); }); });
  }
  JsonWriter& values(const auto& items) {
    return list(items, [&](const auto& item) { value(item); });
  }

  /// Its value comes next.
  JsonWriter& key(std::string_view name);
  JsonWriter& member(std::string_view name, const auto& content) {
    return key(name).value(content);
  }
  /// All but those that are `taken`.
  JsonWriter& members(const Keys& keys, const Strings& taken = {});

  /// Valid UTF-8.
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(bool truth) { return raw(truth ? "true" : "false"); }
  JsonWriter& value(std::integral auto number) { return raw(std::to_string(number)); }
  /// Null unless it is finite.
  JsonWriter& value(double number);
  JsonWriter& null() { return raw("null"); }
  JsonWriter& textOrNull(std::string_view text) { return text.empty() ? null() : value(text); }
  JsonWriter& idOrNull(std::int64_t id) { return id == 0 ? null() : value(id); }
  /// A value, or members, that are JSON already.
  JsonWriter& raw(std::string_view json);

  const std::string& text() const { return text_; }
  /// The document, with a line end.
  std::string take() { return std::move(text_ += '\n'); }

private:
  JsonWriter& enclose(char open, const auto& fill, char close) {
    raw({&open, 1});
    needsComma_ = false;
    fill();
    text_ += close;
    needsComma_ = true;
    return *this;
  }

  std::string text_;
  bool needsComma_ = false;
};

} // namespace nightjar::server
