#include "harness/formats/lnt_profile.h"

#include <algorithm>
#include <cstdint>

namespace nightjar {

std::optional<std::string> checkedProfile(std::string_view base64) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text(base64);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  const std::size_t padding = std::min(text.find_first_not_of(digits), text.size());
  if (text.size() % 4 != 0 || padding < 8 || text.size() - padding > 2 ||
      text.find_first_not_of('=', padding) != std::string::npos)
    return std::nullopt;

  std::uint32_t firstThreeBytes = 0;
  for (const char digit : text.substr(0, 4))
    firstThreeBytes = firstThreeBytes << 6 | static_cast<std::uint32_t>(digits.find(digit));
  const bool version1 = firstThreeBytes >> 8 == 0x789C; // a zlib stream
  const bool version2 = firstThreeBytes >> 16 == 2;
  const bool linuxPerf = text.starts_with("UEVSRklMRT"); // "PERFILE2"
  if (!version1 && !version2 && !linuxPerf)
    return std::nullopt;
  return text;
}

} // namespace nightjar
