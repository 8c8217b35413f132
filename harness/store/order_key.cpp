#include "harness/store/order_key.h"

#include <algorithm>

namespace nightjar {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr char byNumbers = 1;
constexpr char byTime = 2;

} // namespace

std::string keyByNumbers(std::string_view numbers, std::string_view name) {
  std::string key(1, byNumbers);
  for (std::size_t start = numbers.find_first_of(digits); start != std::string_view::npos;) {
    const std::size_t end = std::min(numbers.find_first_not_of(digits, start), numbers.size());
    start = std::min(numbers.find_first_not_of('0', start), end);
    // Of two numbers without leading zeros the longer is greater. The length's first byte is never
    // 0, so the end of a list sorts before any further number.
    const std::size_t length = end - start;
    key += {static_cast<char>(1 + length / 256), static_cast<char>(length % 256)};
    key += numbers.substr(start, length);
    start = numbers.find_first_of(digits, end);
  }
  return (key + '\0').append(name);
}

std::string keyByTime(Timestamp time, std::string_view name) {
  std::string key(1, byTime);
  const std::uint64_t unsignedTime = static_cast<std::uint64_t>(time) ^ (std::uint64_t{1} << 63);
  for (int shift = 56; shift >= 0; shift -= 8)
    key += static_cast<char>(unsignedTime >> shift);
  return key.append(name);
}

std::string keyAfter(std::string_view earlier, std::string_view timed, std::string_view name) {
  const std::size_t ownBytes = 1 + sizeof(Timestamp) + name.size();
  return std::string(earlier).append(timed.substr(timed.size() - ownBytes));
}

bool mayBeHash(std::string_view word) {
  return word.size() >= 7 && word.size() <= 64 &&
         word.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

bool isSurelyHash(std::string_view word) {
  return mayBeHash(word) &&
         (word.size() >= 40 || word.find_first_not_of(digits) != std::string_view::npos);
}

} // namespace nightjar
