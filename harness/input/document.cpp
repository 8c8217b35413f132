#include "harness/input/document.h"

#include <charconv>
#include <cmath>
#include <limits>
#include <memory>

namespace nightjar {

std::optional<double> parseAnyNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  double value = 0;
  const char* end = std::to_address(text.end());
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end)
    return std::nullopt;
  // One NaN only: a sign or a payload would not survive being written.
  return std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
}

Value::Kind Value::kind() const {
  return document_->nodes_[index_].kind;
}

Place Value::place() const {
  return document_->place(document_->nodes_[index_].line);
}

std::string_view Value::spelling() const {
  const Document::Node& node = document_->nodes_[index_];
  if (node.kind >= Kind::List)
    return {};
  return {document_->spellings_.data() + node.begin, node.end - node.begin};
}

std::string Value::describe() const {
  switch (kind()) {
  case Kind::Null:
    return "null";
  case Kind::Text:
    return cite(spelling());
  case Kind::List:
    return "a list";
  case Kind::Object:
    return "an object";
  default:
    return printable(spelling().substr(0, 40));
  }
}

std::string_view Value::text(std::string_view what) const {
  if (!is(Kind::Text) && !is(Kind::Number))
    place().refuse("{} must be text, not {}", what, describe());
  return spelling();
}

double Value::number(std::string_view what) const {
  std::optional<double> value;
  if (is(Kind::Number))
    value = parseAnyNumber(spelling());
  else if (is(Kind::Text))
    value = parseAnyNumber(trim(spelling()));
  if (!value)
    place().refuse("{} must be a number{}, not {}", what,
                   is(Kind::Number) ? " that fits a double" : "", describe());
  return *value;
}

bool Value::boolean(std::string_view what) const {
  if (contains({"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "1"}, spelling()))
    return true;
  if (!contains({"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "0"}, spelling()))
    place().refuse("{} must be true or false, not {}", what, describe());
  return false;
}

Value::Range<Value> Value::items(std::string_view what) const {
  if (!is(Kind::List))
    place().refuse("{} must be a list, not {}", what, describe());
  return {*document_, index_ + 1, document_->after(index_)};
}

Value::Range<Value::Member> Value::members(std::string_view what) const {
  if (!is(Kind::Object))
    place().refuse("{} must be an object, not {}", what, describe());
  return {*document_, index_ + 1, document_->after(index_)};
}

std::optional<Value> Value::find(std::string_view key) const {
  if (!is(Kind::Object))
    return std::nullopt;
  std::optional<Value> found;
  for (const Member member : members("")) {
    if (member.key != key)
      continue;
    if (found)
      member.value.place().refuse("{} is given twice", cite(key));
    found = member.value;
  }
  return found && found->is(Kind::Null) ? std::nullopt : found;
}

Value Value::get(std::string_view key, std::string_view what) const {
  members(what);
  const std::optional<Value> found = find(key);
  if (!found)
    place().refuse("{} has no {}", what, cite(key));
  return *found;
}

Value::Range<Value> Document::roots() const {
  return {*this, 0, static_cast<std::uint32_t>(nodes_.size())};
}

Value Document::root() const {
  if (nodes_.empty())
    place(0).refuse("is empty");
  if (after(0) != nodes_.size())
    Value(*this, after(0)).place().refuse("a second document starts here; one is expected");
  return {*this, 0};
}

void Document::add(Value::Kind kind, std::string_view spelling, std::size_t line) {
  if (nodes_.size() >= limit::values || spellings_.size() + spelling.size() > limit::fileBytes)
    place(line).refuse("holds more than the limit of {} values or {} MiB", limit::values,
                       limit::fileBytes >> 20);
  const auto begin = static_cast<std::uint32_t>(spellings_.size());
  spellings_ += spelling;
  nodes_.push_back({kind, static_cast<std::uint32_t>(line), begin,
                    static_cast<std::uint32_t>(spellings_.size())});
}

void Document::open(Value::Kind kind, std::size_t line) {
  if (open_.size() >= limit::nesting)
    place(line).refuse("is nested deeper than the limit of {} levels", limit::nesting);
  open_.push_back(static_cast<std::uint32_t>(nodes_.size()));
  add(kind, "", line);
}

void Document::close() {
  const std::uint32_t index = open_.back();
  open_.pop_back();
  const auto end = static_cast<std::uint32_t>(nodes_.size());
  nodes_[index].end = end;
  if (nodes_[index].kind != Value::Kind::Object)
    return;
  // JSON's grammar sees to this, but neither YAML's nor XML's does.
  for (std::uint32_t key = index + 1; key < end; key = after(key + 1)) {
    if (nodes_[key].kind != Value::Kind::Text)
      place(nodes_[key].line).refuse("a key must be text, not {}", Value(*this, key).describe());
    if (key + 1 == end)
      place(nodes_[key].line).refuse("the key {} has no value", Value(*this, key).describe());
  }
}

} // namespace nightjar
