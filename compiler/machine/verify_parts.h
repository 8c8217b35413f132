// The parts of the verifier. Each relies on those before it having found nothing.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

class Findings {
public:
  explicit Findings(const Function& function) : function_(function) {}

  void add(const Block& block, std::string_view problem);
  void add(const Instruction& instruction, std::string_view problem);

  std::vector<std::string> messages;

private:
  const Function& function_;
};

/// The lists of blocks and instructions, and the edges against the terminators.
void verifyGraph(const Function& function, Findings& findings);
/// Each instruction against its row, and the flags.
void verifyInstructions(const Function& function, Findings& findings);
/// Virtual registers: one def, which dominates the uses.
void verifySsa(const Function& function, Findings& findings);
/// Physical registers and spill slots are written before they are read; kill flags are exact.
void verifyLiveness(const Function& function, Findings& findings);

} // namespace nj
