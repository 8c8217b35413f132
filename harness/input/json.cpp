#include "harness/input/document.h"

#include <algorithm>

// To learn that it has no buffer yet, RapidJSON adds to a null pointer and compares the sum.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

namespace nightjar {
namespace {

using Kind = Value::Kind;

/// RapidJSON's events, by its names.
class Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
public:
  Handler(std::string_view text, const rapidjson::MemoryStream& stream, Document& document)
      : text_(text), stream_(stream), document_(document), lineEnd_(text.find('\n')) {}

  bool Null() { return add(Kind::Null, ""); }
  bool Bool(bool value) { return add(Kind::Boolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, unsigned size, bool) { return add(Kind::Number, {text, size}); }
  bool String(const char* text, unsigned size, bool) { return add(Kind::Text, {text, size}); }
  bool StartObject() { return open(Kind::Object); }
  bool StartArray() { return open(Kind::List); }
  bool EndObject(unsigned) { return close(); }
  bool EndArray(unsigned) { return close(); }

  /// Offsets must not decrease.
  std::size_t lineAt(std::size_t offset) {
    for (; lineEnd_ < offset; ++line_)
      lineEnd_ = text_.find('\n', lineEnd_ + 1);
    return line_;
  }

private:
  bool add(Kind kind, std::string_view spelling) {
    document_.add(kind, spelling, lineAt(stream_.Tell()));
    return true;
  }
  bool open(Kind kind) {
    document_.open(kind, lineAt(stream_.Tell()));
    return true;
  }
  bool close() {
    document_.close();
    return true;
  }

  std::string_view text_;
  const rapidjson::MemoryStream& stream_;
  Document& document_;
  std::size_t line_ = 1;
  std::size_t lineEnd_;
};

} // namespace

Document parseJson(std::string_view text, std::string origin) {
  constexpr unsigned flags = rapidjson::kParseNumbersAsStringsFlag |
                             rapidjson::kParseNanAndInfFlag | rapidjson::kParseStopWhenDoneFlag;
  Document document(std::move(origin));
  rapidjson::MemoryStream stream(text.data(), text.size());
  Handler handler(text, stream, document);
  rapidjson::Reader reader;
  while (text.find_first_not_of(" \t\r\n", stream.Tell()) != std::string_view::npos) {
    const rapidjson::ParseResult result = reader.Parse<flags>(stream, handler);
    if (!result.IsError())
      continue;
    const Place place = document.place(handler.lineAt(result.Offset()));
    const std::string_view rest = text.substr(std::min(result.Offset(), text.size()));
    if (rest.empty() || stream.Tell() == text.size())
      place.refuse("the JSON ends too early; was the file cut short?");
    std::string cause = rapidjson::GetParseError_En(result.Code());
    cause.front() = static_cast<char>(std::tolower(cause.front()));
    cause.pop_back();
    place.refuse("not valid JSON at {}: {}", cite(firstLine(rest.substr(0, 24))), cause);
  }
  return document;
}

} // namespace nightjar
