"""What the server's benchmarks share."""

import json
import os
import pathlib
import subprocess
import sys
import time
import urllib.parse
import urllib.request

ROOT = pathlib.Path(__file__).resolve().parents[2]


def cpu_seconds(pid):
    """Of a process with all its threads; 0 once it has gone."""
    try:
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        return 0


def status_of(pid):
    """The fields of /proc/PID/stat after the name; none once the process has gone."""
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []


def children_of(pid):
    return [int(p) for p in os.listdir("/proc") if p.isdigit() and status_of(p)[1:2] == [str(pid)]]


def family_seconds(pid):
    """Of a process and its children, living or dead."""
    fields = status_of(pid)
    dead = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return dead + sum(cpu_seconds(process) for process in [pid, *children_of(pid)])


class Instance:
    """A server with a private database of its own."""

    def __init__(self, program, home):
        self.program = program
        self.environment = {k: v for k, v in os.environ.items() if k != "NIGHTJAR_DB"}
        self.environment["NIGHTJAR_HOME"] = str(home)
        self.home = home

    def __enter__(self):
        self.was_running = (self.home / "postgres/data/postmaster.pid").exists()
        self.database = self.nightjar("db", "url").strip()
        self.postgres = int((self.home / "postgres/data/postmaster.pid").read_text().split()[0])
        self.server = subprocess.Popen(
            [self.program, "serve", "--quiet", "--listen", "127.0.0.1:0"],
            env=self.environment,
            cwd=self.home,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.url = self.server.stdout.readline().split()[-1]
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return self

    def __exit__(self, *_):
        self.server.terminate()
        self.server.wait()
        if not self.was_running:
            self.nightjar("db", "stop")

    def nightjar(self, *words):
        return subprocess.check_output(
            [self.program, *words, "-q"], env=self.environment, text=True
        )

    def sql(self, script):
        words = ["psql", "-XAtq", "--set=ON_ERROR_STOP=1", self.database]
        return subprocess.check_output(words, input=script, text=True).strip()

    def cost(self, work):
        def seconds():
            return family_seconds(self.server.pid) + family_seconds(self.postgres)

        start = seconds()
        work()
        return seconds() - start

    def get(self, path, **fields):
        with self.opener.open(f"{self.url}{path}?{urllib.parse.urlencode(fields)}") as reply:
            return json.load(reply)

    def submit(self, report):
        form = urllib.parse.urlencode({"input_data": report}).encode()
        with self.opener.open(self.url + "/db_default/v4/nts/submitRun", form) as reply:
            return json.load(reply)["run_id"]

    def stored_bytes(self):
        return int(
            self.sql(
                "SELECT sum(pg_total_relation_size(oid)) FROM pg_class "
                "WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"
            )
        )

    def peak_megabytes(self):
        status = pathlib.Path(f"/proc/{self.server.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


class Table:
    def __init__(self):
        self.missed = False

    def row(self, name, value, least=None, most=None):
        target = f"at least {least:,}" if least is not None else ""
        target = f"at most {most:,}" if most is not None else target
        missed = (least is not None and value < least) or (most is not None and value > most)
        self.missed |= missed
        shown = f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.2f}"
        print(f"{name:52}{shown:>12}  {target}{'  MISSED' if missed else ''}".rstrip(), flush=True)


def report_files(parser, reports, runs, work):
    """Those in the folder `reports`, or those that the program `reports` writes below `work`."""
    if not reports.exists():
        parser.error(f"{reports} does not exist")
    folder = reports
    if not folder.is_dir():
        folder = pathlib.Path(work, "reports")
        subprocess.run([sys.executable, reports, folder, "--runs", str(runs)], check=True)
    files = sorted(folder.glob("*.json"))[:runs]
    if not files:
        parser.error(f"{folder} holds no reports")
    return files
