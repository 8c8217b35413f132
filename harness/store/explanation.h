// Where in a program one change lies: which files, which functions, and which pass of the compiler.
//
// Only what is marked as blamed, and a pass that has a name, is an attribution. The rest is
// evidence for a reader. Every step leaves a note on what it found, or on why it could not be done.
#pragma once

#include "harness/support/text.h"

namespace nightjar {

/// One amount with the good and with the bad compiler. A side is empty if it has none.
struct BeforeAfter {
  std::optional<double> before;
  std::optional<double> after;

  double growth() const { return after.value_or(0) - before.value_or(0); }
};

struct ExplainedFile {
  std::string source;
  bool blamed = false;
  /// In the explanation's `unit`. For a run, `after` has only this file from the bad compiler.
  BeforeAfter amount;
};

struct ExplainedFunction {
  /// Demangled. A variable whose initial value is to blame is listed here too.
  std::string name;
  /// Empty for a library's function.
  std::string source;
  bool blamed = false;
  BeforeAfter instructions;
  BeforeAfter bytes;
  /// Disassembly without addresses, and the hunks of a unified diff. Only for the top functions.
  std::string codeBefore;
  std::string codeAfter;
  std::string diff;
};

struct ExplainedPass {
  /// Empty if no pass is to blame.
  std::string name;
  /// What it ran on, if that is known.
  std::string function;
  /// The least -opt-bisect-limit at which the bad compiler shows the change; 0 if not found so.
  int limit = 0;
};

struct PassTime {
  std::string name;
  BeforeAfter seconds;
};

struct ExplanationStep {
  /// file, function, pass, disassembly, reproducer or reduce.
  std::string name;
  bool done = false;
  std::string note;
};

struct Explanation {
  std::string job;
  std::string target;
  std::string test;
  std::string metric;
  std::string good;
  std::string bad;
  /// The metric of the files' amounts. A time is explained by counts where they account for it.
  std::string unit;

  /// The blamed ones first.
  std::vector<ExplainedFile> files;
  std::vector<ExplainedFunction> functions;
  ExplainedPass pass;
  /// By growth.
  std::vector<PassTime> passTimes;
  /// The archive's absolute path, and the source that C-Vise left.
  std::string reproducer;
  std::string reduced;
  std::vector<ExplanationStep> steps;

  Strings blamedFiles() const;
  Strings blamedFunctions() const;
  bool namesAnything() const;
};

using Explanations = std::vector<Explanation>;

} // namespace nightjar
