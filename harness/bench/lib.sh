# shellcheck shell=bash
# Shared by the benchmarks. They use build/release, and a state folder that is removed at the end.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
PATH=$root/build/release/bin:$PATH
export NIGHTJAR_HOME=$work/state
unset NIGHTJAR_DB
trap 'nightjar db stop >/dev/null; rm -rf "$work"' EXIT

# core_config CC TARGET: prints a config for the suite `core` at -O2.
core_config() {
  cat <<END
compiler.it.revisions = [{ name = "only", cc = "$1" }]
job = [{ compiler = "it", target = "$2", suites = ["core"], flags = ["-O2"] }]
END
}

# seconds COMMAND...: prints how long it took. Its output goes to $work/output.
seconds() {
  local start=$EPOCHREALTIME
  "$@" >"$work/output"
  awk "BEGIN { printf \"%.3f\\n\", $EPOCHREALTIME - $start }"
}

median() { sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'; }
