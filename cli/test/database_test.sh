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

# contents [DATABASE]: every table's rows and every sequence's place.
contents() {
  pg_dump --data-only --inserts "${1:-$(nightjar db url)}" 2>/dev/null | grep -av '^\\\(un\)\?restrict' | LC_ALL=C sort
}

test_dump_and_restore() {
  "$source_root/cli/test/schemas/fill"
  nj 0 regressions --json
  mv out before
  contents >whole
  nj 0 db dump nights.dump
  nj 2 db restore nights.dump
  expect_in err --replace
  nj 2 db restore nightjar.toml --replace
  head -c 5000 nights.dump >cut.dump
  nj 2 db restore cut.dump --replace
  expect_in err "end of file"
  unset NIGHTJAR_DB
  nj 0 db restore nights.dump
  contents | cmp - whole
  nj 0 regressions --json
  cmp before out
  nj 0 nightly
}

# Each column of each table that the old schema had keeps all its values.
test_every_released_schema_opens_whole() {
  local dump name old
  for dump in "$source_root"/cli/test/schemas/*.sql; do
    name=schema_$(basename "$dump" .sql)
    sql "CREATE DATABASE $name"
    old="$NIGHTJAR_DB dbname=$name"
    psql -Xq -v ON_ERROR_STOP=1 -f "$dump" "$old" >/dev/null
    psql -XAt "$old" >queries <<'END'
SELECT format('SELECT %L, %s FROM %I ORDER BY (%2$s)::text;', table_name, string_agg(quote_ident(column_name), ', '), table_name)
FROM information_schema.columns JOIN pg_tables ON tablename = table_name
WHERE table_schema = 'public' AND table_name <> 'migration' GROUP BY table_name ORDER BY table_name
END
    psql -XAt -v ON_ERROR_STOP=1 -f queries "$old" >before
    pg_dump --format=custom --file old.dump "$old"
    NIGHTJAR_DB=$old nj 0 regressions --json
    expect_json '[.regressions[] | select(.compiler == "mine") | .revert.verified]' '[true,true]'
    psql -XAt -v ON_ERROR_STOP=1 -f queries "$old" | cmp - before
    nj 0 db restore old.dump --replace
    psql -XAt -v ON_ERROR_STOP=1 -f queries "$NIGHTJAR_DB" | cmp - before
    nj 0 report --html report.html
  done
  expect_equal "$(basename "$dump" .sql)" "$(sql "SELECT to_char(max(version), 'FM0000') FROM migration")"
}

test_migrations_at_once_are_applied_once() {
  local processes=() process
  for process in 1 2 3 4; do
    nightjar db migrate >/dev/null &
    processes+=($!)
  done
  for process in "${processes[@]}"; do wait "$process"; done
  expect_equal "$(sql "SELECT count(DISTINCT applied) FROM migration")" 1
}

test_logs_and_downloads_stay_within_their_limits() {
  new_repo
  echo 'seq 10000' >>repo/build.sh
  commit "Say much"
  new_suite one
  new_config
  printf '[cache]\nmax_log_size = "120 kB"\nmax_source_size = "1 kB"\n' >>nightjar.toml
  mkdir -p state/sources/{stale,recent,newest}
  seq 1000 | tee state/sources/{stale,recent,newest}/file >/dev/null
  touch -d '3 days ago' state/sources/stale
  touch -d '1 hour ago' state/sources/recent
  for _ in 1 2 3; do
    harmless 1
    nj 0 run
  done
  expect_equal "$(find state/compilers/*/logs -type f | wc -l)" 2
  expect_equal "$(cd state/sources && echo *)" "newest recent"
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
