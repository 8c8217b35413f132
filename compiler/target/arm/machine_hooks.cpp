#include "compiler/target/arm/frame.h"
#include "compiler/target/arm/target.h"

namespace nj::arm {
namespace {

class Hooks final : public MachineHooks {
public:
  UnitMask frameRegisters(const Frame& frame) const override { return arm::frameRegisters(frame); }
  void lowerFrame(Function& function, const FrameRegion& region) const override {
    arm::lowerFrame(function, region);
  }
};

} // namespace

const MachineHooks& machineHooks() {
  static const Hooks hooks;
  return hooks;
}

} // namespace nj::arm
