"""seeds.py FOLDER: cuts the assembly in the tests into first inputs for assembler_fuzzer.cpp."""

import re
import sys
from pathlib import Path

# In the order of allTargets().
TRIPLES = ["armv6", "x86_64", "mips64el"]
MODES = 5
RAW_BYTES, WRITTEN_BYTES = 3, 4
LINES = 12


def seeds():
    for target in range(len(TRIPLES)):
        yield MODES * target + RAW_BYTES, bytes(range(0, 256, 5))
        yield MODES * target + WRITTEN_BYTES, b"0x48 0x89,0xc3 # comment\n[0 0 0xa0 0xe1]\n"
    for path in sorted((Path(__file__).parents[1] / "test/lit").rglob("*.s")):
        text = path.read_text(errors="replace")
        named = [index for index, triple in enumerate(TRIPLES) if triple in text]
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
