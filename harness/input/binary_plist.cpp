// A binary property list is a table of objects that refer to each other by number, so a few hundred
// bytes can describe a cycle or a billion values. It is unfolded here, under our limits.
#include "harness/input/document.h"
#include "harness/input/text_file.h"

#include <array>
#include <bit>
#include <cmath>
#include <ctime>

namespace nightjar {
namespace {

using Kind = Value::Kind;

constexpr std::size_t trailerBytes = 32;

/// The high half of an object's first byte. The low half is a size.
enum Marker : unsigned {
  Constant = 0,
  Integer = 1,
  Real = 2,
  Date = 3,
  Ascii = 5,
  Utf16 = 6,
  Array = 10,
  Dictionary = 13,
};

class BinaryReader {
public:
  BinaryReader(std::string_view bytes, Document& document) : bytes_(bytes), document_(document) {}

  void read() {
    if (!bytes_.starts_with("bplist00") || bytes_.size() < 8 + trailerBytes)
      damaged();
    const std::size_t trailer = bytes_.size() - trailerBytes;
    offsetBytes_ = integer(trailer + 6, 1);
    referenceBytes_ = integer(trailer + 7, 1);
    objects_ = integer(trailer + 8, 8);
    table_ = integer(trailer + 24, 8);
    slice(table_, objects_, offsetBytes_);
    unfold(integer(trailer + 16, 8));
  }

private:
  [[noreturn]] void damaged() const {
    document_.place(0).refuse("this binary property list is damaged or cut short");
  }

  std::string_view slice(std::uint64_t at, std::uint64_t count, std::uint64_t each) const {
    if (each == 0 || at > bytes_.size() || count > (bytes_.size() - at) / each)
      damaged();
    return bytes_.substr(at, count * each);
  }

  /// Big-endian; of more than eight bytes, the last eight.
  std::uint64_t integer(std::uint64_t at, std::uint64_t size) const {
    std::uint64_t value = 0;
    for (const char byte : slice(at, 1, size))
      value = (value & 0x00FF'FFFF'FFFF'FFFF) << 8 | static_cast<unsigned char>(byte);
    return value;
  }

  /// A size of 15 says that the real one follows as an integer object.
  std::uint64_t length(std::uint64_t& at, unsigned size) const {
    if (size != 15)
      return size;
    const std::uint64_t width = std::uint64_t{1} << (integer(at, 1) & 3);
    at += 1 + width;
    return integer(at - width, width);
  }

  double real(std::uint64_t at, unsigned size) const {
    if (size == 2)
      return std::bit_cast<float>(static_cast<std::uint32_t>(integer(at, 4)));
    if (size != 3)
      damaged();
    return std::bit_cast<double>(integer(at, 8));
  }

  std::string date(double secondsSince2001) const {
    constexpr std::time_t start2001 = 978'307'200;
    if (!(std::abs(secondsSince2001) < 1e11))
      damaged();
    const std::time_t seconds = start2001 + std::llround(secondsSince2001);
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    std::array<char, 40> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
  }

  void add(Kind kind, std::string_view spelling) {
    spend(spelling.size());
    document_.add(kind, spelling, 0);
  }

  /// Shared keys and values make honest files a few times smaller than what they hold, no more.
  void spend(std::size_t bytes) {
    unfolded_ += bytes + 1;
    if (unfolded_ > 100 * bytes_.size())
      document_.place(0).refuse("unfolds to more than the limit of 100 times its size");
  }

  void unfoldContainer(Marker marker, std::uint64_t at, std::uint64_t count) {
    const std::uint64_t keyBytes = slice(at, count, referenceBytes_).size();
    spend(0);
    document_.open(marker == Array ? Kind::List : Kind::Object, 0);
    for (std::uint64_t item = at; item < at + keyBytes; item += referenceBytes_) {
      unfold(integer(item, referenceBytes_));
      if (marker == Dictionary)
        unfold(integer(item + keyBytes, referenceBytes_));
    }
    document_.close();
  }

  void unfold(std::uint64_t object) {
    if (object >= objects_)
      damaged();
    std::uint64_t at = integer(table_ + object * offsetBytes_, offsetBytes_);
    const auto first = static_cast<unsigned>(integer(at++, 1));
    const auto marker = static_cast<Marker>(first >> 4);
    const unsigned size = first & 15;
    if (marker == Constant) {
      add(size == 0 ? Kind::Null : Kind::Boolean, size == 0 ? "" : size == 9 ? "true" : "false");
    } else if (marker == Integer && size <= 4) {
      const std::uint64_t value = integer(at, std::uint64_t{1} << size);
      add(Kind::Number,
          size == 3 ? std::to_string(static_cast<std::int64_t>(value)) : std::to_string(value));
    } else if (marker == Real) {
      add(Kind::Number, fmt::format("{}", real(at, size)));
    } else if (marker == Date) {
      add(Kind::Text, date(real(at, size)));
    } else if (marker == Ascii || marker == Utf16) {
      const std::uint64_t count = length(at, size);
      const std::string_view text = slice(at, count, marker == Ascii ? 1 : 2);
      add(Kind::Text, marker == Ascii ? std::string(text)
                                      : decodeText(text, document_.place(0).origin, "UTF-16BE"));
    } else if (marker == Array || marker == Dictionary) {
      const std::uint64_t count = length(at, size);
      unfoldContainer(marker, at, count);
    } else {
      document_.place(0).refuse("holds an object of the type {}, which no report has", first >> 4);
    }
  }

  std::string_view bytes_;
  Document& document_;
  std::uint64_t offsetBytes_ = 0;
  std::uint64_t referenceBytes_ = 0;
  std::uint64_t objects_ = 0;
  std::uint64_t table_ = 0;
  std::size_t unfolded_ = 0;
};

} // namespace

Document parseBinaryPlist(std::string_view bytes, std::string origin) {
  Document document(std::move(origin));
  BinaryReader(bytes, document).read();
  return document;
}

} // namespace nightjar
