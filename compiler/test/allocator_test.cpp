#include "compiler/machine/parse.h"
#include "compiler/machine/verify.h"
#include "compiler/regalloc/allocate.h"
#include "compiler/regalloc/checker.h"
#include "compiler/support/error.h"
#include "compiler/target/arm/target.h"
#include "compiler/test/random_machine_code.h"

#include <gtest/gtest.h>

namespace nj::arm {
namespace {

TEST(Allocator, RandomCodePassesTheCheckerAndTheVerifier) {
  const std::vector<std::vector<std::string>> switches = {
      {}, {}, {}, {"coalesce"}, {"split"}, {"rematerialise"}, {"share-slots"}};
  Function function(description);
  for (unsigned seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const RandomMachineCode code(function, seed, 1 + seed % 23, 8 + seed % 13 * 4);
    ASSERT_EQ(verifyFunction(function), std::vector<std::string>());
    PassRunner passes({.verify = true, .disabled = switches[seed % switches.size()]});
    ASSERT_NO_THROW(allocateRegisters(function, spillHooks(), passes));
    ASSERT_EQ(verifyFunction(function), std::vector<std::string>());
  }
}

/// Gives %0, %1 and %2 of a loop these registers, and asks the checker.
void checkLoop(const std::array<Register, 3>& chosen) {
  Function function(description);
  parseFunction(R"(function f: ssa, arguments r0
bb0: to bb1 1
  %0 = COPY r0
  B bb1
bb1: to bb1 1
  %1 = PHI %0, bb0, %2, bb1
  %2 = ADDri %1, 1
  STRi %2, %2, 0
  BL @g, clobbers call
  B bb1
)",
                function);
  AllocationChecker checker(function);
  function.blocks[1]->remove(function.blocks[1]->first);
  for (const Block* block : function.layout)
    for (const Instruction* at = block->first; at != nullptr; at = at->next)
      for (Operand& operand : at->operands())
        if (operand.isRegister() && isVirtual(operand.id))
          operand.id = chosen[operand.id - firstVirtual];
  checker.check();
}

TEST(AllocationChecker, FindsWrongValues) {
  EXPECT_NO_THROW(checkLoop({R4, R4, R4}));
  EXPECT_THROW(checkLoop({R5, R4, R4}), InternalError) << "not handed to the phi";
  EXPECT_THROW(checkLoop({R4, R4, R5}), InternalError) << "stale after one round";
  EXPECT_THROW(checkLoop({R1, R1, R1}), InternalError) << "clobbered by the call";
}

} // namespace
} // namespace nj::arm
