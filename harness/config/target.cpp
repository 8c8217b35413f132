#include "harness/config/target.h"

#include "harness/support/files.h"

#include <sys/utsname.h>

namespace nightjar {

bool Target::runsUnderQemu() const {
  const std::string program = run.empty() ? "" : Path(run[0]).filename();
  // The static builds cannot load plugins.
  return program.starts_with("qemu-") && !program.starts_with("qemu-system") &&
         !program.ends_with("-static");
}

Strings Target::counter() const {
  if (board)
    return board->emulator;
  if (run.empty())
    return hostEmulator();
  return runsUnderQemu() ? run : Strings{};
}

const std::vector<Target>& builtInTargets() {
  static const std::vector<Target> targets = {
      {.name = "native"},
      // Debian's armhf libc is built for ARMv7 and dies on this CPU, hence armel with softfp.
      {.name = "armv6",
       .linkFlags = {"-static"},
       .triple = "arm-linux-gnueabi",
       .clangFlags = {"--target=armv6-linux-gnueabi", "-mcpu=arm1176jzf-s", "-mfloat-abi=softfp",
                      "-fno-pic"},
       .gccFlags = {"-mcpu=arm1176jzf-s", "-marm", "-mfpu=vfp", "-mfloat-abi=softfp", "-fno-pic"},
       .packages = "gcc-arm-linux-gnueabi libc6-dev-armel-cross",
       .run = {"qemu-arm", "-cpu", "arm1176"},
       .emulated = true},
      {.name = "aarch64",
       .linkFlags = {"-static"},
       .triple = "aarch64-linux-gnu",
       .clangFlags = {"--target=aarch64-linux-gnu", "-fno-pic"},
       .gccFlags = {"-fno-pic"},
       .packages = "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
       .run = {"qemu-aarch64", "-cpu", "cortex-a72"},
       .emulated = true},
      {.name = "mips64el",
       .linkFlags = {"-static"},
       .triple = "mips64el-linux-gnuabi64",
       .clangFlags = {"--target=mips64el-linux-gnuabi64", "-march=mips64r2"},
       .gccFlags = {"-march=mips64r2"},
       .packages = "gcc-mips64el-linux-gnuabi64 libc6-dev-mips64el-cross",
       .run = {"qemu-mips64el", "-cpu", "MIPS64R2-generic"},
       .emulated = true},
  };
  return targets;
}

Strings hostEmulator() {
  utsname system{};
  uname(&system);
  return {std::string("qemu-") + system.machine, "-cpu", "max"};
}

} // namespace nightjar
