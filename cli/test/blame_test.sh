#!/usr/bin/env bash
# Whom a night blames, and whom it must not.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

culprits() { jq -rc '[.regressions[].culprit] | sort' out; }
sorted() { jq -nc '$ARGS.positional | sort' --args "$@"; }

test_one_regression_for_each_culprit_whatever_it_moved() {
  first_night one two
  harmless 2
  add_flag both "-DSLOW_ONE -DSLOW_TWO"
  local first second
  first=$(tip)
  add_flag FAST_ONE
  harmless 3
  add_flag SLOWER_ONE
  second=$(tip)
  harmless 2
  nj 1 nightly --json
  expect_equal "$(culprits)" "$(sorted "$first" "$second")"
  expect_json "[.regressions[] | select(.culprit == \"$first\") | .changes[].test]" '["suite/one","suite/two"]'
  expect_json '[.regressions[].revert.verified]' '[true,true]'
}

test_slowdown_and_wrong_output_of_one_program_in_either_order() {
  first_night one two
  local expected=() flag
  for flag in SLOW_ONE WRONG_TWO WRONG_ONE SLOW_TWO; do
    harmless 2
    add_flag "$flag"
    expected+=("$(tip)")
  done
  harmless 1
  nj 1 nightly --json
  expect_equal "$(culprits)" "$(sorted "${expected[@]}")"
  expect_json '[.regressions[].revert.verified] | unique' '[true]'
}

test_slowdown_behind_a_crash_is_found_when_the_crash_is_mended() {
  first_night
  add_flag CRASH_ONE
  nj 1 nightly --json
  expect_json '.regressions[0].changes[0].after' crash
  commit "Mend the crash" src/flags.d/CRASH_ONE
  harmless 1
  add_flag SLOW_ONE
  local slow
  slow=$(tip)
  nj 1 nightly --json
  expect_json '[.regressions[].culprit, .fixed]' "[\"$slow\",[1]]"
}

test_commits_that_do_not_build_are_worked_round() {
  first_night
  harmless 2
  commit "Break" src/broken x
  harmless 3
  commit "Mend" src/broken
  harmless 1
  add_flag SLOW_ONE
  local slow
  slow=$(tip)
  nj 1 nightly --json
  expect_equal "$(culprits)" "$(sorted "$slow")"
}

test_culprit_hidden_by_broken_commits_gives_the_range() {
  first_night
  harmless 3
  local good
  good=$(tip)
  commit "Break" src/broken x
  add_flag SLOW_ONE
  commit "Mend" src/broken
  local range
  range=$(git -C repo rev-list --reverse "$good..HEAD" | jq -Rsc 'split("\n")[:-1]')
  harmless 3
  nj 1 nightly --json
  expect_json '.regressions[] | [.verdict, .culprit, .revert]' '["range",null,null]'
  expect_json '.regressions[].candidates' "$range"
  nj 2 revert 1
  expect_in err "no single culprit"
}

test_tip_that_does_not_build_is_bisected_and_other_jobs_go_on() {
  new_repo
  new_suite one
  new_config
  printf '[compiler.other]\nrevisions = [{ name = "1", cc = "tcc" }]\n[[job]]\ncompiler = "other"\nsuites = ["./suite"]\n' >>nightjar.toml
  nj 0 nightly
  harmless 1
  add_flag SLOW_ONE
  local slow broken
  slow=$(tip)
  harmless 2
  commit "Break" src/broken x
  broken=$(tip)
  harmless 2
  echo "/* changed */" >>suite/one.c
  nj 1 nightly --json
  expect_equal "$(culprits)" "$(sorted "$slow" "$broken")"
  expect_json '[.regressions[].revert.verified]' '[true,true]'
  expect_json '.comparisons[] | select(.job == "other-native") | .results[0].status' pass
  : >builds
  nj 0 nightly
  expect_in out "still does not build"
  expect_equal "$(wc -l <builds)" 0

  commit "Mend" src/broken
  nj 0 nightly --json
  expect_json '[(.fixed | length), (.still_open | length)]' '[1,1]'
}

test_first_night_on_a_broken_tip_looks_back() {
  new_repo
  new_suite one
  new_config
  harmless 3
  commit "Break" src/broken x
  local broken
  broken=$(tip)
  harmless 2
  nj 1 nightly --json
  expect_equal "$(culprits)" "$(sorted "$broken")"
}

test_machine_that_cannot_build_blames_nobody() {
  new_repo
  new_suite one
  echo "test ! -e '$PWD/sabotage' || no-such-tool" >>repo/build.sh
  commit "Depend on the machine"
  new_config
  nj 0 nightly
  harmless 3
  touch sabotage
  nj 3 nightly
  expect_in err "no-such-tool is missing"
  rm sabotage
  nj 0 nightly
  nj 0 regressions --all --json
  expect_json .regressions '[]'
}

test_earlier_failure_that_was_mended_is_not_blamed() {
  first_night
  harmless 2
  add_flag WRONG_ONE
  harmless 6
  commit "Mend" src/flags.d/WRONG_ONE
  add_flag again -DWRONG_ONE
  local again
  again=$(tip)
  harmless 1
  nj 1 nightly --json
  expect_equal "$(culprits)" "$(sorted "$again")"
}

test_changed_suite_or_flags_blame_no_commit() {
  first_night
  harmless 2
  sed -i 's/100000/200000/' suite/one.c
  nj 0 nightly --json
  expect_json '.comparisons[0].geomean["run.instructions"] == 1' true
  harmless 2
  new_config native '"-DSLOW_ONE"'
  nj 0 nightly

  # Without a name, new flags make a new job, which must still see the night's commits.
  sed -i '/^name/d' nightjar.toml
  add_flag SLOWER_ONE
  nj 1 nightly --json
  expect_equal "$(culprits)" "$(sorted "$(tip)")"
}

test_changed_tool_that_nobody_declared_blames_no_commit() {
  printf '#!/bin/sh\nexec tcc "$@"\n' >helper
  chmod +x helper
  new_repo "$PWD/helper"
  new_suite one two
  new_config
  nj 0 nightly
  harmless 2
  add_flag SLOW_TWO
  local slow
  slow=$(tip)
  harmless 2
  printf '#!/bin/sh\nexec tcc -DSLOWER_ONE "$@"\n' >helper
  nj 1 nightly --json
  expect_json '[.regressions[] | .culprit, .changes[].test]' "[\"$slow\",\"suite/two\"]"
}

test_changed_input_of_the_build_blames_no_commit() {
  new_repo
  new_suite one
  : >outside
  echo "cp '$PWD/outside' \"\$PREFIX/flags.d/\"" >>repo/build.sh
  commit "Take flags from the machine"
  new_config
  nj 0 nightly
  harmless 4
  echo -DSLOW_ONE >outside
  nj 0 nightly
}

test_stale_incremental_build_blames_no_commit() {
  new_repo
  new_suite one
  # The leftover of one revision makes every later incremental build slow.
  cat >>repo/build.sh <<'END'
if [ -e leftover ]; then echo -DSLOW_ONE >"$PREFIX/flags.d/stale"; fi
touch leftover
END
  commit "Leave something behind"
  new_config
  nj 0 nightly
  harmless 4
  nj 0 nightly --json
  expect_json '.comparisons[0].changes | length' 1
  expect_json .regressions '[]'
}

test_creep_over_several_commits_names_no_culprit() {
  first_night
  add_flag CREEP1_ONE
  harmless 2
  add_flag CREEP2_ONE
  nj 1 nightly --json
  expect_json '.regressions[] | [.verdict, .culprit]' '["inconclusive",null]'
}

test_threshold_is_configurable() {
  first_night
  add_flag SLOW_ONE
  printf '[thresholds]\ninstructions = 30\n' >>nightjar.toml
  nj 0 nightly
}

test_culprit_in_a_merged_branch() {
  first_night
  git -C repo checkout -q -b side
  harmless 1
  add_flag SLOW_ONE
  local slow
  slow=$(tip)
  harmless 1
  git -C repo checkout -q main
  harmless 2
  git -C repo merge -q --no-edit side
  harmless 1
  nj 1 nightly --json
  expect_json '.regressions[] | [.culprit, .revert.verified]' "[\"$slow\",true]"
}

test_rewritten_history_is_followed() {
  first_night
  harmless 1
  add_flag SLOW_ONE
  nj 1 nightly
  git -C repo commit -q --amend -m "The same, reworded"
  local slow
  slow=$(tip)
  harmless 1
  nj 1 nightly
  nj 0 regressions --json
  expect_equal "$(culprits)" "$(sorted "$slow")"
}

test_slowdown_in_time_alone_is_confirmed_and_bisected() {
  new_repo
  new_suite one
  new_config
  sed -i '/confirm_seconds/d' nightjar.toml
  printf '[thresholds]\ntime = 100\n' >>nightjar.toml
  nj 0 nightly
  harmless 1
  add_flag SLEEP_ONE
  local slow
  slow=$(tip)
  harmless 2
  nj 1 nightly --json
  expect_json '.regressions[] | [.culprit, .changes[].metric, .revert.verified]' "[\"$slow\",\"run.time\",true]"
}

test_emulated_time_raises_no_alarm() {
  new_repo
  new_suite one
  new_config simulator
  sed -i '/confirm_seconds/d' nightjar.toml
  printf '[thresholds]\ntime = 100\n[target.simulator]\nrun = "env"\n' >>nightjar.toml
  nj 0 nightly
  add_flag SLEEP_ONE
  nj 0 nightly --json
  expect_json '.comparisons[0].results[1] | [.methods["run.time"], .metrics["run.time"][0] > 0.05]' \
    '["emulated wall clock",true]'
}

test_flaky_program_blames_nobody() {
  new_repo
  mkdir suite
  # Passes at the first night, and then fails every third run.
  cat >suite/flaky.c <<END
#include <stdio.h>
int main(void) { FILE *f = fopen("$PWD/runs", "a"); fputc('x', f); return ftell(f) % 3 == 0; }
END
  printf '[[program]]\nname = "flaky"\nsources = ["flaky.c"]\n' >suite/suite.toml
  new_config
  sed -i 's/confirm_seconds = 0/confirm_seconds = 20/' nightjar.toml
  printf '[thresholds]\ntime = 10000\ninstructions = 50\n' >>nightjar.toml
  nj 0 nightly
  harmless 4
  nj 0 nightly
  expect_in err "does not repeat"
}

test_one_percent_of_compile_work_in_a_child_process_raises_an_alarm() {
  printf '#include <stdlib.h>\nint main(int c, char **v) { for (volatile int i = atoi(v[1]); i; i--); }\n' >spin.c
  gcc -O1 spin.c -o spin
  new_repo
  printf '#!/bin/sh\n"%s" 20000000\nexec tcc "$@"\n' "$PWD/spin" >repo/src/cc
  commit "Work in a child"
  new_suite one
  new_config
  sed -i '/count_compiler/d' nightjar.toml
  nj 0 nightly
  harmless 1
  sed -i 's/20000000/20210000/' repo/src/cc
  commit "Work a little more"
  local slow
  slow=$(tip)
  harmless 1
  nj 1 nightly --json
  expect_json '.regressions[] | [.culprit, .changes[].metric, .revert.verified]' \
    "[\"$slow\",\"compile.instructions\",true]"
  expect_json '.regressions[0].changes[0] | .after / .before * 100 | round' 101
}

test_culprit_among_installed_compilers_is_a_release() {
  new_suite one
  local name flag=
  for name in 1 2 3; do
    if [[ $name == 2 ]]; then flag=-DSLOW_ONE; fi
    printf '#!/bin/sh\nexec tcc %s "$@"\n' "$flag" >"cc$name"
    chmod +x "cc$name"
  done
  cat >nightjar.toml <<'END'
compiler.old.revisions = [{ name = "1", cc = "./cc1" }, { name = "2", cc = "./cc2" }, { name = "3", cc = "./cc3" }]
job = [{ compiler = "old", suites = ["./suite"] }]
measure = { repeats = 1, count_compiler = false, confirm_seconds = 0 }
END
  nj 1 nightly --json
  expect_json '.regressions[] | [.culprit, .revert]' '["2",null]'
  nj 0 nightly
  nj 2 revert 1
  nj 1 compare 1 3
  expect_in out "confirmed worse"
  nj 0 compare 2 1 --json
  expect_json '.comparisons[0].geomean["run.instructions"] < 0.9' true
  nj 2 compare 1 4
  expect_in err 'no revision "4" (it has 1, 2, 3)'
}

test_slowdown_that_was_reverted_is_not_blamed_for_a_later_one() {
  first_night
  add_flag SLOW_ONE
  harmless 6
  commit "Take it back" src/flags.d/SLOW_ONE
  add_flag again -DSLOW_ONE
  local again
  again=$(tip)
  harmless 1
  nj 1 nightly --json
  expect_json '.regressions[] | [.culprit, .revert.verified]' "[\"$again\",true]"
}

test_new_cause_on_the_day_of_the_cure_is_reported() {
  first_night
  local old new again
  for old in SLOW:SLOW WRONG:WRONG WRONG:CRASH REFUSE:WRONG; do
    new=${old#*:} old=${old%:*}
    add_flag old "-D${old}_ONE"
    nj 1 nightly
    harmless 1
    commit "Take it back" src/flags.d/old
    add_flag new "-D${new}_ONE -DNEW"
    again=$(tip)
    harmless 1
    nj 1 nightly --json
    expect_json '[(.regressions[] | .culprit, .revert.verified), (.fixed | length), .still_open]' \
      "[\"$again\",true,1,[]]"
    commit "Take that back too" src/flags.d/new
    nj 0 nightly --json
    expect_json .still_open '[]'
  done
}

test_revert_of_one_slowdown_does_not_hide_or_close_another() {
  new_repo
  new_suite one
  new_config
  sed -i 's/+ 50000/+ 20000/' suite/one.c
  nj 0 nightly
  add_flag SLOW_ONE
  nj 1 nightly
  add_flag mode -DSLOWER_ONE
  local second
  second=$(tip)
  # With this, no revert can show that the second one still costs something.
  commit "Build on it" src/flags.d/mode "-DSLOWER_ONE -DMORE"
  commit "Take the first back" src/flags.d/SLOW_ONE
  nj 1 nightly --json
  expect_json '[.regressions[].culprit, .fixed]' "[\"$second\",[1]]"
  harmless 1
  nj 0 nightly --json
  expect_json '[.fixed, .still_open]' '[[],[2]]'
}

test_known_slowdown_behind_a_failure_does_not_explain_a_larger_one() {
  first_night
  add_flag WRONG_ONE
  add_flag SLOW_ONE
  nj 1 nightly
  add_flag SLOWER_ONE
  local slower
  slower=$(tip)
  commit "Mend" src/flags.d/WRONG_ONE
  nj 1 nightly --json
  expect_json "[.regressions[] | any(.candidates[]; . == \"$slower\")]" '[true]'
}

test_range_is_closed_by_the_revert_of_a_candidate() {
  first_night
  commit "Break" src/broken x
  add_flag SLOW_ONE
  commit "Mend" src/broken
  add_flag SLOWER_ONE
  nj 1 nightly --json
  expect_json '[.regressions[].verdict]' '["range","culprit"]'
  commit "Take it back" src/flags.d/SLOW_ONE
  nj 0 nightly --json
  expect_json '[.fixed, .still_open]' '[[1],[2]]'
}

test_build_that_is_mended_and_broken_again_has_a_new_culprit() {
  first_night
  echo "sh src/step" >>repo/build.sh
  commit "Add a step" src/step "true"
  nj 0 nightly
  commit "Break" src/step "no-such-word"
  nj 1 nightly
  commit "Mend" src/step "true # mended"
  commit "Break again" src/broken x
  nj 1 nightly --json
  expect_json '[.regressions[].culprit, .fixed]' "[\"$(tip)\",[1]]"
}

test_slowdown_whose_code_has_moved_stays_open() {
  first_night
  commit "Be slow" src/flags.d/base "-DBASE -DSLOW_ONE"
  nj 1 nightly
  echo -DBASE >repo/src/flags.d/base
  add_flag elsewhere -DSLOW_ONE
  nj 0 nightly --json
  expect_json '[.fixed, .still_open]' '[[],[1]]'
}

test_wrong_output_before_a_compile_error_hides_neither() {
  first_night
  add_flag WRONG_ONE
  local wrong refused
  wrong=$(tip)
  harmless 2
  add_flag REFUSE_ONE
  refused=$(tip)
  nj 1 nightly --json
  expect_equal "$(culprits)" "$(sorted "$wrong" "$refused")"
  expect_json '[.regressions[].changes[] | .before + " " + .after] | sort' \
    '["pass wrong-output","wrong-output compile-error"]'
  expect_json '[.regressions[].revert.verified]' '[true,true]'
}

test_last_night_on_the_second_parent_of_a_merge() {
  new_repo
  new_suite one two
  new_config
  git -C repo branch side
  # Neither of these is news at the next night, though the merge brings them in.
  add_flag FAST_ONE
  add_flag SLOW_TWO
  nj 0 nightly
  git -C repo checkout -q side
  add_flag both "-DCREEP1_ONE -DCREEP2_ONE -DSLOWER_TWO"
  local slow
  slow=$(tip)
  harmless 1
  git -C repo merge -q --no-edit main
  harmless 1
  git -C repo checkout -q -B main
  nj 1 nightly --json
  expect_json '[.regressions[] | .culprit, .revert.verified, .changes[].test]' \
    "[\"$slow\",true,\"suite/one\",\"suite/two\"]"
}

test_release_added_in_between_takes_the_blame() {
  new_suite one
  printf '#!/bin/sh\nexec tcc -DSLOW_ONE "$@"\n' | tee cc2 >cc3
  chmod +x cc2 cc3
  cat >nightjar.toml <<'END'
compiler.old.revisions = [{ name = "1", cc = "tcc" }, { name = "3", cc = "./cc3" }]
job = [{ compiler = "old", suites = ["./suite"] }]
measure = { repeats = 1, count_compiler = false, confirm_seconds = 0 }
END
  nj 1 nightly
  sed -i 's|{ name = "3"|{ name = "2", cc = "./cc2" }, &|' nightjar.toml
  nj 1 nightly
  nj 0 regressions --json
  expect_equal "$(culprits)" '["2"]'
}

run_tests "$@"
