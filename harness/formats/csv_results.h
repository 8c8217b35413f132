// Tables of results as submissions: one for each suite, machine and revision that the rows name.
#pragma once

#include "harness/formats/results_file.h"

namespace nightjar {

/// Nothing if the text is no such table.
std::optional<ResultsFile> readCsvResults(std::string_view text, const std::string& origin,
                                          const ReadOptions& options);

} // namespace nightjar
