#!/usr/bin/env bash
# Regressions that go away, and come back.
# shellcheck disable=SC2119 # The arguments of the helpers are optional.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

short_tip() { git -C repo rev-parse --short=10 HEAD; }

test_reverted_regression_is_closed_and_reopened_by_a_reland() {
  first_night
  add_flag SLOW_ONE
  nj 1 nightly
  harmless 1
  git -C repo revert --no-edit HEAD~1 >/dev/null
  local cure
  cure=$(short_tip)
  harmless 1
  nj 0 revert 1 --json
  expect_json '[.state, .note]' "[\"fixed\",\"reverted by $cure\"]"
  nj 0 nightly

  git -C repo revert --no-edit "$cure" >/dev/null
  nj 1 nightly --json
  expect_json '.regressions[] | [.id, .state, .culprit, .revert.verified]' "[1,\"open\",\"$(tip)\",true]"
  expect_in out "it has returned; it was reverted by $cure"
  nj 0 nightly --json
  expect_json '[.regressions, .still_open]' '[[],[1]]'
}

test_loss_of_the_fix_reopens_but_another_cause_does_not() {
  new_repo
  new_suite one
  new_config
  sed -i 's/^#ifdef WRONG_ONE/#if defined OTHER || defined WRONG_ONE \&\& !defined FIX/' suite/one.c
  nj 0 nightly
  add_flag WRONG_ONE
  nj 1 nightly
  add_flag FIX
  nj 0 nightly
  nj 0 regressions --all --json
  expect_json '.regressions[] | [.state, .note]' "[\"fixed\",\"fixed by $(short_tip)\"]"

  add_flag OTHER
  nj 1 nightly --json
  expect_json '[.regressions[].id]' '[2]'
  commit "Take it back" src/flags.d/OTHER
  nj 0 nightly

  commit "Remove what looks needless" src/flags.d/FIX
  nj 1 nightly --json
  expect_json '.regressions[] | [.id, .culprit]' "[1,\"$(tip)\"]"
}

test_failure_that_an_edit_cures_is_closed_without_a_commit() {
  first_night one two
  add_flag WRONG "-DWRONG_ONE -DWRONG_TWO"
  nj 1 nightly
  echo "sum 43" >suite/one.out
  nj 0 nightly --json
  expect_json '[.fixed, .still_open]' '[[],[1]]'
  nj 0 regressions --json
  expect_json '.regressions[] | [.changes[].test, .revert.verified]' '["suite/two",false]'
  echo "sum 43" >suite/two.out
  nj 0 nightly --json
  expect_json '[.fixed, .still_open]' '[[1],[]]'

  git -C repo mv build.sh make.sh
  commit "Rename the build script"
  nj 1 nightly
  sed -i s/build.sh/make.sh/ nightjar.toml
  nj 0 nightly --json
  expect_json '[.fixed, .still_open]' '[[2],[]]'
  nj 0 regressions 2
  expect_in out "with no new commit"
}

test_failure_of_a_renamed_job_is_closed_by_the_revert() {
  first_night
  add_flag WRONG_ONE
  local culprit
  culprit=$(tip)
  nj 1 nightly
  sed -i 's/name = "job"/name = "other"/' nightjar.toml
  harmless 1
  nj 0 nightly --json
  expect_json '[.fixed, .still_open]' '[[],[1]]'
  git -C repo revert --no-edit "$culprit" >/dev/null
  nj 0 nightly --json
  expect_json '[.fixed, .still_open]' '[[1],[]]'
}

run_tests "$@"
