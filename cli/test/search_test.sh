#!/usr/bin/env bash
# The search under noise, with several steps, and among other failures.
# shellcheck source=cli/test/levels.sh
source "$(dirname "$0")/levels.sh"

test_exact_oracle_builds_no_more_than_halving() {
  levels 23:0 42:1
  search --build 'touch leftover' --script 'grep -q 0 level'
  expect_culprits c23
  # Both ends and six halvings, each in a fresh checkout.
  expect_json '[.builds, .culprits[0].confidence > 0.999]' '[8,true]'
}

test_step_of_one_deviation() {
  levels 11:100 22:101
  search --value "$(with_chance 'print level + normal')"
  expect_culprits c11
  expect_json '[.builds <= 10, .measurements]' "[true,$(wc -l <calls)]"
}

test_rare_failures_on_the_good_side() {
  levels 6:0.02 11:0.3
  search --flaky --script "$(with_chance 'exit uniform < level')"
  expect_culprits c6
}

test_flaky_script_that_was_not_declared_is_noticed() {
  levels 6:0 11:0.7
  search --script "$(with_chance 'exit n == 2 || uniform < level')"
  expect_culprits c6
  expect_in err "readings vary"
}

test_drifting_machine_blames_nobody_and_hides_nothing() {
  levels 20:100
  search --value "$(with_chance 'print level + normal + n / 2')"
  expect_json '[.verdict, .builds]' '["no-change",2]'
  rm -rf repo
  levels 13:100 7:106
  search --value "$(with_chance 'print level + normal + n / 4 + (n > 40) * 20')"
  expect_culprits c13
}

test_every_loss_is_named_and_no_gain() {
  levels 4:100 9:120 6:110 6:135
  search --value 'cat level'
  expect_culprits c4 c19
  search --value "$(with_chance 'print level + normal')"
  expect_culprits c4 c19
}

test_another_failure_is_not_the_one_sought() {
  cat >test.sh <<'END'
case $(cat level) in
  crash) kill -SEGV $$ ;;
  other) echo "cc: tree.c:$$: Assertion 'node' failed." >&2; exit 1 ;;
  sought) echo "cc: emit.c:$$: Assertion 'size > 0' failed." >&2; exit 1 ;;
  refused) echo "error: unknown type"; exit 2 ;;
  two) exit 2 ;;
  one) exit 1 ;;
esac
END
  levels 4:pass 4:crash 6:other 3:pass 4:sought
  search --script "sh $PWD/test.sh"
  expect_culprits c17

  rm -rf repo
  levels 4:pass 3:other 8:sought
  search --script "sh $PWD/test.sh"
  expect_range range c3..c7
  expect_in out "another failure (failure: Assertion 'node' failed.) at 3 revisions"

  rm -rf repo
  levels 4:crash 3:pass 4:sought
  search --script "sh $PWD/test.sh"
  expect_culprits c7
  rm -rf repo
  levels 2:crash 2:sought
  nj 2 bisect --repo repo --good c0 --bad main --script "sh $PWD/test.sh"
  expect_in err "fails too, in another way"

  rm -rf repo
  levels 2:pass 2:refused 2:one
  search --script "sh $PWD/test.sh"
  expect_range range c1..c4

  # An exit status alone tells too little to overrule "anything else is bad".
  rm -rf repo
  levels 4:pass 6:two 5:one
  search --script "sh $PWD/test.sh"
  expect_culprits c4
}

test_script_that_cannot_run_twice_in_one_checkout() {
  levels 3:0 3:1
  search --script 'mkdir out && grep -q 0 level'
  expect_culprits c3
  search --script 'mkdir out && grep -q 0 level'
  expect_culprits c3
}

test_a_night_shares_its_builds() {
  new_repo
  new_suite a b c d e f
  new_config native '' 'paths = ["src/", "build.sh"]'
  nj 0 nightly
  local number culprits=()
  for ((number = 1; number <= 32; number++)); do
    commit "Document" "docs/$number" x
    case $number in
      5) add_flag first "-DSLOW_A -DSLOW_B" ;;
      14) add_flag second "-DSLOW_C -DWRONG_D" ;;
      27) add_flag third "-DSLOW_E -DSLOW_F -DSLOWER_A" ;;
      *) harmless 1 && continue ;;
    esac
    culprits+=("$(tip)")
  done
  : >builds
  nj 1 nightly --json --no-revert --no-explain
  expect_json '[.regressions[].culprit] | sort' "$(hashes "${culprits[@]}" | jq -c sort)"
  # Three runs of git bisect take 6 builds each; this counts the tip too.
  (($(wc -l <builds) < 18)) || fail "$(wc -l <builds) builds"
}

run_tests "$@"
