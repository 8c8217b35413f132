#include "harness/store/chunk.h"

#include "harness/support/error.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace nightjar {
namespace {

constexpr int ieeeEncoding = -1;
constexpr int textEncoding = -2;
constexpr int hexEncoding = -3;

/// With this much in `cells` and `samples`, eight rows fill a page.
constexpr std::size_t chunkBytes = 960;
constexpr std::size_t cellBytes = 4;
constexpr Id widestRange = 0xFFFF;
constexpr std::size_t longestHash = 1024;
constexpr std::size_t mostBytesInRun = std::size_t{256} << 20;

constexpr std::array<double, 13> powersOfTen = {1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                                1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
/// Below this, scaling a value errs by far less than a half.
constexpr double integerLimit = 0x1p48;
constexpr std::string_view hexDigits = "0123456789abcdef";
/// Valid UTF-8 never has it.
constexpr char textGap = '\xFF';

void appendNumber(std::string& bytes, std::uint64_t number, std::size_t width) {
  while (width-- > 0)
    bytes += static_cast<char>(number >> (8 * width));
}

std::uint64_t readNumber(const char* bytes, std::size_t width) {
  std::uint64_t number = 0;
  for (const char byte : std::string_view(bytes, width))
    number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

std::uint64_t scaled(double value, int places) {
  return static_cast<std::uint64_t>(std::llrint(value * powersOfTen[places]));
}

/// The narrowest encoding that holds all the samples that it has been shown.
class Form {
public:
  void addNumber(double value) {
    if (std::signbit(value) || !std::isfinite(value))
      encoding_ = ieeeEncoding;
    largest_ = std::max(largest_, value);
    while (encoding_ != ieeeEncoding) {
      if (encoding_ == std::ssize(powersOfTen) || largest_ * powersOfTen[encoding_] >= integerLimit)
        encoding_ = ieeeEncoding;
      else if (static_cast<double>(scaled(value, encoding_)) / powersOfTen[encoding_] == value)
        break;
      else
        ++encoding_;
    }
  }

  /// A gap is shown as the empty text.
  void addText(std::string_view text) {
    const bool hex = !text.empty() && text.size() % 2 == 0 &&
                     text.find_first_not_of(hexDigits) == std::string_view::npos;
    const bool likeOthers = encoding_ == 0 || (encoding_ == hexEncoding && text.size() == longest_);
    encoding_ = hex && likeOthers ? hexEncoding : textEncoding;
    longest_ = std::max(longest_, text.size());
  }

  int encoding() const { return encoding_; }

  std::size_t width() const {
    switch (encoding_) {
    case ieeeEncoding:
      return sizeof(double);
    case textEncoding:
      return std::max<std::size_t>(longest_, 1);
    case hexEncoding:
      return longest_ / 2;
    default:
      return (std::bit_width(scaled(largest_, encoding_) | 1U) + 7) / 8;
    }
  }

private:
  int encoding_ = 0;
  double largest_ = 0;
  std::size_t longest_ = 0;
};

struct PlacedCell {
  std::uint32_t metric;
  Id test;
  std::span<const double> samples;
};

class Packer {
public:
  explicit Packer(const Submission& submission) : origin_(submission.origin) {
    for (const std::string& hash : submission.hashes) {
      hashes_.push_back(toUtf8(hash));
      if (hashes_.back().size() > longestHash)
        throw InputError("{}: a hash is longer than {} bytes", origin_, longestHash);
    }
  }

  /// Packs as many of the cells, which have one metric, as fit a chunk, and drops them.
  Chunk take(std::span<const PlacedCell>& cells, bool areHashes) {
    Form form;
    std::size_t taken = 0;
    std::size_t samples = 0;
    for (const PlacedCell& cell : cells) {
      Form wider = form;
      for (const double value : cell.samples) {
        if (areHashes)
          wider.addText(hashOf(value));
        else
          wider.addNumber(value);
      }
      const std::size_t bytes =
          (taken + 1) * cellBytes + (samples + cell.samples.size()) * wider.width();
      if (taken > 0 && (bytes > chunkBytes || cell.test - cells[0].test > widestRange))
        break;
      form = wider;
      samples += cell.samples.size();
      ++taken;
    }
    bytes_ += samples * form.width();
    if (bytes_ > mostBytesInRun)
      throw InputError("{}: the run would take more than {} MB", origin_, mostBytesInRun >> 20);
    Chunk chunk = pack(cells.first(taken), form);
    cells = cells.subspan(taken);
    return chunk;
  }

private:
  std::string_view hashOf(double value) const {
    return isGap(value) ? std::string_view() : hashes_.at(static_cast<std::size_t>(value));
  }

  Chunk pack(std::span<const PlacedCell> cells, const Form& form) const {
    Chunk chunk{cells.front().test, cells.back().test, cells.front().metric, form.encoding(),
                form.width()};
    for (const PlacedCell& cell : cells) {
      appendNumber(chunk.cells, cell.test - chunk.firstTest, 2);
      appendNumber(chunk.cells, chunk.samples.size() / chunk.width, 2);
      for (const double value : cell.samples)
        appendSample(chunk, value);
    }
    return chunk;
  }

  void appendSample(Chunk& chunk, double value) const {
    if (chunk.encoding >= 0) {
      appendNumber(chunk.samples, scaled(value, chunk.encoding), chunk.width);
    } else if (chunk.encoding == ieeeEncoding) {
      appendNumber(chunk.samples, std::bit_cast<std::uint64_t>(value), chunk.width);
    } else if (const std::string_view text = hashOf(value); chunk.encoding == textEncoding) {
      chunk.samples.append(text).append(chunk.width - text.size(), isGap(value) ? textGap : '\0');
    } else {
      for (std::size_t i = 0; i < text.size(); i += 2)
        chunk.samples +=
            static_cast<char>(hexDigits.find(text[i]) << 4 | hexDigits.find(text[i + 1]));
    }
  }

  std::string_view origin_;
  Strings hashes_;
  std::size_t bytes_ = 0;
};

std::string hexOf(std::string_view bytes) {
  std::string digits;
  digits.reserve(2 * bytes.size());
  for (const char byte : bytes) {
    digits += hexDigits[(byte >> 4) & 15];
    digits += hexDigits[byte & 15];
  }
  return digits;
}

[[noreturn]] void damaged() {
  throw Fault("a row of imported_chunk is damaged; restore the database from a dump");
}

} // namespace

std::vector<Chunk> packChunks(const Submission& submission, const std::vector<Id>& testIds,
                              const std::vector<std::uint32_t>& metrics) {
  // By the stored metric: whether it holds hashes, and its cells.
  std::map<std::uint32_t, std::pair<bool, std::vector<PlacedCell>>> columns;
  for (const Submission::Cell& cell : submission.cells) {
    auto& [areHashes, cells] = columns[metrics[cell.metric]];
    areHashes = submission.schema.metrics[cell.metric].type == MetricType::Hash;
    cells.push_back({metrics[cell.metric], testIds[cell.test], submission.samples(cell)});
  }
  Packer packer(submission);
  std::vector<Chunk> chunks;
  for (auto& [metric, column] : columns) {
    std::ranges::sort(column.second, {}, &PlacedCell::test);
    for (std::span<const PlacedCell> rest = column.second; !rest.empty();)
      chunks.push_back(packer.take(rest, column.first));
  }
  return chunks;
}

double HashNumbers::numberOf(const std::string& text) {
  const auto [entry, added] = numbers_.try_emplace(text, list_.size());
  if (added)
    list_.push_back(text);
  return static_cast<double>(entry->second);
}

ChunkReader::ChunkReader(const ChunkView& chunk) : chunk_(chunk) {
  if (chunk.width == 0 || chunk.encoding < hexEncoding || chunk.encoding >= std::ssize(powersOfTen))
    damaged();
  sampleCount_ = chunk.samples.size() / chunk.width;
}

std::size_t ChunkReader::cellCount() const {
  return chunk_.cells.size() / cellBytes;
}

Id ChunkReader::test(std::size_t cell) const {
  return chunk_.firstTest + static_cast<Id>(readNumber(&chunk_.cells[cell * cellBytes], 2));
}

void ChunkReader::read(std::size_t cell, std::vector<double>& values, HashNumbers& hashes) const {
  const auto startOf = [&](std::size_t index) {
    return index < cellCount() ? readNumber(&chunk_.cells[index * cellBytes + 2], 2) : sampleCount_;
  };
  const std::size_t end = startOf(cell + 1);
  if (end > sampleCount_)
    damaged();
  for (std::size_t sample = startOf(cell); sample < end; ++sample) {
    const std::string_view bytes(&chunk_.samples[sample * chunk_.width], chunk_.width);
    if (chunk_.encoding >= 0)
      values.push_back(static_cast<double>(readNumber(bytes.data(), bytes.size())) /
                       powersOfTen[chunk_.encoding]);
    else if (chunk_.encoding == ieeeEncoding)
      values.push_back(std::bit_cast<double>(readNumber(bytes.data(), bytes.size())));
    else if (chunk_.encoding == hexEncoding)
      values.push_back(hashes.numberOf(hexOf(bytes)));
    else if (bytes[0] == textGap)
      values.push_back(gapValue);
    else
      values.push_back(hashes.numberOf(std::string(bytes.substr(0, bytes.find('\0')))));
  }
}

} // namespace nightjar
