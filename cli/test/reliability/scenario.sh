#!/usr/bin/env bash
# Writes what the fault test works on into the present folder: a compiler with two faults and a broken
# commit between the tags `start` and `end`, its suite, and twelve reports with a step in them.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/../lib.sh"

new_repo
git -C repo tag start
harmless 2
add_flag SLOW_ONE
harmless 1
commit "Break the build" src/broken "yes"
commit "Mend the build" src/broken
add_flag WRONG_TWO
harmless 1
git -C repo tag end
new_suite one two
new_config
cat >sendmail <<'END'
#!/bin/sh
grep -a '^Subject:' >>"$MAILBOX"
END
chmod +x sendmail
printf '[notify]\nmail = "team@example.org"\nsendmail = "./sendmail"\nwebhook_env = "WEBHOOK"\nevents = ["regression", "culprit", "revert"]\n' >>nightjar.toml

series=('step:execution_time=noise * (1 if n < 8 else 1.5)')
for ((i = 1; i < 300; i++)); do series+=("t$i:execution_time=noise * $i"); done
python3 "$source_root/cli/test/reports.py" 1 12 "${series[@]}"
