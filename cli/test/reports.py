"""Writes LNT reports for history_test.sh: reports.py FIRST LAST TEST...

It writes r/ORDER.json for the runs FIRST to LAST; run n has the order 1000 + n. Each TEST is
NAME:METRIC=EXPRESSION, in which `n` is the run and `noise` a factor close to 1. None is a gap.
$MACHINE and $OS describe the machine; $OS is an expression too.
"""

import json
import os
import random
import sys
from pathlib import Path

Path("r").mkdir(exist_ok=True)
for n in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
    tests = {}
    for argument in sys.argv[3:]:
        series, expression = argument.split("=", 1)
        name, metric = series.split(":")
        noise = random.Random(f"{series} {n}").uniform(0.995, 1.005)
        if (value := eval(expression, {"n": n, "noise": noise})) is not None:
            tests.setdefault(name, {"name": name})[metric] = value
    report = {
        "format_version": "2",
        "machine": {
            "name": os.environ.get("MACHINE", "board"),
            "os": str(eval(os.environ.get("OS", "1"), {"n": n})),
        },
        "run": {"llvm_project_revision": str(1000 + n)},
        "tests": list(tests.values()),
    }
    Path(f"r/{1000 + n}.json").write_text(json.dumps(report))
