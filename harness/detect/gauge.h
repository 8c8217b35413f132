// A gauge reads one number at any revision: one series of a job, or what a user's command says.
// Confirming, bisecting and checking a revert are all written against it.
#pragma once

#include "harness/detect/scale.h"
#include "harness/detect/significance.h"

namespace nightjar {

struct Reading {
  double value = 0;
  /// Differs between two failures that may not be the same one. If it has several lines, each is a
  /// trait of its own.
  std::string signature;
  /// Differs between two failures that surely are not: how it ended, and any assertion's text.
  std::string kind;
  /// Equal for two revisions that ran the same bytes; empty if that is not known.
  std::string identity;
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

  /// The next reading of the revision is taken anew, and if it did not build that is tried again.
  virtual void forget(const std::string& revision) { firstReadings_.erase(revision); }
  /// Forgets what was read, and uses only clean builds from now on.
  virtual void distrustBuilds();
  bool distrustsBuilds() const { return cleanBuilds_; }
  /// False if every sample is a build.
  virtual bool samplesCheaply() const { return true; }

  /// What happened when a reading was last taken.
  struct Account {
    bool built = true;
    std::string log;
  };
  const Account& account() const { return account_; }

protected:
  virtual std::optional<Reading> take(const std::string& revision, Effort effort) = 0;

  Account account_;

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
