// Messages and progress, all on stderr, so that stdout holds only a command's result.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <string>
#include <string_view>
#include <utility>

namespace nightjar::log {

/// Drops notes and progress; warnings and errors stay.
void setQuiet(bool quiet);
/// Whether `stream` is a terminal that wants colour.
bool wantsColour(std::FILE* stream);

/// What is being done now: one overwritten line on a terminal, a line every ten seconds elsewhere.
void progress(std::string_view text);
void clearProgress();

/// Keeps the last 64 kB of the notes and problems that are written while it lives, even if they
/// are not shown.
class Transcript {
public:
  Transcript();
  ~Transcript();
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;

  /// Each line starts with the time of day, in UTC.
  std::string text() const;

private:
  std::string text_;
};

void writeNote(std::string_view text);
void writeProblem(std::string_view label, std::string_view text);

template <typename... Args>
void note(fmt::format_string<Args...> text, Args&&... args) {
  writeNote(fmt::format(text, std::forward<Args>(args)...));
}

template <typename... Args>
void warning(fmt::format_string<Args...> text, Args&&... args) {
  writeProblem("warning", fmt::format(text, std::forward<Args>(args)...));
}

inline void error(std::string_view text) {
  writeProblem("error", text);
}

} // namespace nightjar::log
