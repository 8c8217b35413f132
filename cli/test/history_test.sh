#!/usr/bin/env bash
# Alerts on imported machines, `detect`, and triage.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

reports() { python3 "$source_root/cli/test/reports.py" "$@"; }

# submit FIRST LAST [OPTION...]: those of the reports, in one command.
submit() {
  local files
  mapfile -t files < <(seq -f 'r/%.0f.json' $((1000 + $1)) $((1000 + $2)))
  nj 0 import "${files[@]}" "${@:3}"
}

# expect_listed VALUE [OPTION]: a line of "state test:good..bad…" for the regressions.
expect_listed() {
  nj 0 regressions --json "${@:2}"
  expect_json '[.regressions[] | [.state, (.changes[] | "\(.test):\(.good)..\(.bad)")] | join(" ")]
               | sort | join(", ")' "$1"
}

test_an_alert_is_confirmed_fixed_or_withdrawn() {
  reports 0 30 'a:execution_time=noise * (12 if 20 <= n < 27 else 10)' \
    'spike:execution_time=noise * (15 if n == 15 else 10)'
  submit 0 15
  expect_listed 'provisional spike:1014..1015'
  submit 16 20
  expect_listed 'provisional a:1019..1020'
  submit 21 22
  expect_listed 'open a:1019..1020'
  expect_json '.regressions[0] | [.id, .culprit, .candidates, .revert, .changes[0].job]' \
    '[2,null,["1020"],null,"board"]'
  submit 23 30
  expect_listed ''
  expect_listed 'fixed a:1019..1020, withdrawn spike:1014..1015' --all
  nj 0 regressions 2
  expect_in out 'back to the old level at 1027'
}

test_changes_that_share_a_range_are_one_regression() {
  local tests=('a:execution_time=noise * (12 if n >= 20 else 10)'
    'gap:compile_time=None if 17 < n < 23 else noise * (12 if n >= 20 else 10)'
    'score:score=noise * (80 if n >= 20 else 100)'
    'faster:score=noise * (120 if n >= 20 else 100)'
    'size:code_size=1010 if n >= 25 else 1000')
  reports 0 27 "${tests[@]}"
  submit 0 27
  expect_listed 'open a:1019..1020 gap:1017..1023 score:1019..1020, open size:1024..1025'
  expect_json '[.improvements[].changes[].test]' '["faster"]'
  MACHINE=other reports 0 27 "${tests[4]}"
  submit 0 27
  nj 0 regressions
  expect_in out 'on board, other (open)'
  expect_in out 'code_size 1000'
}

test_late_and_replaced_runs_move_an_alert() {
  reports 0 139 'a:execution_time=noise * (12 if n >= 20 else 10)'
  submit 0 17
  submit 23 139
  expect_listed 'open a:1017..1023'
  submit 20 20
  expect_listed 'open a:1017..1020'
  submit 18 19
  submit 21 22
  expect_listed 'open a:1019..1020'
  reports 20 20 'a:execution_time=noise * 10'
  submit 20 20 --merge replace
  expect_listed 'open a:1020..1021' --all
  expect_json '.regressions[0].id' 1
}

test_alerts_follow_deleted_runs_and_merged_machines() {
  local rest
  reports 0 29 'a:execution_time=noise * (12 if n >= 20 else 10)'
  submit 0 29
  MACHINE=successor reports 30 35 'a:execution_time=noise * 15'
  submit 30 35
  nj 0 triage acknowledge 1
  nightjar serve --listen 127.0.0.1:0 --json >listening 2>err &
  server=$!
  trap 'kill "$server"; wait' EXIT
  wait_for test -s listening
  rest=$(jq -r .url listening)/api/db_default/v4/nts
  ask() { curl -fsS --noproxy '*' "$@" >out; }

  ask -X DELETE "$rest/runs/21"
  expect_listed 'open a:1019..1021'
  ask "$rest/machines/board" --data 'action=merge&into=successor'
  expect_listed 'open a:1019..1021, open a:1029..1030'
  ask "$rest/regression/2/1/2"
  expect_json 'map([.state, (.end_point[1] | round)])' '[[10,12],[1,15]]'
  ask -X DELETE "$rest/machines/successor"
  expect_listed ''
}

test_the_order_of_arrival_does_not_matter() {
  local file
  reports 0 39 'a:execution_time=noise * (12 if n >= 20 else 10)' 'b:code_size=900 + 100 * (n >= 9)'
  for file in $(seq 0 39 | awk '{ print 1000 + $1 * 17 % 40 }'); do
    nj 0 import "r/$file.json"
  done
  expect_listed 'open a:1019..1020, open b:1008..1009'
}

test_a_creep_is_one_drift_that_outlasts_the_window() {
  reports 0 159 'a:execution_time=(1 + (noise - 1) / 2) * (10 + 0.01 * min(max(n - 19, 0), 30))' \
    'b:code_size=100000 + 100 * min(max(n - 19, 0), 30)'
  submit 0 159
  nj 0 regressions --json
  expect_json '[.regressions[] | [.kind, (.changes[] | .after / .before * 100 | round)]]' \
    '[["drift",103,103]]'
}

test_flips_and_unchanged_executables_are_no_regressions() {
  reports 0 59 'flips:execution_time=noise * (11 if n // 5 % 2 else 10)' \
    'same:execution_time=noise * (12 if n >= 30 else 10)' 'same:hash="aa"' \
    'rebuilt:execution_time=noise * (12 if n >= 30 else 10)' 'rebuilt:hash="bb" if n >= 30 else "aa"' \
    'compiled:compile_time=noise * (12 if n >= 40 else 10)' 'compiled:hash="aa"'
  submit 0 59
  expect_listed 'open compiled:1039..1040, open rebuilt:1029..1030'
}

test_a_step_in_everything_is_the_machine_only_if_it_changed() {
  local name tests=('own:execution_time=noise * (30 if n >= 20 else 10)')
  for name in a b c d e; do
    tests+=("$name:execution_time=noise * (12 if n >= 20 else 10)")
  done
  OS='n >= 20' reports 0 25 "${tests[@]}"
  submit 0 25 --select-machine update
  expect_listed 'open own:1019..1020'
  nj 0 regressions --all
  expect_in out "the machine's description changed"

  MACHINE=steady reports 0 25 "${tests[@]}"
  submit 0 25
  OS='n >= 20' MACHINE=upgraded reports 0 25 "${tests[0]}" x:execution_time=noise y:execution_time=noise
  submit 0 25 --select-machine update
  nj 0 regressions --json
  expect_json '[.regressions[].changes[].machine] | group_by(.) | map("\(.[0]) \(length)")' \
    '["board 1","steady 6","upgraded 1"]'
}

test_a_new_failure() {
  reports 0 12 'a:execution_status=1 if 5 <= n < 10 else None' 'a:execution_time=0 if 5 <= n < 10 else noise' \
    'known:execution_status=2 if n >= 5 else 0'
  submit 0 5
  expect_listed 'provisional a:1004..1005'
  submit 6 9
  expect_listed 'open a:1004..1005'
  expect_json '.regressions[0].changes[0] | [.before, .after]' '["pass","fail"]'
  submit 10 12
  expect_listed 'fixed a:1004..1005' --all
}

test_triage_is_recorded_and_outlasts_later_runs() {
  reports 0 12 'a:code_size=900 + 100 * (n >= 2)' 'b:code_size=900 + 100 * (n >= 4)' \
    'c:code_size=900 + 100 * (n >= 6)'
  submit 0 8
  nj 0 triage acknowledge 1 --by 'A. Tester'
  nj 0 triage link 2 "bug 7'; --"
  nj 0 triage merge 2 --into 1
  nj 0 triage ignore 3 --note 'a known cost'
  nj 2 triage accept 1 2
  expect_in err 'regression 2 is merged'
  nj 2 triage merge 1 --into 1
  nj 2 triage accept 9
  submit 9 12
  expect_listed 'open a:1001..1002 b:1003..1004'
  expect_json '.regressions[0] | [.acknowledged, .bugs[], .triage[0].who, .triage[].action]' \
    "[true,\"bug 7'; --\",\"A. Tester\",\"acknowledge\",\"absorb\",\"link\"]"
  expect_json '.regressions[0].triage[0].when | fromdate > now - 3600' true
  nj 0 regressions 3
  expect_in out "$(id -un)  ignored: a known cost"
  nj 0 triage reopen 3
  nj 0 triage accept 1
  nj 0 triage unlink 1 "bug 7'; --" --json
  expect_json '.regressions[0] | [.state, .bugs]' '["accepted",[]]'
  expect_listed 'open c:1005..1006'
}

test_detect_reads_series_as_people_save_them() {
  unset NIGHTJAR_DB
  awk 'BEGIN { print "revision,value"; for (i = 40; i > 0; i--) print i "," 10 + 2 * (i >= 25) + i % 3 / 50 }' >up.csv
  { printf '\xef\xbb\xbf' && sed 's/,/;/; s/\./,/; s/^[0-9]/r&/; s/$/\r/' up.csv; } >saved.csv
  printf 'revision,value\n1,5\n2,\n3,5\n' >flat.csv
  nj 0 detect --json up.csv saved.csv flat.csv
  expect_json . '{"up":[25],"saved":["r25"],"flat":[]}'
  nj 0 detect up.csv
  expect_in out 'step at 25'
  [[ ! -e state/postgres ]] || fail "detect made a database"
  mkdir other && cp up.csv other
  nj 2 detect up.csv other/up.csv
  echo '41,fast' >>up.csv
  nj 2 detect up.csv
  expect_in err 'up.csv:42'
}

run_tests "$@"
