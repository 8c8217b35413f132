#!/usr/bin/env bash
# CMake projects under lit, Google Benchmark programs, and C++ through `cxx`.
# shellcheck disable=SC2119 # The arguments of the helpers are optional.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

# The compiler also writes each call to the file `calls`.
new_logging_repo() {
  new_repo
  sed -i "1a echo \"\$*\" >>'$PWD/calls'" repo/src/cc
  sed 's/exec tcc/exec g++/' repo/src/cc >repo/src/c++
  chmod +x repo/src/c++
  # shellcheck disable=SC2016 # For the build's shell.
  echo 'cp src/c++ "$PREFIX/bin/"' >>repo/build.sh
  commit "Add C++"
}

# As in llvm-test-suite, lit's configuration is copied only by the build, and the tests use a tool
# that the project builds.
new_project() {
  new_suite one two
  echo '[cmake]' >suite/suite.toml
  cat >suite/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(suite C)
file(WRITE ${CMAKE_BINARY_DIR}/lit.site.cfg
  "config.test_source_root = config.test_exec_root = '${CMAKE_BINARY_DIR}'\n"
  "lit_config.load_config(config, '${CMAKE_BINARY_DIR}/lit.cfg')\n")
add_custom_command(OUTPUT lit.cfg COMMAND cp ${CMAKE_SOURCE_DIR}/lit.cfg .)
add_custom_target(support DEPENDS ${CMAKE_BINARY_DIR}/lit.cfg)
add_executable(is42 is42.c)
foreach(name one two)
  add_executable(${name} ${name}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs)
  file(GENERATE OUTPUT programs/${name}.test CONTENT "RUN: %S/${name} >%t\nRUN: %check <%t\n")
endforeach()
END
  cat >suite/lit.cfg <<'END'
import lit.formats
config.name = "suite"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
config.substitutions.append(("%check", config.test_exec_root + "/is42"))
END
  printf '#include <stdio.h>\nint main(void) { int n = 0; scanf("sum %%d", &n); return n != 42; }\n' \
    >suite/is42.c
}

new_benchmarks() {
  mkdir suite
  printf '[[benchmark]]\nname = "bench"\nsources = ["bench.cpp", "work.c"]\n' >suite/suite.toml
  echo 'args = ["--benchmark_min_time=0.001"]' >>suite/suite.toml
  cat >suite/work.c <<'END'
int work(int rounds) {
  for (volatile int i = 0; i < rounds; i++) {
  }
  return 42;
}
#ifdef SLOW_ONE
int extra = 20;
#else
int extra = 0;
#endif
#ifdef WRONG_TWO
int answer = 43;
#else
int answer = 42;
#endif
END
  cat >suite/bench.cpp <<'END'
#include <benchmark/benchmark.h>
extern "C" int work(int), extra, answer;
static void one(benchmark::State& state) {
  work(100000);
  for (auto _ : state)
    work(100 + extra);
}
template <typename T> static void two(benchmark::State& state) {
  for (auto _ : state)
    work(state.range(0));
  if (answer != 42)
    state.SkipWithError("a wrong answer");
}
BENCHMARK(one);
BENCHMARK_TEMPLATE(two, int (*)[2])->Arg(100);
END
}

# use_release CC [CXX [TARGET [SUITES]]]
use_release() {
  cat >nightjar.toml <<END
compiler.it.revisions = [{ name = "only", cc = "$1"${2:+, cxx = \"$2\"} }]
job = [{ compiler = "it", target = "${3:-native}", suites = [${4:-\"./suite\"}] }]
measure = { repeats = 1, count_compiler = false }
END
}

statuses='[.results[] | "\(.test) \(.status)"] | join(", ")'
found='[.regressions[] | [.culprit, .revert.verified, (.changes[] | .test, .metric)] | join(" ")]'

test_a_lit_test_is_bisected_and_reverted() {
  new_logging_repo
  new_project
  new_config
  nj 0 nightly
  harmless 1
  add_flag SLOW_ONE
  local culprit
  culprit=$(tip)
  add_flag OTHER
  nj 1 nightly
  nj 0 regressions --json
  expect_json "$found" "[\"$culprit true suite/programs/one run.instructions\"]"

  add_flag CRASH_TWO
  : >calls
  nightjar run --test suite/programs/two --json >out 2>err || true
  expect_json "$statuses" "suite/programs/two crash"
  expect_in calls two.c
  expect_not_in calls one.c
}

test_a_compiler_that_cmake_refuses_is_blamed() {
  new_repo
  new_project
  echo 'tests = ["programs/one"]' >>suite/suite.toml
  new_config
  add_flag broken "-include absent.h"
  nj 1 nightly --since HEAD~1
  expect_in out "absent.h"
  nj 0 regressions --json
  expect_json "$found" "[\"$(tip) true suite/programs/one status\"]"
}

test_lit_statuses_on_a_foreign_target() {
  new_project
  cat >>suite/CMakeLists.txt <<'END'
target_compile_definitions(two PRIVATE WRONG_TWO)
add_executable(refused one.c)
target_compile_definitions(refused PRIVATE REFUSE_ONE)
file(WRITE ${CMAKE_BINARY_DIR}/refused.test "RUN: %S/refused\n")
file(WRITE ${CMAKE_BINARY_DIR}/known.test "RUN: %S/programs/two | %check\nXFAIL: *\n")
END
  use_release clang-19 "" armv6
  nightjar run --json >out 2>err || true
  expect_json "$statuses" \
    "suite/known pass, suite/programs/one pass, suite/programs/two wrong-output, suite/refused compile-error"
  # The loop has 100,000 rounds; lit and the tool that checks are not counted.
  expect_json '.results[1].metrics["run.instructions"][0] | . > 5e5 and . < 2e6' true
  expect_json '.results[3].detail | contains("one.c:7:2: error: refused")' true
  nj 2 run --test suite/programs/onw
  expect_in err 'did you mean "suite/programs/one"'
}

test_a_missing_tool_is_no_failure_of_a_lit_test() {
  new_project
  use_release tcc
  echo 'lit = "no-such-lit"' >>suite/suite.toml
  nj 3 run
  expect_in err "no-such-lit was not found"

  echo '[cmake]' >suite/suite.toml
  sed -i 's|config.test_exec_root + "/is42"|"no-such-tool"|' suite/lit.cfg
  echo "file(READ $PWD/needed text)" >>suite/CMakeLists.txt
  touch needed
  nj 3 run
  expect_in err "no-such-tool is missing"
  rm needed
  nj 3 run
  expect_in err "fails with the host's compiler too"
  expect_equal "$(sql 'SELECT count(*) FROM result')" 0
}

test_benchmarks_are_bisected_and_reverted() {
  new_logging_repo
  new_benchmarks
  # Only the C file differs between revisions, so the C++ one is compiled once.
  cat >repo/src/c++ <<END
#!/bin/sh
[ "\$1" = -c ] || exec g++ -z noexecstack "\$@"
[ -f '$PWD/bench.o' ] || g++ -c "\$2" -o '$PWD/bench.o'
cp '$PWD/bench.o' "\$4"
END
  commit "Keep the object"
  new_config native "" 'cxx = "bin/c++"'
  nj 0 nightly --json
  nj 0 run --json
  expect_json "$statuses" "suite/bench pass, suite/bench/one pass, suite/bench/two<int (*)[2]>/100 pass"
  # One iteration, without the set-up that is a thousand times as long.
  expect_json '.results[1].metrics["run.instructions"][0] | . > 500 and . < 2000' true
  expect_json '.results[1].metrics["run.time"][0] < 0.001' true

  local slow wrong
  add_flag SLOW_ONE
  slow=$(tip)
  harmless 1
  add_flag WRONG_TWO
  wrong=$(tip)
  nj 1 nightly
  nj 0 regressions --json
  expect_json "$found | sort_by(length)[]" "$slow true suite/bench/one run.instructions
$wrong true suite/bench/two<int (*)[2]>/100 status"
}

test_the_shipped_suites_pass() {
  use_release gcc g++ native '"benchmarks", "cxx", "lit"'
  nj 0 run --json --test benchmarks/loops/dot_product --test cxx/objects --test lit/programs/primes
  expect_json '[.results[] | select(.status == "pass" and .metrics["run.instructions"])] | length' 4
}

test_cxx_is_left_out_without_a_cxx() {
  new_suite one
  use_release tcc "" native '"./suite", "cxx", "benchmarks"'
  nj 0 run --json
  expect_json "$statuses" "suite/one pass"
  expect_json '.skipped | length' 4
  expect_in err 'the revision only of it has no "cxx", so C++ is left out'
}

test_a_header_that_the_job_brings_in_is_in_the_context() {
  new_repo
  new_suite one
  mkdir headers
  touch headers/tuning.h
  sed -i '1i #include <tuning.h>' suite/one.c
  new_config native "\"-I$PWD/headers\""
  nj 0 nightly
  echo '#define SLOW_ONE' >headers/tuning.h
  add_flag INNOCENT
  nj 0 nightly
  expect_not_in err "no longer gives its stored results"
  expect_equal "$(sql 'SELECT count(DISTINCT context) FROM result')" 2
}

run_tests "$@"
