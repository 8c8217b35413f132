#include "compiler/assembler/macro_text.h"

#include <algorithm>

namespace nj::assembler {
namespace {

bool isOperator(char c) {
  return std::string_view("+-*/<>=&|^~!").find(c) != std::string_view::npos;
}

/// Where the string or character that starts at `at` ends.
std::size_t endOfQuoted(std::string_view text, std::size_t at) {
  if (text[at] == '\'') {
    at += text.substr(at + 1).starts_with('\\') ? 3 : 2;
    return at < text.size() && text[at] == '\'' ? at + 1 : std::min(at, text.size());
  }
  for (++at; at < text.size() && text[at] != '"';)
    at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

/// Up to a comma or a blank, but not one in brackets or quotes, nor a blank beside an operator. An
/// argument that is one string loses its quotes.
std::string_view readPlainArgument(Cursor& cursor) {
  const std::string_view text = cursor.rest();
  std::size_t at = 0;
  for (unsigned depth = 0; at < text.size() && (depth != 0 || text[at] != ',');) {
    const char c = text[at];
    if (c == '"' || c == '\'') {
      at = endOfQuoted(text, at);
    } else if (isBlank(c)) {
      const std::size_t next = Cursor(text.substr(at)).position() - text.data();
      if (depth == 0 && (next == text.size() || text[next] == ',' ||
                         (!isOperator(text[at - 1]) && !isOperator(text[next]))))
        break;
      at = next;
    } else {
      depth += c == '(' || c == '[' ? 1 : 0;
      depth -= (c == ')' || c == ']') && depth != 0 ? 1 : 0;
      ++at;
    }
  }
  cursor.skip(at);
  const bool isString =
      at >= 2 && text[0] == '"' && text[at - 1] == '"' && endOfQuoted(text, 0) == at;
  return isString ? text.substr(1, at - 2) : text.substr(0, at);
}

/// <text>, in which `!` makes the next character plain.
std::string readBracketed(Cursor& cursor) {
  const std::string_view text = cursor.rest();
  std::string inside;
  for (std::size_t at = 1, depth = 1; at < text.size(); ++at) {
    depth += text[at] == '<' ? 1 : 0;
    if (text[at] == '>' && --depth == 0) {
      cursor.skip(at + 1);
      return inside;
    }
    at += text[at] == '!' && at + 1 < text.size() ? 1 : 0;
    inside += text[at];
  }
  cursor.fail("this has no '>'");
}

class Substituter {
public:
  Substituter(Assembler& assembler, const Macro& macro, std::vector<Binding> bindings,
              std::string& out)
      : assembler_(assembler), macro_(macro), bindings_(std::move(bindings)), out_(out),
        text_(macro.body.text), isAlternate_(assembler.macros.isAlternate) {}

  void run() {
    while (!text_.empty()) {
      if (text_[0] == '\\') {
        text_.remove_prefix(1);
        escape();
      } else if (!isAlternate_) {
        copy(text_.find('\\'));
      } else if (!takeLocals() && !takeParameter()) {
        copy(std::max<std::size_t>(wordAt(0).size(), 1));
      }
    }
    out_ += '\n';
  }

private:
  void append(std::string_view piece) {
    assembler_.input.spend(8 + 2 * piece.size());
    out_ += piece;
  }

  void copy(std::size_t count) {
    append(text_.substr(0, count));
    isAtStatement_ = text_[0] == '\n' || (isAtStatement_ && isBlank(text_[0]));
    text_.remove_prefix(std::min(count, text_.size()));
  }

  std::string_view wordAt(std::size_t at) const {
    const std::string_view rest = text_.substr(std::min(at, text_.size()));
    return {rest.begin(), std::ranges::find_if_not(rest, isWordPart)};
  }

  bool takeParameter() {
    const std::size_t start = isAlternate_ && text_.starts_with('&') ? 1 : 0;
    const std::string_view name = wordAt(start);
    assembler_.input.spend(bindings_.size());
    const auto binding = std::ranges::find(bindings_, name, &Binding::name);
    if (binding == bindings_.end())
      return false;
    append(binding->text);
    text_.remove_prefix(start + name.size());
    if (isAlternate_ && text_.starts_with('&') && !text_.starts_with("&&"))
      text_.remove_prefix(1);
    isAtStatement_ = false;
    return true;
  }

  void escape() {
    if (takeParameter())
      return;
    if (text_.starts_with("()")) {
      text_.remove_prefix(2);
    } else if (text_.starts_with('@') || text_.starts_with('+')) {
      append(std::to_string(text_[0] == '@' ? assembler_.macros.uses : macro_.uses));
      text_.remove_prefix(1);
    } else {
      append("\\");
    }
  }

  bool takeLocals() {
    if (!isAtStatement_ || !equalsIgnoringCase(wordAt(0), "local"))
      return false;
    const std::string_view line = text_.substr(0, text_.find('\n'));
    Cursor cursor(line);
    cursor.word();
    if (!isWordPart(cursor.peek()))
      return false;
    for (; !cursor.atEnd(); cursor.accept(',')) {
      const std::string_view name = cursor.word();
      if (name.empty() || bindings_.size() >= mostParameters)
        cursor.fail("expected the names of a few local labels");
      bindings_.push_back({name, ".Llocal" + std::to_string(assembler_.macros.locals++)});
    }
    assembler_.input.spend(16 * line.size());
    text_.remove_prefix(line.size());
    return true;
  }

  Assembler& assembler_;
  const Macro& macro_;
  std::vector<Binding> bindings_;
  std::string& out_;
  std::string_view text_;
  bool isAlternate_;
  bool isAtStatement_ = true;
};

} // namespace

std::string readArgument(Assembler& assembler, Cursor& cursor) {
  if (!assembler.macros.isAlternate)
    return std::string(readPlainArgument(cursor));
  if (cursor.peek() == '<')
    return readBracketed(cursor);
  if (cursor.accept('%'))
    return std::to_string(assembler.constant(cursor));
  // Here a string keeps its quotes.
  const char* start = cursor.position();
  readPlainArgument(cursor);
  return std::string(cursor.since(start));
}

void substitute(Assembler& assembler, const Macro& macro, std::vector<Binding> bindings,
                std::string& out) {
  Substituter(assembler, macro, std::move(bindings), out).run();
}

} // namespace nj::assembler
