#pragma once

#include "harness/support/process.h"

namespace nightjar {

/// Other machines that run recipes. They see the state folder under the same path.
class BuildHosts {
public:
  virtual ~BuildHosts() = default;

  /// May be called from several threads, and throws LostMachine. An empty $JOBS becomes the number
  /// of processors there.
  virtual Outcome runRecipe(const Command& command, const std::string& title) = 0;
  virtual unsigned mostBuilds() const = 0;
  /// How many builds could start right now.
  virtual unsigned vacancies() = 0;
};

} // namespace nightjar
