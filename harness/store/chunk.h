// How imported samples are packed into rows.
//
// A row for each value costs PostgreSQL some 40 bytes and a microsecond. A row for each run is
// cheap to write, but one series must then read everything. A row for each series must be rewritten
// with every run, and leaves the old one behind. So a run is cut into chunks of under a kilobyte,
// each with one metric of neighbouring tests: a run is a few dozen rows, a series is one small row
// a run, and no row is ever updated, however tests come and go and in whatever order runs arrive.
//
// Within a chunk all samples have one width, so that SQL can find them too (the view every_sample).
// Most reports hold numbers of few decimal places; those are kept as integers of one to six bytes,
// but only if dividing gives back the very same double.
#pragma once

#include "harness/store/source.h"

#include <unordered_map>

namespace nightjar {

/// A row of imported_chunk, whose migration explains the members.
template <typename Text>
struct BasicChunk {
  Id firstTest = 0;
  Id lastTest = 0;
  std::uint32_t metric = 0;
  int encoding = 0;
  std::size_t width = 0;
  Text cells;
  Text samples;
};
using Chunk = BasicChunk<std::string>;
using ChunkView = BasicChunk<std::string_view>;

/// By metric, then by test. `testIds` and `metrics` give the stored number of each of the
/// submission's tests and metrics.
std::vector<Chunk> packChunks(const Submission& submission, const std::vector<Id>& testIds,
                              const std::vector<std::uint32_t>& metrics);

/// Numbers distinct texts, by adding them to a list.
class HashNumbers {
public:
  explicit HashNumbers(Strings& list) : list_(list) {}
  double numberOf(const std::string& text);

private:
  Strings& list_;
  std::unordered_map<std::string, std::size_t> numbers_;
};

class ChunkReader {
public:
  /// A damaged chunk is a Fault.
  explicit ChunkReader(const ChunkView& chunk);

  std::size_t cellCount() const;
  /// Ascending with the cell.
  Id test(std::size_t cell) const;
  /// Appends a cell's samples, gaps included. A hash is given by its number.
  void read(std::size_t cell, std::vector<double>& values, HashNumbers& hashes) const;

private:
  ChunkView chunk_;
  std::size_t sampleCount_;
};

} // namespace nightjar
