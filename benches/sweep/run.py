#!/usr/bin/env python3
"""Times grab7 beside short programs on python-flint and gmpy2, to find its slow corners.

Each job runs at a usual size and ten times that, exactly and modulo primes of 30, 64 and 128 bits.
Both sides are whole processes, and must print the same numbers. A cell is the short program's best
time over grab7's, so one below 1 is a loss. Name jobs to run only those.
"""

import json
import math
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
GRAB7 = HERE.parent.parent / "target" / "release" / "grab7"
MODULI = {"exact": 0, "30 bits": 10**9 + 7, "64 bits": 2**64 - 59, "128 bits": 2**128 - 159}
# A side is run again until it has taken this long.
SECONDS = 0.3
FAR = 10**18


class Job(NamedTuple):
    size: int
    # grab7's arguments for a size, where {n} is `near` for an exact answer and FAR for a residue.
    arguments: str
    near: int = 0
    takes_modulus: bool = True
    # The key of grab7's JSON that the short program prints, if not all of the output.
    key: str = ""


JOBS = {
    "count_range": Job(3000, "count 7..{size}"),
    "chance": Job(3000, "count {size} --chance"),
    "term": Job(30, "term {n} --signature @c --init @a", near=10**4),
    "coins": Job(20, "term {size}00 --gf @coins"),
    "walks": Job(200, "term {n} --graph @edges --no-header --from 0 --to 1", near=1000),
    "words": Job(30, "term {n} --alphabet 01 --avoid 1{{{size}}}", near=10**4),
    "tilings": Job(100, "term {size} --tiles domino --width 8"),
    "derangements": Job(10**4, "term {size} --rec a(n)=n*a(n-1)+(-1)^n;a(0)=1"),
    "power": Job(20, "power {n} --matrix @matrix", near=50),
    "guess": Job(20, "guess @terms --json", key="signature"),
    "formula": Job(
        10, "formula --matrix @matrix --entry 1,1 --json", takes_modulus=False, key="signature"
    ),
    "period": Job(10**5, "period --mod {size}3 --json -q", takes_modulus=False, key="period"),
    "reach": Job(1000, "reach 10^{size} -q", takes_modulus=False),
    "play": Job(
        10**4, "play {size} --target 0 --steps @squares --json", takes_modulus=False, key="grundy"
    ),
    "games": Job(3000, "games {size} --nth 10^100", takes_modulus=False),
    "stones": Job(10**4, "stones @stones", takes_modulus=False),
}


def lay_inputs(folder: Path, job: str, size: int, modulus: int) -> None:
    draw = random.Random(size).randrange

    def table(rows: int, columns: int, values: range = range(1, 10)) -> str:
        row = range(columns)
        return "".join(
            " ".join(str(values[draw(len(values))]) for _ in row) + "\n" for _ in range(rows)
        )

    def terms() -> str:
        signature, terms = ([draw(1, 10) for _ in range(size)] for _ in range(2))
        for _ in range(size + 10):
            term = sum(c * a for c, a in zip(signature, reversed(terms), strict=False))
            terms.append(term % modulus if modulus else term)
        return " ".join(map(str, terms))

    files: dict[str, Callable[[], str]] = {
        "c": lambda: table(1, size),
        "a": lambda: table(1, size),
        "coins": lambda: "1/(" + "".join(f"(1-x^{coin})" for coin in range(1, size + 1)) + ")",
        "edges": lambda: table(5 * size, 2, range(size)),
        "matrix": lambda: table(size, size),
        "terms": terms,
        "squares": lambda: " ".join(str(k * k) for k in range(1, math.isqrt(size) + 1)),
        "stones": lambda: table(1, size),
    }
    for name in re.findall(r"@(\w+)", JOBS[job].arguments):
        (folder / name).write_text(files[name]())


def best(command: list[str], folder: Path) -> tuple[float, bytes]:
    times: list[float] = []
    while sum(times) < SECONDS:
        start = time.perf_counter()
        output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
        times.append(time.perf_counter() - start)
    return min(times), output


def ratio(name: str, size: int, modulus: int, folder: Path) -> str:
    job = JOBS[name]
    if modulus and not job.takes_modulus:
        return ""
    lay_inputs(folder, name, size, modulus)
    n = FAR if modulus else job.near
    arguments = job.arguments.format(size=size, n=n).split()
    arguments += ["--mod", str(modulus)] if modulus else []
    our_time, ours = best([str(GRAB7), *arguments], folder)
    short = [sys.executable, str(HERE / "short.py"), name, *map(str, (size, n, modulus))]
    their_time, theirs = best(short, folder)
    answer = json.loads(ours)[job.key] if job.key else ours.decode()
    if (answer if isinstance(answer, list) else answer.split()) != theirs.decode().split():
        sys.exit(f"grab7 {' '.join(arguments)} and its short program print different answers")
    return f"{their_time / our_time:.1f}×"


def main() -> None:
    print(f"| job | size | {' | '.join(MODULI)} |\n| --- |{' --: |' * (len(MODULI) + 1)}")
    with tempfile.TemporaryDirectory() as name:
        for job in sys.argv[1:] or JOBS:
            for size in (JOBS[job].size, 10 * JOBS[job].size):
                cells = [ratio(job, size, modulus, Path(name)) for modulus in MODULI.values()]
                print(f"| {job} | {size} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
