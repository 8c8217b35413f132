#!/usr/bin/env bash
# Where history and triage meet the nightly: drift, decided regressions, and mapped machines.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

test_a_creep_below_the_threshold_is_reported_once_as_drift() {
  local night status alarms=0
  new_repo
  new_suite one
  sed -i 's/rounds = 100000/rounds = 100000 + EXTRA/' suite/one.c
  add_flag extra -DEXTRA=0
  new_config
  nj 0 nightly
  for ((night = 1; night <= 8; night++)); do
    add_flag extra "-DEXTRA=$((night * 450))"
    status=0
    nightjar nightly >out 2>err || status=$?
    ((status <= 1)) || fail "night $night ended with $status"
    alarms=$((alarms + status))
  done
  expect_equal "$alarms" 1
  nj 0 regressions --json
  expect_json '[.regressions[] | [.kind, .culprit, (.candidates | length), .changes[].metric]]' \
    '[["drift",null,8,"run.instructions"]]'
  expect_json '.regressions[0].changes[0] | .after / .before > 1.025' true
  nj 0 bisect 1 --json
  expect_json .verdict inconclusive
  add_flag extra -DEXTRA=0
  nj 0 nightly --json
  expect_json .fixed '[1]'
}

test_an_accepted_regression_is_neither_bisected_nor_reverted() {
  first_night one
  harmless 2
  add_flag SLOW_ONE
  harmless 2
  nj 1 nightly --no-bisect
  nj 0 triage accept 1
  harmless 1
  : >builds
  nj 0 nightly
  nj 0 bisect 1
  expect_in out 'accepted'
  nj 2 revert 1
  expect_equal "$(wc -l <builds)" 1
  nj 0 regressions --all --json
  expect_json '[.regressions[] | [.state, .culprit, .revert]]' '[["accepted",null,null]]'
  nj 0 triage reopen 1
  nj 0 nightly
  nj 0 regressions --json
  expect_json '.regressions[0].revert.verified' true
}

# import_time ORDER SECONDS [OPTION...]: a run of the machine `board`.
import_time() {
  printf 'one.execution_time %s\n' "$2" "$2" "$2" >run.txt
  nj 0 import run.txt --machine board --revision "$1" "${@:3}"
}

test_a_mapped_machine_is_bisected_through_its_job() {
  local culprit night
  new_repo
  new_suite one
  new_config
  for ((night = 1; night <= 7; night++)); do
    harmless 1
    if ((night == 5)); then
      add_flag SLOW_ONE
      culprit=$(tip)
      harmless 2
    fi
    import_time "$(git -C repo rev-list --count HEAD)" $((night < 5 ? 10 : 12))
  done
  nj 2 bisect 1
  expect_in err 'machines = ["board"]'
  nj 2 revert 1
  sed -i 's/^suites = .*/&\nmachines = ["board"]/' nightjar.toml
  nj 0 bisect 1 --json
  expect_json '.culprits[0].revision' "$culprit"
  harmless 1
  import_time "$(git -C repo rev-list --count HEAD)" 12
  nj 0 revert 1
  nj 0 regressions --json
  expect_json '[.regressions[] | [.id, .culprit, .revert.verified, .changes[].job]]' \
    "[[1,\"$culprit\",true,\"job\",\"board\"]]"
}

test_what_the_job_does_not_show_gets_no_culprit() {
  local night
  new_repo
  new_suite one
  new_config
  sed -i 's/^suites = .*/&\nmachines = ["board"]/' nightjar.toml
  for ((night = 1; night <= 7; night++)); do
    harmless 1
    import_time "$((night * 1000))" $((night < 5 ? 10 : 12)) --run-info "commit=$(tip)"
  done
  nj 0 bisect 1
  expect_in out 'does not show here'
  nj 0 regressions --json
  expect_json '[.regressions[] | [.state, .culprit]]' '[["open",null]]'
}

test_start_that_does_not_build_is_noted() {
  new_repo
  new_suite one
  new_config
  commit "Break the build" src/broken yes
  commit "Mend it" src/broken
  add_flag WRONG_ONE
  nj 0 nightly --since HEAD~2
  expect_in out "does not build, so nothing was compared"
  expect_in out "src/broken stops the build"
  nj 1 nightly --since HEAD~1 --json
  expect_json '.regressions[].culprit' "$(tip)"
}

run_tests "$@"
