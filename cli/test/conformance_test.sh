#!/usr/bin/env bash
# A fixed sample of the shipped suites `torture` and `csmith`, compiled by njcc from optimised and
# from unoptimised IR. ci/campaign runs all of both.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

# check TARGET SUITE LIST STEP: every STEPth program of the list passes, unless it is a known refusal.
check() {
  local target=$1 flags='"-mllvm", "-verify"'
  shift
  local folder=$source_root/suites/$1 names status=0
  if [[ $target == native ]]; then flags+=', "--target=x86_64-linux-gnu"'; fi
  cat >nightjar.toml <<END
compiler.njcc.revisions = [{ name = "built", cc = "njcc" }]
measure = { repeats = 1, count_compiler = false }
job = [
  { name = "O2", compiler = "njcc", target = "$target", suites = ["$1"], flags = ["-O2", $flags] },
  { name = "O0", compiler = "njcc", target = "$target", suites = ["$1"], flags = ["-O0", $flags] },
]
END
  mapfile -t names < <(awk -v step="$3" '
    /^#/ { next }
    FILENAME == ARGV[1] { refused[$1]; next }
    ++count % step == 0 && !($1 in refused) { print $1 }' \
    "$source_root/compiler/test/refused.txt" "$folder/$2")
  nightjar run --json "${names[@]/#/--test=$1/}" >out 2>err || status=$?
  if grep -q 'is left out: cannot download' err; then
    echo "skipped: $1 cannot be downloaded"
    return
  fi
  expect_equal "$status" 0
  expect_json '[.skipped[], (.results[] | select(.status != "pass") | .test, .detail)]' '[]'
  expect_json '.results | length' "$((2 * ${#names[@]}))"
}

test_torture() {
  check armv6 torture tests.txt 71
  check native torture tests.txt 73
  check mips64el torture tests.txt 79
}

test_csmith() {
  check armv6 csmith seeds.txt 333
  check native csmith64 seeds.txt 332
  check mips64el csmith64 seeds.txt 332
}

run_tests "$@"
