#!/usr/bin/env bash
# The shipped suite `core`: GCC and Clang agree with its expected outputs, and UBSan is silent.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

# check CC TARGET FLAGS
check() {
  cat >nightjar.toml <<END
compiler.it.revisions = [{ name = "only", cc = "$1" }]
job = [{ compiler = "it", target = "$2", suites = ["core"], flags = [$3] }]
measure = { repeats = 1, count_compiler = false }
END
  nj 0 run --json
  expect_json '[.results[] | select(.status != "pass") | .test, .detail]' '[]'
  expect_json '[.results[] | select(.metrics["run.instructions"][0] > 1e7)] | length >= 12' true
}

test_clang_on_armv6() { check clang-19 armv6 '"-O2", "-Wall", "-Wextra", "-Werror"'; }

test_njcc_on_armv6() { check njcc armv6 '"-O2", "-mllvm", "-verify"'; }

test_gcc_natively_under_ubsan() {
  check gcc native '"-O1", "-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"'
}

run_tests "$@"
