# ctest runs these as `compiler-lit`. To run some of them:
#
#   python3 /usr/lib/llvm-19/build/utils/lit/lit.py -sv -Dbuild=build/compiler compiler/test/lit/mc
import os

import lit.formats

config.name = "compiler"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".c", ".s", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)

default_build = os.path.join(config.test_source_root, "../../../build/compiler")
build = os.path.abspath(lit_config.params.get("build", default_build))
llvm = lit_config.params.get("llvm", "/usr/lib/llvm-19/bin")
config.test_exec_root = os.path.join(build, "compiler/lit")
config.environment["PATH"] = os.pathsep.join([os.path.join(build, "bin"), llvm, os.environ["PATH"]])

# Clang's flags for each target, and what runs its executables. Plain %qemu is ARMv6's.
config.substitutions += [
    ("%same-code", os.path.join(config.test_source_root, "../same_code")),
    ("%for-arm", "--target=armv6-linux-gnueabi -mcpu=arm1176jzf-s -mfloat-abi=softfp"),
    ("%for-x86", "--target=x86_64-linux-gnu"),
    ("%for-mips", "--target=mips64el-linux-gnuabi64 -march=mips64r2"),
    ("%qemu-mips", "qemu-mips64el -cpu MIPS64R2-generic -L /usr/mips64el-linux-gnuabi64"),
]
config.substitutions.append(("%qemu", "qemu-arm -cpu arm1176"))
