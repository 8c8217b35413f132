# shellcheck shell=bash
# Shared by the end-to-end tests. A script defines functions named test_*, and ends with `run_tests`.
# Each function runs in a folder of its own with a database of its own, on one private server.
# To run some of them: bash cli/test/NAME_test.sh test_one test_two (with nightjar on PATH).
set -euo pipefail

source_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
sandbox=$(mktemp -d)
export source_root
unset NIGHTJAR_DB "${!GIT_@}"

cleanup() {
  local data
  while IFS= read -r -d '' data; do
    NIGHTJAR_HOME=${data%/postgres/data} nightjar db stop >/dev/null || true
  done < <(find "$sandbox" -maxdepth 6 -path '*/postgres/data' -print0)
  rm -rf "$sandbox"
}
trap cleanup EXIT

fail() {
  echo "FAILED: $*" >&2
  tail -n 40 out err >&2 2>/dev/null || true
  exit 1
}

# nj STATUS ARGUMENT...: runs nightjar into the files `out` and `err`, and checks its exit status.
nj() {
  local expected=$1 status=0
  shift
  nightjar "$@" >out 2>err || status=$?
  [[ $status == "$expected" ]] || fail "nightjar $* ended with $status, not $expected"
}

expect_equal() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }
expect_in() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }
expect_not_in() { ! grep -qF -- "$2" "$1" || fail "$1 has '$2'"; }
# expect_json FILTER VALUE: the jq filter gives this on the last command's output.
expect_json() { expect_equal "$(jq -rc "$1" out)" "$2"; }
sql() { psql -XAtq "$(nightjar db url)" -c "$1"; }

# wait_for COMMAND...: until it succeeds, for at most a minute.
wait_for() {
  local attempt
  for ((attempt = 0; attempt < 1200; attempt++)); do
    if "$@"; then return; fi
    sleep 0.05
  done
  fail "waited in vain for: $*"
}

no_process_named() { ! pgrep -f "$1" >/dev/null; }

free_port() {
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# A compiler with a history: repo/src/cc calls a real one with the flags in repo/src/flags.d/*.
# Commits add and remove flag files, so that any of them can be reverted by itself.
new_repo() {
  git init -q -b main repo
  git -C repo config user.name "Test Author"
  git -C repo config user.email author@example.org
  mkdir -p repo/src/flags.d
  cat >repo/src/cc <<END
#!/bin/sh
exec ${1:-tcc} "\$@" \$(cat "\${0%/*}"/../flags.d/*)
END
  cat >repo/build.sh <<END
set -e
echo built >>'$PWD/builds'
for blocker in src/broken*; do
  if [ -e "\$blocker" ]; then echo "error: \$blocker stops the build"; exit 1; fi
done
mkdir -p "\$PREFIX/bin"
cp src/cc "\$PREFIX/bin/cc"
cp -r src/flags.d "\$PREFIX/"
END
  chmod +x repo/src/cc
  : >builds
  commit "Start" src/flags.d/base "-DBASE"
}

# commit SUBJECT [FILE [CONTENT]]: writes the file, or removes it if there is no content.
commit() {
  if (($# == 2)); then
    git -C repo rm -q "$2"
  elif (($# == 3)); then
    mkdir -p "$(dirname "repo/$2")"
    echo "$3" >"repo/$2"
  fi
  git -C repo add -A
  git -C repo commit -q --allow-empty -m "$1"
}

add_flag() { commit "Add $1" "src/flags.d/$1" "${2:--D$1}"; }
tip() { git -C repo rev-parse HEAD; }

harmless() {
  local i
  for ((i = 0; i < $1; i++)); do
    commit "Tidy up" "src/note-$(git -C repo rev-list --count --all)" "note"
  done
}

# A suite of two programs. The flags -DSLOW_ONE, -DWRONG_TWO and so on change one of them.
new_suite() {
  local name upper
  mkdir -p suite
  : >suite/suite.toml
  for name in "${@:-one}"; do
    upper=${name^^}
    sed "s/NAME/$upper/g" "$source_root/cli/test/program.c" >"suite/$name.c"
    echo "sum 42" >"suite/$name.out"
    printf '[[program]]\nname = "%s"\nsources = ["%s.c"]\nexpect = "%s.out"\ntimeout = 5\n\n' \
      "$name" "$name" "$name" >>suite/suite.toml
  done
}

# new_config [TARGET [FLAGS [COMPILER_LINES]]]. Times are off, unless a test turns them on.
new_config() {
  cat >nightjar.toml <<END
[compiler.mine]
repo = "repo"
branch = "main"
build = "sh build.sh"
cc = "bin/cc"
${3:-}

[[job]]
name = "job"
compiler = "mine"
target = "${1:-native}"
suites = ["./suite"]
flags = [${2:-}]

[measure]
repeats = 1
count_compiler = false
confirm_seconds = 0
END
}

# The usual start: a repository, a suite, a config, and a first night.
first_night() {
  new_repo
  new_suite "$@"
  new_config
  nj 0 nightly
}

run_tests() {
  local name status failed=0 names=("$@") server
  ((${#names[@]} > 0)) || mapfile -t names < <(compgen -A function test_)
  server=$(NIGHTJAR_HOME=$sandbox/server nightjar db url -q)
  for name in "${names[@]}"; do
    mkdir "$sandbox/$name"
    psql -Xq "$server" -c "CREATE DATABASE $name"
    SECONDS=0
    set +e
    (
      set -e
      cd "$sandbox/$name"
      export NIGHTJAR_HOME=$PWD/state NIGHTJAR_DB="$server dbname=$name"
      "$name"
    )
    status=$?
    set -e
    if ((status == 0)); then
      echo "ok      $name (${SECONDS} s)"
    else
      echo "FAILED  $name"
      failed=$((failed + 1))
    fi
  done
  echo "$((${#names[@]} - failed)) passed, $failed failed"
  ((failed == 0))
}
