#!/usr/bin/env python3
"""Times the installed Python package, beside gmpy2 where that has the same call.

A figure is the best of five rounds, each of at least 0.2 seconds.
"""

import itertools
import timeit
from collections.abc import Callable

import gmpy2

import grab7

PRIME = 10**9 + 7


def best(call: Callable[[], object]) -> float:
    timer = timeit.Timer(call)
    number, _ = timer.autorange()
    return min(timer.repeat(5, number)) / number


def fibonacci() -> grab7.Recurrence[int]:
    return grab7.Recurrence([1, 1], [0, 1])


def main() -> None:
    if fibonacci()[10**8] != int(gmpy2.fib(10**8)):
        raise SystemExit("grab7 and gmpy2 differ on F(10^8)")
    ours, theirs = best(lambda: fibonacci()[10**8]), best(lambda: int(gmpy2.fib(10**8)))
    print(f"F(10^8) as an int: {ours:.3f} s; gmpy2 {theirs:.3f} s; {theirs / ours:.1f} times")
    print(f"F(10^8) as text: {best(lambda: fibonacci().text(10**8)):.3f} s")

    # No index comes twice, and none lies near another.
    indices = itertools.count(10**18, 10**9 + 9)
    kept = fibonacci()
    residues = kept.mod(PRIME)
    queries: dict[str, Callable[[], int]] = {
        "residues[n]": lambda: residues[next(indices)],
        "fibonacci.mod(p)[n]": lambda: kept.mod(PRIME)[next(indices)],
        "Recurrence([1, 1], [0, 1]).mod(p)[n]": lambda: fibonacci().mod(PRIME)[next(indices)],
    }
    for name, query in queries.items():
        print(f"{name}, for n near 10^18 and p = 10^9 + 7: {best(query) * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
