#!/usr/bin/env bash
# What saves building a large compiler: prebuilt revisions, and ccache.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

# Puts a build of the tip into the folder `shelf`.
publish() {
  (cd repo && PREFIX=$OLDPWD/shelf/$(git rev-parse HEAD) sh build.sh)
  : >builds
}

prebuilt_config() {
  # shellcheck disable=SC2016
  new_config native "" 'prebuilt = "test -d shelf/$REVISION || exit 125; cp -r shelf/$REVISION/. $PREFIX"'
}

test_bisection_over_prebuilt_revisions_alone() {
  new_repo
  new_suite one
  prebuilt_config
  sed -i '/^build = /d' nightjar.toml
  publish
  nj 0 nightly
  harmless 1 && publish
  harmless 1
  local hidden culprit
  hidden=$(tip)
  add_flag SLOW_ONE && publish
  culprit=$(tip)
  harmless 2
  nj 1 nightly --json
  expect_in err "the newest prebuilt revision is ${culprit:0:10}"
  expect_json '[.regressions[] | .verdict, .candidates]' "[\"range\",[\"$hidden\",\"$culprit\"]]"
  expect_equal "$(wc -l <builds)" 0
  nj 3 compare "$culprit" main
  expect_in err "there is no prebuilt"
}

test_recipe_is_only_for_confirming_and_reverting() {
  new_repo
  new_suite one
  prebuilt_config
  publish
  nj 0 nightly
  harmless 1 && publish
  add_flag SLOW_ONE && publish
  local culprit
  culprit=$(tip)
  harmless 1 && publish
  nj 1 nightly --json
  expect_json '[.regressions[] | .culprit, .revert.verified]' "[\"$culprit\",true]"
  expect_equal "$(wc -l <builds)" 4

  harmless 1
  sed -i 's/exit 125/{ echo no route >\&2; exit 7; }/' nightjar.toml
  nj 3 nightly
  expect_in err "no route"
  expect_equal "$(sql "SELECT count(*) FROM result WHERE status = 'unbuildable'")" 0
}

test_recipe_that_differs_from_the_prebuilt_blames_nobody() {
  new_repo
  new_suite one
  prebuilt_config
  # shellcheck disable=SC2016
  sed -i 's|sh build.sh|& \&\& echo -DSLOW_ONE >$PREFIX/flags.d/ours|' nightjar.toml
  publish
  nj 0 nightly
  harmless 2
  nj 0 nightly
  expect_in out "nothing new"
  add_flag SLOWER_ONE && publish
  nj 1 nightly --json --no-explain --no-revert
  expect_json '[.regressions[].culprit]' "[\"$(tip)\"]"
}

test_ccache_serves_one_revision_with_another() {
  new_repo
  new_suite one
  echo 'const char* where = __FILE__ PREFIX;' >repo/src/part.c
  # shellcheck disable=SC2016
  echo 'ccache cc -g -DPREFIX="\"$PREFIX\"" -c "$PWD/src/part.c" -o part.o' >>repo/build.sh
  commit "Compile something"
  harmless 1
  new_config native "" "incremental = false"
  export CCACHE_DIR=$PWD/ccache
  nj 0 compare HEAD~ HEAD
  expect_equal "$(ccache --print-stats | awk '/_cache_hit/ { hits += $2 } /^cache_miss/ { misses = $2 } END { print hits, misses }')" "1 1"
}

test_example_configs_are_sound() {
  local example
  for example in "$source_root"/examples/*.toml; do
    # An unknown job is noticed after the config and its suites have been checked, and before any work.
    nj 2 run --config "$example" --job none
    expect_in err 'there is no job "none"'
  done
}

run_tests "$@"
