// The regular expression with which a target reads a metric from a program's output.
#pragma once

#include <optional>
#include <string>

namespace nightjar {

/// What is wrong with the pattern; empty if nothing is.
std::string checkPattern(const std::string& pattern);

/// Removes the lines that match from `output`, and gives the number in the last of them.
std::optional<double> extractMetric(const std::string& pattern, std::string& output);

} // namespace nightjar
