// Expat rather than libplist, which knows no lines and no limit on nesting.
#include "harness/input/document.h"

#include <algorithm>
#include <exception>
#include <memory>

#include <expat.h>

namespace nightjar {
namespace {

using Kind = Value::Kind;

class PlistReader {
public:
  explicit PlistReader(Document& document)
      : document_(document), parser_(XML_ParserCreate("UTF-8"), XML_ParserFree) {
    if (!parser_)
      throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char**) { call(self, &PlistReader::start, name); },
        [](void* self, const char* name) { call(self, &PlistReader::end, name); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      call(self, &PlistReader::characters, {text, static_cast<std::size_t>(size)});
    });
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, const char* name, auto...) {
      call(self, &PlistReader::entity, name);
    });
    XML_SetSkippedEntityHandler(parser_.get(), [](void* self, const char* name, int) {
      call(self, &PlistReader::entity, name);
    });
  }

  void read(std::string_view text) {
    // XML allows nothing before its declaration, but editors leave blank lines there.
    const std::size_t first = std::min(text.find('<'), text.find_first_not_of(" \t\r\n"));
    linesBefore_ = std::ranges::count(text.substr(0, first), '\n');
    text.remove_prefix(std::min(first, text.size()));
    const XML_Status status =
        XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), XML_TRUE);
    if (failure_)
      std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK)
      here().refuse("not valid XML: {}", XML_ErrorString(XML_GetErrorCode(parser_.get())));
  }

private:
  /// An exception must not pass through Expat, which is C.
  static void call(void* data, void (PlistReader::*handler)(std::string_view),
                   std::string_view text) {
    auto& self = *static_cast<PlistReader*>(data);
    try {
      if (!self.failure_)
        (self.*handler)(text);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  static std::optional<Kind> scalarKind(std::string_view element) {
    if (element == "key" || element == "string" || element == "date" || element == "data")
      return Kind::Text;
    if (element == "integer" || element == "real")
      return Kind::Number;
    if (element == "true" || element == "false")
      return Kind::Boolean;
    return std::nullopt;
  }

  Place here() const {
    return document_.place(linesBefore_ + XML_GetCurrentLineNumber(parser_.get()));
  }

  void start(std::string_view element) {
    if (!std::exchange(started_, true)) {
      if (element != "plist")
        here().refuse("this XML is no property list: it starts with {}", cite(element));
    } else if (!inScalar_ && (element == "dict" || element == "array")) {
      document_.open(element == "dict" ? Kind::Object : Kind::List, here().line);
    } else if (!inScalar_ && scalarKind(element)) {
      inScalar_ = true;
      text_.clear();
    } else {
      here().refuse("the element {} does not belong here in a property list", cite(element));
    }
  }

  void end(std::string_view element) {
    if (!std::exchange(inScalar_, false)) {
      if (element != "plist")
        document_.close();
      return;
    }
    const Kind kind = *scalarKind(element);
    if (kind == Kind::Boolean)
      text_ = element;
    else if (element != "key" && element != "string")
      text_ = join(splitWords(text_), element == "data" ? "" : " ");
    document_.add(kind, text_, here().line);
  }

  void characters(std::string_view text) {
    if (inScalar_)
      text_ += text;
    else if (text.find_first_not_of(" \t\r\n") != std::string_view::npos)
      here().refuse("the text {} is outside any value", cite(trim(text)));
  }

  void entity(std::string_view name) {
    here().refuse("XML entities such as {} are not read; write the text out", cite(name));
  }

  Document& document_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  std::size_t linesBefore_ = 0;
  bool started_ = false;
  bool inScalar_ = false;
  std::string text_;
};

} // namespace

Document parseXmlPlist(std::string_view text, std::string origin) {
  Document document(std::move(origin));
  PlistReader(document).read(text);
  return document;
}

} // namespace nightjar
