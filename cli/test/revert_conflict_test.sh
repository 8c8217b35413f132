#!/usr/bin/env bash
# Reverts that do not simply apply. bisect/test/revert_plan_test.cpp has more shapes of history.
# shellcheck disable=SC2119 # The arguments of the helpers are optional.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=cli/test/revert_lib.sh
source "$(dirname "$0")/revert_lib.sh"

test_conflict_outside_paths_keeps_the_tips_side() {
  new_repo
  new_suite one
  new_config native "" 'paths = ["src/", "build.sh"]'
  commit "Add a test" test/check old
  nj 0 nightly
  echo slow >repo/test/check
  add_flag SLOW_ONE
  commit "Update the test" test/check newer
  nj 1 nightly --json
  expect_json '.regressions[].revert | [.verified, .kept_files, .dependents]' '[true,["test/check"],[]]'
  git -C repo am -q "$(revert_key patch)"
  expect_equal "$(cat repo/test/check) $(ls repo/src/flags.d)" "newer base"
  nj 0 nightly --json
  expect_json .fixed '[1]'
}

test_dependent_commits_go_too_up_to_a_limit() {
  first_night
  add_flag mode -DSLOW_ONE
  commit "Build on it" src/flags.d/mode "-DSLOW_ONE -DMORE"
  local dependent
  dependent=$(tip)
  add_flag OTHER
  policy 'max_dependents = 0'
  nj 1 nightly --json
  expect_json '.regressions[] | [.revert, .revert_obstacles]' \
    "[null,{\"conflicts\":[\"src/flags.d/mode\"],\"dependents\":[\"$dependent\"]}]"
  nj 0 regressions
  expect_in out "none: it conflicts with later commits in src/flags.d/mode"
  expect_in out "${dependent:0:10}  Build on it"

  policy
  nj 0 revert 1 --json
  expect_json '.revert | [.verified, .dependents]' "[true,[\"$dependent\"]]"
  git -C repo am -q "$(jq -r .revert.patch out)"
  expect_equal "$(git -C repo ls-files src/flags.d | xargs)" "src/flags.d/OTHER src/flags.d/base"
  git -C repo log -1 | grep -q "This reverts commit $dependent"
}

test_commit_that_needs_the_culprit_to_build_goes_too() {
  new_repo
  new_suite one
  new_config
  echo 'if [ -e src/user ]; then cat src/helper; fi' >>repo/build.sh
  commit "Build a user of the helper"
  nj 0 nightly
  echo help >repo/src/helper
  add_flag SLOW_ONE
  harmless 2
  commit "Use the helper" src/user x
  local dependent
  dependent=$(tip)
  harmless 2
  nj 1 nightly --json
  expect_json '.regressions[].revert | [.verified, .dependents]' "[true,[\"$dependent\"]]"

  # The tip, the revert alone (which fails), and the revert with what is known to depend on it.
  harmless 1
  : >builds
  nj 0 nightly
  expect_equal "$(wc -l <builds)" 3

  policy 'max_dependents = 0'
  nj 0 revert 1
  expect_in out "NOT recommended: it breaks the build"
}

run_tests "$@"
