#!/usr/bin/env bash
# The private server, NIGHTJAR_DB, and what is stored.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

test_private_server_has_no_port_and_survives_a_kill() {
  unset NIGHTJAR_DB
  chmod 700 .
  nj 0 db status --json
  expect_json .running false
  first_night
  expect_equal "$(sql 'SHOW listen_addresses')" ""
  expect_equal "$(stat -c %a state/postgres)" 700
  kill -KILL "$(head -n 1 state/postgres/data/postmaster.pid)"
  PGHOSTADDR=127.0.0.1 PGUSER=other nj 0 nightly
  expect_in out "nothing new"
  nj 0 db stop
  test ! -e state/postgres/data/postmaster.pid
  nj 0 db stop
}

test_lock_files_from_before_a_restart_do_not_block_the_server() {
  unset NIGHTJAR_DB
  nj 0 db start
  cp -p state/postgres/data/postmaster.pid saved
  nj 0 db stop
  local owner other
  owner=$(stat -c %u state/postgres)
  setpriv --reuid="$owner" sleep 60 &
  other=$!
  sed -i "1s/.*/$other/" saved
  cp -p saved state/postgres/data/postmaster.pid
  : >state/postgres/.s.PGSQL.5432.lock
  nj 0 db start
  kill "$other"
}

test_ordinary_user_runs_a_night() {
  unset NIGHTJAR_DB
  local as_user=() built
  built=$(dirname "$(command -v nightjar)")/..
  new_suite one
  printf 'compiler.it.revisions = [{ name = "1", cc = "tcc" }]\n[[job]]\ncompiler = "it"\nsuites = ["./suite"]\n' >nightjar.toml
  mkdir installed
  cp -r "$built/bin" "$built/libexec" installed
  if ((EUID == 0)); then
    chmod 711 "$sandbox"
    as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    chown -R 65534:65534 .
  fi
  local status=0
  "${as_user[@]}" installed/bin/nightjar nightly --json >out 2>err || status=$?
  "${as_user[@]}" installed/bin/nightjar db stop >/dev/null
  expect_equal "$status" 0
  expect_json '.comparisons[0].results[0].status' pass
}

test_revisions_methods_and_hashes_are_stored() {
  new_repo
  new_suite one
  new_config
  git -C repo commit -q --allow-empty -m "Second" --date "2024-05-06T07:08:09Z"
  nj 0 run
  expect_equal "$(sql "SELECT name, position, author, date AT TIME ZONE 'UTC', subject FROM revision")" \
    "$(tip)|2|Test Author <author@example.org>|2024-05-06 07:08:09|Second"
  expect_equal "$(sql "SELECT count(*) FROM series JOIN sample ON id = series_id WHERE method <> ''")" 6
  expect_equal "$(sql "SELECT length(executable_hash), length(object_hash), source, seconds > 0
    FROM result JOIN file_result USING (run_id, test)")" "32|32|one.c|t"
}

test_run_is_stored_whole_or_not_at_all() {
  first_night one two
  sql "ALTER TABLE result ADD CHECK (test <> 'suite/two') NOT VALID"
  nj 3 run
  expect_equal "$(sql "SELECT (SELECT count(*) FROM run), (SELECT count(*) FROM result)")" "1|2"
}

test_dump_and_restore() {
  first_night
  add_flag SLOW_ONE
  nj 1 nightly
  nj 0 regressions --json
  mv out before
  nj 0 db dump nights.dump
  nj 2 db restore nights.dump
  expect_in err --replace
  nj 2 db restore nightjar.toml --replace
  unset NIGHTJAR_DB
  nj 0 db restore nights.dump
  nj 0 regressions --json
  cmp before out
  nj 0 nightly
}

test_unusable_databases_are_refused() {
  nj 0 db migrate
  sql "INSERT INTO migration VALUES (999)"
  nj 3 regressions
  expect_in err "upgrade Nightjar"
  NIGHTJAR_DB="host=$PWD password=sesame" nj 3 regressions
  expect_in err "cannot connect"
  NIGHTJAR_DB="postgresql://me:sesame@[oops" nj 2 regressions
  expect_not_in err sesame
}

run_tests "$@"
