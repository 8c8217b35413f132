// Collects samples in whatever order a file gives them, and lays them out as a Submission. Every
// reader goes through it, so names, statuses, hashes and profiles are checked in one place.
#pragma once

#include "harness/input/document.h"
#include "harness/store/submission.h"

#include <unordered_map>

namespace nightjar {

/// Refuses a name that is empty, too long, or not text that PostgreSQL can hold.
std::string checkedName(std::string_view name, std::string_view what, const Place& place);
/// The index of a metric; refuses one that the suite lacks.
std::uint32_t knownMetric(const SuiteSchema& schema, std::string_view name, const Place& place);

class SubmissionBuilder {
public:
  /// Where a value goes.
  struct Slot {
    /// After the samples that the test already has in this metric.
    static constexpr std::uint32_t next = UINT32_MAX;

    std::uint32_t test = 0;
    std::uint32_t metric = 0;
    std::uint32_t sample = next;
  };

  /// The schema must outlive the builder, and may gain metrics meanwhile.
  explicit SubmissionBuilder(const SuiteSchema& schema) : schema_(&schema) {}

  /// The index of a test, which is added if it is new.
  std::uint32_t test(std::string_view name, const Place& place);

  /// For a Real or a Status.
  void addNumber(Slot slot, double value, const Place& place);
  /// An empty hash is a gap.
  void addHash(Slot slot, std::string_view hash, const Place& place);
  void addGap(Slot slot, const Place& place) { add(slot, gapValue, place); }
  /// A scalar, read as the metric's type demands; null is a gap.
  void addValue(Slot slot, Value value);
  /// A scalar or a list, from `slot.sample` on. Gives the number of samples.
  std::uint32_t addValues(Slot slot, Value values);
  /// Refuses what is not an LNT profile. A test keeps its first.
  void addProfile(std::uint32_t test, std::string_view base64, const Place& place);
  /// A scalar or a list.
  void addProfiles(std::uint32_t test, Value profiles);

  /// `head` with the schema, and with all that was added.
  Submission finish(Submission head);

private:
  struct Entry {
    Slot slot;
    std::uint32_t line;
    double value;
  };

  struct Names {
    std::unordered_map<std::string, std::uint32_t> indexes;
    Strings list;

    std::uint32_t indexOf(std::string_view name, std::string_view what, const Place& place);
  };

  void add(Slot slot, double value, const Place& place);
  void addCell(std::span<const Entry> entries, Submission& submission) const;

  const SuiteSchema* schema_;
  Names tests_;
  Names hashes_;
  std::vector<Entry> entries_;
  std::map<std::uint32_t, std::string> profiles_;
};

} // namespace nightjar
