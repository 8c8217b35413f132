// Instructions a second through the encoder, and through the whole emitter with pools and branches.
#include "compiler/mc/emitter.h"
#include "compiler/target/arm/encoder.h"
#include "compiler/target/arm/target.h"

#include <benchmark/benchmark.h>

namespace nj::arm {
namespace {

constexpr int instructionsPerBlock = 6;

/// A chain of loops, each with a constant of its own.
void fill(Function& function, int blockCount) {
  function.reset("chain");
  for (int i = 0; i < blockCount; ++i) {
    Block* block = function.layout.emplace_back(function.addBlock());
    block->append(function.make(LDRlit, {def(R1), immediate(0x12345 + i)}));
    block->append(function.make(LDRi, {def(R2), use(R0), immediate(i % 4096)}));
    block->append(function.make(ADDrsi, {def(R2), use(R2), use(R1), immediate(packShift(Lsl, 2))}));
    block->append(function.make(STRi, {use(R2), use(SP), immediate(8)}));
    block->append(function.make(CMPri, {use(R2), immediate(0xFF00)}));
    block->append(function.make(B, {blockOperand(block->id)}))->condition = NE;
  }
}

void encodeInstructions(benchmark::State& state) {
  Function function(description);
  fill(function, 1);
  while (state.KeepRunning())
    for (const Instruction* at = function.layout[0]->first; at != nullptr; at = at->next)
      benchmark::DoNotOptimize(encode(*at));
  state.SetItemsProcessed(state.iterations() * instructionsPerBlock);
}
BENCHMARK(encodeInstructions);

void emitFunction(benchmark::State& state) {
  Function function(description);
  fill(function, static_cast<int>(state.range(0)));
  while (state.KeepRunning()) {
    Object object(emitter(), false);
    emitter().emitFunction(function, 0, object, object.section({".text"}));
    benchmark::DoNotOptimize(object.sections[0].bytes.data());
  }
  state.SetItemsProcessed(state.iterations() * state.range(0) * instructionsPerBlock);
}
BENCHMARK(emitFunction)->Arg(10)->Arg(1000)->Arg(100000);

} // namespace
} // namespace nj::arm
