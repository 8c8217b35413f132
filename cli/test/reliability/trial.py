"""One state folder and database, and the processes that work on them."""

import ctypes
import json
import os
import signal
import subprocess
import time
from pathlib import Path

SET_CHILD_SUBREAPER = 36


class Broken(Exception):
    """A promise that did not hold."""


def require(condition, complaint):
    if not condition:
        raise Broken(complaint)


def adopt_orphans():
    """Whatever a killed nightjar leaves behind then becomes our child, where it can be seen."""
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def children(process):
    try:
        lists = [file.read_text() for file in Path(f"/proc/{process}/task").glob("*/children")]
    except OSError:
        return []
    return [int(child) for text in lists for child in text.split()]


def strays(expected):
    """The names of our live children, apart from database servers and those that are expected."""
    found = []
    for child in set(children(os.getpid())) - set(expected):
        name = Path(f"/proc/{child}/comm").read_text().strip()
        if os.waitpid(child, os.WNOHANG)[0] == 0 and name != "postgres":
            found.append(name)
    return found


def psql(address, statement):
    return subprocess.check_output(["psql", "-XAtq", address, "-c", statement], text=True).strip()


class Trial:
    def __init__(self, scenario, folder, state, database, webhook):
        """Without a `database`, it has a private server in its state folder."""
        self.scenario, self.folder, self.state = scenario, folder, state
        self.environment = dict(
            os.environ,
            NIGHTJAR_HOME=str(state),
            NIGHTJAR_DB=database or "",
            MAILBOX=str(folder / "mail"),
            WEBHOOK=f"{webhook}/{folder.name}",
            no_proxy="127.0.0.1",
        )
        folder.mkdir()
        (folder / "mail").touch()

    def start(self, *words):
        with open(self.folder / "out", "w") as out, open(self.folder / "err", "a") as err:
            return subprocess.Popen(
                ["nightjar", *words],
                cwd=self.scenario,
                env=self.environment,
                stdout=out,
                stderr=err,
            )

    def output(self):
        return (self.folder / "out").read_text()

    def run(self, *words, statuses=(0,)):
        status = self.start(*words, "--json").wait(600)
        require(status in statuses, f"nightjar {words[0]} ended with {status}")
        return json.loads(self.output())

    def address(self):
        url = ["nightjar", "db", "url", "--quiet"]
        return subprocess.check_output(url, env=self.environment, text=True).strip()

    def sql(self, statement):
        return psql(self.address(), statement)


def crash_database(state):
    """Kills the private server in that state folder, with all its processes, as a power cut would."""
    server = int((state / "postgres/data/postmaster.pid").read_text().split()[0])
    os.kill(server, signal.SIGSTOP)
    for process in [*children(server), server]:
        os.kill(process, signal.SIGKILL)
    time.sleep(0.1)
