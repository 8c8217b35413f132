#!/usr/bin/env bash
# Pushing, pull requests and landing, against a bare remote.
# shellcheck disable=SC2016,SC2119 # Commands for the config; the helpers' arguments are optional.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=cli/test/revert_lib.sh
source "$(dirname "$0")/revert_lib.sh"

first_remote_night() {
  new_repo
  new_suite "$@"
  new_config
  watch_a_remote
  nj 0 nightly
}

branches() { remote for-each-ref --format='%(refname:short)' | xargs; }
held_because() { expect_json '.regressions[0].revert.actions[0] | [.state, .detail]' "[\"held\",\"$1\"]"; }

# kill_night_when FILE: starts a night, and kills it once the file exists.
kill_night_when() {
  nightjar nightly >out 2>err &
  local night=$!
  wait_for test -e "$1"
  kill -KILL "$night"
  wait "$night" 2>/dev/null && fail "the night was not ended"
  rm "$1"
}

test_branch_is_pushed_and_proposed_once_and_text_stays_text() {
  first_remote_night
  policy 'action = "push"' 'branch_prefix = "bot/revert-"' \
    "pull_request = 'printf \"%s\\n\" \"\$REVERT_TITLE\" \$REVERT_BASE \$REVERT_BRANCH >>asked; cp \$REVERT_BODY_FILE body; echo number 7'"
  local subject='Quote " and '\''; $(touch pwned) `touch pwned` $HOME' culprit
  commit "$subject" src/flags.d/slow -DSLOW_ONE
  culprit=$(tip)
  share
  nj 1 nightly
  expect_in out "pull request opened: number 7"
  expect_in body "This reverts commit $culprit"
  harmless 1
  share
  nj 0 nightly
  nj 0 revert 1
  expect_actions "push done, pull-request done"
  expect_equal "$(cat asked)" "Revert \"$subject\""$'\nmain\n'"bot/revert-${culprit:0:10}"
  expect_equal "$(remote rev-parse main "bot/revert-${culprit:0:10}^")" "$(tip)"$'\n'"$culprit"
  expect_equal "$(find . -name pwned)" ""
}

test_branch_that_a_named_remote_has_already_is_left_alone() {
  first_remote_night
  add_flag WRONG_ONE
  share
  local branch
  branch=nightjar-revert-$(git -C repo rev-parse --short=10 HEAD)
  git clone -q --bare repo fork.git
  git -C fork.git branch "$branch" main~1
  policy 'action = "push"' 'remote = "fork.git"' 'pull_request = "touch asked"'
  nj 1 nightly --json
  held_because "the remote already has a branch $branch"
  [[ ! -e asked ]] || fail "a pull request was opened for somebody else's branch"
  git -C fork.git branch -q -D "$branch"
  nj 0 revert 1 --local
  expect_actions "push held"
  nj 0 nightly
  expect_equal "$(git -C fork.git rev-parse "$branch^") $(branches)" "$(tip) main"
}

test_only_what_was_tested_at_the_very_tip_lands() {
  new_repo
  new_suite one
  new_config
  sed -i '/^branch/d' nightjar.toml
  # Somebody pushes while the first revert is built.
  cat >>repo/build.sh <<END
if git log -1 --format=%s | grep -q ^Revert && rm '$PWD/interfere'; then
  git -C '$PWD/repo' push -q ../origin.git main
fi
END
  commit "Let others interfere"
  watch_a_remote
  policy 'action = "land"' 'author = "Bot <bot@example.org>"' 'pull_request = "touch asked"'
  nj 0 nightly
  add_flag WRONG_ONE
  harmless 1
  share
  harmless 1
  touch interfere
  # And somebody else, in the middle of the first push.
  git -C repo checkout -q -b late
  harmless 1
  git -C repo push -q ../origin.git late
  git -C repo checkout -q main
  remote_hook pre-receive <<'END'
read -r _ new _
if git log -1 --format=%s "$new" | grep -q ^Revert && git rev-parse -q --verify late; then
  unset GIT_QUARANTINE_PATH
  git branch -f main late && git branch -D late
fi
END
  nj 1 nightly --json
  expect_json '.regressions[0].revert | [.tip, .commit]' \
    "[\"$(git -C repo rev-parse late)\",\"$(remote rev-parse main)\"]"
  expect_actions "land done"
  expect_equal "$(sql "SELECT count(*) FROM revision WHERE subject LIKE 'Revert%'")" 3
  expect_equal "$(remote log -1 --format='%an %P') $(branches)" "Bot $(git -C repo rev-parse late) main"
  nj 0 nightly --json
  expect_json .fixed '[1]'
  [[ ! -e asked ]] || fail "a pull request was opened for what had landed"

  catch_up
  add_flag WRONG_ONE
  share
  nj 1 nightly --json
  held_because "the regression was cured once and has been brought back"
  expect_actions "land held, push done, pull-request done"
}

test_revert_that_would_harm_the_new_tip_does_not_land() {
  new_repo
  new_suite one two
  new_config
  sed -i 's/^#ifdef WRONG_TWO/#if defined NEEDY \&\& !defined WRONG_ONE/' suite/two.c
  echo "if git log -1 --format=%s | grep -q ^Revert; then git -C '$PWD/repo' push -q ../origin.git main; fi" >>repo/build.sh
  commit "Let others interfere"
  watch_a_remote
  policy 'action = "land"'
  nj 0 nightly
  add_flag WRONG_ONE
  harmless 1
  share
  add_flag NEEDY
  nj 1 nightly --json
  expect_json '.regressions[0].revert | [.tip, .breaks[].test]' "[\"$(tip)\",\"suite/two\"]"
  expect_equal "$(remote rev-parse main) $(branches)" "$(tip) main"
}

test_regression_that_is_accepted_meanwhile_is_not_reverted() {
  new_repo
  new_suite one
  new_config
  echo "if git log -1 --format=%s | grep -q ^Revert; then NIGHTJAR_DB='$NIGHTJAR_DB' nightjar triage accept 1; fi" >>repo/build.sh
  commit "Let others interfere"
  watch_a_remote
  policy 'action = "land"'
  nj 0 nightly
  add_flag WRONG_ONE
  harmless 1
  share
  nj 0 nightly
  expect_in err "not landed: the regression is accepted"
  expect_equal "$(remote rev-parse main) $(branches)" "$(tip) main"
}

test_slowdown_lands_only_with_real_time() {
  first_remote_night
  policy 'action = "land"'
  add_flag mode "-DSLOW_ONE -DSLEEP_ONE"
  share
  nj 1 nightly --json
  held_because "a slowdown's revert never lands on counts alone"
  expect_actions "land held, push done"
  expect_equal "$(remote rev-parse main)" "$(tip)"
  sed -i 's/confirm_seconds = 0/confirm_seconds = 60/' nightjar.toml
  nj 0 revert 1 --json
  expect_json '.revert | [.real_time, .commit]' "[\"worse\",\"$(remote rev-parse main)\"]"
}

test_limits_hold_a_revert_back() {
  first_remote_night one two three four
  policy 'action = "land"' 'daily_limit = 1'
  GIT_COMMITTER_DATE=$(date -R -d '10 days ago') add_flag WRONG_ONE
  commit $'Break knowingly\n\nno-auto-revert: true' src/flags.d/two -DWRONG_TWO
  local opted
  opted=$(git -C repo rev-parse --short=10 HEAD)
  add_flag WRONG_THREE
  add_flag WRONG_FOUR
  share
  nj 1 nightly --json
  expect_json '[.regressions[].revert.actions[0].detail] | sort' \
    "$(jq -nc '$ARGS.positional | sort' --args "" "$opted has the trailer No-Auto-Revert" \
      "the culprit is 10.0 days old, and max_age_days is 3" "the daily_limit of 1 is reached")"
  expect_equal "$(remote rev-parse main^) $(branches)" "$(tip) main"
  sql "UPDATE revert_action SET date = date - interval '25 hours'"
  nj 0 nightly
  expect_equal "$(remote ls-tree --name-only main:src/flags.d | xargs)" "WRONG_ONE base two"
}

test_refusals_are_faults_and_are_tried_again() {
  first_remote_night
  policy 'action = "land"' 'pull_request = "echo not logged in >&2; test -e logged-in"'
  add_flag WRONG_ONE
  share
  remote_hook update <<<'[ "$1" != refs/heads/main ] || { echo "main is protected"; exit 1; }'
  nj 3 nightly
  expect_in out "main is protected"
  expect_in out "not logged in"
  expect_actions "land failed, push done, pull-request failed"
  touch logged-in
  nj 3 nightly
  nj 0 nightly
  expect_actions "land held, push done, pull-request done"
  expect_equal "$(remote rev-parse main)" "$(tip)"
}

test_refused_landing_by_hand_still_shows_the_revert() {
  first_remote_night
  add_flag WRONG_ONE
  share
  nj 1 nightly --no-revert
  policy 'action = "land"' 'pull_request = "echo request 17"'
  remote_hook update <<<'[ "$1" != refs/heads/main ] || { echo "main is protected"; exit 1; }'
  nj 3 revert 1
  expect_in err "main is protected"
  expect_in out "request 17"
  expect_in state/reverts/1-revert-*.patch "This reverts commit $(tip)"
}

test_killed_steps_are_not_repeated() {
  first_remote_night
  add_flag WRONG_ONE
  share
  remote_hook post-receive <<<"cat >>'$PWD/pushes'; touch '$PWD/pushed'; sleep 100"
  policy 'action = "push"' 'pull_request = "echo >>asked; test -e hurry || { touch asking; sleep 100; }"'
  kill_night_when pushed
  expect_actions "push started"
  kill_night_when asking
  nj 1 nightly
  expect_in out "nightjar revert 1 --retry"
  expect_equal "$(wc -l <pushes) $(wc -l <asked)" "1 1"
  touch hurry
  nj 0 revert 1 --retry
  nj 0 revert 1 --retry
  expect_equal "$(wc -l <pushes) $(wc -l <asked)" "1 2"
}

test_killed_landing_is_recognised() {
  first_remote_night
  add_flag WRONG_ONE
  share
  remote_hook post-receive <<<"touch '$PWD/pushed'; sleep 100"
  policy 'action = "land"'
  kill_night_when pushed
  nj 0 nightly --json
  expect_json .fixed '[1]'
  expect_equal "$(remote rev-parse main^) $(sql 'SELECT state FROM revert_action')" "$(tip) done"
}

test_mistakes_in_the_policy_are_named() {
  new_repo
  new_suite one
  new_config
  local line
  for line in 'action = "force"' 'pull_request = "gh"' 'author = "Bot"' 'daily_limit = -1' \
    'opt_out_trailer = ""' $'branch_prefix = "a..b"\naction = "push"'; do
    policy "$line"
    nj 2 nightly
    expect_in err "\"${line%% *}\""
  done
}

run_tests "$@"
