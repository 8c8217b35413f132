// `nightjar detect`: the change points of `revision,value` files, for people and for scripts.
#pragma once

#include "harness/detect/change_points.h"
#include "harness/support/text.h"

namespace nightjar {

struct SeriesFile {
  /// The file's stem.
  std::string name;
  /// Those with a value, once each, in order. ChangePoint's indexes point here.
  Strings revisions;
  std::vector<ChangePoint> changes;
};

/// Rows that repeat a revision are its samples. Revisions that are numbered or ISO dates are
/// sorted; any others are taken in the file's order. `decimalMark` is as for readSeriesCsv.
std::vector<SeriesFile> detectInFiles(const Strings& files, char decimalMark);

std::string renderChangePoints(const std::vector<SeriesFile>& files, bool colour);
/// Revisions are numbers if all of the file's are whole numbers, and otherwise strings.
std::string changePointsJson(const std::vector<SeriesFile>& files);

} // namespace nightjar
