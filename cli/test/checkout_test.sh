#!/usr/bin/env bash
# Checking a watched repository out: submodules, SHA-256, and commits that cannot be built.
# shellcheck disable=SC2119 # The arguments of the helpers are optional.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

git_in() {
  git -C "$1" -c user.name=Author -c user.email=author@example.org -c protocol.file.allow=always \
    "${@:2}"
}

# change REPOSITORY FILE CONTENT
change() {
  [[ -d $1 ]] || git init -q -b main "$1"
  mkdir -p "$(dirname "$1/$2")"
  echo "$3" >"$1/$2"
  git_in "$1" add -A
  git_in "$1" commit -qm "Change $2"
}

# The compiler takes more flags from its submodule `parts`, and from that one's submodule `inner`.
new_repo_with_submodules() {
  new_repo
  new_suite one
  change inner flags/inner -DINNER
  change parts flags/parts -DPARTS
  git_in parts submodule -q add ../inner inner
  git_in parts commit -qm "Add inner"
  git_in repo submodule -q add ../parts parts
  cat >>repo/build.sh <<'END'
for folder in parts/flags parts/inner/flags; do
  if [ -d "$folder" ]; then cp "$folder"/* "$PREFIX/flags.d/"; fi
done
END
  commit "Add parts"
}

bump() {
  git_in "$1/$2" pull -q origin main
  git_in "$1" commit -qam "Update $2"
}

status_at() {
  nightjar run --rev "$1" --json >out 2>err || true
  jq -r '.results[0].status' out
}

test_a_nested_submodule_update_is_blamed_and_reverted() {
  new_repo_with_submodules
  new_config native "" 'paths = ["src/", "build.sh", "parts/inner/flags/"]'
  nj 0 nightly
  harmless 2
  change inner flags/wrong -DWRONG_ONE
  bump parts inner
  bump repo parts
  local culprit
  culprit=$(tip)
  harmless 2
  nj 1 nightly
  nj 0 regressions --json
  expect_json '.regressions | map([.culprit, .revert.verified])' "[[\"$culprit\",true]]"
}

test_submodules_with_dead_urls_come_from_copies() {
  new_repo_with_submodules
  new_config
  change inner flags/wrong -DWRONG_ONE
  bump parts inner
  bump repo parts
  git_in repo submodule -q update --init --recursive
  rm -rf parts inner
  expect_equal "$(status_at HEAD)" wrong-output
  rm -rf repo/parts repo/.git/modules
  expect_equal "$(status_at HEAD~1)" pass
}

test_a_moved_submodule_is_found_and_a_removed_one_goes() {
  new_repo_with_submodules
  change parts flags/wrong -DWRONG_ONE
  bump repo parts
  mv parts moved
  git -C repo config -f .gitmodules submodule.parts.url ../moved
  commit "Follow the move"
  git clone -q --bare repo bare.git
  new_config
  sed -i "s|^repo = .*|repo = \"file://$PWD/bare.git\"|" nightjar.toml
  expect_equal "$(status_at HEAD~1)" wrong-output
  git_in repo rm -q parts
  commit "Remove parts"
  git -C repo push -q ../bare.git main
  expect_equal "$(status_at HEAD)" pass
}

test_an_unpushed_submodule_is_unbuildable_but_a_lost_one_ours() {
  new_repo_with_submodules
  git clone -q --bare repo bare.git
  new_config
  sed -i 's|^repo = .*|repo = "bare.git"|' nightjar.toml
  expect_equal "$(status_at HEAD)" pass
  change repo/parts flags/local -DLOCAL
  commit "Use a commit that nobody else has"
  git -C repo push -q ../bare.git main
  mv parts away
  nj 3 run
  expect_in err "of the submodule parts cannot be had"
  mv away parts
  expect_equal "$(status_at HEAD)" unbuildable
}

test_a_build_that_only_claims_a_full_disk_is_unbuildable() {
  new_repo
  new_suite one
  new_config
  commit "Write to a full device" build.sh 'cat build.sh >/dev/full'
  expect_equal "$(status_at HEAD)" unbuildable
}

test_a_sha256_repository_is_bisected_and_reverted() {
  git init -q -b main --object-format=sha256 repo
  new_repo 2>/dev/null
  new_suite one
  new_config native "" 'paths = ["src/", "build.sh"]'
  nj 0 nightly
  harmless 2
  add_flag SLOW_ONE
  local culprit
  culprit=$(tip)
  expect_equal "${#culprit}" 64
  harmless 2
  nj 1 nightly
  nj 0 regressions --json
  expect_json '.regressions | map([.culprit, .revert.verified])' "[[\"$culprit\",true]]"
  git -C repo am -q "$(jq -r '.regressions[0].revert.patch' out)"
  [[ ! -e repo/src/flags.d/SLOW_ONE ]] || fail "the patch did not revert the culprit"
}

run_tests "$@"
