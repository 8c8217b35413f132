#!/usr/bin/env bash
# The search on real histories: noise, broken commits, merges, budgets and interruptions.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

# levels COUNT:TEXT...: a history in which the file `level` holds each text for so many commits.
# Every commit has the tag cN, from c0.
levels() {
  local run number=0 i
  git init -q -b main repo
  for run in "$@"; do
    for ((i = 0; i < ${run%%:*}; i++)); do
      printf 'commit refs/heads/main\ncommitter A <a@example.org> %d +0000\ndata <<END\nc%d\nEND\n' \
        $((1700000000 + number)) "$number"
      printf 'M 644 inline level\ndata <<END\n%s\nEND\nM 644 inline note%d\ndata 0\n' "${run#*:}" "$number"
      printf 'reset refs/tags/c%d\nfrom refs/heads/main\n' $((number++))
    done
  done | git -C repo fast-import --quiet
  git -C repo reset -q --hard
  git -C repo config user.name A
  git -C repo config user.email a@example.org
  : >calls
}

search() { nj 0 bisect --repo repo --good c0 --bad main --json "$@"; }
hashes() { git -C repo rev-parse "$@" | jq -Rsc 'split("\n")[:-1]'; }
expect_culprits() {
  expect_json .verdict culprit
  expect_json '[.culprits[].revision]' "$(hashes "$@")"
}
expect_range() {
  expect_json '[.verdict, .culprits]' "[\"$1\",[]]"
  expect_json .candidates "$(git -C repo rev-list --reverse "$2" | jq -Rsc 'split("\n")[:-1]')"
}

# with_chance AWK: a command that runs AWK with the level, the number of the call as n, and `normal`
# and `uniform` from a fixed sequence, so that the tests repeat.
with_chance() {
  cat >chance.awk <<END
{
  level = \$1
  print "" >>"$PWD/calls"
  close("$PWD/calls")
  while ((getline line <"$PWD/calls") > 0) n++
  srand(1)
  for (i = 0; i < 3 * n; i++) uniform = rand()
  normal = sqrt(-2 * log(1 - rand())) * cos(6.2831853 * rand())
  $1
}
END
  echo "awk -f '$PWD/chance.awk' level"
}

unless_broken="echo >>'%s/builds'; ! grep broken level"

test_exact_oracle_builds_no_more_than_halving() {
  levels 23:0 42:1
  search --build 'touch leftover' --script 'grep -q 0 level'
  expect_culprits c23
  # Both ends and six halvings, each in a fresh checkout.
  expect_json '[.builds, .culprits[0].confidence > 0.999]' '[8,true]'
}

test_step_of_one_deviation() {
  levels 11:100 22:101
  search --value "$(with_chance 'print level + normal')"
  expect_culprits c11
  expect_json '[.builds <= 10, .measurements]' "[true,$(wc -l <calls)]"
}

test_rare_failures_on_the_good_side() {
  levels 6:0.02 11:0.3
  search --flaky --script "$(with_chance 'exit uniform < level')"
  expect_culprits c6
}

test_flaky_script_that_was_not_declared_is_noticed() {
  levels 6:0 11:0.7
  search --script "$(with_chance 'exit n == 2 || uniform < level')"
  expect_culprits c6
  expect_in err "readings vary"
}

test_drifting_machine_blames_nobody_and_hides_nothing() {
  levels 20:100
  search --value "$(with_chance 'print level + normal + n / 2')"
  expect_json '[.verdict, .builds]' '["no-change",2]'
  rm -rf repo
  levels 13:100 7:106
  search --value "$(with_chance 'print level + normal + n / 4 + (n > 40) * 20')"
  expect_culprits c13
}

test_every_loss_is_named_and_no_gain() {
  levels 4:100 9:120 6:110 6:135
  search --value 'cat level'
  expect_culprits c4 c19
  search --value "$(with_chance 'print level + normal')"
  expect_culprits c4 c19
}

test_another_failure_is_not_the_one_sought() {
  cat >test.sh <<'END'
case $(cat level) in
  crash) kill -SEGV $$ ;;
  other) echo "cc: tree.c:$$: Assertion 'node' failed." >&2; exit 1 ;;
  sought) echo "cc: emit.c:$$: Assertion 'size > 0' failed." >&2; exit 1 ;;
  refused) echo "error: unknown type"; exit 2 ;;
  two) exit 2 ;;
  one) exit 1 ;;
esac
END
  levels 4:pass 4:crash 6:other 3:pass 4:sought
  search --script "sh $PWD/test.sh"
  expect_culprits c17

  rm -rf repo
  levels 4:pass 3:other 8:sought
  search --script "sh $PWD/test.sh"
  expect_range range c3..c7
  expect_in out "another failure (failure: Assertion 'node' failed.) at 3 revisions"

  rm -rf repo
  levels 4:crash 3:pass 4:sought
  search --script "sh $PWD/test.sh"
  expect_culprits c7
  rm -rf repo
  levels 2:crash 2:sought
  nj 2 bisect --repo repo --good c0 --bad main --script "sh $PWD/test.sh"
  expect_in err "fails too, in another way"

  rm -rf repo
  levels 2:pass 2:refused 2:one
  search --script "sh $PWD/test.sh"
  expect_range range c1..c4

  # An exit status alone tells too little to overrule "anything else is bad".
  rm -rf repo
  levels 4:pass 6:two 5:one
  search --script "sh $PWD/test.sh"
  expect_culprits c4
}

# shellcheck disable=SC2059 # The format is ours.
test_any_number_of_broken_commits_gives_the_range_and_no_fault() {
  levels 3:0 20:broken 4:1
  search --build "$(printf "$unless_broken" "$PWD")" --value 'cat level'
  expect_range range c2..c23
  expect_json .builds "$(wc -l <builds)"
  rm -rf repo
  levels 5:100 2:broken 4:100 3:broken 6:110
  search --build "$(printf "$unless_broken" "$PWD")" --value "$(with_chance 'print level + normal')"
  expect_range range c10..c14
}

test_machine_that_stops_building_is_a_fault_and_is_forgotten() {
  levels 9:0 8:1
  local build="echo >>'$PWD/builds'; [ -e '$PWD/mended' ] || [ \$(wc -l <'$PWD/builds') -le 3 ]"
  nj 3 bisect --repo repo --good c0 --bad main --build "$build" --value 'cat level'
  expect_in err "this machine is at fault"
  touch mended
  search --build "$build" --value 'cat level'
  expect_culprits c9
}

test_passing_fault_of_the_machine_gives_no_range() {
  levels 3:0 2:1
  search --value 'cat level' \
    --build "echo >>'$PWD/builds'; case \$(wc -l <'$PWD/builds') in 4) exit 1 ;; esac"
  expect_culprits c3
}

test_oracle_that_stops_running_is_a_fault() {
  levels 4:0 3:1
  nj 3 bisect --repo repo --good c0 --bad main --script \
    "echo >>'$PWD/calls'; [ \$(wc -l <'$PWD/calls') -le 3 ] || exit 125; grep -q 0 level"
  expect_in err "could be tested before and cannot now"
}

test_budget_leaves_a_range_and_the_search_goes_on() {
  levels 23:0 42:1
  search --script 'grep 0 level' --max-builds 4
  expect_range inconclusive c16..c32
  expect_json '[.builds, .notes]' '[4,["the budget of 4 builds ran out; bisecting again goes on from here"]]'
  search --script 'grep 0 level' --max-seconds 0.001
  expect_range inconclusive c16..c32
  search --script 'grep 0 level'
  expect_culprits c23
  expect_json '[.builds <= 6, .bisections]' '[true,[1]]'
  nj 0 probes 1 --json
  expect_json '[.finished, .probes[0].log]' '[true,"the command ended with exit status 0\n    0"]'
  nj 0 probes 1
  expect_in out "$(git -C repo rev-parse --short=10 c23)  failure"
  nj 2 probes 2
}

test_killed_search_goes_on_without_its_caches() {
  levels 23:0 42:1
  local script="git rev-parse HEAD >>'$PWD/calls'
    while [ \$(wc -l <'$PWD/calls') = 6 ]; do sleep 0.05; done; grep -q 0 level"
  nightjar bisect --repo repo --good c0 --bad main --script "$script" >out 2>err &
  local process=$!
  wait_for awk 'END { exit NR != 6 }' calls
  kill -KILL "$process"
  wait "$process" || true
  rm -rf state/builds
  search --script "$script"
  expect_culprits c23
  expect_in err "going on from 5 stored probes"
  expect_equal "$(grep -c "$(git -C repo rev-parse c32)" calls)" 1
}

test_mended_script_does_not_inherit_old_answers() {
  levels 5:0 6:1 6:2
  echo 0 >passing
  local script="grep -q \"[\$(cat '$PWD/passing')]\" level"
  search --script "$script" --max-builds 4
  echo 01 >passing
  search --script "$script"
  expect_culprits c11
}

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

test_script_that_cannot_run_twice_in_one_checkout() {
  levels 3:0 3:1
  search --script 'mkdir out && grep -q 0 level'
  expect_culprits c3
  search --script 'mkdir out && grep -q 0 level'
  expect_culprits c3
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

test_a_night_shares_its_builds() {
  new_repo
  new_suite a b c d e f
  new_config native '' 'paths = ["src/", "build.sh"]'
  nj 0 nightly
  local number culprits=()
  for ((number = 1; number <= 32; number++)); do
    commit "Document" "docs/$number" x
    case $number in
      5) add_flag first "-DSLOW_A -DSLOW_B" ;;
      14) add_flag second "-DSLOW_C -DWRONG_D" ;;
      27) add_flag third "-DSLOW_E -DSLOW_F -DSLOWER_A" ;;
      *) harmless 1 && continue ;;
    esac
    culprits+=("$(tip)")
  done
  : >builds
  nj 1 nightly --json --no-revert --no-explain
  expect_json '[.regressions[].culprit] | sort' "$(hashes "${culprits[@]}" | jq -c sort)"
  # Three runs of git bisect take 6 builds each; this counts the tip too.
  (($(wc -l <builds) < 18)) || fail "$(wc -l <builds) builds"
}

test_a_night_keeps_to_its_budget_and_bisect_goes_on() {
  first_night
  harmless 5
  add_flag SLOW_ONE
  local slow
  slow=$(tip)
  harmless 10
  printf '[bisect]\nmax_builds = 2\n' >>nightjar.toml
  nj 1 nightly --json
  expect_json '.regressions[] | [.verdict, (.candidates | length), .revert]' '["inconclusive",4,null]'
  nj 0 bisect 1 --json --max-builds 20
  expect_culprits "$slow"
  nj 0 probes --regression 1 --json
  expect_json '[.bisections[] | .test, .finished]' '["suite/one",true]'
}

run_tests "$@"
