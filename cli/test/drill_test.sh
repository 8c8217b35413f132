#!/usr/bin/env bash
# The drill itself takes too long for CI, but its faults must go on applying to the code generator.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

test_faults_still_apply() {
  expect_equal "$("$source_root/ci/drill" --check)" "stacked 40 commits"
}

run_tests "$@"
