#include "harness/config/starter.h"

#include "harness/support/text.h"
#include "harness/support/tools.h"

#include <fmt/core.h>

namespace nightjar {
namespace {

std::string release(const std::string& name, const std::string& cc) {
  const std::string cxx =
      cc == "cc" ? "c++" : replaceAll(replaceAll(cc, "clang", "clang++"), "gcc", "g++");
  return fmt::format(R"({{ name = "{}", cc = "{}"{} }})", name, cc,
                     findTool(cxx) ? fmt::format(R"(, cxx = "{}")", cxx) : "");
}

} // namespace

std::string starterConfig() {
  constexpr int newestPlausible = 40;
  std::string family = "cc";
  Strings releases;
  for (const char* name : {"clang", "gcc"}) {
    for (int version = 1; version <= newestPlausible; ++version)
      if (findTool(fmt::format("{}-{}", name, version)))
        releases.push_back(release(std::to_string(version), fmt::format("{}-{}", name, version)));
    if (!releases.empty()) {
      family = name;
      break;
    }
  }
  if (releases.empty())
    releases.push_back(release("installed", "cc"));
  if (releases.size() > 2)
    releases.erase(releases.begin(), releases.end() - 2);

  return fmt::format(R"(# Paths are relative to this file.

# Installed compilers, oldest first. Each is compared with the one before it.
[compiler.{0}]
revisions = [
  {1},
]

# A compiler built from its git history. Its regressions are bisected and reverted.
# [compiler.mine]
# repo = "../mine"          # a path or URL; never written to
# branch = "main"
# build = "./configure --prefix=$PREFIX && make -j$JOBS install"
# cc = "bin/cc"             # relative to $PREFIX
# cxx = "bin/c++"           # optional: without it, C++ programs are left out
# paths = ["src/", "configure", "Makefile.in"]    # optional: all that the build reads

[[job]]
compiler = {2:<16} # or "mine"
target = "native"           # or armv6, aarch64, mips64el
suites = ["core"]           # also real, cxx, benchmarks, lit; or a folder with a suite.toml
flags = ["-O2"]

# The smallest changes that count, in percent.
# [thresholds]
# instructions = 0.5
# size = 0.5
# time = 5
)",
                     family, join(releases, ",\n  "), '"' + family + '"');
}

} // namespace nightjar
