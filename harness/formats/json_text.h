// The pieces of JSON that LNT's reports and Nightjar's exports have in common.
#pragma once

#include "harness/input/document.h"
#include "harness/store/submission.h"

namespace nightjar {

/// A value as compact JSON that PostgreSQL accepts: NaN and the infinities become text.
std::string compactJson(Value value);
/// The members of an object, but for those that are null or in `leftOut`.
Keys keysOf(Value object, std::string_view what, const Strings& leftOut = {});
/// The value of a time, or nothing if `object` lacks the key.
std::optional<Timestamp> findTime(Value object, std::string_view key);
/// Sets both times of a run from those that were given.
void setTimes(Submission& submission, std::optional<Timestamp> start, std::optional<Timestamp> end);

/// The shortest text that reads back as exactly this number; NaN, Infinity or -Infinity.
std::string exactNumber(double value);
/// Appends `"metric":[samples]` for each cell, with commas between. A gap is null.
void appendSamples(std::string& json, const Submission& submission,
                   std::span<const Submission::Cell> cells);

/// All that a submission holds of one test.
struct TestSamples {
  const std::string& name;
  std::span<const Submission::Cell> cells;
  /// Null if there is none.
  const std::string* profile;
};

/// Sorted by name, so that what is written does not depend on what was stored first.
std::vector<TestSamples> samplesByTest(const Submission& submission);

} // namespace nightjar
