#!/usr/bin/env python3
"""Builds grab7 and times it beside the peers that are installed, as a Markdown table.

The peers are GMP (a C compiler and its headers), PARI/GP (`gp`), and the Python packages
python-flint and sympy. Each job is a whole process, and both sides must print the same bytes.
"""

import argparse
import hashlib
import importlib.util
import math
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
GRAB7 = HERE.parent / "target" / "release" / "grab7"
PRIME, FAR = 998244353, 10**18
# A peer is run again until it has taken this long, and grab7 at least this often.
PEER_SECONDS, RUNS, COLD_RUNS = 3.0, 7, 3
# A virtual machine that idles this long has given its free memory back to its host.
IDLE_SECONDS = 4.0


@dataclass(frozen=True)
class Job:
    title: str
    arguments: str
    peer: str
    command: list[str]
    stdin: str = "empty"


@dataclass(frozen=True)
class Timing:
    job: Job
    warm: float
    cold: float
    peer: float


def prepare(folder: Path) -> list[Job]:
    """Writes the inputs into `folder`, and lists the jobs whose peers are there."""
    rng = random.Random(1)

    def residues(rows: int, columns: int, below: int = PRIME) -> str:
        lines = (" ".join(str(rng.randrange(1, below)) for _ in range(columns)) for _ in range(rows))
        return "\n".join(lines) + "\n"

    def gp(name: str, program: str) -> list[str]:
        (folder / name).write_text(program + "\nquit\n")
        return ["gp", "--quiet", "--fast", "--stacksize", "2G", name]

    def python(*arguments: object) -> list[str]:
        return [sys.executable, str(HERE / "peers" / "peer.py"), *map(str, arguments)]

    queries = "".join(f"{rng.randrange(7, FAR)}\n" for _ in range(100_000))
    inputs = {"signature": residues(1, 100_000), "init": residues(1, 100_000),
              "matrix": residues(200, 200), "bits": residues(200, 200, 3), "queries": queries, "empty": ""}
    for name, text in inputs.items():
        (folder / name).write_text(text)

    jobs = [Job(f"M = 1e{e}", f"1e{e}", "GMP", ["./count", str(10**e)]) for e in (6, 7, 8)]
    jobs += [
        Job("M = 1e8, 4×4 power", "1e8 --method matrix", "GMP", ["./count", str(10**8)]),
        Job("M = 1e8", "1e8", "python-flint", python("flint_count", 10**8)),
        Job("M = 1e6", "1e6", "SymPy", python("sympy_count", 10**6)),
        Job("100,000 queries mod 1e9+7", "--mod 1e9+7", "PARI/GP", gp("batch.gp", (
            'phi=Mod(x*Mod(1,10^9+7),x^2-x-1); starts=readvec("queries");\n'
            "for(i=1,#starts, n=starts[i]-7; "
            "print(lift((polcoef(lift(phi^(n+1)),1)+((n+1)%3==2)-(n%3==0))/2)))")), "queries"),
        Job("tribonacci at 1e8", "term 1e8 --signature 1,1,1 --init 0,0,1", "PARI/GP",
            gp("tribonacci.gp", "t=Mod(x,x^3-x^2-x-1); print(pollead(lift(t^(10^8))))")),
    ]
    jobs += [Job(f"order 1e5 at 1e18, mod {name}", f"term 1e18 --mod {m} --signature @signature --init @init",
                 "python-flint", python("flint_term", FAR, m, "signature", "init"))
             for name, m in ((str(PRIME), PRIME), ("1e9+7", 10**9 + 7))]
    jobs.append(Job(f"200×200 to the 1e18, mod {PRIME}", f"power 1e18 --mod {PRIME} --matrix @matrix",
                    "python-flint", python("flint_power", FAR, PRIME, "matrix")))
    jobs.append(Job("200×200 to the 100th, exact", "power 100 --matrix @bits",
                    "python-flint", python("flint_power", 100, 0, "bits")))
    jobs.append(Job("factorial of 3e6", "term 3e6 --rec a(n)=n*a(n-1);a(0)=1", "PARI/GP",
                    gp("factorial.gp", "print((3*10^6)!)")))
    jobs.append(Job("derangements of 1e6", "term 1e6 --rec a(n)=(n-1)(a(n-1)+a(n-2));a(0)=1;a(1)=0", "PARI/GP",
                    gp("derangements.gp", "print(vecprod(vector(10^6-1,k,[0,k;1,k]))[1,2])")))

    build = ["cc", "-O2", str(HERE / "peers" / "count.c"), "-lgmp", "-o", str(folder / "count")]
    installed = {
        "GMP": bool(shutil.which("cc")) and subprocess.run(build, capture_output=True).returncode == 0,
        "PARI/GP": bool(shutil.which("gp")),
        "SymPy": bool(importlib.util.find_spec("sympy")),
        "python-flint": bool(importlib.util.find_spec("flint")),
    }
    for peer in (peer for peer, there in installed.items() if not there):
        print(f"{peer} is not installed, so its jobs are left out", file=sys.stderr)
    return [job for job in jobs if installed[job.peer]]


def run(command: list[str], job: Job, folder: Path, keep: bool = False) -> tuple[float, bytes]:
    """The time of one run, and a digest of its output if that is to be kept."""
    with (folder / job.stdin).open() as stdin:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, stdin=stdin, check=True,
                              stdout=subprocess.PIPE if keep else subprocess.DEVNULL)
        return time.perf_counter() - start, hashlib.sha256(done.stdout or b"").digest()


def measure(job: Job, folder: Path) -> Timing:
    ours = [str(GRAB7), *job.arguments.split()]
    if run(ours, job, folder, keep=True)[1] != run(job.command, job, folder, keep=True)[1]:
        sys.exit(f"{job.title}: grab7 and {job.peer} print different answers")
    peer: list[float] = []
    warm: list[float] = []
    # The two take turns, so that a busy minute slows both. The first run after the peer's is cold.
    while sum(peer) < PEER_SECONDS:
        peer.append(run(job.command, job, folder)[0])
        runs = RUNS if peer[-1] > PEER_SECONDS / RUNS else 1
        warm += [run(ours, job, folder)[0] for _ in range(1 + runs)][1:]
    cold: list[float] = []
    for _ in range(COLD_RUNS):
        time.sleep(IDLE_SECONDS)
        cold.append(run(ours, job, folder)[0])
    return Timing(job, *map(statistics.median, (warm, cold, peer)))


def chart(timings: list[Timing]) -> str:
    """Bars of the ratios, on a logarithmic axis from 1."""
    left, span, pitch = 330, 330, 22
    top = max(timing.peer / timing.warm for timing in timings)
    height = pitch * len(timings) + 40
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {height}" '
             'font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>',
             f'<text x="{left}" y="18">times as fast as the peer, log scale (dark: the first run)</text>']
    for row, timing in enumerate(timings):
        y = 30 + pitch * row
        warm, cold = (span * math.log(max(timing.peer / ours, 1), top) for ours in (timing.warm, timing.cold))
        parts += [f'<text x="{left - 8}" y="{y + 12}" text-anchor="end">{timing.job.title} ({timing.job.peer})</text>',
                  f'<rect x="{left}" y="{y}" width="{warm:.0f}" height="16" fill="#7fb2e5"/>',
                  f'<rect x="{left}" y="{y + 5}" width="{cold:.0f}" height="6" fill="#1f4e79"/>',
                  f'<text x="{left + max(warm, cold) + 5:.0f}" y="{y + 12}">{timing.peer / timing.warm:.0f}×</text>']
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="run the jobs whose title holds TEXT")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the ratios")
    options = parser.parse_args()
    subprocess.run(["cargo", "build", "--release"], cwd=HERE.parent, check=True)
    timings: list[Timing] = []
    with tempfile.TemporaryDirectory() as name:
        jobs = [job for job in prepare(Path(name)) if options.only in job.title]
        print("| job | grab7 | peer | its time | ratio | cold ratio |\n| --- | --: | --- | --: | --: | --: |")
        for job in jobs:
            timing = measure(job, Path(name))
            timings.append(timing)
            print(f"| {job.title} | {timing.warm:.3g} s | {job.peer} | {timing.peer:.3g} s "
                  f"| {timing.peer / timing.warm:.1f}× | {timing.peer / timing.cold:.1f}× |", flush=True)
    if options.chart and timings:
        options.chart.write_text(chart(timings), encoding="utf-8")


if __name__ == "__main__":
    main()
