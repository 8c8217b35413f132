#!/usr/bin/env bash
# Targets that are reached over ssh, against a real sshd on loopback.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

port=$(free_port)
keys=$sandbox/keys

start_sshd() {
  mkdir "$keys"
  for key in host user other; do ssh-keygen -q -t ed25519 -N '' -f "$keys/$key"; done
  echo "[127.0.0.1]:$port $(cat "$keys/host.pub")" >"$keys/known"
  echo "[127.0.0.1]:$port $(cat "$keys/other.pub")" >"$keys/wrong"
  # A home of its own keeps the account's start-up files out.
  cat >"$keys/sshd_config" <<END
ListenAddress 127.0.0.1:$port
HostKey $keys/host
AuthorizedKeysFile $keys/user.pub
KexAlgorithms curve25519-sha256
SetEnv HOME=$keys
PidFile none
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
END
  if ((EUID == 0)); then mkdir -p /run/sshd; fi
  /usr/sbin/sshd -D -f "$keys/sshd_config" -E "$keys/log" &
  sshd=$!
  trap 'kill "$sshd"; wait; cleanup' EXIT
  wait_for grep -qs 'Server listening' "$keys/log"
}

# board_config LINE...: the usual config on a board, with these lines in its table.
board_config() {
  new_config board
  printf '%s\n' '[target.board]' "ssh = \"$(id -un)@127.0.0.1\"" "port = $port" \
    "identity = \"$keys/${identity:-user}\"" "known_hosts = \"${known:-$keys/known}\"" \
    'ssh_options = ["IdentitiesOnly=yes", "IdentityAgent=none"]' "folder = \"$PWD/on the board\"" \
    "$@" >>nightjar.toml
}

connections() { grep -c 'Accepted publickey' "$keys/log" || true; }
stamps() { stat -c '%n %i' "on the board"/nightjar/files/*; }

test_night_on_a_board() {
  new_repo
  new_suite one
  board_config 'like = "native"'
  local before culprit
  before=$(connections)
  nj 0 nightly --json
  expect_equal "$(connections)" $((before + 1))
  expect_json '.comparisons[0].results[0] | [.status, (.methods["run.time"] | test("^on \\d+ x .*: wall clock$"))]' \
    '["pass",true]'
  harmless 1
  add_flag WRONG_ONE
  culprit=$(tip)
  harmless 1
  nj 1 nightly --json
  expect_json '[.regressions[] | .culprit, .changes[0].after, .revert.verified]' "[\"$culprit\",\"wrong-output\",true]"
  expect_json '.regressions[0].explanations[0].steps[] | select(.name == "reproducer") | .done' true
  expect_json '.comparisons[0].results[0].metrics | has("run.instructions")' true
  no_process_named "^ssh .*-p$port" || fail "the connection is still open"
}

# one_program SOURCE [MANIFEST_LINE...]
one_program() {
  mkdir -p suite
  printf '#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n%s\n' "$1" >suite/p.c
  printf '%s\n' '[[program]]' 'name = "p"' 'sources = ["p.c"]' "${@:2}" >suite/suite.toml
}

test_files_are_copied_once_and_checked() {
  new_repo
  one_program 'int main(int n, char** v) { printf("%s|%s|%c%c\n", v[1], v[2], getchar(), fgetc(fopen(v[2], "r"))); }' \
    "args = [\"it's \$(touch x) *\", \"d/a b\"]" 'stdin = "in"' 'expect = "expected"'
  mkdir suite/d
  echo A >"suite/d/a b"
  echo I >suite/in
  echo "it's \$(touch x) *|d/a b|IA" >suite/expected
  board_config
  nj 0 run --json
  expect_json '.results[0] | [.status, (.metrics | has("run.instructions"), .["run.memory"][0] > 1e5)]' '["pass",false,true]'
  stamps >first
  expect_equal "$(wc -l <first)" 3
  nj 0 run
  stamps | cmp - first
  for file in "on the board"/nightjar/files/*; do echo rot >"$file"; done
  nj 0 run --json
  expect_json '.results[0].status' pass
  echo J >suite/in
  board_config 'max_size = 1'
  nj 0 run
  expect_equal "$(stamps | wc -l)" 3
}

test_endings_on_the_board() {
  new_repo
  board_config
  local body status
  while IFS='|' read -r body status; do
    one_program "int main() { $body }" 'timeout = 1' 'max_output = 1000'
    nj 0 run --json
    expect_json '.results[0].status' "$status"
  done <<END
return 255;|wrong-exit
abort();|crash
execl("/bin/sleep", "sleep", "1$$", NULL);|timeout
for (;;) puts("more");|output-limit
END
  no_process_named "^sleep 1$$" || fail "the program still runs"
}

test_dropped_connection_is_no_failed_test() {
  new_repo
  one_program "int main() { if (!unlink(\"$PWD/trap\")) execl(\"/bin/sleep\", \"sleep\", \"1$$\", NULL); }"
  board_config
  touch trap
  nightjar run --json >out 2>err &
  local night=$!
  wait_for test ! -e trap
  pgrep -P "$sshd" | xargs kill -KILL
  wait "$night" || fail "the run ended with $?"
  expect_in err "trying again"
  expect_equal "$(sql "SELECT status FROM result")" pass
  no_process_named "^sleep 1$$" || fail "the program still runs"

  # An ssh of the user's own is no different.
  new_config own
  printf '[target.own]\nrun = "ssh -F /dev/null -p %s 127.0.0.1"\n' "$(free_port)" >>nightjar.toml
  nj 3 run
  expect_in err "lost its connection"
}

test_one_measurement_at_a_time() {
  new_repo
  one_program "int main() { if (mkdir(\"$PWD/busy\", 0700)) return 1; usleep(300000); return rmdir(\"$PWD/busy\"); }"
  board_config
  sed -i 's/repeats = 1/repeats = 3/' nightjar.toml
  NIGHTJAR_HOME=$PWD/other nightjar run >/dev/null 2>&1 &
  nj 0 run
  wait $!
  expect_equal "$(sql "SELECT status, count(*) FROM result GROUP BY 1")" "pass|2"
  expect_equal "$(sql "SELECT count(*) FROM every_sample WHERE metric = 'run.time' AND value >= 0.3")" 6
}

test_host_keys_and_credentials_are_checked() {
  new_repo
  new_suite one
  : >empty
  local file
  for file in "$keys/wrong" "$PWD/empty"; do
    known=$file board_config
    sed -i 's/"IdentitiesOnly=yes"/"StrictHostKeyChecking=no"/' nightjar.toml
    nj 3 run
    expect_in err "host key of"
  done
  identity=other board_config
  nj 3 doctor
  expect_in out "does not let us in"
  board_config 'run = "taskset -c 9999"'
  nj 3 run
  expect_in err "cannot start a program"
  expect_equal "$(sql "SELECT count(*) FROM result")" 0
}

start_sshd
run_tests "$@"
