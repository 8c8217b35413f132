#!/usr/bin/env bash
# Reports, the webhook and mail.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

export no_proxy=127.0.0.1

# notify_config LINE...: a webhook and a sendmail that keep what they get in `posts` and `mail/`.
notify_config() {
  mkdir -p mail
  : >posts
  python3 "$source_root/cli/test/webhook_mock.py" "$PWD" >port &
  hook=$!
  trap 'kill "$hook"' EXIT
  cat >sendmail <<END
#!/bin/sh
for to; do :; done
cat >"$PWD/mail/\$(ls '$PWD/mail' | wc -l)-\$to"
END
  chmod +x sendmail
  wait_for test -s port
  printf '%s\n' '[notify]' "webhook = \"http://127.0.0.1:$(cat port)/hook?secret=sesame\"" \
    'mail = ["team@example.org"]' 'sendmail = "./sendmail"' "$@" >>nightjar.toml
}

events() { jq -r .event posts | xargs; }
mails() { (cd mail && echo *); }

# mail_part FILE EXPRESSION: of the mail as Python's parser reads it.
mail_part() {
  python3 -c 'import email.policy, sys
mail = email.message_from_binary_file(open(sys.argv[1], "rb"), policy=email.policy.strict)
print(eval(sys.argv[2]))' "$@"
}

test_each_event_is_sent_once() {
  first_night
  notify_config 'dashboard = "https://example.org/nightjar"'
  add_flag SLOW_ONE
  local culprit
  culprit=$(tip)
  harmless 1
  nj 1 nightly --no-bisect
  nj 0 bisect 1
  nj 0 notify
  nj 0 nightly
  nj 0 nightly
  git -C repo revert --no-edit "$culprit" >/dev/null
  nj 0 nightly
  nj 0 notify
  expect_in out "nothing to send"
  expect_equal "$(events)" "regression culprit revert fixed"
  expect_equal "$(jq -sc '.[1] | [.regression.culprit, .url, .path, .key == .id]' posts)" \
    "[\"$culprit\",\"https://example.org/nightjar/regression?id=1\",\"/hook?secret=sesame\",true]"
  expect_equal "$(mails)" "0-team@example.org 1-team@example.org 2-team@example.org 3-team@example.org"
  expect_equal "$(mail_part mail/3-* 'mail["Subject"]')" "[nightjar] Regression 1 in mine is fixed"
}

test_author_is_mailed_on_request_and_text_stays_text() {
  first_night one two
  notify_config 'mail_author = true' 'author_domains = ["Example.org"]' 'mail_from = "night@example.org"'
  local subject=$'Grüße <b>&</b> | `x` @all =?x?= ]]>\rBcc: other@example.org'
  commit "$subject" src/flags.d/slow -DSLOW_ONE
  git -C repo config user.email stranger@example.net
  add_flag WRONG_TWO
  nj 1 nightly --markdown --junit night.xml --no-explain
  expect_equal "$(events)" "regression regression"
  expect_equal "$(mails | xargs -n 1 | cut -d - -f 2 | sort | xargs)" "author@example.org team@example.org team@example.org"
  local file
  file=$(echo mail/*-author@example.org)
  expect_equal "$(mail_part "$file" '[mail["To"], mail["Bcc"], mail["From"]]')" \
    "['author@example.org', None, 'Nightjar <night@example.org>']"
  mail_part "$file" 'mail["Subject"] + mail.get_content()' >text
  expect_equal "$(grep -cF "Grüße <b>&</b> | \`x\` @all =?x?=" text)" 2
  expect_in text "verified: git am"
  expect_equal "$(jq -r .text posts | grep -c '<\|@all')" 0

  expect_in out "## Nightjar: 2 new regressions"
  cmark-gfm -e table --unsafe out >page
  expect_in page "<code>Grüße &lt;b&gt;&amp;&lt;/b&gt; | \`x\` @all"
  expect_in page "<td><code>suite/two</code></td>"
  expect_not_in page "<b>"
  cmp out state/reports/latest.md
  cmp night.xml state/reports/latest.xml
  expect_equal "$(python3 -c 'import xml.etree.ElementTree as x
print(*[case.get("name") for case in x.parse("night.xml").iter("testcase") if case.find("failure") is not None], sep=",")' |
    sed 's/regression [0-9]*/regression/g')" "suite/one,suite/two,regression,regression"
  nj 0 nightly --junit night.xml --no-explain
  expect_in night.xml '<failure message="wrong-output'
}

test_outbox_outlives_a_refusal_and_a_kill() {
  first_night
  notify_config
  add_flag SLOW_ONE
  touch down
  nj 1 nightly --no-explain
  expect_in err "cannot notify the webhook: it answers with the status 503"
  expect_not_in err sesame
  expect_equal "$(mails)" 0-team@example.org
  mv down hold
  nightjar notify >out 2>err &
  wait_for test -s posts
  kill -KILL $!
  wait $! 2>/dev/null || true
  rm hold
  nj 0 notify --json
  expect_json '[.sent[].to, .failed]' '["webhook",[]]'
  expect_equal "$(events) $(mails)" "regression 0-team@example.org"
}

test_incomplete_night_is_announced_once_a_day() {
  first_night
  notify_config 'events = ["incomplete"]'
  sed -i 's/branch = "main"/branch = "gone"/' nightjar.toml
  nj 2 nightly
  nj 2 nightly
  nj 0 notify --test
  expect_equal "$(events)" "incomplete test"
  touch down
  nj 3 notify --test
  nj 0 notify
  sed -i 's/team@example.org/-oQ@example.org/' nightjar.toml
  nj 2 notify
  expect_in err "is not a bare address"
}

test_imported_regression_is_named_by_its_worst_change() {
  notify_config 'imported = true'
  printf '%s\n' revision,test,code_size 1,a,100 1,b,100 2,a,101 2,b,150 >sizes.csv
  nj 0 import sizes.csv --machine board
  nj 0 notify
  nj 0 notify
  expect_equal "$(jq -r .text posts)" \
    "Regression 1: b code_size 100 b -&gt; 150 b (+50.00%) on board and 1 more"
  nj 0 notify --test
  expect_equal "$(events)" "regression test"
  nj 2 nightly
  expect_in err "there is no [[job]]"
}

test_compare_as_a_check_before_merging() {
  first_night
  git -C repo checkout -q -b topic
  add_flag SLOW_ONE
  nj 1 compare main topic --markdown
  expect_in out "## Nightjar: 1 change for the worse"
  expect_in out "| \`job\` | \`suite/one\` | \`run.instructions\` |"
  nj 0 compare main topic --markdown --threshold 50
  expect_in out "nothing got worse"
  nj 2 compare main topic --markdown --json
}

run_tests "$@"
