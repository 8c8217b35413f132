#include "harness/suite/benchmark_library.h"

#include "harness/suite/download.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/tools.h"
#include "harness/toolchain/surroundings.h"

namespace nightjar {

void provideBenchmarkLibrary(Program& program, const Target& target, const Path& stateFolder) {
  if (target.triple.empty() || !contains(program.libraries, "benchmark") ||
      !benchmarkLibraries(target).empty())
    return;
  const std::string cxx = target.triple + "-g++";
  if (!findTool(cxx))
    throw Fault("Google Benchmark cannot be built for {}; install the Debian package g++-{}",
                target.name, target.triple);
  // As one file, so that the standard headers are parsed once.
  const Download library{.name = "Google Benchmark for " + target.name,
                         .debianPackage = "benchmark",
                         .file = "benchmark_1.7.1.orig.tar.gz",
                         .sha256 =
                             "6430e4092653380d9dc4ccb45a1e2dc9259d581f4866dc0759713126056bc1d7",
                         .prepare = fmt::format(R"(set -e
          ls src/*.cc | grep -v benchmark_main | sed 's/.*/#include "&"/' >benchmark.cc
          cp src/benchmark_main.cc .
          for part in benchmark benchmark_main; do
            {0} {1} -O1 -w -DNDEBUG -DHAVE_STD_REGEX -DHAVE_STEADY_CLOCK -Iinclude -c $part.cc
            {2}-ar rcsD lib$part.a $part.o
          done)",
                                                cxx, shellJoin(target.gccFlags), target.triple)};
  const Path folder = unpack(library, stateFolder);
  append(program.cxxFlags, {"-isystem", folder / "include"});
  program.libraries.insert(program.libraries.begin(), "-L" + folder.string());
  program.compileKey = hashOf(program.compileKey, library.key());
}

} // namespace nightjar
