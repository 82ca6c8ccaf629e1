#!/usr/bin/env python3
"""Times grab7 beside short programs on python-flint and gmpy2, to find its slow corners.

Each job runs at a usual size and ten times that, exactly and modulo primes of 30, 64 and 128 bits.
Both sides are whole processes, and must print the same bytes. A cell is the short program's best
time over grab7's, so one below 1 is a loss. Name jobs to run only those.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
GRAB7 = HERE.parent.parent / "target" / "release" / "grab7"
MODULI = {"exact": 0, "30 bits": 10**9 + 7, "64 bits": 2**64 - 59, "128 bits": 2**128 - 159}
# A side is run again until it has taken this long.
SECONDS = 0.3

# The usual size, and grab7's arguments for a size and a modulus.
JOBS: dict[str, tuple[int, Callable[[int, int], str]]] = {
    "count_range": (3000, lambda size, _: f"count 7..{size}"),
    "term": (
        30,
        lambda size, modulus: f"term {'1e18' if modulus else '1e4'} --signature @c --init @a",
    ),
    "coins": (20, lambda size, _: f"term {100 * size} --gf @coins"),
    "power": (
        20,
        lambda size, modulus: f"power {'1e18' if modulus else 50} --matrix @matrix-{size}",
    ),
}


def lay_inputs(folder: Path, size: int) -> None:
    draw = random.Random(size).randrange
    rows = [" ".join(str(draw(1, 10)) for _ in range(size)) + "\n" for _ in range(min(size, 200))]
    files = {
        "c": rows[0],
        "a": rows[1],
        f"recurrence-{size}": rows[0] + rows[1],
        f"matrix-{size}": "".join(rows),
        "coins": "1/(" + "".join(f"(1-x^{coin})" for coin in range(1, size + 1)) + ")",
    }
    for name, text in files.items():
        (folder / name).write_text(text)


def best(command: list[str], folder: Path) -> tuple[float, bytes]:
    times: list[float] = []
    while sum(times) < SECONDS:
        start = time.perf_counter()
        output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
        times.append(time.perf_counter() - start)
    return min(times), output


def ratio(job: str, size: int, modulus: int, folder: Path) -> str:
    arguments = JOBS[job][1](size, modulus).split() + (["--mod", str(modulus)] if modulus else [])
    ours = best([str(GRAB7), *arguments], folder)
    theirs = best([sys.executable, str(HERE / "short.py"), job, str(size), str(modulus)], folder)
    if ours[1] != theirs[1]:
        sys.exit(f"grab7 {' '.join(arguments)} and its short program print different answers")
    return f"{theirs[0] / ours[0]:.1f}×"


def main() -> None:
    print(f"| job | size | {' | '.join(MODULI)} |\n| --- |{' --: |' * (len(MODULI) + 1)}")
    with tempfile.TemporaryDirectory() as name:
        for job in sys.argv[1:] or JOBS:
            for size in (JOBS[job][0], 10 * JOBS[job][0]):
                lay_inputs(Path(name), size)
                cells = [ratio(job, size, modulus, Path(name)) for modulus in MODULI.values()]
                print(f"| {job} | {size} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
