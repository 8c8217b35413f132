# shellcheck shell=bash
# Shared by the tests of reverts, after lib.sh.

# revert_key KEY: of the first regression's revert in the last command's output.
revert_key() { jq -r ".regressions[0].revert.$1" out; }

# Lets real time be compared, though it raises no alarm of its own.
time_too() {
  sed -i 's/confirm_seconds = 0/confirm_seconds = 60/' nightjar.toml
  printf '[thresholds]\ntime = 10000\n' >>nightjar.toml
}

# policy LINE...: replaces the table [compiler.mine.revert], which is the config's last.
policy() {
  sed -i '/^\[compiler.mine.revert\]/,$d' nightjar.toml
  printf '%s\n' '[compiler.mine.revert]' "$@" >>nightjar.toml
}

# Makes the config watch the bare origin.git, which `share` keeps in step with repo.
watch_a_remote() {
  git clone -q --bare repo origin.git
  sed -i 's/^repo = .*/repo = "origin.git"/' nightjar.toml
}

share() { git -C repo push -q ../origin.git main; }
catch_up() { git -C repo pull -q --ff-only ../origin.git main; }
remote() { git -C origin.git "$@"; }

# remote_hook NAME: standard input becomes that hook of origin.git.
remote_hook() {
  { echo '#!/bin/sh' && cat; } >"origin.git/hooks/$1"
  chmod +x "origin.git/hooks/$1"
}

# expect_actions TEXT: the steps taken with the first open regression's revert.
expect_actions() {
  nj 0 regressions --json
  expect_json '[.regressions[0].revert.actions[] | .action + " " + .state] | join(", ")' "$1"
}
