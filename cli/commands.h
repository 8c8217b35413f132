// What the subcommands share. Each declares its options, calls the library, and prints.
#pragma once

#include "cli/options.h"

namespace nightjar {
struct Report;
struct Selection;
} // namespace nightjar

namespace nightjar::cli {

constexpr int exitDone = 0;
constexpr int exitRegression = 1;
constexpr int exitBadInput = 2;
constexpr int exitFault = 3;

/// --job and --test.
void addSelection(const Command& command, Selection& selection);
Option addRegressionId(const Command& command, std::int64_t& id);

/// Writes a command's result to stdout. Not being able to is a Fault.
void print(const std::string& text);
bool colour();
/// Errors outrank findings, since findings are incomplete without what failed.
int exitStatus(const Report& report, bool foundRegression);

/// The options of the commands that CI reads.
struct ReportFormats {
  bool markdown = false;
  std::string junit;

  void declare(const Command& command);
  /// Before any work is done.
  void check(const Options& options) const;
  void writeJunit(const Report& report) const;
};

} // namespace nightjar::cli
