#!/usr/bin/env bash
# What a revert is said to do, and the commands that work on one regression.
# shellcheck disable=SC2119 # The arguments of the helpers are optional.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

test_steps_can_be_taken_one_at_a_time() {
  first_night
  harmless 2
  add_flag REFUSE_ONE
  local culprit
  culprit=$(tip)
  harmless 2
  nj 1 nightly --no-bisect --json
  expect_json '.regressions[] | [.id, .culprit, (.candidates | length), .changes[0].after]' '[1,null,5,"compile-error"]'
  nj 0 bisect 1 --json
  expect_json '[.verdict, .culprits[].revision, .culprits[].confidence == 1]' "[\"culprit\",\"$culprit\",true]"
  nj 0 revert 1 --json
  expect_json .revert.verified true
  nj 0 nightly

  # The patch file is only a copy.
  rm -r state/reverts
  nj 0 regressions --json
  git -C repo am -q "$(jq -r '.regressions[0].revert.patch' out)"
  nj 2 bisect 7
  expect_in err "no regression 7"
}

test_revert_that_breaks_another_test_is_not_verified() {
  new_repo
  new_suite one two
  add_flag mode -DWRONG_TWO
  new_config
  nj 0 nightly
  commit "Be right, though slower" src/flags.d/mode -DSLOW_ONE
  nj 1 nightly --json
  expect_json '.regressions[0].revert.verified' false
  expect_in "$(jq -r '.regressions[0].revert.patch' out)" "suite/two pass -> wrong-output"
}

test_revert_that_does_not_cure_is_not_verified() {
  first_night
  add_flag WRONG_ONE
  add_flag twin -DWRONG_ONE
  nj 1 nightly
  expect_in out "NOT verified"
  expect_in out "still wrong-output"
}

test_conflict_is_explained() {
  first_night
  add_flag mode -DSLOW_ONE
  commit "Build on it" src/flags.d/mode "-DSLOW_ONE -DMORE"
  nj 1 nightly --json
  expect_json '.regressions[] | [.revert, .revert_report]' \
    '[null,"it conflicts with later commits in src/flags.d/mode"]'
}

test_revert_is_tested_again_when_the_tip_moves() {
  first_night
  add_flag SLOW_ONE
  nj 1 nightly
  harmless 1
  nj 0 nightly
  nj 0 regressions --json
  expect_json '.regressions[].revert | [.tip, .verified]' "[\"$(tip)\",true]"
}

test_patch_restores_crlf_and_binary_files_and_text_stays_text() {
  new_repo
  new_suite one
  new_config
  printf 'a=1\r\nb \r\n' >repo/dos.txt
  printf '\0\1\2' >repo/blob
  commit "Add files"
  nj 0 nightly
  local tree subject=$'Café\'); DROP TABLE run; -- $(touch pwned) \e[31m'
  tree=$(git -C repo rev-parse 'HEAD^{tree}')
  printf 'a=2\r\nb \r\n' >repo/dos.txt
  printf '\0\3' >repo/blob
  commit "$subject" src/flags.d/slow -DSLOW_ONE
  nj 1 nightly
  expect_not_in out $'\e'
  nj 0 regressions --json
  expect_json '.regressions[0].subject' "$subject"
  git -C repo am -q "$(jq -r '.regressions[0].revert.patch' out)" 2>err
  expect_equal "$(git -C repo rev-parse 'HEAD^{tree}')" "$tree"
  expect_equal "$(find . -name pwned)" ""
}

test_first_night_starts_from_a_run_or_from_since() {
  new_repo
  new_suite one
  new_config
  add_flag SLOW_ONE
  harmless 1
  add_flag SLOWER_ONE
  nj 0 run --rev main~1
  nj 1 nightly --json
  expect_json '[.regressions[].culprit]' "[\"$(tip)\"]"
  nj 1 nightly --since HEAD~3 --json
  expect_json '[.regressions[].culprit]' "[\"$(git -C repo rev-parse HEAD~2)\"]"
}

test_revert_that_gains_next_to_nothing_is_not_verified() {
  new_repo
  new_suite one
  new_config
  sed -i 's/^#ifdef SLOW_ONE/#if defined SLOW_ONE \&\& !defined FAST_ONE/' suite/one.c
  nj 0 nightly
  add_flag mode "-DSLOW_ONE -DCREEP1_ONE"
  printf '[thresholds]\ninstructions = 2\n' >>nightjar.toml
  nj 1 nightly
  add_flag FAST_ONE
  nj 0 nightly --json
  expect_json '[.fixed, .still_open]' '[[1],[]]'
}

test_revert_cures_a_failure_that_has_changed_its_kind() {
  new_repo
  new_suite one
  new_config
  sed -i 's/^#ifdef CRASH_ONE/#if defined CRASH_ONE \&\& defined WRONG_ONE/' suite/one.c
  nj 0 nightly
  add_flag WRONG_ONE
  nj 1 nightly
  add_flag CRASH_ONE
  nj 0 nightly
  nj 0 regressions --json
  expect_json '.regressions[].revert.verified' true
  expect_in out "crash -> pass"
}

run_tests "$@"
