#include "compiler/assembler/input.h"

#include "compiler/support/system.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace nj::assembler {
namespace {

constexpr std::size_t deepestNesting = 1000;
constexpr unsigned mostMessages = 100;

bool isAmong(std::string_view word, std::span<const std::string_view> names) {
  return std::ranges::any_of(names,
                             [&](std::string_view name) { return equalsIgnoringCase(word, name); });
}

} // namespace

Cursor Input::take(Frame& frame) {
  const std::string_view line = frame.rest.substr(0, frame.rest.find('\n'));
  frame.rest.remove_prefix(std::min(line.size() + 1, frame.rest.size()));
  spend(16 + 4 * line.size());
  return Cursor(line);
}

std::optional<Cursor> Input::next() {
  while (!frames_.empty()) {
    Frame& frame = frames_.back();
    if (!frame.rest.empty()) {
      Cursor cursor = take(frame);
      if (cursor.atEnd())
        continue;
      buffer_ = frame.body.buffer;
      statement_ = buffer_->originOf(cursor.position());
      return cursor;
    }
    if (frame.repeats > 0) {
      --frame.repeats;
      frame.rest = frame.body.text;
    } else {
      frames_.pop_back();
    }
  }
  return std::nullopt;
}

Body Input::readBody(std::span<const std::string_view> openers,
                     std::span<const std::string_view> closers) {
  Frame& frame = frames_.back();
  const char* start = frame.rest.data();
  for (std::size_t open = 1; !frame.rest.empty();) {
    Cursor cursor = take(frame);
    std::string_view word = cursor.word();
    while (cursor.accept(':'))
      word = cursor.word();
    if (isAmong(word, openers))
      ++open;
    else if (isAmong(word, closers) && --open == 0)
      return {{start, word.begin()}, frame.body.buffer};
  }
  throw SyntaxError(nullptr, "this has no " + std::string(closers[0]));
}

void Input::push(const Frame& frame) {
  if (frames_.size() > deepestNesting)
    throw Fatal("macros and files are nested more than " + std::to_string(deepestNesting) +
                " deep");
  frames_.push_back(frame);
  if (const Buffer& buffer = *frame.body.buffer;
      buffer.openComment != 0 && frame.body.text.size() == buffer.text.size())
    error(buffer.openComment, "this comment has no end");
}

void Input::pushFile(std::string name, std::string text) {
  spend(sizeof(Buffer) + name.size() + 2 * text.size());
  const Buffer& buffer = sources.addFile(std::move(name), std::move(text), statement_);
  push({{buffer.text, &buffer}});
}

void Input::pushRepetition(const Body& body, std::uint64_t count) {
  if (count != 0 && !body.text.empty())
    push({.body = body, .repeats = count - 1});
}

void Input::pushExpansion(std::string text, const Body& body,
                          std::optional<std::size_t> conditions) {
  spend(sizeof(Buffer));
  const Buffer& buffer = sources.addExpansion(std::move(text), body.text,
                                              body.buffer->originOf(body.text.begin()), statement_);
  push({.body = {buffer.text, &buffer}, .conditions = conditions});
}

std::optional<std::size_t> Input::exitMacro() {
  for (std::size_t depth = frames_.size(); depth-- > 0;) {
    if (const std::optional<std::size_t> conditions = frames_[depth].conditions) {
      frames_.resize(depth);
      return conditions;
    }
  }
  return std::nullopt;
}

std::pair<std::string, std::string> Input::readNamedFile(Cursor& cursor) {
  namespace fs = std::filesystem;
  const char* start = cursor.position();
  const std::string name = cursor.string();
  std::vector<fs::path> folders = {"", fs::path(sources.lineOf(statement_).file).parent_path()};
  folders.insert(folders.end(), options_.includeFolders.begin(), options_.includeFolders.end());
  for (const fs::path& folder : folders) {
    // Only a regular file has a size; a device or a pipe might never end.
    const fs::path path = folder / (name == "-" ? "./-" : name);
    std::error_code failure;
    const std::uintmax_t size = options_.readsFiles ? fs::file_size(path, failure) : 0;
    if (!options_.readsFiles || failure)
      continue;
    spend(size + 4096);
    try {
      return {path, readFile(path)};
    } catch (const std::runtime_error& problem) {
      throw SyntaxError(start, problem.what());
    }
  }
  throw SyntaxError(start, "cannot find the file \"" + name + "\"; -I names a folder to search");
}

void Input::spend(std::uint64_t bytes) {
  if (bytes > budget_)
    throw Fatal("the input expands to more than the assembler allows, which is about " +
                std::to_string(options_.budget >> 20) + " MB of memory");
  budget_ -= bytes;
}

Origin Input::origin(const char* place) const {
  const Origin found = buffer_ != nullptr ? buffer_->originOf(place) : 0;
  return found != 0 ? found : statement_;
}

void Input::error(Origin origin, std::string_view message) {
  if (++errors_ <= mostMessages)
    messages_ += sources.describe(origin, "error", message);
  if (errors_ == mostMessages) {
    messages_ += sources.describe(0, "error", "too many errors; stopping here");
    stop();
  }
}

void Input::warn(Origin origin, std::string_view message) {
  if (options_.failsOnWarnings)
    error(origin, message);
  else if (!options_.hidesWarnings && ++warnings_ <= mostMessages)
    messages_ += sources.describe(origin, "warning", message);
}

void Input::report() const {
  if (hasErrors())
    throw Rejected(messages_);
  if (options_.onWarnings)
    options_.onWarnings(messages_);
  else
    std::fwrite(messages_.data(), 1, messages_.size(), stderr);
}

} // namespace nj::assembler
