#!/usr/bin/env bash
# `import` and `export`. harness/test/formats_test.cpp has the details of each format.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

# report MACHINE ORDER TESTS [MACHINE_KEYS [START]]: an LNT report of version 2.
report() {
  echo "{\"machine\": {\"name\": \"$1\"${4:+, $4}}, \"tests\": [$3],
    \"run\": {\"llvm_project_revision\": \"$2\", \"start_time\": \"${5:-2025-01-02T03:04:05}\"}}"
}

# another_database NAME: later commands use a new, empty one.
another_database() {
  local name
  name=$(basename "$PWD")_$1
  psql -Xq "$NIGHTJAR_DB" -c "CREATE DATABASE $name"
  NIGHTJAR_DB="$NIGHTJAR_DB dbname=$name"
}

expect_runs() {
  nj 0 export --json
  expect_json '[.runs[] | "\(.machine)@\(.revision)"] | join(" ")' "$1"
}

# In every format, as one file and as a folder, an export leads back to the same export.
expect_round_trips() {
  local format
  nj 0 export --output expected.json
  for format in csv json lnt; do
    nj 0 export --format $format --output all.$format
    nj 0 export --format $format --output $format/
  done
  for format in all.csv all.json all.lnt csv json lnt; do
    another_database "${format/./_}"
    nj 0 import $format
    nj 0 export --output again.json
    cmp expected.json again.json || fail "$format: $(diff expected.json again.json)"
    nj 0 import $format --json
    expect_json '.runs | length' 0
  done
}

test_samples_of_lnt() {
  local data=$source_root/../shared/data/lnt file suite accepted machine order tests values
  local test metric spot count=0 options
  [[ -d $data ]] || return 0
  nj 0 import "$data/schemas"
  while IFS=$'\t' read -r file suite accepted machine order tests values test metric spot _; do
    options=(--suite "$suite")
    [[ $suite == my_suite ]] || options=()
    [[ $file == reports/* ]] || options=(--machine "$machine" --revision "$order")
    if [[ $accepted == no ]]; then
      nj 2 import "$data/$file" "${options[@]}"
      expect_in err "$file:"
      continue
    fi
    nj 0 import "$data/$file" "${options[@]}" --merge replace --select-machine update --json
    expect_json '.runs[] | [.suite, .machine, .revision, .tests, .values] | join(" ")' \
      "$suite $machine $order $tests $values"
    count=$((count + 1))
    [[ $test != - ]] || continue
    nj 0 export --json --suite "$suite" --machine "$machine" --revision "$order"
    jq -e --arg test "$test" --arg metric "$metric" --argjson spot "$spot" \
      '.runs[0].results[] | select(.test == $test).metrics[$metric] == $spot' out >/dev/null ||
      fail "$file: $test has not $spot"
  done < <(tail -n +2 "$data/expected.tsv")
  ((count > 30)) || fail "only $count samples were read"
}

test_round_trips() {
  cat >sizes.yaml <<'END'
format_version: '2'
name: sizes
metrics:
- {name: speed, type: Real, bigger_is_better: true, unit: "=MB/s", display_name: Speed}
- {name: build_id, type: Hash}
run_fields: [{name: major, order: true}, {name: minor, order: true}]
END
  echo '{"schema": "sizes", "machine": {"name": "m"}, "run": {"major": "1", "minor": "10"},
    "tests": [{"name": "t", "speed": 3, "build_id": "007"}]}' >sizes.json
  report "=cmd|' /C calc'!A0" -1 '
    {"name": "+a,\"b\"\r\n;@c ", "score": [0.1, null, NaN, -Infinity, 5e-324, -0.0, 1.234]},
    {"name": "'\''=x", "hash": ["-1", null, " NaN"], "execution_status": [null, 2]},
    {"name": "Größe", "profile": "AgAAAAAAAAA="}' \
    '"cores": 4, "tags": {"b": [true, null], "a": 1.5}' 2025-01-02T03:04:05.678901+01:00 >odd.json
  report m 1 '' '"os": "old"' >empty.json
  report m 2 '{"name": "t", "score": 1}' '"os": "new", "ram": 1' >updated.json
  report twin 2 '{"name": "t", "score": 1}' '"os": "one"' >twin1.json
  report twin 2 '{"name": "t", "score": 1}' '"os": "two"' >twin2.json
  nj 0 import sizes.yaml sizes.json odd.json empty.json
  nj 0 import updated.json updated.json --select-machine update --merge append
  nj 0 import twin1.json twin2.json --select-machine split
  expect_runs "=cmd|' /C calc'!A0@-1 m@1 m@2 m@2 twin@2 twin@2 m@1, 10"
  expect_in out '"score":[0.1,null,"NaN","-Infinity",5e-324,-0,1.234]'
  expect_json '.runs[0] | [.start, .machine_keys.tags.b]' '["2025-01-02T02:04:05.678901",[true,null]]'
  expect_round_trips

  python3 - <<'END' || fail "a cell could be a formula"
import csv, re
for separator in ",;\t":
    for row in csv.reader(open("all.csv", newline=""), delimiter=separator):
        assert not any(re.match(r"\s*([=+@]|-(?![\d.e-]+$))", cell) for cell in row), row
END
}

test_round_trip_of_the_nightly() {
  first_night one two
  add_flag WRONG_TWO
  nj 0 run --json
  local size
  size=$(jq -c '.results[0].metrics["size.text"]' out)
  nj 0 export --json --job job --revision "$(tip | cut -c1-10)"
  expect_json '.runs[-1].results[0].metrics["size.text"]' "$size"
  expect_json '[.runs[-1].results[].metrics | .status[0], .outcome[0]]' '[0,"pass",1,"wrong-output"]'
  expect_round_trips
}

test_all_or_nothing() {
  report m 1 '{"name": "t", "score": 1}' >good.json
  printf 'revision,test,metric,value\n2,t,score,1\n3,t,score,oops\n' >bad.csv
  nj 2 import good.json bad.csv --machine m
  expect_in err 'bad.csv:3: "oops" is not a number'
  nj 2 import good.json missing.json
  expect_in err "missing.json: cannot be read"
  expect_runs ""
  nj 2 export --machine m --output kept.csv
  expect_equal "$(echo kept*)" "kept*"
}

test_meeting_a_stored_run() {
  report m 1 '{"name": "t", "score": 1}' '"os": "a"' >first.json
  report m 1 '{"name": "t", "score": 2}' >second.json
  nj 0 import first.json
  nj 0 import - <first.json
  expect_in out "1 run was there already"
  nj 2 import second.json
  expect_in err "--merge replace"
  nj 2 import first.json --merge reject
  nj 0 import second.json --merge append
  expect_runs "m@1 m@1"
  nj 0 import second.json --merge replace
  expect_runs "m@1"
  expect_json '.runs[0].results[0].metrics.score' '[2]'
  report m 2 '' '"os": "b"' >moved.json
  nj 2 import moved.json
  expect_in err "--select-machine"
}

test_parts_make_one_run() {
  printf 'revision,value\nbbbbbbb,1\naaaaaaa,2\nccccccc,3\n' >one.csv
  printf 'revision,value\naaaaaaa,5\n' | tee two.csv >three.csv
  nj 2 import one.csv
  expect_in err "give --machine"
  nj 2 import one.csv --machine m --revision 1
  expect_in err "more than one revision"
  nj 0 import one.csv two.csv --machine m --machine-info os=linux --higher-is-better value
  expect_runs "m@bbbbbbb m@aaaaaaa m@ccccccc"
  expect_json '[.runs[1] | .machine_keys.os, .results[].test]' '["linux","one","two"]'
  expect_json '.suites[0].metrics[0].bigger_is_better' true
  nj 0 import one.csv --machine m --json
  expect_json '[.already_there, (.runs | length)]' '[3,0]'
  nj 2 import three.csv --machine m --higher-is-better valeu
  expect_in err 'did you mean "value"'
  nj 0 import three.csv --machine m --json
  expect_json '.runs | length' 1
}

test_file_that_is_named_twice_counts_once() {
  mkdir results
  printf '%s\n' revision,test,code_size 1,a,100 >results/sizes.csv
  nj 0 import results ./results/sizes.csv --machine board --json
  expect_json '[(.files | length), .runs[].values]' '[1,1]'
}

test_correcting_one_part_keeps_the_others() {
  printf 'revision,test,compile_time\n1,lua,0.5\n' >compile.csv
  printf 'revision,test,execution_time\n1,lua,1\n' >run.csv
  printf 'revision,test,execution_time\n1,lua,2\n' >corrected.csv
  nj 0 import compile.csv --machine m
  nj 0 import run.csv --machine m
  nj 0 import compile.csv run.csv --machine m
  expect_in out "1 run was there already"
  nj 2 import corrected.csv --machine m
  expect_not_in err "and lose"
  nj 0 import corrected.csv --machine m --merge replace
  nj 0 export --json
  expect_json '[.runs[].results[].metrics]' '[{"compile_time":[0.5]},{"execution_time":[2]}]'
  nj 0 import compile.csv run.csv --machine together
  nj 2 import corrected.csv --machine together
  expect_in err "and lose 1 series"
}

test_hashes_without_a_repository_keep_their_order() {
  printf '%s\n' revision,value bbbbbbb,1 6326675,1 1234567,1 aaaaaaa,1 >short.csv
  printf '%s\n' revision,value 7000001,1 7000000,1 >numbers.csv
  printf '%s\n' revision,date,value ffffff1,2025-01-01,1 eeeeee1,2025-01-01,1 \
    dddddd1,2025-01-02,1 >oldest-first.csv
  printf '%s\n' revision,date,value 2222222,2025-01-02,1 eeeeee2,2025-01-01,1 \
    ffffff2,2025-01-01,1 >newest-first.csv
  nj 0 import short.csv --machine a
  nj 0 import numbers.csv --machine b
  nj 0 import oldest-first.csv --machine c
  nj 0 import newest-first.csv --machine d
  expect_runs "a@bbbbbbb a@6326675 a@1234567 a@aaaaaaa b@7000000 b@7000001 \
c@ffffff1 c@eeeeee1 c@dddddd1 d@ffffff2 d@eeeeee2 d@2222222"
  expect_round_trips
}

test_hashes_sort_by_history() {
  new_repo
  harmless 3
  { echo revision,value && git -C repo log --format=%H,1; } >newest-first.csv
  nj 0 import newest-first.csv --machine m --repo repo
  expect_runs "$(git -C repo log --reverse --format=m@%H | xargs)"
}

test_limits() {
  truncate -s 257M huge.json
  nj 2 import huge.json
  expect_in err "limit of 256 MiB"
  head -c 1000000 /dev/zero | tr '\0' '[' >deep.json
  nj 2 import deep.json
  expect_in err "deep.json:1: is nested deeper than the limit of 64"
}

test_copying_a_nightjar_server() {
  report m 1 '{"name": "t", "score": [1, null, NaN], "hash": "h", "execution_status": [null, 1]}' \
    '"cores": 4' 2025-01-02T03:04:05.5 >report.json
  printf 'revision,test,size\n1,a,5\n2,a,6\n' >sizes.csv
  nj 0 import report.json sizes.csv --machine m
  nj 0 export --output expected.json
  nightjar serve --listen 127.0.0.1:0 --json >listening 2>served &
  # shellcheck disable=SC2064
  trap "kill $!; wait" EXIT
  wait_for test -s listening
  another_database copy
  nj 0 import "$(jq -r .url listening)"
  nj 0 export --output copied.json
  cmp expected.json copied.json || fail "$(diff expected.json copied.json)"
}

# reply PATH TEXT: what the mock answers there.
reply() {
  mkdir -p "$(dirname "site/$1")"
  echo "$2" >"site/$1.reply"
}

# lnt_run SUITE ID MACHINE ORDER METRICS: a run as LNT gives it, with an entry for each sample.
lnt_run() {
  local run="{\"id\": $2, \"llvm_project_revision\": \"$4\", \"order_by\": \"llvm_project_revision\",
    \"order_id\": 9, \"start_time\": \"2020-09-0$2T12:01:10\", \"end_time\": \"2020-09-0$2T12:02:19\"}"
  local entry="{\"id\": 1, \"run_id\": $2, \"name\": \"t\", $5}"
  reply "lnt/api/db_default/v4/$1/runs/$2" "{\"generated_by\": \"LNT Server v0.4.3\",
    \"machine\": $3, \"run\": $run, \"tests\": [$entry, $entry]}"
  echo "$run"
}

test_copying_an_instance() {
  local api=lnt/api/db_default/v4 url
  local a='{"id": 1, "name": "a", "os": "x"}' other='{"id": 2, "name": "a", "os": "y"}'
  local b='{"id": 1, "name": "b", "os": null}'
  reply lnt '<a href="/lnt/db_default/v4/sizes/recent_activity"><a href="/lnt/db_old/v4/gone/">'
  reply $api/nts/machines "{\"machines\": [$other, $a]}"
  reply $api/nts/schema '{"format_version": "2", "name": "nts",
    "metrics": [{"name": "execution_time", "type": "Real", "bigger_is_better": true, "unit": null}],
    "run_fields": [{"name": "llvm_project_revision", "order": true}]}'
  reply $api/nts/machines/1 "{\"machine\": $a, \"runs\": [$(lnt_run nts 2 "$a" 10 '"score": 2'),
    $(lnt_run nts 1 "$a" 9 '"execution_time": 1.5, "score": null')]}"
  reply $api/nts/machines/2 "{\"machine\": $other, \"runs\": [$(lnt_run nts 3 "$other" 9 '"score": 3')]}"
  reply $api/sizes/machines "{\"machines\": [$b]}"
  reply $api/sizes/schema '{"format_version": "2", "name": "sizes", "metrics": [{"name": "text"}],
    "run_fields": [{"name": "llvm_project_revision", "order": true}]}'
  reply $api/sizes/machines/1 "{\"machine\": $b, \"runs\": [$(lnt_run sizes 4 "$b" 1 '"text": 4')]}"
  python3 "$source_root/cli/test/lnt_mock.py" site port &
  # shellcheck disable=SC2064
  trap "kill $!" EXIT
  wait_for test -s port
  url=http://127.0.0.1:$(<port)/lnt

  echo 503 >site/$api/nts/runs/3.status
  nj 3 import "$url"
  expect_in err "runs/3: the status is 503"
  expect_runs ""
  rm site/$api/nts/runs/3.status site/requests
  nj 0 import "$url/"
  expect_equal "$(grep -o 'runs/.*' site/requests)" "runs/3 -"
  expect_runs "a@9 a@10 a@9 b@1"
  expect_json '.runs[0] | [.end, .run_keys, .results[0].metrics]' \
    '["2020-09-01T12:02:19",{},{"execution_time":[1.5,1.5]}]'
  expect_json '[.runs[].machine_keys | .os, .nightjar_namesake]' '["x",1,"x",1,"y",2,null,null]'
  expect_json '.suites[0].metrics[2] | [.name, .bigger_is_better]' '["execution_time",false]'

  reply $api/sizes/machines/1 "{\"machine\": $b, \"runs\": [$(lnt_run sizes 4 "$b" 1 '"text": 4'),
    $(lnt_run sizes 5 "$b" 1 '"text": 5')]}"
  rm site/requests
  nj 0 import "${url/\/\////me:p%40ss@}/db_default/v4/sizes/submitRun" --json
  expect_json '[.already_there, (.runs | length), .files[0].file]' "[1,1,\"$url/\"]"
  expect_equal "$(grep -o 'runs/.*' site/requests)" "runs/5 Basic $(printf me:p@ss | base64)"
  nj 0 import "$url" --json
  expect_json '[.already_there, (.runs | length)]' '[5,0]'

  nj 2 import "$url" --suite absent
  expect_in err "has no suite absent"
  nj 2 import "$url" --machine absent
  expect_in err 'has no machine "absent"'
  echo 302 >site/$api/nts/machines.status
  nj 2 import "$url"
  expect_in err 'has moved to "/elsewhere"'
}

run_tests "$@"
