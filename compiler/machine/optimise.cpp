#include "compiler/machine/optimise.h"

#include "compiler/machine/passes.h"

namespace nj {

void optimiseSsa(Function& function, const MachineHooks& hooks, PassRunner& passes) {
  function.reserved |= hooks.frameRegisters(function.frame);
  passes.timed("frequencies", [&] { estimateFrequencies(function, flowGraphOf(function)); });
}

void finishFunction(Function& function, const MachineHooks& hooks, PassRunner& passes) {
  function.hasKillFlags = false;
  const FrameRegion region = {{function.layout.front()},
                              std::vector<bool>(function.blocks.size(), true)};
  passes.required("frame", [&] {
    hooks.lowerFrame(function, region);
    function.stage = Function::Stage::Framed;
  });
  passes.optional("placement", [&] { placeBlocks(function); });
  passes.required("layout", [&] { useFallThrough(function); });
}

} // namespace nj
