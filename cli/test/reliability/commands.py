"""The commands that are disturbed.

`attempt` runs one, calls `disturb` with its process meanwhile, and returns what it has acknowledged.
`finish` runs it again, checks that, and returns what must be as in an undisturbed run.
"""

import http.client
import json
import threading
import time
import urllib.error
import urllib.parse
import urllib.request

from trial import require

SAMPLES = """SELECT count(*), md5(string_agg(concat_ws(' ', machine, revision, test, metric, sample,
value), ',' ORDER BY machine, revision, test, metric, sample)) FROM every_sample"""


def findings(trial):
    listed = trial.run("regressions")["regressions"]
    return sorted(
        (
            str(each["culprit"]),
            sorted((change["test"], change["metric"]) for change in each["changes"]),
            bool(each["revert"] and each["revert"]["verified"]),
        )
        for each in listed
    )


class Command:
    words = ()
    # Whether it starts from the database of a first night.
    has_history = False

    def attempt(self, trial, disturb):
        process = trial.start(*self.words, "--json")
        disturb(process)
        return process.wait(600) == 0


class Nightly(Command):
    name = "nightly"
    words = ("nightly",)
    has_history = True

    def finish(self, trial, _):
        trial.run(*self.words, statuses=(0, 1))
        posts = (trial.scenario / "posts").read_text().splitlines()
        ours = [post for post in map(json.loads, posts) if post["path"] == f"/{trial.folder.name}"]
        # A disturbed night may tell of a regression before it knows the culprit, and of that later.
        told = [(post["regression"]["culprit"], post["event"]) for post in ours]
        named = [each for each in told if each[0]]
        require(len(set(named)) == len(named), f"announced twice: {told}")
        mails = (trial.folder / "mail").read_text().splitlines()
        require(len(mails) == len(ours), f"{len(mails)} mails for {len(ours)} events")
        return {
            "regressions": findings(trial),
            "announced": sorted({culprit for culprit, _ in named}),
            "results": trial.sql(
                """SELECT name, test, status, count(*) FROM result JOIN run ON run.id = run_id
                JOIN revision ON revision.id = revision_id WHERE purpose = 'nightly'
                GROUP BY 1, 2, 3 ORDER BY 1, 2"""
            ),
            "verdicts": trial.sql(
                "SELECT DISTINCT status FROM result WHERE status <> 'unbuildable' ORDER BY 1"
            ),
        }


class Bisect(Command):
    name = "bisect"
    words = (
        *("bisect", "--repo", "repo", "--good", "start", "--bad", "end", "--build", "sh build.sh"),
        *("--script", 'test ! -e "$PREFIX/flags.d/WRONG_TWO"'),
    )

    def finish(self, trial, _):
        verdict = trial.run(*self.words)
        unfinished = trial.sql("SELECT count(*) FROM bisection WHERE NOT finished")
        return verdict["verdict"], [each["revision"] for each in verdict["culprits"]], unfinished


class Import(Command):
    name = "import"
    words = ("import", *(f"r/{1000 + run}.json" for run in range(1, 13)))

    def finish(self, trial, acknowledged):
        before = trial.sql(SAMPLES)
        trial.run(*self.words)
        require(not acknowledged or trial.sql(SAMPLES) == before, "acknowledged values were lost")
        return trial.sql(SAMPLES), findings(trial)


class Serve(Command):
    name = "serve"

    @staticmethod
    def submit(trial, process, acknowledged):
        """Sends the reports that have not been acknowledged, until one fails."""
        while not trial.output().endswith("}\n"):
            if process.poll() is not None:
                return
            time.sleep(0.005)
        url = json.loads(trial.output()).get("url")
        client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for report in sorted((trial.scenario / "r").iterdir())[len(acknowledged) :] if url else []:
            form = urllib.parse.urlencode({"input_data": report.read_text(), "commit": 1})
            try:
                with client.open(f"{url}/db_default/v4/nts/submitRun", form.encode()) as reply:
                    require(json.load(reply)["success"], f"{report.name} was refused")
            except urllib.error.HTTPError as refusal:
                # The server was stopped between its commit and its answer.
                if refusal.code >= 500 or b"Duplicate submission" not in refusal.read():
                    return
            except (OSError, ValueError, http.client.HTTPException):
                return
            acknowledged.append(report.stem)

    def attempt(self, trial, disturb, acknowledged=()):
        acknowledged = list(acknowledged)
        process = trial.start("serve", "--listen", "127.0.0.1:0", "--json")

        def work():
            self.submit(trial, process, acknowledged)
            process.terminate()

        client = threading.Thread(target=work)
        client.start()
        disturb(process)
        client.join()
        process.wait(600)
        return acknowledged

    def finish(self, trial, acknowledged):
        whole = "SELECT revision FROM every_sample GROUP BY 1 HAVING count(*) = 300"
        lost = set(acknowledged) - set(trial.sql(whole).split())
        require(not lost, f"acknowledged runs were lost: {lost}")
        self.attempt(trial, lambda _: None, acknowledged)
        return trial.sql(SAMPLES), findings(trial)
