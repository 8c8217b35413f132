// A parsed JSON, plist or YAML file. All three become the same tree, so that each format of
// results is interpreted once, and every value knows its line, so that a refusal can name it.
//
// The tree is one array in document order, 16 bytes a node. Numbers keep their spelling until they
// are asked for: an order such as 1.10 is not the number 1.1.
#pragma once

#include "harness/input/place.h"
#include "harness/support/text.h"

namespace nightjar {

class Document;

/// A node of a Document, which must outlive it and stay where it is.
class Value {
public:
  enum class Kind : std::uint8_t { Null, Boolean, Number, Text, List, Object };

  template <typename Item>
  class Range;
  struct Member;

  Value(const Document& document, std::uint32_t index) : document_(&document), index_(index) {}

  Kind kind() const;
  bool is(Kind wanted) const { return kind() == wanted; }
  Place place() const;

  /// A scalar as it was written, without quotes and escapes; empty for a list or an object.
  std::string_view spelling() const;
  /// For messages: `"abc"`, `12`, `a list`.
  std::string describe() const;

  // These refuse a value of another kind, and call it `what` in doing so.

  /// Text, or the spelling of a number.
  std::string_view text(std::string_view what) const;
  /// A number, or text that spells one. It may be NaN or infinite.
  double number(std::string_view what) const;
  bool boolean(std::string_view what) const;
  Range<Value> items(std::string_view what) const;
  Range<Member> members(std::string_view what) const;

  /// Nothing if this is no object, or the member is missing or null. Refuses one that is repeated.
  std::optional<Value> find(std::string_view key) const;
  /// A member that must be there; `what` is this object.
  Value get(std::string_view key, std::string_view what) const;

private:
  const Document* document_;
  std::uint32_t index_;
};

struct Value::Member {
  std::string_view key;
  Value value;
};

class Document {
public:
  explicit Document(std::string origin) : origin_(std::move(origin)) {}

  /// The values at the top: one, or several if JSON documents follow each other.
  Value::Range<Value> roots() const;
  /// Refuses a file with none or several.
  Value root() const;

  // For parsers, in document order; in an object, a Text for the key comes before each value. Both
  // refuse what is past the limits.
  void add(Value::Kind kind, std::string_view spelling, std::size_t line);
  void open(Value::Kind kind, std::size_t line);
  void close();

  Place place(std::size_t line) const { return {origin_, line}; }
  /// The node after this one and all that it holds.
  std::uint32_t after(std::uint32_t index) const {
    return nodes_[index].kind >= Value::Kind::List ? nodes_[index].end : index + 1;
  }

private:
  friend class Value;

  struct Node {
    Value::Kind kind;
    std::uint32_t line;
    /// A scalar's stretch of spellings_. For a list or an object, `end` is the node after it.
    std::uint32_t begin;
    std::uint32_t end;
  };

  std::string origin_;
  std::vector<Node> nodes_;
  std::string spellings_;
  std::vector<std::uint32_t> open_;
};

template <typename Item>
class Value::Range {
public:
  struct Iterator {
    const Document* document;
    std::uint32_t index;

    Item operator*() const {
      if constexpr (std::is_same_v<Item, Member>)
        return {Value(*document, index).spelling(), Value(*document, index + 1)};
      else
        return Value(*document, index);
    }
    void operator++() { index = document->after(std::is_same_v<Item, Member> ? index + 1 : index); }
    bool operator==(const Iterator&) const = default;
  };

  Range(const Document& document, std::uint32_t first, std::uint32_t last)
      : begin_{&document, first}, end_{&document, last} {}

  Iterator begin() const { return begin_; }
  Iterator end() const { return end_; }
  bool empty() const { return begin_ == end_; }

private:
  Iterator begin_;
  Iterator end_;
};

/// JSON in UTF-8, with the bare NaN and Infinity that Python and Google Benchmark write.
Document parseJson(std::string_view text, std::string origin);
/// An XML property list in UTF-8.
Document parseXmlPlist(std::string_view text, std::string origin);
Document parseBinaryPlist(std::string_view bytes, std::string origin);
/// Every scalar but null is a Text, which number() and boolean() can read.
Document parseYaml(std::string_view text, std::string origin);

/// The whole of `text` as a number, which may be NaN or infinite.
std::optional<double> parseAnyNumber(std::string_view text);

} // namespace nightjar
