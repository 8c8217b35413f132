# shellcheck shell=bash
# For the tests that talk to `nightjar serve`.
# shellcheck source=cli/test/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# serve [OPTION...]: starts a server, and sets `url`, `rest` and `pid`.
serve() {
  : >listening
  nightjar serve --listen 127.0.0.1:0 --json "$@" >listening 2>err &
  pid=$!
  trap 'kill "$pid" 2>/dev/null || true; wait' EXIT
  wait_for test -s listening
  url=$(jq -r .url listening)
  rest=$url/api/db_default/v4/nts
}

stop() {
  kill -TERM "$pid"
  wait "$pid" || fail "the server ended with $?"
}

# http STATUS CURL_ARGUMENT...: the reply goes to the file `out`.
http() {
  local expected=$1 status
  shift
  status=$(curl -sS --noproxy '*' -o out -D headers -w '%{http_code}' "$@")
  [[ $status == "$expected" ]] || fail "curl $* gave $status, not $expected"
}

# report MACHINE ORDER [TESTS [MACHINE_KEYS [RUN_KEYS]]]
report() {
  local usual='{"name": "t", "compile_time": 1}'
  printf '{"format_version": "2", "machine": {"name": "%s"%s},
    "run": {"llvm_project_revision": "%s"%s}, "tests": [%s]}' \
    "$1" "${4:+, $4}" "$2" "${5:+, $5}" "${3:-$usual}"
}

# submit STATUS [FIELD=VALUE...] <REPORT: as `lnt submit` does.
submit() {
  local expected=$1 field fields=()
  shift
  for field; do fields+=(--data "$field"); done
  http "$expected" "$url/db_default/v4/nts/submitRun" --data-urlencode input_data@- "${fields[@]}"
}
