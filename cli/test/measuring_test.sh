#!/usr/bin/env bash
# Targets, compilers, counts and the build cache.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

# installed CC TARGET: a config for one installed compiler.
installed() {
  cat >nightjar.toml <<END
compiler.it.revisions = [{ name = "only", cc = "$1" }]
job = [{ compiler = "it", target = "$2", suites = ["./suite"], flags = ["-O1"] }]
measure = { repeats = 2, count_compiler = ${3:-false} }
END
}

test_clang_and_gcc_on_every_target() {
  new_suite one
  local pair
  for pair in clang-19:{native,armv6,aarch64,mips64el} clang-22:armv6 gcc:native tcc:native \
    arm-linux-gnueabi-gcc:armv6 aarch64-linux-gnu-gcc:aarch64 mips64el-linux-gnuabi64-gcc:mips64el; do
    installed "${pair%:*}" "${pair#*:}"
    nj 0 run --json --functions
    expect_json '.results[] | [.test, .target, .status]' "[\"suite/one\",\"${pair#*:}\",\"pass\"]"
    expect_json '.results[0].metrics | map_values(length)' \
      '{"compile.memory":1,"compile.time":1,"run.instructions":1,"run.memory":2,"run.time":2,"size.text":1}'
    expect_json '.results[0] | (.functions | add) == .metrics["run.instructions"][0]' true
    expect_json '.results[0].metrics["size.text"][0] < 1000' true
    # TinyCC writes no symbol table.
    [[ $pair == tcc:* ]] || expect_json '.results[0].functions.main | . > 300000 and . < 900000' true
  done
  installed gcc armv6
  nj 2 run
  expect_in err "arm-linux-gnueabi-gcc"
}

test_count_is_exact() {
  mkdir suite
  cat >suite/loop.s <<'END'
  .global _start
  .type _start, %function
_start:
  mov r0, #1000
1:
  subs r0, r0, #1
  bne 1b
  mov r7, #1
  svc #0
END
  printf '[[program]]\nname = "loop"\nsources = ["loop.s"]\nflags = ["-nostdlib"]\n' >suite/suite.toml
  installed clang-19 armv6
  nj 0 run --json
  expect_json '.results[0].metrics | [.["run.instructions"][], .["size.text"][]]' '[2003,20]'
}

test_counts_ignore_folders_and_environment() {
  new_suite one
  local target first deep
  deep="$PWD/a much longer name, with accents é/$(printf 'x%.0s' {1..120})"
  for target in armv6 native; do
    installed clang-19 "$target"
    nj 0 run --json
    first=$(jq -c '.results[0].metrics["run.instructions"]' out)
    mkdir -p "$deep"
    cp -r suite nightjar.toml "$deep"
    (
      ulimit -s 4000
      NIGHTJAR_DB='' NIGHTJAR_HOME=$deep/state EXTRA=$deep LANG=C.UTF-8 TMPDIR=$deep \
        nj 0 run --json --config "$deep/nightjar.toml"
    )
    expect_json '.results[0].metrics["run.instructions"]' "$first"
  done
}

test_known_executable_is_not_counted_again() {
  mkdir bin
  printf '#!/bin/sh\necho "$*" >>"%s"\nexec %s "$@"\n' "$PWD/calls" "$(command -v qemu-arm)" >bin/qemu-arm
  chmod +x bin/qemu-arm
  PATH=$PWD/bin:$PATH
  new_repo clang-19
  new_suite one
  new_config armv6
  nj 0 nightly
  expect_equal "$(grep -c 'plugin.*/program' calls)" 1
  add_flag id "-Wl,--build-id=0x1234 -fno-ident -w"
  nj 0 nightly --no-bisect
  commit "Another id and debug information" src/flags.d/id "-Wl,--build-id=0x5678 -g -w"
  : >calls
  nj 0 nightly
  expect_equal "$(grep -c 'plugin.*/program' calls)" 0
}

test_compiler_is_counted_with_its_children() {
  new_suite one
  installed gcc native true
  nj 0 run --json
  # The driver alone executes under 2 million instructions.
  expect_json '.results[0] | .metrics["compile.instructions"][0] > 1e7
    and .files[0]["compile.instructions"] == .metrics["compile.instructions"][0]' true
}

test_own_targets() {
  new_suite one
  installed clang-19 board
  cat >>nightjar.toml <<'END'
[target.board]
flags = ["--target=armv7a-linux-gnueabi"]
link_flags = ["-static", "-fuse-ld=lld"]
run = "qemu-arm -cpu cortex-a9"
END
  nj 0 run --json
  expect_json '.results[0] | [.status, (.methods["run.instructions"] | endswith("cortex-a9"))]' '["pass",true]'

  printf '#!/bin/sh\n"$@"\necho "cycles: 1234"\n' >"my simulator"
  chmod +x "my simulator"
  installed tcc board
  cat >>nightjar.toml <<'END'
[target.board]
run = "'./my simulator'"
pattern = 'cycles: (\d+)'
END
  nj 0 run --json
  expect_json '.results[0] | [.status, .metrics["run.cycles"], .metrics["run.instructions"]]' '["pass",[1234,1234],null]'
  expect_not_in err "no run.cycles"

  sed -i 's/1234/1,234/' "my simulator"
  sed -i 's/(\\d+)/(.*)/' nightjar.toml
  nj 0 run
  expect_in err "no run.cycles, because the pattern"
}

test_link_error_names_its_cause() {
  mkdir suite
  echo 'int absent(void); int main(void) { return absent(); }' >suite/one.c
  printf '[[program]]\nname = "one"\nsources = ["one.c"]\n' >suite/suite.toml
  local cc
  for cc in gcc clang-19; do
    installed "$cc" native
    nj 0 run
    expect_in out "undefined reference to \`absent'"
  done
}

test_arguments_input_filter_and_headers() {
  mkdir -p suite/include
  echo '#define GREETING "hello"' >suite/include/greeting.h
  cat >suite/echo.c <<'END'
#include <math.h>
#include <stdio.h>
#include <time.h>
#include <greeting.h>
int main(int argc, char **argv) {
  printf("%s %s %c %c %.0f\n", GREETING, argv[1], getchar(), fgetc(fopen(argv[2], "r")), cbrt(argc * 9));
  printf("time %ld\n", (long)time(0));
  return 3;
}
END
  echo s >suite/in
  echo f >suite/data
  # shellcheck disable=SC2016
  printf '\xef\xbb\xbfhello $(a b) s f 3\r\n' >suite/echo.out
  cat >suite/suite.toml <<'END'
[[program]]
name = "echo"
sources = ["*.c"]
flags = ["-Iinclude"]
libs = ["m"]
args = ["$(a b)", "data"]
stdin = "in"
filter = "grep -v ^time"
exit = 3
expect = "echo.out"
END
  installed gcc native
  nj 0 nightly --json
  expect_json '.comparisons[0].results[0].status' pass
  echo '#define GREETING "bye"' >suite/include/greeting.h
  nj 0 nightly
  expect_in out 'line 1: expected "hello'
}

test_builds_are_cached_by_content_and_recipe() {
  new_repo
  new_suite one
  new_config native "" 'paths = ["src/"]'
  nj 0 run
  commit "Only words" docs/page "words"
  add_flag A
  commit "Take it back" src/flags.d/A
  nj 0 run
  expect_equal "$(wc -l <builds)" 1
  nj 0 run --rev HEAD~1
  nj 0 run
  expect_equal "$(wc -l <builds)" 2
  sed -i 's/sh build.sh/sh -e build.sh/' nightjar.toml
  nj 0 run
  expect_equal "$(wc -l <builds)" 3

  echo -DWRONG_ONE | tee state/compilers/*/live/prefix/flags.d/base >/dev/null
  nj 0 run --json
  expect_json '.results[0].status' pass
  rm -rf state/builds state/compilers state/clones
  nj 0 run

  new_config native "" 'paths = ["scr/"]'
  nj 2 run
  expect_in err "matches no file"
}

test_cache_has_a_size_limit() {
  new_repo
  new_suite one
  # shellcheck disable=SC2016
  echo 'head -c 1000000 /dev/zero >"$PREFIX/bulk"' >>repo/build.sh
  commit "Grow"
  new_config
  printf '[cache]\nmax_size = "3.5 MB"\n' >>nightjar.toml
  local back
  harmless 5
  for back in 5 4 3 2 1 0; do nj 0 run --rev "HEAD~$back"; done
  expect_equal "$(find state -name bulk | wc -l)" 3
}

test_builds_are_incremental_unless_told_otherwise() {
  new_repo
  new_suite one
  echo "ls >'$PWD/listing'; touch object.o" >>repo/build.sh
  commit "Leave an object"
  new_config
  nj 0 run
  harmless 1
  nj 0 run
  expect_in listing object.o
  new_config native "" "incremental = false"
  harmless 1
  nj 0 run
  expect_not_in listing object.o
}

test_compiler_that_stays_in_its_checkout_is_cached_with_it() {
  new_repo
  new_suite one
  # shellcheck disable=SC2016
  echo 'rm -r "$PREFIX/flags.d"; ln -s "$PWD/src/flags.d" "$PREFIX/"' >>repo/build.sh
  commit "Link instead of copying"
  add_flag WRONG_ONE
  new_config
  nj 0 run --rev HEAD~1
  nj 0 run --json
  expect_json '.results[0].status' wrong-output
  nj 0 run --rev HEAD~1 --json
  expect_json '.results[0].status' pass
}

test_other_build_flags_start_from_a_clean_checkout() {
  new_repo
  new_suite one
  # shellcheck disable=SC2016
  commit "Use make" Makefile 'install: made; sh build.sh; cp made $(PREFIX)/flags.d/
made: ; echo $(CFLAGS) >$@
$(PREFIX)/unused:'
  export NIGHTJAR_HOME=$PWD/12:00,50%
  new_config
  sed -i 's/sh build.sh/make/' nightjar.toml
  nj 0 run --json
  expect_json '.results[0].status' pass
  CFLAGS=-DWRONG_ONE nj 0 run --json
  expect_json '.results[0].status' wrong-output
}

test_binary_keeps_its_checkout_only_if_it_needs_it() {
  new_repo
  new_suite one
  commit "Add a driver" driver.c '#include <unistd.h>
int main(int argc, char **argv) { return access(NEEDED, R_OK) || execvp(argv[0] = "tcc", argv); }'
  new_config
  local needed
  for needed in /:0 "\$PWD/src:1"; do
    commit "Build it" build.sh "mkdir \$PREFIX/bin; gcc -g -DNEEDED=\\\"${needed%:*}\\\" driver.c -o \$PREFIX/bin/cc"
    nj 0 run --json
    expect_json '.results[0].status' pass
    expect_equal "$(find state -path '*/live/source' | wc -l)" "${needed#*:}"
  done
}

test_checkouts_of_abandoned_recipes_are_removed() {
  first_night
  touch -d '40 days ago' state/compilers/*
  sed -i 's/sh build.sh/sh -e build.sh/' nightjar.toml
  nj 0 run
  expect_equal "$(find state -name checkout | wc -l)" 1
}

test_bare_shallow_and_url_repositories() {
  new_repo
  new_suite one
  harmless 3
  git clone -q --bare repo bare
  git clone -q --depth 2 "file://$PWD/repo" shallow
  local origin
  for origin in bare shallow "file://$PWD/shallow"; do
    new_config
    sed -i "s|\"repo\"|\"$origin\"|; /^branch/d" nightjar.toml
    nj 0 run
    nj 0 run --rev HEAD~1 --json
    expect_json '.results[0].status' pass
    nj 0 doctor
  done
}

test_downloads_are_pinned_cached_and_may_fail() {
  new_suite one two
  mkdir -p package-1/src
  mv suite/two.c package-1/src/two.in
  tar czf package.tar.gz package-1
  sed -i 's|sources = \["two.c"\]|uses = ["lib"]\nsources = ["lib/src/*.c"]|' suite/suite.toml
  cat >>suite/suite.toml <<END
[source.lib]
url = "file://$PWD/package.tar.gz"
sha256 = "$(sha256sum <package.tar.gz | cut -c1-64)"
prepare = "cp src/two.in src/two.c"
END
  installed tcc native
  mv package.tar.gz away
  nj 0 nightly --json
  expect_in err "suite/two is left out"
  expect_json '[.skipped[].test, .comparisons[0].results[].test]' '["suite/two","suite/one"]'
  echo tampered >package.tar.gz
  nj 0 run
  expect_in out "not the pinned"
  mv away package.tar.gz
  nj 0 run
  rm -r package.tar.gz state/sources
  nj 0 run --json
  expect_json '[.results[].status]' '["pass","pass"]'
}

run_tests "$@"
