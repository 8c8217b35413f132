#!/usr/bin/env bash
# `nightjar explain`: each step, on real histories of compilers that wrap tcc, GCC, Clang and njcc.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

# new_program SOURCE...: a suite of one program, whose expected output comes from tcc.
new_program() {
  (cd suite && tcc "$@" -o ../reference) && ./reference >suite/out
  printf '[[program]]\nname = "mix"\nsources = [%s]\nexpect = "out"\n' \
    "$(printf '"%s", ' "$@")" >suite/suite.toml
}

# Three files, of which the flag -DHARMLESS changes two.
three_files() {
  mkdir suite
  cp "$source_root/cli/test/explain_program.c" suite/main.c
  echo 'volatile int rounds = 20000;' >suite/rounds.c
  cat >suite/weigh.c <<'END'
__attribute__((noinline)) static int spin(int turns) {
  volatile int done = 0;
#ifdef SLOW_SPIN
  turns += 40;
#endif
  while (done < turns) ++done;
  return done > 0;
}
int weigh(int value) {
#ifdef SPIN_LONGER
  spin(value + 40);
#endif
#ifdef HARMLESS
  value += 0 * *(volatile int*)&value;
#endif
  return value + spin(value);
}
END
  new_program rounds.c main.c weigh.c
}

# regress COMPILER TARGET JOB_FLAGS FAULTY_FLAGS: a first night, a faulty commit, and its night.
regress() {
  new_repo "$1"
  new_config "$2" "$3"
  nj 0 nightly
  add_flag fault "$4"
  nj 1 nightly --no-revert --json
}

explained() { expect_json ".explanations[0] | $1" "$2"; }
note_of() { jq -r ".explanations[0].steps[] | select(.name == \"$1\") | .note" out >note; }
expect_note() {
  note_of "$1"
  expect_in note "$2"
}
# The night has explained its culprit as: file, functions, pass.
night_found() {
  expect_json '.regressions[0].explanations[0] | [.file, .blamed_functions, .pass]' "$1"
}

# The script, unpacked where there is no suite, builds both compilers and tells them apart.
expect_reproduces() {
  local archive status=0
  archive=$(jq -r '(.regressions[0] // .).explanations[0].reproducer' out)
  mkdir "else where"
  tar -xzf "$archive" -C "else where" --strip-components=1
  mv suite suite.gone
  "else where/reproduce.sh" >said 2>&1 || status=$?
  [[ $status == 1 ]] || fail "the bad compiler gave $status: $(cat said)"
  "else where/reproduce.sh" good >said 2>&1 || fail "the good compiler: $(cat said)"
  mv suite.gone suite
}

test_miscompile_with_tcc() {
  three_files
  regress tcc native "" "-DHARMLESS -DWRONG_TWICE"
  night_found '["main.c",["twice"],null]'
  nj 0 regressions
  expect_in out "file main.c; function twice"

  nj 0 explain 1 --metric status --json
  expect_note pass "opt-bisect-limit"
  explained '[.steps[] | select(.done | not) | .name]' '["pass"]'
  jq -r '.explanations[0].functions[0].disassembly.diff' out >changes
  grep -q '^+.*last(%rip)' changes || fail "the diff lacks the new code: $(cat changes)"
  expect_equal "$(grep -c '^-' changes)" 0
  expect_equal "$(sql "SELECT name FROM explained_function WHERE blamed AND diff <> ''")" twice
  expect_reproduces
  cmp suite/out "else where/expected.txt"
  expect_in "else where/actual.txt" "calls"
  expect_in "else where/program/preprocessed/1-main.i" "extern int printf"

  nj 2 explain 1 --test suite/other
  expect_in err "job suite/mix status"
  nj 2 explain 7
  expect_in err "there is no regression 7"
}

test_two_wrong_functions_with_gcc() {
  three_files
  regress gcc native '"-O2"' "-DHARMLESS -DWRONG_TWICE -DWRONG_DISPATCH"
  expect_json '.regressions[0].explanations[0].blamed_functions | sort' '["dispatch","twice"]'
}

test_wrong_initial_value() {
  three_files
  regress tcc native "" "-DHARMLESS -DWRONG_DATA"
  night_found '["main.c",["primes (data)"],null]'
}

test_slower_function_and_the_caller_that_is_to_blame() {
  three_files
  regress tcc native "" "-DSLOW_SPIN"
  night_found '["weigh.c",["spin"],null]'
  expect_reproduces
  nj 0 explain 1 --metric size.text --json
  explained '[.file, .function, .steps[-1].done]' '["weigh.c","spin",true]'

  add_flag SPIN_LONGER
  nj 1 nightly --no-revert --json
  night_found '["weigh.c",["weigh"],null]'
}

test_pass_of_a_miscompile_between_releases() {
  mkdir suite
  cat >suite/one.c <<'END'
#include <stdio.h>
__attribute__((weak)) int grows(int value) { return value + 1 > value; }
int main(void) {
  volatile int largest = 2147483647;
  return printf("%d\n", grows(largest)) != 2;
}
END
  new_program one.c
  printf '#!/bin/sh\nexec clang-19 -fwrapv "$@"\n' >wraps
  chmod +x wraps
  cat >nightjar.toml <<END
[compiler.clang]
revisions = [{ name = "old", cc = "$PWD/wraps" }, { name = "new", cc = "clang-19" }]
[[job]]
compiler = "clang"
target = "native"
suites = ["./suite"]
flags = ["-O1"]
[measure]
repeats = 1
count_compiler = false
confirm_seconds = 0
END
  nj 1 nightly --json
  night_found '["one.c",["grows"],"EarlyCSEPass"]'
  expect_reproduces
  [[ ! -e "else where/program/one.c" ]] || fail "the preprocessed source was not enough"
}

# Bitcode goes straight to njcc's back end, which keeps these quick.
bitcode_program() {
  three_files
  (cd suite && njcc -O2 -c -emit-llvm rounds.c main.c weigh.c && sed -i 's/\.c"/.bc"/g' suite.toml)
}

test_pass_of_a_slowdown() {
  bitcode_program
  regress njcc armv6 '"-O2"' "-mllvm -disable=jump-tables"
  night_found '["main.bc",["dispatch"],"jump-tables"]'
}

test_compile_time() {
  bitcode_program
  echo 'compile_sample = ["rounds.bc", "main.bc"]' >>suite/suite.toml
  new_repo njcc
  new_config armv6 '"-O2"'
  sed -i 's/count_compiler = false/count_compiler = true/' nightjar.toml
  nj 0 nightly
  add_flag fault "-mllvm -verify"
  nj 1 nightly --no-revert --no-explain
  nj 0 explain 1 --metric compile.instructions --json
  explained '[.file, .pass_times[0].name, .pass_times[0].before]' '["main.bc","verify",0]'
  expect_note disassembly "the same objects"
  expect_reproduces
}

test_fault_in_linking_blames_no_code() {
  three_files
  new_repo
  new_config
  nj 0 nightly
  echo 'int printf(const char* format, ...) { return 0; }' >runtime.c
  # shellcheck disable=SC2016
  commit "Bring a printf of our own" src/cc '#!/bin/sh
case " $* " in *" -c "* | *" -E "*) exec tcc -DHARMLESS "$@" ;; esac
exec tcc "$@" '"$PWD/runtime.c"
  nj 1 nightly --no-revert --json
  night_found '[null,[],null]'
  expect_in out "lies in the linker"
}

test_crash_is_reduced() {
  mkdir suite
  echo 'int main(void) { return 0; }' >suite/main.c
  printf 'int spare(int a) { return a * 2; }\nlong double wide;\nint other = 3;\n' >suite/wide.c
  new_program main.c wide.c
  new_repo
  new_config
  nj 0 nightly
  # shellcheck disable=SC2016
  commit "Assert that floats are narrow" src/cc '#!/bin/sh
for word; do
  case "$word" in *.[ci]) [ "$1" = -E ] || ! grep -q "long double" "$word" || {
    echo "cc: types.c:7: Assertion \`size <= 8'"'"' failed." >&2; kill -ABRT $$; } ;; esac
done
exec tcc "$@"'
  nj 1 nightly --no-revert --no-explain
  nj 0 explain 1 --reduce --max-seconds 10 --json
  explained '.file' wide.c
  jq -r '.explanations[0].reduced' out >reduced.c
  expect_in reduced.c "long double"
  expect_not_in reduced.c "spare"
  tcc -c reduced.c
  expect_reproduces
  expect_in "else where/actual.txt" "size <= 8"
  expect_in "else where/reduced.i" "long double"
}

test_one_shot_bisection_explains_a_hang() {
  new_repo
  cat >hangs.c <<'END'
static int countdown(int n) {
#ifdef STUCK
  for (;;) {}
#endif
  return n - 1;
}
int main(int count, char** words) { return countdown(count); }
END
  harmless 1
  add_flag STUCK
  nj 0 bisect --repo repo --good main~2 --bad main --build "sh build.sh" --cc bin/cc \
    --source hangs.c --metric status --timeout 0.5 --explain --json
  explained '[.file, .function, .steps[-1].done]' '["hangs.c","countdown",true]'
}

test_steps_say_why_not() {
  first_night one
  add_flag WRONG_ONE
  nj 1 nightly --no-revert --no-explain
  nj 0 explain 1 --max-seconds 0.000001 --json
  expect_note file "ran out"
  nj 0 explain 1 --reduce
  expect_in out "not done: only a source that the compiler crashes on"
  expect_in out "the initial value of sum"

  sed -i 's/^#ifdef WRONG_ONE/#if 0/' suite/one.c
  nj 0 explain 1 --json
  expect_note file "does not tell the two compilers apart"
  explained '[.file, .function, .reproducer]' '[null,null,null]'
  nj 0 regressions
  expect_in out "file one.c"
}

run_tests "$@"
