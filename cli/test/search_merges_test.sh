#!/usr/bin/env bash
# The search through merges, and through rewritten and shallow histories.
# shellcheck source=cli/test/levels.sh
source "$(dirname "$0")/levels.sh"

test_merges() {
  levels 3:0
  git -C repo checkout -q -b side
  commit "Side" side/a x
  commit "Harm" harm x
  git -C repo tag harm
  commit "Break" broken x
  git -C repo checkout -q main
  commit "Main" half x
  git -C repo merge -q --no-edit side
  git -C repo tag merge
  commit "After" after x
  search --script 'test ! -e harm'
  expect_culprits harm
  # Only together do the two sides fail.
  search --script 'test ! -e harm || test ! -e half'
  expect_culprits merge
  expect_in out "the harm comes with the merge"
  # The branch ends in a commit that builds only once it is merged.
  local build='test ! -e broken || test -e half'
  search --build "$build" --script 'test ! -e harm'
  expect_culprits harm
  search --build "$build" --script 'test ! -e broken'
  expect_json '[.verdict, .candidates]' "[\"range\",$(hashes side merge)]"
}

test_branch_that_began_failing_is_not_called_sound() {
  levels 2:1 2:0
  git -C repo checkout -q -b side c1
  commit "Harm" harm x
  git -C repo checkout -q main
  git -C repo merge -q --no-edit side
  nj 0 bisect --repo repo --good c2 --bad main --json --script 'grep -q 0 level && test ! -e harm'
  expect_json '[.verdict, .candidates]' "[\"range\",$(hashes side main)]"
}

test_merge_that_adds_to_the_harm_of_its_branch() {
  levels 2:100
  git -C repo checkout -q -b side
  commit "A little" level 103
  git -C repo checkout -q main
  git -C repo merge -q --no-commit --no-ff side 2>/dev/null
  commit "Much more" level 111
  search --value 'cat level'
  expect_culprits side main
}

test_unrelated_history_that_is_merged() {
  levels 2:0
  git -C repo checkout -q --orphan side
  git -C repo rm -qrf .
  commit "Root" root x
  commit "Harm" harm x
  commit "More" more x
  git -C repo checkout -q main
  git -C repo merge -q --no-edit --allow-unrelated-histories side
  search --script 'test ! -e harm'
  expect_culprits side^
}

test_branch_that_is_merged_into_broken_commits() {
  levels 2:0
  git -C repo checkout -q -b side
  commit "Side" side x
  git -C repo checkout -q main
  commit "Break" broken x
  git -C repo merge -q --no-edit side
  commit "Harm" level 1
  commit "Mend" broken
  search --build 'test ! -e broken' --script 'grep -q 0 level'
  expect_json '[.verdict, .candidates]' "[\"range\",$(hashes main~3 main~2 main~1 main)]"
  search --build 'test ! -e broken' --script 'test ! -e side'
  expect_culprits side
}

test_rewritten_and_shallow_histories() {
  levels 3:0 4:0 4:1
  git -C repo checkout -q -b old c2
  commit "Since rewritten" other x
  nj 0 bisect --repo repo --good old --bad main --json --script 'grep -q 0 level'
  expect_culprits c7
  nj 2 bisect --repo repo --good old --bad main --script 'test -e other'
  expect_in err "--good's own branch"

  git clone -q --depth 6 --branch main "file://$PWD/repo" shallow
  nj 0 bisect --repo shallow --good HEAD~5 --bad HEAD --json --script 'grep -q 0 level'
  expect_culprits c7
  nj 2 bisect --repo shallow --good "$(git -C repo rev-parse c0)" --bad HEAD --script true
  expect_in err "git fetch --unshallow"
}

test_commits_outside_the_paths_cost_nothing() {
  levels 20:0 20:1
  search --path level --script 'grep -q 0 level'
  expect_culprits c20
  expect_json '.builds <= 4' true
  nj 2 bisect --repo repo --good c0 --bad main --path nothing --script true
  nj 2 bisect --repo repo --good c0 --bad main --path ../level --script true
}

test_cause_outside_the_paths_is_not_put_on_a_neighbour() {
  levels 2:0 3:1
  search --path note4 --script 'grep -q 0 level'
  expect_range range c0..c4
  expect_in out "differ only outside the paths that were given, in level, note1"
  search --path note1 --script 'grep -q 0 level'
  expect_range range c1..c4
  search --path note4 --value "$(with_chance 'print 10 * level + normal')"
  expect_range range c0..c4
}

run_tests "$@"
