// Register allocation of seeded random code, in instructions a second, by the size of the function
// and the number of values that are live at once.
#include "compiler/regalloc/allocate.h"
#include "compiler/target/arm/target.h"
#include "compiler/test/random_machine_code.h"

#include <benchmark/benchmark.h>

namespace nj::arm {
namespace {

void allocateRandomCode(benchmark::State& state) {
  Function function(description);
  PassRunner passes({});
  std::int64_t instructions = 0;
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    const RandomMachineCode code(function, 1, state.range(0), state.range(1));
    for (const Block* block : function.layout)
      for (const Instruction* at = block->first; at != nullptr; at = at->next)
        ++instructions;
    state.ResumeTiming();
    allocateRegisters(function, spillHooks(), passes);
  }
  state.SetItemsProcessed(instructions);
}

// With 8 variables nearly everything fits in registers, and with 48 most values are split.
BENCHMARK(allocateRandomCode)
    ->ArgNames({"blocks", "variables"})
    ->ArgsProduct({{10, 1'000, 100'000}, {8, 48}})
    ->Unit(benchmark::kMicrosecond);

} // namespace
} // namespace nj::arm
