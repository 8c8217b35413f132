#include "compiler/assembler/sources.h"

#include "compiler/support/error.h"

#include <algorithm>
#include <limits>

namespace nj::assembler {
namespace {

/// What is shown to a person: a file as it is, and an expansion as it was read.
std::string_view shownText(const Buffer& buffer) {
  return buffer.isExpansion() ? buffer.text : buffer.original;
}

/// From 0.
std::uint32_t lineAt(const Buffer& buffer, std::size_t offset) {
  if (buffer.lineStarts.empty()) {
    const std::string_view text = shownText(buffer);
    buffer.lineStarts.push_back(0);
    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos;)
      buffer.lineStarts.push_back(++at);
  }
  return std::ranges::upper_bound(buffer.lineStarts, offset) - buffer.lineStarts.begin() - 1;
}

/// The line with a caret under it, cut to what a terminal can show.
std::string excerpt(std::string_view line, std::size_t column) {
  constexpr std::size_t reach = 160;
  const std::size_t from = column > reach ? column - reach : 0;
  std::string shown;
  std::string caret;
  for (const char c : line.substr(from, 2 * reach)) {
    const auto code = static_cast<unsigned char>(c);
    const bool continuesCharacter = (code & 0xC0) == 0x80;
    if (from + shown.size() < column && !continuesCharacter)
      caret += c == '\t' ? '\t' : ' ';
    shown += code < ' ' && c != '\t' ? ' ' : c;
  }
  return shown + "\n" + caret + "^\n";
}

} // namespace

Origin Buffer::originOf(const char* place) const {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(place) - reinterpret_cast<std::uintptr_t>(text.data());
  return offset <= text.size() ? start + offset : 0;
}

const Buffer& Sources::add(Buffer buffer) {
  buffer.start = next_;
  next_ += buffer.text.size() + 1;
  if (next_ > std::numeric_limits<Origin>::max())
    throw Unsupported("more than 4 GB of assembly");
  stripComments(buffer, comment_);
  return buffers_.emplace_back(std::move(buffer));
}

const Buffer& Sources::addFile(std::string name, std::string text, Origin cause) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      (text.size() >= 2 && (text[0] == '\0' || text[1] == '\0')))
    throw Unsupported(name + " looks like UTF-16 or binary data; save it as UTF-8");
  // A carriage return alone ends a line too. Were it a blank, one comment would hide the file.
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at)
    if (text[at + 1] != '\n')
      text[at] = '\n';
  return add({.name = std::move(name), .original = text, .text = std::move(text), .cause = cause});
}

const Buffer& Sources::addExpansion(std::string text, std::string_view body, Origin bodyOrigin,
                                    Origin cause) {
  return add({.text = std::move(text), .cause = cause, .body = body, .bodyOrigin = bodyOrigin});
}

const Buffer& Sources::bufferOf(Origin origin) const {
  return std::ranges::upper_bound(buffers_, origin, {}, &Buffer::start)[-1];
}

SourceLine Sources::lineOf(Origin origin) const {
  const Buffer* buffer = &bufferOf(origin);
  for (; buffer->isExpansion(); buffer = &bufferOf(origin)) {
    const std::size_t lines = std::ranges::count(buffer->body, '\n') + 1;
    std::size_t offset = 0;
    for (std::size_t left = lineAt(*buffer, origin - buffer->start) % lines; left > 0; --left)
      offset = buffer->body.find('\n', offset) + 1;
    origin = buffer->bodyOrigin + offset;
  }
  const std::size_t offset = origin - buffer->start;
  const std::uint32_t line = lineAt(*buffer, offset);
  const auto after = std::ranges::upper_bound(buffer->markers, offset, {}, &Buffer::Marker::offset);
  if (after == buffer->markers.begin() || after[-1].file.empty())
    return {buffer->name, line + 1};
  return {after[-1].file, after[-1].line + (line - lineAt(*buffer, after[-1].offset))};
}

Origin Sources::outermost(Origin origin) const {
  while (bufferOf(origin).isExpansion())
    origin = bufferOf(origin).cause;
  return origin;
}

std::string Sources::describe(Origin origin, std::string_view severity,
                              std::string_view message) const {
  constexpr std::size_t longestMessage = 500;
  constexpr unsigned mostNotes = 5;
  std::string text;
  if (origin == 0)
    return text.append(buffers_.empty() ? "" : buffers_[0].name + ": ")
        .append(severity)
        .append(": ")
        .append(message.substr(0, longestMessage))
        .append("\n");
  for (unsigned notes = 0; origin != 0; ++notes) {
    const Buffer& buffer = bufferOf(origin);
    // Of a long chain, the start and the end are of use.
    if (notes < mostNotes || buffer.cause == 0) {
      const SourceLine place = lineOf(origin);
      const std::size_t offset = origin - buffer.start;
      const std::uint32_t index = lineAt(buffer, offset);
      const std::size_t column = offset - buffer.lineStarts[index];
      const std::string_view line = shownText(buffer).substr(offset - column);
      text.append(place.file).append(":" + std::to_string(place.line));
      text.append(":" + std::to_string(column + 1) + ": ").append(severity).append(": ");
      text.append(message.substr(0, longestMessage)).append("\n");
      text += excerpt(line.substr(0, line.find('\n')), column);
    }
    severity = "note";
    message = buffer.isExpansion() ? "expanded from here" : "included from here";
    origin = buffer.cause;
  }
  return text;
}

} // namespace nj::assembler
