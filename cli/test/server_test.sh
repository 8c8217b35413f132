#!/usr/bin/env bash
# `nightjar serve`, as LNT's clients and our own scripts use it.
# shellcheck source=cli/test/server_lib.sh
source "$(dirname "$0")/server_lib.sh"

expect_orders() {
  http 200 "$rest/machines/$1"
  expect_json '[.runs[].llvm_project_revision] | join(" ")' "$2"
}

test_what_is_submitted_comes_back_by_every_route() {
  serve
  report "a/b c" 7 '{"name": "x<\"&+%é", "compile_time": [0.25, null, 3], "hash": "00ff",
    "execution_status": [1, 0]}, {"name": "y", "score": 0.30000000000000004}' '"os": "linux", "cores": 4' \
    '"start_time": "2024-05-06T07:08:09+02:00", "clean": true' | submit 200 commit=1
  expect_json '[.success, .committed, .error, .result_url]' "[true,true,null,\"$url/db_default/v4/nts/1\"]"
  http 200 -L "$url/db_default/v4/nts/1"
  expect_json .machine '{"id":1,"name":"a/b c","cores":4,"os":"linux"}'
  expect_json '.run | [.order_by, .llvm_project_revision, .start_time, .end_time, .clean]' \
    '["llvm_project_revision","7","2024-05-06T05:08:09","2024-05-06T05:08:09",true]'
  expect_json '[.tests[] | [.compile_time, .execution_status, .hash, .score]]' \
    '[[0.25,1,"00ff",null],[null,0,null,null],[3,null,null,null],[null,null,null,0.30000000000000004]]'
  mv out downloaded
  http 200 "$rest/samples/$(jq '.tests[2].id' downloaded)"
  expect_json '.samples[0] | [.test_id, .compile_time, has("hash")]' '[1,3,false]'
  http 200 "$rest/samples?runid=1&runid=99"
  expect_json '[(.samples | length), .samples[3].name, .samples[3].llvm_project_revision]' '[4,"y","7"]'
  http 200 "$rest/tests"
  expect_json '.tests[0].name' 'x<"&+%é'
  http 200 "$rest/fields"
  expect_json '.fields[6]' '{"column_id":6,"column_name":"hash","column_type":"VARCHAR"}'
  http 200 "$rest/orders/1"
  expect_json .orders '[{"id":1,"llvm_project_revision":"7"}]'
  http 200 "$rest/graph/1/1/0?limit=1"
  expect_json . '[[[7],3,{"label":"7","runID":"1","date":"2024-05-06 05:08:09"}]]'
  expect_orders "a%2Fb%20c" 7

  http 301 "$rest/runs?merge=append" --data-binary @downloaded
  expect_in headers "Location: $rest/runs/2"
  http 200 "$rest/runs/2"
  expect_json '.tests | map(del(.id, .run_id))' "$(jq -c '.tests | map(del(.id, .run_id))' downloaded)"

  local path
  for path in runs/9 runs/99999999999999999999 machines/nobody samples/1 orders/9 graph/1/9/0 \
    graph/1/1/9 regression/9/1/0 ../compile/runs/1 ../compile/machines/1 ../none/machines; do
    http 404 "$rest/$path"
    expect_json 'has("msg")' true
  done
  http 400 "$rest/samples"
  http 405 "$url/submitRun"
  stop
}

test_every_submit_route_and_encoding_is_taken() {
  serve
  local path order=0
  for path in /db_other/v4/nts /v4/nts /db_default ""; do
    order=$((order + 1))
    report m $order | http 200 "$url$path/submitRun" --data-urlencode input_data@-
  done
  report m 5 | http 200 "$url/submitRun" -F 'input_data=<-'
  report m 6 | http 200 "$url/submitRun" -F file=@-
  report m 7 | gzip | http 301 "$rest/runs" -H 'Content-Encoding: gzip' --data-binary @-
  report m 8 | http 301 "$rest/runs" -H 'Transfer-Encoding: chunked' --data-binary @-
  expect_orders m "1 2 3 4 5 6 7 8"
  http 200 "$url/submitRun" --data-urlencode 'input_data={"Machine": {"Name": "m", "Info": {}},
    "Run": {"Start Time": "2020-01-01 00:00:00", "End Time": "2020-01-01 00:00:00",
      "Info": {"__report_version__": "1", "tag": "compile", "run_order": "3"}},
    "Tests": [{"Name": "compile.a.b.user", "Info": {}, "Data": [1.5]}]}'
  expect_equal "$(sql "SELECT test, metric, value FROM every_sample WHERE suite = 'compile'")" "a.b|user_time|1.5"
}

test_a_refused_report_leaves_nothing() {
  serve
  report m 1 '{"name": "t", "compile_time": 1}, {"name": "u", "speed": 1}' | submit 400
  expect_json '[.success, (.error | contains("speed"))]' '[false,true]'
  echo '{"machine":' | submit 400
  report m 1 | submit 400 merge=maybe
  http 400 -X POST "$url/submitRun"
  head -c 65M /dev/zero | http 413 "$rest/runs" -H Expect: --data-binary @-
  sql "ALTER TABLE imported_chunk ADD CONSTRAINT full_disk CHECK (false)"
  report m 1 | submit 500
  expect_equal "$(sql "SELECT count(*) FROM imported_machine")" 0
  sql "ALTER TABLE imported_chunk DROP CONSTRAINT full_disk"
  sql "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'nightjar'" >/dev/null
  report m 1 | submit 200
}

test_merge_and_machine_options() {
  serve
  report m 1 "" '"os": "old"' | submit 200
  report m 1 | submit 400
  expect_in out "Duplicate submission"
  report m 1 '{"name": "t", "compile_time": 2}' | submit 200 merge=append
  expect_orders m "1 1"
  report m 1 '{"name": "u", "compile_time": 3}' '"cores": 4' | submit 200 merge=replace
  expect_equal "$(sql "SELECT run_id, test, value FROM every_sample")" "1|u|3"

  report m 2 "" '"os": "new"' | submit 400
  expect_in out "'os' on machine 'm' changed"
  report m 2 "" '"os": "new"' | submit 200 select_machine=update
  report m 3 "" '"os": "newer"' | submit 200 update_machine=1
  report m 4 "" '"os": "other"' | submit 200 select_machine=split
  report m 5 "" '"os": "newer"' | submit 200
  http 200 "$rest/machines"
  expect_json .machines '[{"id":1,"name":"m","cores":4,"os":"newer"},{"id":2,"name":"m","os":"other"}]'
  http 404 "$rest/machines/m"

  http 400 "$rest/machines/2" -d action=explode
  http 200 "$rest/machines/2" -d 'action=rename&name=second'
  http 400 "$rest/machines/1" -d 'action=rename&name=second'
  http 200 -X PUT "$rest/machines/second" -d '{"machine": {"id": 7, "name": "second", "disk": "ssd"}}'
  http 200 "$rest/machines/second"
  expect_json .machine '{"id":2,"name":"second","disk":"ssd"}'
  http 400 "$rest/machines/m" -d 'action=merge&into=1'
  http 200 "$rest/machines/second" -d 'action=merge&into=m'
  expect_orders m "1 2 3 4 5"
  http 200 -X DELETE "$rest/runs/1"
  expect_orders m "2 3 4 5"
  http 200 -X DELETE "$rest/machines/m"
  expect_in out "Deleted machine m:1"
  expect_equal "$(sql "SELECT count(*) FROM imported_chunk")" 0
}

test_custom_schema() {
  serve
  local suite=$url/api/db_default/v4/sizes
  schema() {
    printf "format_version: '2'\nname: sizes\nrun_fields: [{name: major, order: true}, {name: minor, order: true}]\nmetrics: [%s]\n" "$1"
  }
  sized() { printf '{"machine": {"name": "m"}, "run": {"major": "%s", "minor": "%s"}, "tests": [{"name": "t", %s}]}' "$@"; }
  sized 1 10 '"text": 5' | http 404 "$suite/runs" --data-binary @-
  schema "{name: text, type: Real}" | http 400 "$rest/schema" --data-binary @-
  schema "{name: text, type: Real}" | http 201 "$suite/schema" -H 'Content-Type: application/x-yaml' --data-binary @-
  expect_json .testsuite sizes
  http 200 "$url/api/db_default/v4/"
  expect_json .suites '["compile","nts","sizes"]'
  sized 1 10 '"text": 5' | http 301 "$suite/runs" --data-binary @-
  schema "{name: text, type: Hash}" | http 400 "$suite/schema" --data-binary @-
  schema "{name: speed, type: Real}, {name: text, type: Real, bigger_is_better: true}" |
    http 201 "$suite/schema" --data-binary @-
  http 200 "$suite/schema"
  expect_json '[.metrics[] | [.name, .bigger_is_better]]' '[["text",true],["speed",false]]'
  sized 1 9 '"speed": 6' | http 301 "$suite/runs" --data-binary @-
  http 200 "$suite/machines/m"
  expect_json '[.runs[] | [.order_by, .major, .minor]]' '[["major,minor","1","9"],["major,minor","1","10"]]'
}

test_commits_sort_by_history_once_the_repository_is_known() {
  new_repo
  harmless 4
  local commits order
  mapfile -t commits < <(git -C repo rev-list --reverse HEAD)
  serve
  for order in 1.10 v2 1.9; do report numbers $order | submit 200; done
  expect_orders numbers "1.9 1.10 v2"
  report m "${commits[3]}" "" "" '"start_time": "2024-01-01 00:00:00"' | submit 200
  report m "${commits[1]:0:20}" "" "" '"start_time": "2024-01-02 00:00:00"' | submit 200
  expect_orders m "${commits[3]} ${commits[1]:0:20}"
  stop
  nj 2 serve --listen 0 --repo .
  serve --repo "file://$PWD/repo"
  expect_orders m "${commits[1]:0:20} ${commits[3]}"
  stop
  serve
  harmless 1
  # The first was rewritten away, and must not stay the newest for ever.
  for order in abcdef012345 "$(tip)" "${commits[2]}" "${commits[0]}"; do report m "$order" | submit 200; done
  expect_orders m "${commits[0]} ${commits[1]:0:20} ${commits[2]} ${commits[3]} abcdef012345 $(tip)"
}

test_hosts_origins_and_tokens() {
  serve
  http 403 "$rest/machines" -H 'Host: rebound.example'
  report m 1 | http 403 "$rest/runs" -H 'Origin: http://page.example' --data-binary @-
  report m 1 | http 301 "$rest/runs" -H "Origin: $url" --data-binary @-
  local taken=${url#http://}
  nj 2 serve --listen "$taken"
  expect_in err "in use"
  stop

  serve --url https://perf.example
  expect_in err "nightjar token add"
  local token
  token=$(nightjar token add bot -q)
  http 200 "$rest/machines" -H 'Host: perf.example'
  report m 2 | submit 401
  http 401 -X DELETE "$rest/runs/1" -H "AuthToken: $(sql "SELECT hash FROM token")"
  http 401 -X PUT "$rest/machines/m" -d '{"machine": {}}'
  report m 2 | http 200 "$url/submitRun?token=$token" --data-urlencode input_data@-
  expect_json .result_url https://perf.example/db_default/v4/nts/2
  echo "from the old server" | nightjar token add admin --from - >/dev/null
  http 200 -X DELETE "$rest/runs/1" -H "AuthToken: from the old server"
  nightjar token revoke bot >/dev/null
  http 401 -X DELETE "$rest/runs/2?token=$token"
  expect_not_in err "$token"
  expect_equal "$(sql "SELECT hash FROM token")" "$(printf 'from the old server' | sha256sum | cut -c-64)"
  nj 0 token list --json
  expect_json '[.tokens[].name]' '["admin"]'
  nj 2 token add admin
}

test_eight_clients_and_a_kill_lose_nothing() {
  serve
  local client clients=()
  for client in 1 2 3 4 5 6 7 8; do
    mkdir "$client"
    (
      cd "$client"
      for order in 1 2 3; do
        report "m$((client % 2))" "$order.$client" "{\"name\": \"t$order\", \"score\": $client},
          {\"name\": \"t$((4 - order))$client\", \"score\": $order}" | submit 200
      done
    ) &
    clients+=($!)
  done
  for client in "${clients[@]}"; do wait "$client"; done
  kill -KILL "$pid"
  wait "$pid" 2>/dev/null || true
  expect_equal "$(sql "SELECT count(*), sum(value), count(DISTINCT run_id) FROM every_sample")" "48|156|24"
  expect_equal "$(sql "SELECT count(*) FROM imported_machine")" 2
}

test_series_and_comparisons_with_tests_that_come_and_go() {
  serve
  local order
  # Enough tests for several chunks. Run N lacks every N-th test, and has a value of N * 1000 + test.
  for order in 4 2 3; do
    report m $order "$(jq -rn "[range(600) | select(. % $order > 0) |
      {name: \"t\(.)\", score: ($order * 1000 + .)} | tojson] | join(\",\")")" | submit 200
  done
  http 200 "$url/api/v1/series?source=1&test=t598&test=t3&test=none&metric=score"
  expect_json '[.runs[].order]' '["2","3","4"]'
  expect_json '[.series[] | [.test, .samples]]' '[["t3",[[2003],null,[4003]]],["t598",[null,[3598],[4598]]]]'
  http 200 "$url/api/v1/series?source=1&last=2&$(seq -f 'test=t%g' -s '&' 8 50 599)"
  expect_json '[(.series | length), (.series[] | select(.test == "t208") | .samples)]' '[10,[[3208],null]]'
  http 200 "$url/api/v1/compare?before=2&after=3"
  expect_json '[(.series | length), (.series[] | select(.before and .after) | .after.value - .before.value)] | unique' '[500,1000]'
  expect_json '.series[] | select(.test == "t1") | .change' "$(jq -n 1000/2001)"
  http 404 "$url/api/v1/compare?before=2&after=n3"
  http 400 "$url/api/v1/series?source=1&last=many"
}

test_the_regression_route_shows_a_step() {
  serve
  local order
  for order in {1..12}; do
    report m "$order" "{\"name\": \"t\", \"code_size\": $((order < 9 ? 1000 : 1200))}" | submit 200
  done
  http 200 "$rest/regression/1/1/8"
  expect_json '[.[].end_point]' '[["9",1200]]'
  http 200 "$rest/regression/1/1/0"
  expect_json . '[]'
}

test_the_view_decodes_every_kind_of_sample() {
  serve
  local numbers="0.1, -0.0, -2.5, 5e-324, 1.7976931348623157e308, 0.30000000000000004, NaN, -Infinity"
  report m 1 "{\"name\": \"t\", \"score\": [$numbers, null, 7], \"compile_time\": [0.007, 59.123456],
    \"compile_status\": 1, \"hash\": [\"é\", null, \"abc\"]}" | submit 200
  report m 2 '{"name": "t", "hash": "00ff"}, {"name": "u", "hash": ["a1b2", "0000"]}' | submit 200
  values() { sql "SELECT string_agg(sample || '=' || coalesce(text, value::text), ' ' ORDER BY sort_key, test, sample)
    FROM every_sample WHERE metric = '$1'"; }
  expect_equal "$(values score)" \
    "0=0.1 1=-0 2=-2.5 3=5e-324 4=1.7976931348623157e+308 5=0.30000000000000004 6=NaN 7=-Infinity 9=7"
  expect_equal "$(values compile_time) $(values compile_status)" "0=0.007 1=59.123456 0=1"
  expect_equal "$(values hash)" "0=é 2=abc 0=00ff 0=a1b2 1=0000"
}

test_the_nightly_is_read_like_an_imported_machine() {
  first_night
  local first
  first=$(tip)
  add_flag SLOW_ONE
  nj 1 nightly
  serve
  report m "$(tip)" | submit 200
  report m "$first" | submit 200
  expect_orders m "$first $(tip)"
  http 200 "$url/api/v1/sources"
  expect_json '[.sources[] | [.id, .name, .group]]' '[["1","m","nts"],["n1","job","mine"]]'
  http 200 "$url/api/v1/sources/n1"
  expect_json '[.runs[].order] | join(" ")' "$first $(tip)"
  http 200 "$url/api/v1/compare?$(jq -r '"before=\(.runs[0].id)&after=\(.runs[1].id)"' out)"
  expect_json '.series[] | select(.metric == "run.instructions") | .change > 0.01' true
  http 200 "$url/api/v1/series?source=n1&test=suite/one&metric=run.instructions"
  expect_json '.series[0].samples[0][0]' "$(sql "SELECT DISTINCT value FROM every_sample
    WHERE (job, revision, test, metric) = ('job', '$first', 'suite/one', 'run.instructions')")"
}

test_dumps_hold_imported_runs_and_older_dumps_restore() {
  serve
  report m 1 | submit 200
  nj 0 db dump new.dump
  report m 2 | submit 200
  nj 2 db restore new.dump
  sql "CREATE VIEW mine AS SELECT * FROM every_sample"
  nj 3 db restore new.dump --replace
  expect_orders m "1 2"
  nj 0 db dump with_view.dump
  nj 0 db restore with_view.dump --replace
  sql "DROP VIEW mine"
  nj 0 db restore new.dump --replace
  report m 3 | submit 200
  expect_orders m "1 3"

  sql "CREATE DATABASE first_schema"
  psql -Xq "$NIGHTJAR_DB dbname=first_schema" -f "$source_root"/harness/store/migrations/0001_*.sql \
    -c "CREATE TABLE migration (version integer PRIMARY KEY, applied timestamptz DEFAULT now())" \
    -c "INSERT INTO migration VALUES (1); INSERT INTO compiler VALUES ('old')"
  pg_dump --format=custom --file old.dump "$NIGHTJAR_DB dbname=first_schema"
  nj 0 db restore old.dump --replace
  expect_equal "$(sql "SELECT name, (SELECT count(*) FROM every_sample) FROM compiler")" "old|0"
}

# LNT's own samples, if they lie beside the checkout, against what LNT stored of them.
test_lnt_samples() {
  local data=$source_root/../shared/data/lnt file suite accepted machine order tests values test metric spot
  [[ -d $data ]] || return 0
  serve
  http 201 "$url/api/db_default/v4/my_suite/schema" --data-binary "@$data/schemas/my_suite.yaml"
  while IFS=$'\t' read -r file suite accepted machine order tests values test metric spot _; do
    rest=$url/api/db_default/v4/$suite
    http "$([[ $accepted == yes ]] && echo 200 || echo 400)" "$url/v4/$suite/submitRun" \
      --data-urlencode "input_data@$data/$file"
    [[ $accepted == yes ]] || continue
    http 200 "$rest/runs/$(jq .run_id out)"
    expect_equal "$(jq -c --arg test "$test" --arg metric "$metric" --argjson spot "${spot/#-/[]}" '[
      .machine.name, .run.llvm_project_revision, ([.tests[].name] | unique | length),
      ([.tests[] | del(.id, .run_id, .name)[] | values] | length),
      [.tests[] | select(.name == $test)[$metric] | values] == $spot]' out)" \
      "[\"$machine\",\"$order\",$tests,$values,true]"
    http 200 -X DELETE "$rest/machines/${machine// /%20}"
  done < <(grep ^reports/ "$data/expected.tsv")
}

run_tests "$@"
