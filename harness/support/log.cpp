#include "harness/support/log.h"

#include "harness/support/text.h"

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <mutex>

#include <unistd.h>

namespace nightjar::log {
namespace {

using Clock = std::chrono::steady_clock;

std::mutex mutex;
bool isQuiet = false;
bool progressShown = false;
Clock::time_point lastLine = Clock::now();
std::vector<std::string*> transcripts;

bool isTerminal(std::FILE* stream) {
  const char* term = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

void eraseProgress() {
  if (std::exchange(progressShown, false))
    std::fputs("\r\033[K", stderr);
}

void writeLine(const std::string& line) {
  eraseProgress();
  std::fputs((line + "\n").c_str(), stderr);
  lastLine = Clock::now();
}

void transcribe(std::string_view line) {
  constexpr std::size_t longest = std::size_t{64} << 10;
  const std::time_t now = std::time(nullptr);
  for (std::string* text : transcripts) {
    *text += fmt::format("{:02}:{:02}:{:02} {}\n", now / 3600 % 24, now / 60 % 60, now % 60,
                         printable(line));
    if (text->size() > longest)
      text->erase(0, text->find('\n', text->size() - longest) + 1);
  }
}

} // namespace

Transcript::Transcript() {
  const std::lock_guard lock(mutex);
  transcripts.push_back(&text_);
}

Transcript::~Transcript() {
  const std::lock_guard lock(mutex);
  std::erase(transcripts, &text_);
}

std::string Transcript::text() const {
  const std::lock_guard lock(mutex);
  return text_;
}

void setQuiet(bool quiet) {
  isQuiet = quiet;
}

bool wantsColour(std::FILE* stream) {
  const char* noColour = std::getenv("NO_COLOR");
  return isTerminal(stream) && (noColour == nullptr || *noColour == '\0');
}

void progress(std::string_view text) {
  const std::lock_guard lock(mutex);
  if (isQuiet)
    return;
  if (isTerminal(stderr)) {
    // With wrapping off, a long line stays one line and can be erased.
    std::fprintf(stderr, "\r\033[K\033[?7l  %s\033[?7h", printable(text).c_str());
    progressShown = true;
  } else if (Clock::now() - lastLine > std::chrono::seconds(10)) {
    writeLine("  " + printable(text));
  }
}

void clearProgress() {
  const std::lock_guard lock(mutex);
  eraseProgress();
}

void writeNote(std::string_view text) {
  const std::lock_guard lock(mutex);
  transcribe(text);
  if (!isQuiet)
    writeLine(printable(text));
}

void writeProblem(std::string_view label, std::string_view text) {
  const std::lock_guard lock(mutex);
  transcribe(fmt::format("{}: {}", label, text));
  writeLine(wantsColour(stderr) ? fmt::format("\033[1;31m{}:\033[m {}", label, printable(text))
                                : fmt::format("{}: {}", label, printable(text)));
}

} // namespace nightjar::log
