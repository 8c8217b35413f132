#!/usr/bin/env bash
# The whole loop around real Clang on ARMv6.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

test_slowdown_and_miscompile_are_found_and_reverted() {
  new_repo clang-19
  new_suite one two
  new_config armv6 '"-O2"'
  nj 0 nightly
  harmless 12
  commit $'Unroll less\n\nIt saves space.\n---\ndiff --git a/not b/a/patch' src/flags.d/slow -DSLOW_ONE
  local slow wrong before patch culprit
  slow=$(tip)
  harmless 14
  commit "Fold sums" src/flags.d/wrong -DWRONG_TWO
  wrong=$(tip)
  harmless 11
  expect_equal "$(git -C repo rev-list --count HEAD)" 40
  before=$(find repo -type f -exec sha256sum {} + | sort)

  nj 1 nightly --json
  expect_json '.regressions | length' 2
  expect_equal "$(find repo -type f -exec sha256sum {} + | sort)" "$before"
  nj 0 regressions --json
  cp out listed
  expect_json ".regressions[] | select(.culprit == \"$slow\") | .changes[]
    | [.job, .test, .target, .metric, .after > .before * 1.15]" \
    '["job","suite/one","armv6","run.instructions",true]'
  expect_json ".regressions[] | select(.culprit == \"$wrong\") | .changes[]
    | [.test, .metric, .before, .after]" '["suite/two","status","pass","wrong-output"]'
  expect_json '[.regressions[].revert.verified]' '[true,true]'

  # The message gives the numbers and the original text, and its command reproduces the numbers.
  patch=$(jq -r ".regressions[] | select(.culprit == \"$slow\") | .revert.patch" listed)
  expect_in "$patch" "This reverts commit $slow"
  expect_in "$patch" "> It saves space."
  expect_in "$patch" "$(jq -r ".regressions[] | select(.culprit == \"$slow\") | .changes[0]
    | \"\(.before) -> \(.after)\"" listed)"
  local status=0
  sh -c "$(grep '^  nightjar compare' "$patch")" >out 2>err || status=$?
  expect_equal "$status" 1
  expect_in out suite/one

  nj 0 nightly
  expect_in out "No new regressions"
  expect_in out "nothing new"

  for culprit in "$slow" "$wrong"; do
    git -C repo am -q "$(jq -r ".regressions[] | select(.culprit == \"$culprit\") | .revert.patch" listed)"
  done
  expect_equal "$(ls repo/src/flags.d)" base
  nj 0 nightly --json
  expect_json '.fixed | length' 2
  nj 0 regressions --json
  expect_json .regressions '[]'
}

run_tests "$@"
