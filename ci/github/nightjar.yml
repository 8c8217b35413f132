# For .github/workflows/ of a compiler's repository, whose nightjar.toml has repo = ".".
#
# It wants a runner of your own with Nightjar installed: the history stays on it from night to night,
# and shared runners are too noisy to time anything.
name: Nightjar

on:
  schedule:
    - cron: "30 1 * * *"
  workflow_dispatch:
  pull_request:

permissions:
  contents: read

jobs:
  nightjar:
    # A build runs the branch's own code, so forks are kept off the runner.
    if: github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux]
    timeout-minutes: 1380
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      - name: Compare the merge with its base
        if: github.event_name == 'pull_request'
        run: nightjar compare HEAD^ HEAD --markdown --threshold 1 --junit nightjar.xml >>"$GITHUB_STEP_SUMMARY"

      - name: Run the night
        if: github.event_name != 'pull_request'
        env:
          NIGHTJAR_WEBHOOK: ${{ secrets.NIGHTJAR_WEBHOOK }}
        run: nightjar nightly --markdown --junit nightjar.xml >>"$GITHUB_STEP_SUMMARY"

      - name: Write the report
        if: ${{ !cancelled() && github.event_name != 'pull_request' }}
        run: nightjar report --html nightjar.html

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: nightjar
          path: |
            nightjar.xml
            nightjar.html

      # The runner would otherwise kill the database along with all else that the job has started.
      - name: Stop the database
        if: always()
        run: nightjar db stop
