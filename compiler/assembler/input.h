// Hands out statements, from a stack of files, expansions and repetitions, and collects what there
// is to say about them.
//
// It also keeps the budget. A few lines can ask for any amount of work, so whoever makes something
// whose size the input chooses pays first.
#pragma once

#include "compiler/assembler/assemble.h"
#include "compiler/assembler/sources.h"

namespace nj::assembler {

/// A fault after which reading on would be of no use.
class Fatal : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Statements that are kept to be read again.
struct Body {
  std::string_view text;
  const Buffer* buffer = nullptr;
};

class Input {
public:
  Input(char comment, const Options& options)
      : sources(comment), options_(options), budget_(options.budget) {}

  /// Nothing at the end of all input.
  std::optional<Cursor> next();
  /// The statements up to one of `closers`, which is taken too. A directive among `openers`
  /// needs a closer of its own.
  Body readBody(std::span<const std::string_view> openers,
                std::span<const std::string_view> closers);

  void pushFile(std::string name, std::string text);
  void pushRepetition(const Body& body, std::uint64_t count);
  /// `conditions` is what exitMacro() gives back.
  void pushExpansion(std::string text, const Body& body,
                     std::optional<std::size_t> conditions = std::nullopt);
  /// Skips the rest of the innermost macro. Nothing if there is none.
  std::optional<std::size_t> exitMacro();
  void stop() { frames_.clear(); }

  /// The path and the contents of a file that `.include` or `.incbin` names.
  std::pair<std::string, std::string> readNamedFile(Cursor& cursor);

  void spend(std::uint64_t bytes);
  void allow(std::uint64_t bytes) { budget_ += bytes; }
  std::uint64_t budget() const { return budget_; }

  /// Of the present statement, or of a place in it.
  Origin origin() const { return statement_; }
  Origin origin(const char* place) const;
  void error(Origin origin, std::string_view message);
  void warn(Origin origin, std::string_view message);
  void say(std::string_view line) { messages_.append(line).push_back('\n'); }
  bool hasErrors() const { return errors_ != 0; }
  /// Throws Rejected if there were errors, and else hands over the warnings.
  void report() const;

  Sources sources;

private:
  struct Frame {
    Body body;
    std::string_view rest = body.text;
    std::uint64_t repeats = 0;
    std::optional<std::size_t> conditions;
  };

  void push(const Frame& frame);
  Cursor take(Frame& frame);

  const Options& options_;
  std::uint64_t budget_;
  std::vector<Frame> frames_;
  const Buffer* buffer_ = nullptr;
  Origin statement_ = 0;
  std::string messages_;
  unsigned errors_ = 0;
  unsigned warnings_ = 0;
};

} // namespace nj::assembler
