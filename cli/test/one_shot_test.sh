#!/usr/bin/env bash
# nightjar bisect --repo, which needs no config.
# shellcheck disable=SC2119 # The arguments of the helpers are optional.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

# history COUNT FLAG: `good`, then harmless commits with `culprit` among them.
history() {
  new_repo
  good=$(tip)
  harmless "$1"
  add_flag "$2"
  culprit=$(tip)
  harmless 4
}

expect_culprit() { expect_json '[.verdict, .culprits[].revision]' "[\"culprit\",\"$culprit\"]"; }

test_script_in_a_bare_repository() {
  history 11 BAD
  git clone -q --bare repo bare.git
  # shellcheck disable=SC2016
  nj 0 bisect --repo bare.git --good "$good" --bad main --json --build 'sh build.sh && ls src/flags.d >made' \
    --script 'test -x "$PREFIX/bin/cc" || exit 125; ! grep -q BAD made || kill -SEGV $$'
  expect_culprit
  expect_json '.builds' "$(wc -l <builds)"
  expect_json '.builds <= 7' true
}

test_skipped_commits_give_a_range() {
  history 3 BAD
  nj 0 bisect --repo repo --good "$good" --bad HEAD --json \
    --script "[ \$(git rev-parse HEAD) != $culprit ] || exit 125; test ! -e src/flags.d/BAD"
  expect_json '[.verdict, .candidates[]]' "[\"range\",\"$culprit\",\"$(git -C repo rev-parse HEAD~3)\"]"
}

test_ends_are_checked_first() {
  history 2 BAD
  nj 0 bisect --repo repo --good "$good" --bad HEAD --script true --json
  expect_json '[.verdict, .measurements]' '["no-change",2]'
  nj 2 bisect --repo repo --good "$good" --bad HEAD --script ./no-such-script
  expect_in err "not found"
  expect_in err "by its full path"
  nj 0 bisect --repo repo --good "$good" --bad HEAD --script 'sh no-such-script'
  expect_in out "cannot open no-such-script"
  nj 0 bisect --repo repo --good "$good" --bad HEAD --script 'sh no-such-script' --flaky
  expect_in out "cannot open no-such-script"
  nj 0 bisect --repo repo --good "$good" --bad HEAD --value 'ls src/flags.d | wc -l' --threshold 200
  expect_in out "below the threshold"
  nj 2 bisect --repo repo --good HEAD --bad "$good" --script true
  expect_in err "swap them"
  nj 2 bisect --repo repo --good nothing --bad HEAD --script true
  nj 2 bisect --repo . --good a --bad b --script true
  expect_in err "not a git repository"
  nj 2 bisect --repo repo --good "$good" --bad HEAD --value 'echo fast'
  expect_in err "not a number"
  nj 2 bisect --repo repo --good "$good" --bad HEAD
}

test_values_exact_noisy_and_higher_is_better() {
  history 5 BAD
  nj 0 bisect --repo repo --good "$good" --bad HEAD --value 'echo measuring; ls src/flags.d | wc -l' --json
  expect_culprit
  nj 0 bisect --repo repo --good "$good" --bad HEAD --value 'ls src/flags.d | wc -l' --higher-is-better --json
  expect_json .verdict no-change
  # The noise is a fixed sequence, so that the test is too.
  nj 0 bisect --repo repo --good "$good" --bad HEAD --higher-is-better --json \
    --value "echo >>'$PWD/calls'; echo \$((1000 - 40 * \$(ls src/flags.d | wc -l) + \$(cksum <'$PWD/calls' | cut -d' ' -f1) % 40))"
  expect_culprit
  expect_json '.culprits[0] | .confidence > 0.99 and .confidence < 1 and .after < .before' true
}

test_mended_build_script_is_run_again() {
  history 2 BAD
  local build
  # shellcheck disable=SC2016
  for build in "sh '$PWD/make.sh'" 'sh ~/make.sh' 'sh "$HOME/make.sh"'; do
    echo 'echo 1 >made' >make.sh
    HOME=$PWD nj 0 bisect --repo repo --good "$good" --bad HEAD --build "$build" --value 'cat made' --json
    expect_json .verdict no-change
    echo 'ls src/flags.d | wc -l >made' >make.sh
    HOME=$PWD nj 0 bisect --repo repo --good "$good" --bad HEAD --build "$build" --value 'cat made' --json
    expect_culprit
  done
}

test_flaky_script() {
  history 5 BAD
  nj 0 bisect --repo repo --good "$good" --bad HEAD --flaky --json \
    --script "echo >>'$PWD/calls'; test ! -e src/flags.d/BAD || test \$((\$(cksum <'$PWD/calls' | cut -d' ' -f1) % 5)) -lt 2"
  expect_culprit
}

test_metric_and_status_of_a_program() {
  history 5 SLOW_ONE
  new_suite one
  local common=(bisect --repo repo --good "$good" --bad HEAD --build 'sh build.sh' --cc bin/cc
    --source suite/one.c --expect suite/one.out --json)
  nj 0 "${common[@]}" --metric run.instructions '--flags=-g -DX'
  expect_culprit
  nj 0 "${common[@]}" --metric status
  expect_json .verdict no-change
  add_flag WRONG_ONE
  culprit=$(tip)
  harmless 2
  nj 0 "${common[@]}" --metric status
  expect_culprit
  nj 2 "${common[@]}" --metric run.instruction
  expect_in err 'did you mean "run.instructions"'
  nj 0 bisect --repo repo --good "$good" --bad HEAD --build true --cc "$(command -v tcc)" \
    --source suite/one.c --metric size.text
  expect_in err "the same file for every revision"
}

run_tests "$@"
