#!/usr/bin/env bash
# The API behind the dashboard, the work queue and the report. Every exchange is also held against
# the OpenAPI file that the server hands out.
# shellcheck source=cli/test/server_lib.sh
source "$(dirname "$0")/server_lib.sh"

exchanges=0

# api STATUS ROUTE [BODY [CURL_ARGUMENT...]]: a GET, or with a body a POST.
api() {
  local method=GET post=()
  if (($# > 2)); then method=POST post=(--data-binary "$3" "${@:4}"); fi
  http "$1" -g "$url/api/v1/$2" "${post[@]}"
  mkdir -p exchanges
  exchanges=$((exchanges + 1))
  printf '%s\n' "$method" "$2" "$1" "$(sed -n 's/^Content-Type: \(.*\)\r/\1/p' headers)" "${3:-}" \
    >"exchanges/$exchanges.request"
  cp out "exchanges/$exchanges.reply"
}

# conforms [--all]
conforms() {
  api 200 openapi.yaml
  /usr/bin/python3 "$source_root/dashboards/test/check_openapi.py" out exchanges "$@"
}

# series_request TEST GOOD BAD
series_request() {
  printf '{"source": "n1", "test": "%s", "metric": "run.instructions", "good": "%s", "bad": "%s"}' "$@"
}

has_rows() { [[ $(sql "SELECT count(*) FROM $1") == "$2" ]]; }
shows() { api 200 "$1" && [[ $(jq -rc "$2" out) == "$3" ]]; }

test_from_a_red_night_through_the_queue_to_the_revert() {
  new_repo
  git -C repo remote add origin git@github.com:some/cc.git
  new_suite one two
  new_config native "" 'env = { GATE = "'"$PWD"'/gate" }'
  # shellcheck disable=SC2016
  echo 'while [ -e "$GATE" ]; do sleep 0.05; done' >>repo/build.sh
  commit "Wait at the gate"
  nj 0 nightly
  local first culprit worker route
  first=$(tip)
  harmless 2
  commit '<b>Loop</b> "more" {{data}}' src/flags.d/slow -DSLOW_ONE
  culprit=$(tip)
  harmless 2
  nj 1 nightly --no-bisect
  serve

  api 200 overview
  expect_json '.sources[] | [.name, .last.order, .last.tests, .overdue, .open, [.trends[].metric]]' \
    "[\"job\",\"$(tip)\",2,false,1,[\"run.instructions\",\"compile.time\",\"size.text\"]]"
  expect_json '.regressions[] | [.verdict, .candidates, .worst.test, .revert]' '["pending",5,"suite/one",null]'
  api 200 "comparison?after=n1@&significant=true"
  expect_json '[.before.order, .insignificant, .rows[].test, .commits_total, .range_url]' \
    "[\"$first\",1,\"suite/one\",5,\"https://github.com/some/cc/compare/$first...$(tip)\"]"
  api 200 "comparison/test?before=n1@${first:0:8}&after=n1@&test=suite/one"
  expect_json '[.files[].name, (.functions[0] | .after - .before > 20000)]' '["one.c",true]'
  api 200 "search?q=loop+MORE"
  expect_json '[.runs[].order]' "[\"$(tip)\"]"

  api 400 queue '{"regression": 1, "command": "touch ran"}'
  api 409 queue '{"regression": 1, "action": "revert"}'
  api 404 queue '{"regression": 99999999999}'
  api 202 queue '{"regression": 1}'
  api 200 queue/1/cancel ""
  api 409 queue/1/cancel ""
  api 202 queue '{"regression": 1, "by": "Ada"}'
  api 202 queue "$(series_request suite/one "$first" "$(tip)")"
  expect_json '[.id, .state, .who]' '[2,"waiting","Ada"]'

  # A worker that dies in a build leaves the request waiting, and the next goes on.
  touch gate
  nightjar work >worked 2>&1 &
  worker=$!
  wait_for shows regressions/1 '[.bisecting, .request.state, (.bisections[0] | .running, .length,
    (.probes | length), .probing != null)]' '[true,"running",true,6,2,true]'
  api 400 regressions/1/triage '{"action": "merge", "into": 1}'
  expect_in out busy
  kill -KILL "$worker"
  wait "$worker" 2>/dev/null || true
  wait_for shows regressions/1 '[.bisecting, .request.state, .bisections[0].running]' '[false,"waiting",false]'
  rm gate
  nj 0 work --json
  expect_json '.requests[] | [.id, .state]' '[2,"done"]'

  api 200 regressions/1
  expect_json '[.culprit.revision, .culprit.subject, .culprit.url, .revert.verified, .revert.cures[].test]' \
    "[\"$culprit\",\"<b>Loop</b> \\\"more\\\" {{data}}\",\"https://github.com/some/cc/commit/$culprit\",true,\"suite/one\"]"
  expect_json '[.bisections[0].probes[] | (.position >= 3) == (.side == "bad")] | unique' '[true]'
  expect_json '.explanations[0].test' suite/one
  local words
  read -ra words < <(jq -r .reproduce out)
  nj 1 "${words[@]:1}"
  api 200 regressions/1/graph
  expect_json '[.series[].changes[] | [.order, .regression]]' "[[\"$culprit\",1]]"
  api 200 "heatmap?source=n1"
  expect_json '[.rows[].state]' '[["same","worse"],["same","same"]]'
  api 200 regressions/1/triage '{"action": "link", "bug": "PR 7", "note": "seen"}'
  expect_json '[.bugs, .triage[].note]' '[["PR 7"],"seen"]'
  api 400 regressions/1/triage '{"action": "reopen"}'

  nj 0 report --html page.html
  expect_in page.html '\u003cb>Loop\u003c/b>'
  expect_in page.html '&lt;b&gt;Loop&lt;/b&gt; "more" {{data}}'
  expect_not_in page.html '<b>Loop'
  nj 0 report
  expect_in out "job: 2 tests, all passing"

  for route in overview? sources? sources/n1? sources/n1/runs?q=tidy\& sources/n1/tests? \
    series?source=n1\& "compare?before=n1&after=n1@&" graph?source=n1\& comparison?after=n1@\& \
    "comparison/test?after=n1@&test=suite/one&" heatmap?source=n1\& runs/n1? regressions? \
    regressions/1? regressions/1/graph? bisections/1? queue? search?q=one\&; do
    api 200 "${route}format=json"
    api 200 "${route}format=csv"
    (($(wc -l <out) > 1)) || fail "$route has no rows"
  done
  api 200 server

  # The night carries out requests too, here one for a series that nothing had flagged.
  api 200 regressions/1/patch
  git -C repo am -q "$PWD/out"
  api 202 queue "$(series_request suite/two "$first" "$culprit")"
  nj 0 nightly
  api 200 queue
  expect_json '.items[0] | [.state, (.note | contains("no worse"))]' '["done",true]'
  api 200 overview
  expect_json '[.regressions_total, .fixed[].id]' '[0,1]'

  commit "Break the build" src/broken x
  nj 1 nightly --no-bisect
  sql "UPDATE night SET finished = finished - interval '30 hours'"
  api 200 overview
  expect_json '[(.sources[] | .build_failed, .overdue), .regressions[].severity]' '[true,true,"failure"]'
  api 200 runs/n1@
  expect_json '[.results[0].status, (.logs[0].text | contains("stops the build")), (.logs | length)]' \
    '["unbuildable",true,2]'
  api 200 regressions/2/graph
  expect_json '.series[0].failed[-1]' true

  # A retired job is watched again from its next night.
  api 200 sources/n1/retire ""
  expect_json '[.retired, .overdue, .due, .open]' '[true,false,null,1]'
  api 200 sources/n1/unretire ""
  expect_json '[.retired, .overdue]' '[false,true]'
  nj 0 retire job
  http 200 "$url/metrics"
  expect_in out 'nightjar_night_failed{source="n1",name="job",group="mine"} 0'
  nj 0 nightly --no-bisect
  api 200 sources/n1/status
  expect_json .retired false
  conforms --all
}

test_two_compilers_and_a_change_that_no_night_saw() {
  new_repo
  new_suite one
  new_config
  local first culprit
  first=$(tip)
  nj 0 run
  harmless 1
  add_flag SLOW_ONE
  culprit=$(tip)
  harmless 1
  printf '%s\n' '[compiler.other]' 'revisions = [{ name = "1", cc = "tcc" }]' '[[job]]' 'name = "tcc"' \
    'compiler = "other"' 'target = "native"' 'suites = ["./suite"]' >>nightjar.toml
  nj 0 run
  serve
  api 200 "comparison?before=n2@&after=n1@"
  expect_json '[.before.source.name, (.rows[] | .test, .significant, .worse)]' '["tcc","suite/one",true,true]'
  api 400 queue "$(series_request suite/one "$(tip)" "$first")"
  api 404 queue "$(series_request 'x; touch ran' "$first" "$(tip)")"
  api 202 queue "$(series_request suite/one "$first" "$(tip)")"
  nj 0 work
  expect_in out "the culprit is ${culprit:0:10}; its revert is verified"
  api 200 queue
  expect_json '[.items[].regression, .bisections[].regression, .worker]' '[1,1,false]'

  # A search without a regression keeps its own verdict.
  nj 0 bisect --repo repo --good "$first" --bad main --script '! test -e src/flags.d/SLOW_ONE' --json
  api 200 "bisections/$(jq '.bisections[0]' out)"
  expect_json '[.culprits, (.report | contains("Add SLOW_ONE"))]' "[[\"$culprit\"],true]"

  # An imported order that is a commit gets its subject.
  report box "${first:0:12}" | submit 200
  report box "$(tip)" | submit 200
  wait_for shows "graph?source=1&test=t" '.series[0].subject' '["Start","Tidy up"]'
  api 200 "comparison?after=1@"
  expect_json '[.commits[].subject]' '["Tidy up","Add SLOW_ONE","Tidy up"]'
}

test_a_worker_that_follows() {
  first_night
  add_flag SLOW_ONE
  harmless 1
  nj 1 nightly --no-bisect
  serve
  nightjar work --follow >worked 2>complaints &
  worker=$!
  trap 'kill "$pid" "$worker" 2>/dev/null || true; wait' EXIT
  wait_for shows queue .worker true

  # It outlives a broken config, and takes up the mended one.
  cp nightjar.toml mended
  echo "[oops" >>nightjar.toml
  wait_for grep -q "until the config is mended" complaints
  api 202 queue '{"regression": 1}'
  mv mended nightjar.toml
  wait_for grep -q "Request 1 done: the culprit is $(git -C repo rev-parse --short=10 HEAD^)" worked

  # While it waits for more, a night can run.
  nj 0 nightly
  expect_not_in err waiting
  kill -TERM "$worker"
  wait "$worker" 2>/dev/null || expect_equal $? 143
  wait_for shows queue .worker false
}

test_retiring_machines() {
  serve
  local old='"start_time": "2020-01-01 00:00:00"'
  report old 1 "" "" "$old" | submit 200
  report twin 1 "" '"os": "a"' "$old" | submit 200
  report twin 2 "" '"os": "b"' | submit 200 select_machine=split
  report ahead 1 "" "" '"start_time": "2099-01-01 00:00:00"' | submit 200
  nj 2 retire
  nj 2 retire old twin
  expect_in err "one of the ids 2 (nts), 3 (nts)"
  nj 2 retire odl
  expect_in err '"odl"'
  api 200 overview
  expect_json '[.sources[] | select(.overdue) | .id]' '["1","2"]'
  nj 0 retire --idle 30 4 --json
  expect_json '[.sources[].id]' '["4","1","2"]'

  # A run of the past does not bring a machine back, and one of today does.
  report old 2 "" "" "$old" | submit 200
  api 200 overview
  expect_json '[.sources[] | select(.overdue or (.retired | not)) | .id]' '["3"]'
  sleep 1 # A run without a time of its own is stamped in whole seconds.
  report old 3 | submit 200
  nj 0 retire --undo 2
  api 200 overview
  expect_json '[.sources[] | select(.retired) | .id]' '["4"]'

  local order
  for order in 1 2 3 4 5 6 7 8; do
    report new $order "{\"name\": \"t\", \"compile_time\": $((order == 8 ? 20 : 10)).0$((order % 3))}" | submit 200
  done
  api 200 sources/5/status
  expect_json '[.open, .provisional]' '[1,1]'
  conforms
}

test_a_long_imported_history() {
  python3 "$source_root/dashboards/test/long_history.py" >history.csv
  nj 0 import history.csv
  serve
  wait_for has_rows history_block 4

  api 200 "graph?source=1&test=step&test=spike&test=&points=20"
  expect_json '[.series[] | .total == 300 and (.x | length) < 60] | all' true
  expect_json '.series[0] | [(.order | index("120") - index("119")), .changes[].order, .noise < 0.01]' '[1,"120",true]'
  expect_json '.series[1] | .order[.value | index(max):][:2]' '["77","78"]'
  expect_json '.series[2].value | max / min < 1.15' true
  api 200 "graph?source=1&test=step&from=99&to=200"
  jq -c '.series[0].value[:100]' out >from_strips
  api 200 "graph?source=1&test=step&from=99&to=198"
  expect_json '.series[0] | .low == .value' true
  expect_json '.series[0].value' "$(<from_strips)"

  api 200 "comparison?before=1@100&after=1@150&significant=true"
  expect_json '[.insignificant, (.rows[] | .test, .low > 0.08, .high < 0.12)]' '[4,"step",true,true]'
  api 200 "comparison?after=1@&sort=-test&limit=2&offset=1"
  expect_json '[.total, .rows[].test, (.failures[] | .test, .before, .after)]' '[5,"step","spike","fails","pass","fail"]'
  api 200 "heatmap?source=1&last=3&limit=1"
  expect_json '.rows[] | [.test, .state]' '["fails",["same","same","failed"]]'
  api 200 "sources/1/tests?format=csv"
  expect_in out "'=1+1"
  api 200 overview
  expect_json '[(.sources[] | .overdue, .last.failures), .regressions[0].worst.test]' '[true,1,"step"]'
  local step
  step=$(jq '.regressions[0].id' out)
  api 200 "regressions/$step"
  expect_json '[.severity, .candidates[].revision]' '["major","120"]'
  api 200 "regressions/$step/triage" '{"action": "accept"}'
  api 200 "regressions?state=closed&source=1"
  expect_json "[.regressions[] | select(.id == $step) | .state]" '["accepted"]'

  # What was derived from a run that is replaced or deleted is not shown.
  report box 50 '{"name": "step", "execution_time": 7}' | submit 200 merge=replace
  http 200 -X DELETE "$rest/runs/60"
  api 200 "graph?source=1&test=step&test=&points=300"
  expect_json '.series[0] | [.total, .value[49]]' '[299,7]'
  expect_json '.series[1].value | .[49] / .[48] > 1.3' true

  local route
  for route in "graph?source=1&metric=none" "graph?source=1&from=x" "graph?source=1&test=a&test=b&metric=&metric=&metric=" \
    "comparison?after=1@&sort=size" "overview?format=xml" "overview?limit=-1" "regressions?state=odd" heatmap; do
    api 400 "$route"
  done
  for route in runs/1@999 runs/x "comparison?after=1@1" regressions/99999999999 bisections/x \
    "heatmap?source=n99999999999" "regressions/$step/patch"; do
    api 404 "$route"
  done
  api 200 "search?q=%25%5C%FF%00'"
  conforms
}

test_delivery_and_a_proxy_with_a_prefix() {
  nj 0 token add bot --json
  local token script
  token=$(jq -r .token out)
  serve --url https://perf.example/tools/nj
  http 200 "$url/"
  expect_in out "To submit a report"
  http 200 "$url/tools/nj/" -H "Accept: text/html" --compressed
  expect_in headers "Content-Security-Policy: default-src 'none'; script-src 'self';"
  script=$(grep -o 'assets/[^"]*\.js' out | head -n 1)
  http 200 "$url/tools/nj/$script" --compressed
  expect_in headers immutable
  expect_in headers "Content-Encoding: gzip"
  http 302 "$url/tools/nj?q=1"
  expect_in headers "Location: nj/?q=1"
  http 200 "$url/api/v1/openapi.yaml" --compressed
  expect_in headers "Content-Encoding: gzip"
  cmp out "$source_root/dashboards/openapi.yaml"
  http 304 "$url/api/v1/openapi.yaml" -H "If-None-Match: $(sed -n 's/^ETag: \(.*\)\r/\1/p' headers)"

  local order
  for order in 1 2; do
    report 'a \"box\"' $order "{\"name\": \"t\", \"code_size\": ${order}00}" |
      http 200 "$url/tools/nj/submitRun?token=$token" --data-urlencode input_data@-
  done
  http 302 "$url/db_default/v4/nts/2" -H "Accept: text/html"
  expect_in headers "Location: https://perf.example/tools/nj/run?id=2"
  api 401 queue '{"regression": 1}'
  api 401 regressions/1/triage '{"action": "ignore"}'
  api 403 queue '{"regression": 1}' -H "AuthToken: $token" -H "Origin: https://other.example"
  api 202 queue '{"regression": 1, "by": "Ada"}' -H "AuthToken: $token" -H "Origin: https://perf.example"
  expect_json .who "Ada (token bot)"
  new_repo
  new_suite one
  new_config
  nj 0 work
  api 200 queue
  expect_json '.items[] | [.state, (.note | contains("machines = "))]' '["waiting",true]'

  http 200 "$url/healthz" -H "Host: 10.0.0.7"
  http 200 "$url/tools/nj/metrics"
  expect_in out 'nightjar_open_regressions{source="1",name="a \"box\"",group="nts"} 1'
  expect_in out 'nightjar_http_requests_total{route="/submitRun",status="200"} 2'
  expect_in out 'nightjar_queue_requests{state="waiting"} 1'
  conforms
  psql -Xq "$NIGHTJAR_DB dbname=postgres" -c "ALTER DATABASE ${FUNCNAME[0]} ALLOW_CONNECTIONS false" \
    -c "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '${FUNCNAME[0]}'" >out
  http 503 "$url/healthz"
}

run_tests "$@"
