#!/usr/bin/env bash
# The search among broken commits, on a failing machine, within a budget, and after a kill.
# shellcheck source=cli/test/levels.sh
source "$(dirname "$0")/levels.sh"

unless_broken="echo >>'%s/builds'; ! grep broken level"

# shellcheck disable=SC2059 # The format is ours.
test_any_number_of_broken_commits_gives_the_range_and_no_fault() {
  levels 3:0 20:broken 4:1
  search --build "$(printf "$unless_broken" "$PWD")" --value 'cat level'
  expect_range range c2..c23
  expect_json .builds "$(wc -l <builds)"
  rm -rf repo
  levels 5:100 2:broken 4:100 3:broken 6:110
  search --build "$(printf "$unless_broken" "$PWD")" --value "$(with_chance 'print level + normal')"
  expect_range range c10..c14
}

test_machine_that_stops_building_is_a_fault_and_is_forgotten() {
  levels 9:0 8:1
  local build="echo >>'$PWD/builds'; [ -e '$PWD/mended' ] || [ \$(wc -l <'$PWD/builds') -le 3 ]"
  nj 3 bisect --repo repo --good c0 --bad main --build "$build" --value 'cat level'
  expect_in err "this machine is at fault"
  touch mended
  search --build "$build" --value 'cat level'
  expect_culprits c9
}

test_passing_fault_of_the_machine_gives_no_range() {
  levels 3:0 2:1
  search --value 'cat level' \
    --build "echo >>'$PWD/builds'; case \$(wc -l <'$PWD/builds') in 4) exit 1 ;; esac"
  expect_culprits c3
}

test_oracle_that_stops_running_is_a_fault() {
  levels 4:0 3:1
  nj 3 bisect --repo repo --good c0 --bad main --script \
    "echo >>'$PWD/calls'; [ \$(wc -l <'$PWD/calls') -le 3 ] || exit 125; grep -q 0 level"
  expect_in err "could be tested before and cannot now"
}

test_budget_leaves_a_range_and_the_search_goes_on() {
  levels 23:0 42:1
  search --script 'grep 0 level' --max-builds 4
  expect_range inconclusive c16..c32
  expect_json '[.builds, .notes]' '[4,["the budget of 4 builds ran out; bisecting again goes on from here"]]'
  search --script 'grep 0 level' --max-seconds 0.001
  expect_range inconclusive c16..c32
  search --script 'grep 0 level'
  expect_culprits c23
  expect_json '[.builds <= 6, .bisections]' '[true,[1]]'
  nj 0 probes 1 --json
  expect_json '[.finished, .probes[0].log]' '[true,"the command ended with exit status 0\n    0"]'
  nj 0 probes 1
  expect_in out "$(git -C repo rev-parse --short=10 c23)  failure"
  nj 2 probes 2
}

test_killed_search_goes_on_without_its_caches() {
  levels 23:0 42:1
  local script="git rev-parse HEAD >>'$PWD/calls'
    while [ \$(wc -l <'$PWD/calls') = 6 ]; do sleep 0.05; done; grep -q 0 level"
  nightjar bisect --repo repo --good c0 --bad main --script "$script" >out 2>err &
  local process=$!
  wait_for awk 'END { exit NR != 6 }' calls
  kill -KILL "$process"
  wait "$process" || true
  rm -rf state/builds
  search --script "$script"
  expect_culprits c23
  expect_in err "going on from 5 stored probes"
  expect_equal "$(grep -c "$(git -C repo rev-parse c32)" calls)" 1
}

test_mended_script_does_not_inherit_old_answers() {
  levels 5:0 6:1 6:2
  echo 0 >passing
  local script="grep -q \"[\$(cat '$PWD/passing')]\" level"
  search --script "$script" --max-builds 4
  echo 01 >passing
  search --script "$script"
  expect_culprits c11
}

test_a_night_keeps_to_its_budget_and_bisect_goes_on() {
  first_night
  harmless 5
  add_flag SLOW_ONE
  local slow
  slow=$(tip)
  harmless 10
  printf '[bisect]\nmax_builds = 2\n' >>nightjar.toml
  nj 1 nightly --json
  expect_json '.regressions[] | [.verdict, (.candidates | length), .revert]' '["inconclusive",4,null]'
  nj 0 bisect 1 --json --max-builds 20
  expect_culprits "$slow"
  nj 0 probes --regression 1 --json
  expect_json '[.bisections[] | .test, .finished]' '["suite/one",true]'
}

run_tests "$@"
