// A gauge reads one number at any revision: one series of a job, or what a user's command says.
// Confirming, bisecting and checking a revert are all written against it.
#pragma once

#include "harness/detect/scale.h"
#include "harness/detect/significance.h"

namespace nightjar {

struct Reading {
  double value = 0;
  /// Tells one failure from another.
  std::string signature;
};

class Gauge {
public:
  enum class Effort {
    /// Anything measured before will do.
    Recall,
    /// A new sample.
    Sample,
    /// A new sample that trusts no cached build of the compiler and no kept executable.
    Confirm,
  };

  virtual ~Gauge() = default;

  /// Nothing if the revision says nothing about the question: it does not build, or fails in
  /// another way. A fault of our own is thrown.
  std::optional<Reading> read(const std::string& revision, Effort effort = Effort::Recall);

  /// Forgets what was read, and uses only clean builds from now on.
  void distrustBuilds();
  bool distrustsBuilds() const { return cleanBuilds_; }
  /// False if every sample is a build.
  virtual bool samplesCheaply() const { return true; }

protected:
  virtual std::optional<Reading> take(const std::string& revision, Effort effort) = 0;

private:
  std::map<std::string, std::optional<Reading>> firstReadings_;
  bool cleanBuilds_ = false;
};

struct Contrast {
  Finding finding = Finding::Unclear;
  /// Medians, or the shares of failures.
  double before = 0;
  double after = 0;
  double confidence = 0;
  int pairs = 0;
};

struct Patience {
  int pairs;
  double seconds;
};

/// Samples two revisions in turn (AB, BA, AB…), so that a drifting machine treats both alike, until
/// the question is answered or patience ends.
Contrast interleave(Gauge& gauge, const std::string& earlier, const std::string& later,
                    const Scale& scale, Question question, Patience patience);

/// Asks whether a step of about `expected` (a distance on the scale) is there, or a good part of
/// it.
Question questionAbout(const Scale& scale, double expected);

} // namespace nightjar
