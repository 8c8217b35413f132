// Building, combining and legalizing one block's DAG.

#include "compiler/dag/legalize.h"
#include "compiler/target/arm/target.h"

#include <benchmark/benchmark.h>

namespace nj::dag {
namespace {

/// Rounds of a hash function over memory, in integers of the given width.
void buildRounds(Dag& dag, Type type, std::int64_t rounds) {
  const Access access{.bits = type.bits(), .alignmentLog = 2};
  dag.reset();
  const Value base = dag.leaf(Op::ReadRegister, Type::integer(32), firstVirtual);
  Value state = dag.leaf(Op::ReadRegister, type, firstVirtual + 1);
  for (std::int64_t i = 0; i < rounds; ++i) {
    const Value address = dag.binary(Op::Add, base, 8 * i);
    state = dag.binary(Op::Add, state, dag.load(type, address, access));
    state = dag.binary(Op::Xor, state, dag.binary(Op::LShr, state, 13));
    dag.store(dag.binary(Op::And, state, 0xFFFF), address, access);
  }
}

void build(benchmark::State& state) {
  Dag dag;
  for ([[maybe_unused]] const auto iteration : state)
    buildRounds(dag, Type::integer(32), state.range(0));
  state.SetItemsProcessed(state.iterations() * std::ssize(dag.nodes()));
}
BENCHMARK(build)->Name("dag/build")->Arg(4)->Arg(4096);

void legalize(benchmark::State& state) {
  Dag dag;
  Dag legal;
  Legalizer legalizer(arm::lowering(), 32, legal, [](std::string_view) { return SymbolUse{}; });
  buildRounds(dag, Type::integer(state.range(0)), 64);
  for ([[maybe_unused]] const auto iteration : state)
    legalizer.run(dag);
  state.SetItemsProcessed(state.iterations() * std::ssize(dag.nodes()));
}
BENCHMARK(legalize)->Name("dag/legalize")->Arg(32)->Arg(64)->Arg(136);

} // namespace
} // namespace nj::dag
