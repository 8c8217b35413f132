// Runs passes, and gives them -time-passes, -print-after, -verify, -opt-bisect-limit and -disable.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace nj {

struct PassOptions {
  bool verify = false;
  bool timePasses = false;
  /// Optional passes beyond this many are skipped; negative for no limit.
  long bisectLimit = -1;
  /// Names of passes; "all" stands for every one.
  std::vector<std::string> printAfter;
  std::vector<std::string> disabled;
};

struct PassName {
  std::string_view name;
  /// Whether the code is right without it.
  bool optional;
  std::string_view summary;
};

/// Every pass, in the order in which they first run.
const std::vector<PassName>& allPasses();

class PassRunner {
public:
  explicit PassRunner(PassOptions options);

  const PassOptions& options() const { return options_; }
  void beginFunction(std::string_view name) { function_ = name; }
  /// Called after each pass that ran, with its name, if there is anything to verify or print.
  std::function<void(std::string_view pass, bool print)> afterPass;

  /// Whether an optional pass may run on this function. Each call counts towards the bisect limit.
  bool allows(std::string_view pass);
  bool prints(std::string_view pass) const;

  template <typename Work>
  void required(std::string_view pass, Work&& work) {
    timed(pass, work);
    if (afterPass && (options_.verify || !options_.printAfter.empty()))
      timed("verify", [&] { afterPass(pass, prints(pass)); });
  }

  template <typename Work>
  void optional(std::string_view pass, Work&& work) {
    if (allows(pass))
      required(pass, work);
  }

  /// Only accounts for the time.
  template <typename Work>
  void timed(std::string_view pass, Work&& work) {
    if (!options_.timePasses) {
      work();
      return;
    }
    const double start = processorSeconds();
    work();
    addTime(pass, processorSeconds() - start);
  }

  /// The table for -time-passes.
  std::string timeReport() const;

private:
  /// Unlike the wall clock, it does not run while other programs do.
  static double processorSeconds();
  void addTime(std::string_view pass, double seconds);

  PassOptions options_;
  std::string_view function_;
  long bisectCount_ = 0;
  std::vector<std::pair<std::string_view, double>> seconds_;
};

} // namespace nj
