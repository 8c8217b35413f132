#!/usr/bin/env bash
# What a revert is said to do, and the commands that work on one regression.
# shellcheck disable=SC2016,SC2119 # Commands for bisecting; the helpers' arguments are optional.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=cli/test/revert_lib.sh
source "$(dirname "$0")/revert_lib.sh"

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
  expect_json '[.verdict, .culprits[].revision, .culprits[].confidence > 0.99]' "[\"culprit\",\"$culprit\",true]"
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
  expect_json '.regressions[0].revert | [.verified, .recommended, .reason]' \
    '[false,false,"it breaks suite/two"]'
  expect_json '.regressions[0].revert | [.cures[].test, (.breaks[] | .test, .without, .with)]' \
    '["suite/one","suite/two",0,1]'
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

test_paths_that_lack_a_build_file_blame_no_other_commit() {
  new_repo
  new_suite one
  new_config native "" 'paths = ["src/"]'
  local start culprit
  start=$(tip)
  echo 'echo -DWRONG_ONE >"$PREFIX/flags.d/built-in"' >>repo/build.sh
  commit "Change the build"
  culprit=$(tip)
  harmless 1
  nj 1 nightly --since "$start" --json
  expect_json '.regressions[] | [.verdict, .candidates, .revert]' "[\"range\",[\"$culprit\",\"$(tip)\"],null]"
  expect_in out "outside the paths that were given, in build.sh"

  new_config native "" 'paths = ["src/", "build.sh"]'
  nj 0 bisect 1 --json
  expect_json '.culprits[].revision' "$culprit"
}

test_stale_build_of_the_tip_does_not_verify_a_revert() {
  new_repo
  new_suite one
  # Like a makefile that lacks a dependency, it links whatever is left in the checkout.
  echo 'mkdir -p objects && cp src/flags.d/* objects && cp objects/* "$PREFIX/flags.d"' >>repo/build.sh
  commit "Keep objects"
  new_config
  nj 0 nightly
  commit "Add a pass" src/flags.d/pass -DWRONG_ONE
  nj 1 nightly --no-explain --no-revert
  commit "Mend the pass" src/flags.d/pass -DMENDED
  echo -DWRONG_ONE >"$(echo state/compilers/*/checkout)/objects/stale"
  nj 0 nightly --no-explain
  nj 0 regressions --json
  expect_json '.regressions[].revert | [.verified, .does_not_cure[].text]' \
    '[false,"does not fail even without the revert"]'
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

test_account_has_gains_and_losses_and_weighs_them() {
  first_night one two three
  add_flag trade "-DSLOW_ONE -DFAST_TWO"
  nj 1 nightly
  nj 0 regressions --json
  expect_json '.regressions[0].revert | [.verified, .recommended, .real_time, .cures[].test, .slows[].test]' \
    '[true,true,"not-measured","suite/one","suite/two"]'
  expect_json '.regressions[0].revert | [.cures[0], .slows[0] | .with < .without]' '[true,false]'
  expect_in "$(revert_key patch)" "no worse than before the culprit"
  expect_not_in "$(revert_key patch)" "$PWD"
  add_flag bargain "-DCREEP1_THREE -DCREEP2_THREE -DFAST_ONE"
  nj 1 nightly --json
  expect_json '.regressions[0].revert | [.verified, .recommended, .reason]' \
    '[true,false,"in run.instructions it loses more than it gains"]'
}

test_real_time_has_the_last_word() {
  new_repo
  new_suite one
  new_config
  time_too
  add_flag mode -DSLEEP_ONE
  nj 0 nightly
  commit "Do more, and wait less" src/flags.d/mode -DSLOW_ONE
  nj 1 nightly --json
  expect_json '.regressions[0].revert | [.verified, .recommended, .real_time]' '[true,false,"not-worse"]'
  nj 0 regressions
  expect_in out "NOT recommended: the counts got worse, but real time did not"
}

test_emulated_time_has_no_say() {
  new_repo clang-19
  new_suite one
  new_config armv6
  time_too
  add_flag mode -DSLEEP_ONE
  nj 0 nightly
  commit "Do more, and wait less" src/flags.d/mode -DSLOW_ONE
  nj 1 nightly --json
  expect_json '.regressions[0].revert | [.recommended, .real_time]' '[true,"not-measured"]'
}

test_stacked_revert_is_checked_for_harm_at_the_tip_too() {
  new_repo
  new_suite one two
  new_config
  sed -i 's/^#ifdef WRONG_TWO/#if defined CRASH_ONE \&\& !defined SLOW_ONE/' suite/two.c
  nj 0 nightly
  add_flag SLOW_ONE
  add_flag CRASH_ONE
  nj 1 nightly --json
  expect_json '.regressions[] | select(.subject == "Add SLOW_ONE") | .revert
    | [.verified, .measured_without, .cures[].test, .breaks[].test]' \
    "[false,[\"$(tip)\"],\"suite/one\",\"suite/two\"]"
}

test_branch_in_our_clone_outlives_fetches_and_the_clone_itself() {
  first_night
  add_flag SLOW_ONE
  nj 1 nightly
  nj 0 run
  expect_branch_reverts_the_tip
  rm -rf state/clones
  nj 0 nightly
  expect_branch_reverts_the_tip
  expect_equal "$(git -C repo for-each-ref --format='%(refname)')" refs/heads/main
}

test_bisection_without_a_config_reverts_at_the_tip() {
  new_repo
  commit "Score" score/base 100
  git -C repo tag good
  commit "Lose" score/loss -20
  git -C repo tag bad
  harmless 1
  local score=(bisect --repo repo --good good --bad bad --higher-is-better --revert --json
    --value 'echo $(($(cat score/* | paste -sd+)))')
  nj 0 "${score[@]}"
  expect_json '.culprits[0].revert | [.tip, .verified, .cures[0].without, .cures[0].with]' \
    "[\"$(tip)\",true,80,100]"
  git -C repo apply --check "$(jq -r '.culprits[0].revert.patch' out)"

  # By now most of the loss would stay without it.
  commit "Add a cap" cap 85
  score[-1]='{ echo $(($(cat score/* | paste -sd+))); cat cap; } | sort -n | head -1'
  nj 0 "${score[@]}"
  expect_json '.culprits[0].revert | [.verified, .does_not_cure[0].with]' '[false,85]'
}

expect_branch_reverts_the_tip() {
  nj 0 regressions --json
  git -C repo fetch -q "$(revert_key clone)" "$(revert_key branch)"
  expect_equal "$(git -C repo rev-parse FETCH_HEAD FETCH_HEAD^ 'FETCH_HEAD^{tree}')" \
    "$(revert_key commit && git -C repo rev-parse HEAD 'HEAD^^{tree}')"
}

run_tests "$@"
