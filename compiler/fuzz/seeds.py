"""seeds.py FOLDER: cuts assembly into first inputs for assembler_fuzzer.cpp."""

import re
import subprocess
import sys
from pathlib import Path

# In the order of allTargets().
TRIPLES = ["armv6-linux-gnueabi", "x86_64-linux-gnu", "mips64el-linux-gnuabi64"]
MODES = 5
RAW_BYTES, WRITTEN_BYTES = 3, 4
LINES = 6
TESTS = Path(__file__).parents[1] / "test/lit"
CLANG = ["clang-19", "-O2", "-fPIC", "-S", "-fno-verbose-asm", "-o", "-"]


def texts():
    """Each with the targets that it is for."""
    for path in sorted(TESTS.rglob("*.s")):
        text = path.read_text(errors="replace")
        yield text, [i for i, triple in enumerate(TRIPLES) if triple.split("-")[0] in text]
    for index, triple in enumerate(TRIPLES):
        command = [*CLANG, f"--target={triple}", TESTS / "assembler/Inputs/program.c"]
        yield subprocess.check_output(command, text=True), [index]


def seeds():
    for target in range(len(TRIPLES)):
        yield MODES * target + RAW_BYTES, bytes(range(0, 256, 5))
        yield MODES * target + WRITTEN_BYTES, b"0x48 0x89,0xc3 # comment\n[0 0 0xa0 0xe1]\n"
    for text, named in texts():
        lines = [line for line in text.splitlines() if not re.match(r"\s*(#|@|//|$)", line)]
        for number, start in enumerate(range(0, len(lines), LINES)):
            target = named[number % len(named)] if named else number % len(TRIPLES)
            yield MODES * target + number % RAW_BYTES, "\n".join(
                lines[start : start + LINES]
            ).encode()


folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for index, (choice, seed) in enumerate(seeds()):
    (folder / str(index)).write_bytes(bytes([choice]) + seed)
