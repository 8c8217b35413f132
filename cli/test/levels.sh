# shellcheck shell=bash
# Small histories for `nightjar bisect --repo`, and what to expect of its answers.
# shellcheck source=cli/test/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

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
