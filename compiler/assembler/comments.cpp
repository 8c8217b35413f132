#include "compiler/assembler/sources.h"

#include <algorithm>
#include <charconv>

namespace nj::assembler {
namespace {

class Stripper {
public:
  Stripper(Buffer& buffer, char comment) : buffer_(buffer), text_(buffer.text), comment_(comment) {}

  void run() {
    if (constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF"; text_.starts_with(byteOrderMark))
      blankUpTo(byteOrderMark.size());
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '\n' || c == ';') {
        text_[at_++] = '\n';
        statement_ = at_;
      } else if (c == '"') {
        skipString();
      } else if (c == '\'') {
        skipCharacter();
      } else if (c == '\\') {
        at_ += next() == '@' ? 2 : 1;
      } else if (c == '/' && next() == '*') {
        skipBlockComment();
      } else if (startsLineComment(c)) {
        const std::size_t end = std::min(text_.find('\n', at_), text_.size());
        if (c == '#' && (at_ == 0 || text_[at_ - 1] == '\n'))
          readMarker(end);
        blankUpTo(end);
      } else {
        ++at_;
      }
    }
  }

private:
  char next() const { return at_ + 1 < text_.size() ? text_[at_ + 1] : '\n'; }
  bool isInLine() const { return at_ < text_.size() && text_[at_] != '\n'; }

  void blankUpTo(std::size_t end) {
    for (; at_ < end; ++at_)
      text_[at_] = ' ';
  }

  void skipString() {
    for (++at_; isInLine() && text_[at_] != '"';)
      at_ += text_[at_] == '\\' && next() != '\n' ? 2 : 1;
    at_ += isInLine() ? 1 : 0;
  }

  /// 'c, where a second quote may follow.
  void skipCharacter() {
    ++at_;
    if (isInLine())
      at_ += text_[at_] == '\\' && next() != '\n' ? 2 : 1;
    at_ += isInLine() && text_[at_] == '\'' ? 1 : 0;
  }

  void skipBlockComment() {
    const std::size_t end = text_.find("*/", at_ + 2);
    if (end == std::string::npos)
      buffer_.openComment = buffer_.start + at_;
    blankUpTo(end != std::string::npos ? end + 2 : text_.size());
  }

  bool startsLineComment(char c) {
    if (c == '/')
      return next() == '/';
    if (c != '#' && c != comment_)
      return false;
    if (c == '#' && comment_ == '#')
      return true;
    // A statement that has shown what it is need not be read again.
    if (statement_ == std::string::npos)
      return c == comment_;
    Cursor before(std::string_view(text_).substr(statement_, at_ - statement_));
    std::string_view word = before.word();
    while (before.accept(':')) {
      statement_ = before.position() - text_.data();
      word = before.word();
    }
    // The version in `.symver name, name@VERSION` is no comment.
    if (word == ".symver" && c == '@' && !isBlank(text_[at_ - 1])) {
      while (next() == '@')
        ++at_;
      statement_ = std::string::npos;
      return false;
    }
    const bool isComment = c == comment_ || (word.empty() && before.atEnd());
    statement_ = std::string::npos;
    return isComment;
  }

  void readMarker(std::size_t end) {
    Cursor cursor(std::string_view(text_).substr(at_ + 1, end - at_ - 1));
    const std::string_view digits = cursor.word();
    std::uint32_t line = 0;
    if (digits.empty() || std::from_chars(digits.begin(), digits.end(), line).ptr != digits.end() ||
        cursor.peek() != '"')
      return;
    try {
      buffer_.markers.push_back({end + 1, line, cursor.string()});
    } catch (const SyntaxError&) {
      return; // Then it is only a comment.
    }
  }

  Buffer& buffer_;
  std::string& text_;
  char comment_;
  std::size_t at_ = 0;
  /// Where the present statement starts, while that still matters.
  std::size_t statement_ = 0;
};

} // namespace

void stripComments(Buffer& buffer, char comment) {
  Stripper(buffer, comment).run();
}

} // namespace nj::assembler
