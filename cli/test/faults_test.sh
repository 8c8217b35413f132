#!/usr/bin/env bash
# Programs that misbehave, missing tools, kills, and two nights at once.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

test_misbehaving_programs_are_stopped_and_named() {
  mkdir suite
  local marker="nj$$x$RANDOM" name body
  while IFS='|' read -r name body; do
    printf '#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <signal.h>\n#include <unistd.h>\n#include <sys/wait.h>\nint main(void) { %s }\n' \
      "$body" >"suite/$name.c"
    printf '[[program]]\nname = "%s"\nsources = ["%s.c"]\nargs = ["%s"]\nmax_memory = "100 MB"\nmax_output = "1 MB"\ntimeout = %s\n' \
      "$name" "$name" "$marker" "$([[ $name == timeout ]] && echo 0.5 || echo 30)" >>suite/suite.toml
  done <<'END'
timeout|signal(SIGTERM, SIG_IGN); fork(); for (;;) pause();
output-limit|for (;;) puts("flood flood flood flood");
memory-limit|for (int i = 0; i < 1000; i++) { char *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); } pause();
runaway-fork|for (int i = 0; i < 6; i++) fork(); for (;;) pause();
runaway-fork.daemon|if (fork() == 0) { setsid(); for (;;) pause(); } return 0;
crash|abort();
wrong-exit|return 1;
compile-error|nonsense
compile-error.link|void absent(void); absent();
pass|return 0;
pass.shared|char *volatile p = malloc(30 << 20); memset(p, 1, 30 << 20); for (int i = 0; i < 3; i++) fork(); usleep(200000); while (wait(0) > 0) {}
END
  cat >nightjar.toml <<'END'
compiler.it.revisions = [{ name = "only", cc = "clang-19" }]
job = [{ compiler = "it", suites = ["./suite"] }, { compiler = "it", target = "armv6", suites = ["./suite"] }]
measure = { repeats = 1, count_compiler = false }
END
  nj 0 run --json
  expect_json '.results | length' 22
  expect_json '[.results[] | select(.status != (.test | ltrimstr("suite/") | split(".")[0])) | [.job, .test, .status]]' '[]'
  no_process_named "$marker" || fail "a process was left behind"
}

test_compiler_that_crashes_or_hangs() {
  first_night
  sed -i 's/^\[measure\]/&\ncompile_timeout = 1/' nightjar.toml
  # shellcheck disable=SC2016
  commit "Crash" src/cc '#!/bin/sh
sh -c "kill -SEGV \$\$"'
  nj 1 nightly --json
  expect_json '.regressions[] | [.culprit, .changes[].after]' "[\"$(tip)\",\"compiler-crash\"]"
  commit "Hang" src/cc $'#!/bin/sh\nsleep 100'
  nj 0 run --json
  expect_json '.results[0].status' compile-timeout
}

test_missing_tools_name_their_packages() {
  new_suite one
  printf 'compiler.it.revisions = [{ name = "99", cc = "clang-99" }]\n[[job]]\ncompiler = "it"\ntarget = "armv6"\nsuites = ["./suite"]\n' >nightjar.toml
  nj 3 nightly
  expect_in err "Debian package clang-99"
  nj 3 doctor
  expect_in out "Debian package clang-99"

  sed -i 's/99/19/g' nightjar.toml
  nj 0 doctor
  mkdir bin
  ln -s "$(command -v nightjar)" "$(command -v clang-19)" "$(command -v tail)" bin
  PATH=$PWD/bin nj 3 run
  expect_in err "qemu-arm was not found; install the Debian package qemu-user"
  printf '#!/bin/sh\necho qemu-arm version 9.1.0\n' >bin/qemu-arm
  chmod +x bin/qemu-arm
  PATH=$PWD/bin nj 3 run
  expect_in err "needs 7.1 to 8.2"
}

test_tools_that_a_compiler_or_filter_misses_are_named() {
  new_repo
  new_suite one
  new_config
  echo 'filter = "clang-98 | cat"' >>suite/suite.toml
  nj 3 run
  expect_in err "Debian package clang-98"
  commit "Call another" src/cc $'#!/bin/sh\nexec clang-99'
  nj 0 run
  expect_in out "Debian package clang-99"
}

test_empty_executable_does_not_pass() {
  new_repo
  new_suite one
  new_config
  sed -i /^expect/d suite/suite.toml
  # shellcheck disable=SC2016
  commit "Write nothing" src/cc '#!/bin/sh
for last; do :; done; : >"$last"; chmod +x "$last"'
  nj 0 run --json
  expect_json '.results[0].status' crash
}

test_build_that_floods_its_log_is_stopped() {
  new_repo
  new_suite one
  new_config
  commit "Flood" build.sh 'yes | head -c 300000000; sleep 100'
  sed -i 's/^cc = .*/&\nincremental = false/' nightjar.toml
  nj 0 run
  expect_in out "stopped for writing too much"
}

test_damaged_checkout_spares_the_repository_around_it() {
  new_repo
  new_suite one
  new_config
  echo 'rm -r .git/refs' >>repo/build.sh
  commit "Tidy away too much"
  harmless 1
  export NIGHTJAR_HOME=$PWD/repo/.state
  echo "work in progress" >>repo/src/note-2
  nj 0 run
  nj 0 run --rev HEAD~1
  expect_equal "$(git -C repo symbolic-ref HEAD)" refs/heads/main
  expect_in repo/src/note-2 "work in progress"
}

test_damaged_clone_is_made_again() {
  first_night
  harmless 1
  rm -r state/clones/*/refs
  nj 0 nightly
  harmless 1
  find state/clones/*/objects -type f -delete
  nj 0 nightly
}

test_few_or_closed_descriptors() {
  new_repo
  new_suite p{1..30}
  new_config
  (
    ulimit -Sn 32
    nightjar run --json >out <&- 2>&-
  )
  expect_json '[.results[].status] | unique' '["pass"]'
}

test_optional_release_may_be_missing() {
  new_suite one
  cat >nightjar.toml <<'END'
compiler.it.revisions = [{ name = "1", cc = "tcc" }, { name = "99", cc = "clang-99", optional = true }]
job = [{ compiler = "it", suites = ["./suite"] }]
END
  nj 0 nightly --json
  expect_in err "Debian package clang-99"
  expect_json '.comparisons[] | [.after, .results[].status]' '["1","pass"]'
}

test_children_get_no_git_variables_or_password() {
  new_repo
  new_suite one
  echo "env >>'$PWD/seen'" >>repo/build.sh
  sed -i "2i env >>'$PWD/seen'" repo/src/cc
  commit "Show the environment"
  new_config
  echo "filter = \"env >>'$PWD/seen'; cat\"" >>suite/suite.toml
  GIT_DIR=/nowhere GIT_INDEX_FILE=/nowhere PGPASSWORD=sesame NIGHTJAR_DB="$NIGHTJAR_DB password=sesame" KEPT=yes \
    nj 0 nightly
  expect_in seen KEPT=yes
  expect_not_in seen GIT_
  expect_not_in seen sesame
}

test_killed_night_resumes() {
  new_repo
  new_suite one
  # The build that finds the file `fatal-build` at the count it names hangs there.
  echo "if [ \"\$(cat '$PWD/fatal-build')\" = \$(wc -l <'$PWD/builds') ]; then touch '$PWD/trapped'; sleep 1$$; fi" >>repo/build.sh
  commit "Set a trap"
  echo 0 >fatal-build
  new_config
  nj 0 nightly
  harmless 5
  add_flag SLOW_ONE
  local culprit signal night
  culprit=$(tip)
  harmless 6
  for signal in KILL TERM KILL; do
    echo $(($(wc -l <builds) + 2)) >fatal-build
    rm -f trapped
    nightjar nightly >out 2>err &
    night=$!
    wait_for test -e trapped
    kill "-$signal" "$night"
    wait "$night" 2>/dev/null && fail "the night was not ended"
    wait_for no_process_named "^sleep 1$$"
  done
  nj 1 nightly --json
  expect_json '[.regressions[] | .culprit, .revert.verified]' "[\"$culprit\",true]"
  expect_equal "$(sql "SELECT count(*) FROM run WHERE purpose = 'nightly'")" 2
  expect_equal "$(sql "SELECT count(*) - count(DISTINCT revision_id) FROM run WHERE purpose = 'revert'")" 0
  nj 0 nightly
}

test_nights_at_once_report_a_regression_once() {
  first_night
  harmless 2
  add_flag SLOW_ONE
  harmless 2
  local home nights=() night statuses=()
  for home in state state other-state; do
    NIGHTJAR_HOME=$PWD/$home nightjar nightly >/dev/null 2>>err &
    nights+=($!)
  done
  for night in "${nights[@]}"; do
    wait "$night" && statuses+=(0) || statuses+=($?)
  done
  expect_equal "$(printf '%s\n' "${statuses[@]}" | sort | xargs)" "0 0 1"
  expect_equal "$(sql "SELECT count(*) FROM regression")" 1
  expect_equal "$(sql "SELECT count(*) FROM run WHERE purpose = 'nightly'")" 2
}

test_spaces_accents_bom_and_crlf() {
  mkdir "mes données"
  cd "mes données"
  export NIGHTJAR_HOME="$PWD/état d'été"
  new_repo
  new_suite one
  sed -i "s|\"\${0%/\*}\"|\${0%/*}|" repo/src/cc
  sed -i 's/"//g' repo/build.sh
  commit "Leave PREFIX unquoted"
  new_config
  mv suite "ma suite"
  mv "ma suite/one.c" "ma suite/un é.c"
  sed -i 's|\./suite|./ma suite|; s|"one.c"|"un é.c"|; 1s/^/\xef\xbb\xbf/; s/$/\r/' nightjar.toml "ma suite/suite.toml"
  nj 0 nightly
  add_flag SLOW_ONE
  nj 1 nightly --json
  expect_json '.regressions[0] | [.changes[0].test, .revert.verified]' '["ma suite/one",true]'
}

test_bad_input_ends_with_status_2() {
  nj 2 nightly
  expect_in err "nightjar init"
  nj 2 nightyl
  expect_in err 'did you mean "nightly"'
  nj 2 bisect --repo . --god a --bad b
  expect_in err 'has no option --god; did you mean "--good"?'
  nj 2 db restore
  expect_in err 'nightjar db restore --help'
  nj 2 db
  expect_in err "needs one of start, stop"
  nj 2 explain first
  expect_in err '"first" is not a whole number'
  nj 0 help triage merge
  expect_in out "--into ID"
  nj 2
  nj 0 init
  nj 2 init
  nj 2 init --force --config .
  nj 0 doctor --json
  expect_json '[.checks[] | select(.name == "suite core") | .ok]' '[true]'
  nj 2 run --test core/ches --json
  expect_json .error 'there is no test "core/ches"; did you mean "core/chess"?'
  new_repo
  new_suite one
  new_config
  printf '[compiler.spare]\nrepo = "repo"\nbuild = "make"\ncc = "cc"\n' >>nightjar.toml
  nj 2 run --rev nothing
  expect_in err 'no [[job]] has compiler = "spare"'
  sed -i 's/"main"/"mian"/' nightjar.toml
  nj 2 nightly
  expect_in err "nightjar.toml:3: $PWD/repo has no branch \"mian\"; did you mean \"main\"?"
  sed -i 's/"repo"/"suite"/' nightjar.toml
  nj 2 nightly
  expect_in err "nightjar.toml:2: $PWD/suite is not a git repository"
  nj 2 db stpo
  expect_in err 'did you mean "stop"'
  nj 2 --json run
  expect_in err "options come after the command"
  nj 0 bisect --help
  expect_in out Examples:
}

run_tests "$@"
