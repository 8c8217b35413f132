// The file that `lit -o` writes, with the metrics that llvm-test-suite adds to it.
#pragma once

#include "harness/input/document.h"

#include <map>

namespace nightjar {

struct LitResult {
  enum class Outcome { Passed, ExpectedFailure, NotRun, NotBuilt, Failed, TimedOut };

  /// Without the leading "<suite> :: " and a final ".test".
  std::string name;
  /// For a micro-benchmark, the name of the test that ran it. Its `exec_time` is then in the
  /// benchmark's own unit, which the file does not give.
  std::string parent;
  /// As lit spells it: PASS, NOEXE and so on.
  std::string code;
  Outcome outcome = Outcome::Passed;
  std::optional<double> elapsed;
  std::string output;
  /// The metrics, by lit's names: exec_time, compile_time, size..text, hash.
  std::map<std::string, double> numbers;
  std::map<std::string, std::string> texts;
  std::size_t line = 0;
};

bool isLitResults(Value root);
std::vector<LitResult> readLitResults(Value root);
/// The same from a file's bytes. What cannot be read is an InputError that starts with `origin`.
std::vector<LitResult> readLitResults(std::string_view bytes, const std::string& origin);

} // namespace nightjar
