#!/usr/bin/env bash
# The dashboard in Chromium. This script measures a small history, and browser_test.ts looks at it.
# ONLY=PATTERN picks tests by name; some of them build on what earlier ones did.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/../../../cli/test/lib.sh"

programs=$(dirname "$(command -v nightjar)")/../dashboards/web/programs
export HOSTILE='<img src=x onerror=alert(1)></script>"&{{data}}%41#?'

# A program whose code, not only its data, gets slower.
add_spinner() {
  cat >suite/spin.c <<'END'
static int spin(int turns) {
  volatile int done = 0, waste = 0;
  while (done < turns) {
    ++done;
#ifdef SLOW_SPIN
    waste += done & 1;
#endif
  }
  return done;
}
int main(void) { return spin(100000) != 100000; }
END
  : >suite/spin.out
  printf '[[program]]\nname = "spin"\nsources = ["spin.c"]\nexpect = "spin.out"\n' >>suite/suite.toml
}

# Two compilers on one target. Builds wait while there is a file `gate`.
configure() {
  new_config native '"-g"'
  sed -i "s|^build = .*|build = \"while [ -e '$PWD/gate' ]; do sleep 0.05; done; sh build.sh\"|" \
    nightjar.toml
  cat >>nightjar.toml <<END

[compiler.other]
revisions = [{ name = "1.0", cc = "gcc" }]

[[job]]
name = "other"
compiler = "other"
suites = ["./suite"]
END
}

# A slowdown and a miscompile with their reverts, and a later slowdown that is not bisected yet.
measure_nights() {
  new_repo tcc
  git -C repo remote add origin https://github.com/example/mine.git
  new_suite one two
  add_spinner
  configure
  nj 0 nightly
  nj 0 report --html green.html

  commit "Break the build" "src/broken<b>" x
  harmless 5
  commit "Mend the build" "src/broken<b>"
  commit "Waste time in loops" src/flags.d/spin -DSLOW_SPIN
  commit "$HOSTILE" src/flags.d/wrong -DWRONG_TWO
  harmless 1
  nj 1 nightly

  harmless 2
  commit "Take more rounds" src/flags.d/rounds -DSLOW_ONE
  harmless 2
  nj 1 nightly --no-bisect
}

import_runs() {
  python3 "$source_root/cli/test/reports.py" 1 60 'steady:execution_time=5 * noise' \
    'step:execution_time=(12 if n > 40 else 10) * noise' 'step:compile_time=noise'
  nj 0 import r/*.json
  local order size
  for order in 1 2 3; do
    size=$((order == 3 ? 2000 : 1000))
    jq -n --arg name "$HOSTILE" --arg order "$order" --argjson size "$size" \
      '{format_version: "2", machine: {name: $name, ($name): $name},
        run: {llvm_project_revision: $order, start_time: "2020-01-0\($order) 00:00:00"},
        tests: [{name: $name, code_size: $size}]}' >"hostile$order.json"
  done
  nj 0 import hostile?.json
}

test_dashboard() {
  measure_nights
  import_runs
  EMPTY_DB="$(nightjar db url) dbname=empty"
  sql "CREATE DATABASE empty"
  EMPTY_DB=$EMPTY_DB node --enable-source-maps --test-reporter=spec \
    ${ONLY:+"--test-name-pattern=$ONLY"} "$programs/browser_test.js"
}

run_tests "$@"
