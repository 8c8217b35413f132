// `nightjar bisect --repo`: a bisection that needs no config and no earlier runs.
#pragma once

#include "harness/config/config.h"
#include "harness/formats/report.h"

namespace nightjar {

struct OneShot {
  std::string repo;
  std::string good;
  std::string bad;
  std::string build;
  /// Only commits that touch these can be to blame.
  Strings paths;
  Budget budget;
  bool revert = false;
  /// In percent; negative for the default.
  double threshold = -1;
  /// For one run of the command or program; 0 for the default.
  double timeout = 0;

  /// The oracle is a script…
  std::string script;
  bool flaky = false;
  /// …or a command that prints a number…
  std::string value;
  bool higherIsBetter = false;
  /// …or a metric of one program.
  std::string cc;
  std::string source;
  std::string expect;
  std::string target = "native";
  Strings flags;
  std::string metric;
  bool explain = false;
};

BisectionReport bisectOnce(const OneShot& request);

} // namespace nightjar
