#include "harness/input/text_file.h"

#include "harness/input/place.h"
#include "harness/support/interrupt.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

namespace nightjar {
namespace {

using namespace std::literals;

/// Longer marks first: that of UTF-32LE starts with that of UTF-16LE.
constexpr std::array<std::pair<std::string_view, const char*>, 5> byteOrderMarks = {{
    {"\xFF\xFE\0\0"sv, "UTF-32LE"},
    {"\0\0\xFE\xFF"sv, "UTF-32BE"},
    {"\xEF\xBB\xBF"sv, "UTF-8"},
    {"\xFF\xFE"sv, "UTF-16LE"},
    {"\xFE\xFF"sv, "UTF-16BE"},
}};

void requireSize(std::size_t bytes, std::string_view origin) {
  if (bytes > limit::fileBytes)
    Place{origin}.refuse("is larger than the limit of {} MiB; split it into several files",
                         limit::fileBytes >> 20);
}

Place endOf(std::string_view text, std::string_view origin) {
  const auto breaks = std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
  return {origin, static_cast<std::size_t>(breaks) + 1};
}

} // namespace

std::string readInputFile(const Path& file) {
  const bool standardInput = file == "-";
  const std::string origin = standardInput ? "standard input" : file.string();
  const Descriptor opened(standardInput ? -1 : ::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  const int descriptor = standardInput ? STDIN_FILENO : opened.get();
  struct stat status{};
  if (descriptor < 0 || fstat(descriptor, &status) != 0)
    Place{origin}.refuse("cannot be read: {}", lastError());
  requireSize(status.st_size, origin);

  std::string bytes;
  bytes.reserve(status.st_size);
  std::array<char, 65536> block{};
  for (;;) {
    throwIfInterrupted();
    const ssize_t count = ::read(descriptor, block.data(), block.size());
    if (count == 0)
      return bytes;
    if (count < 0 && errno == EINTR)
      continue;
    if (count < 0)
      Place{origin}.refuse("cannot be read: {}", lastError());
    requireSize(bytes.size() + count, origin);
    bytes.append(block.data(), count);
  }
}

std::string decodeText(std::string_view bytes, std::string_view origin,
                       const std::string& encoding) {
  requireSize(bytes.size(), origin);
  const char* from = encoding.c_str();
  for (const auto& [mark, name] : byteOrderMarks) {
    if (bytes.starts_with(mark)) {
      from = name;
      bytes.remove_prefix(mark.size());
      break;
    }
  }
  iconv_t handle = iconv_open("UTF-8", from);
  if (reinterpret_cast<std::intptr_t>(handle) == -1)
    throw InputError("the encoding {} is unknown; `iconv --list` names them", cite(from));
  const std::unique_ptr<void, int (*)(iconv_t)> converter(handle, iconv_close);

  std::string text;
  text.reserve(bytes.size());
  char* input = const_cast<char*>(bytes.data());
  std::array<char, 16384> block{};
  for (std::size_t left = bytes.size(); left > 0;) {
    char* output = block.data();
    std::size_t room = block.size();
    const bool stuck =
        iconv(converter.get(), &input, &left, &output, &room) == static_cast<std::size_t>(-1) &&
        errno != E2BIG;
    const std::string_view decoded(block.data(), block.size() - room);
    const std::size_t nul = decoded.find('\0');
    text += decoded.substr(0, nul);
    if (nul != std::string_view::npos)
      endOf(text, origin).refuse("holds a NUL byte, so it is no {} text", from);
    if (stuck)
      endOf(text, origin)
          .refuse("the byte 0x{:02X} is not valid {}; save the file as UTF-8",
                  static_cast<unsigned char>(*input), from);
  }
  return text;
}

} // namespace nightjar
