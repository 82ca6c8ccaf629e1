"""The obvious short program for each job of the sweep: short.py JOB SIZE N MODULUS.

A modulus of 0 asks for the exact answer. The inputs are files in the current folder.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import flint
import gmpy2


def table(name: str) -> list[list[int]]:
    return [list(map(int, line.split())) for line in Path(name).read_text().splitlines()]


def polynomials(modulus: int) -> Callable[[list[Any]], Any]:
    if modulus == 0:
        return lambda coefficients: flint.fmpz_poly(coefficients)
    if modulus < 2**64:
        return lambda coefficients: flint.nmod_poly(coefficients, modulus)
    return lambda coefficients: flint.fmpz_mod_poly_ctx(modulus)(coefficients)


def reduced(value: Any, modulus: int) -> Any:
    return value % modulus if modulus else value


def counts(modulus: int) -> Iterator[Any]:
    """The games that B wins, from M = 7 on."""
    a, b, older_a, older_b = map(gmpy2.mpz, (1, 0, 0, 0))
    while True:
        yield b
        a, b, older_a, older_b = b + older_b, a + older_a, a, b
        if modulus:
            a, b = a % modulus, b % modulus


def far_term(characteristic: Any, init: list[int], n: int, modulus: int) -> Any:
    polynomial = polynomials(modulus)
    if modulus:
        power = polynomial([0, 1]).pow_mod(n, characteristic)
    else:
        power = polynomial([1])
        for bit in f"{n:b}":
            power = power * power * polynomial([0, 1] if bit == "1" else [1]) % characteristic
    terms = zip(power.coeffs(), init, strict=False)
    return reduced(sum(gmpy2.mpz(int(u)) * a for u, a in terms), modulus)


def count_range(size: int, n: int, modulus: int) -> None:
    rows = zip(range(7, size + 1), counts(modulus), strict=False)
    sys.stdout.write("".join(f"{start} {count}\n" for start, count in rows))


def chance(size: int, n: int, modulus: int) -> None:
    # The chance of the player to move, at the target and 1 above it.
    half = gmpy2.invert(2, modulus) if modulus else gmpy2.mpq(1, 2)
    older, last = 0, 1
    for _ in range(size - 8):
        older, last = last, reduced(1 - (older + last) * half, modulus)
    print(last)


def term(size: int, n: int, modulus: int) -> None:
    characteristic = polynomials(modulus)([-c for c in reversed(table("c")[0])] + [1])
    print(far_term(characteristic, table("a")[0], n, modulus))


def coins(size: int, n: int, modulus: int) -> None:
    ways = [1] + [0] * (100 * size)
    for coin in range(1, size + 1):
        for total in range(coin, len(ways)):
            ways[total] += ways[total - coin]
    print(reduced(ways[-1], modulus))


def walks(size: int, n: int, modulus: int) -> None:
    edges, ways, terms = table("edges"), [1] + [0] * (size - 1), []
    for _ in range(min(n, 2 * size) + 1 if modulus else n + 1):
        terms.append(ways[1])
        after = [0] * size
        for u, v in edges:
            after[v] += ways[u]
        ways = [way % modulus for way in after] if modulus else after
    if modulus:
        minimal = flint.fmpz_mod_poly_ctx(modulus).minpoly(terms)
        print(far_term(polynomials(modulus)(list(map(int, minimal.coeffs()))), terms, n, modulus))
    else:
        print(terms[n])


def words(size: int, n: int, modulus: int) -> None:
    characteristic = polynomials(modulus)([-1] * size + [1])
    print(far_term(characteristic, [2**k for k in range(size)], n, modulus))


def tilings(size: int, n: int, modulus: int) -> None:
    ways = {0: 1}
    for cell in range(8 * size):
        after: defaultdict[int, int] = defaultdict(int)
        for filled, count in ways.items():
            after[filled >> 1 | (0 if filled & 1 else 128)] += count
            if filled & 3 == 0 and cell % 8 < 7:
                after[filled >> 1 | 1] += count
        ways = after
    print(reduced(ways[0], modulus))


def derangements(size: int, n: int, modulus: int) -> None:
    count = gmpy2.mpz(1)
    for k in range(1, size + 1):
        count = reduced(k * count + (-1) ** k, modulus)
    print(count)


def power(size: int, n: int, modulus: int) -> None:
    rows = table("matrix")
    result: Any
    if modulus == 0:
        result = flint.fmpz_mat(rows) ** n
    elif modulus < 2**64:
        result = flint.nmod_mat(rows, modulus) ** n
    else:
        base = result = flint.fmpz_mod_mat(rows, flint.fmpz_mod_ctx(modulus))
        for bit in f"{n:b}"[1:]:
            result = result * result * base if bit == "1" else result * result
    print("\n".join(" ".join(map(str, row)) for row in result.tolist()))


def guess(size: int, n: int, modulus: int) -> None:
    terms = table("terms")[0]
    if modulus:
        print(*reversed((-flint.fmpz_mod_poly_ctx(modulus).minpoly(terms)).coeffs()[:-1]))
    else:
        hankel = flint.fmpz_mat([terms[i : i + size][::-1] for i in range(size)])
        print(*hankel.solve(flint.fmpz_mat(size, 1, terms[size : 2 * size])).entries())


def formula(size: int, n: int, modulus: int) -> None:
    characteristic = flint.fmpz_mat(table("matrix")).charpoly()
    characteristic.factor()
    print(*reversed((-characteristic).coeffs()[:-1]))


def period(size: int, n: int, modulus: int) -> None:
    modulus, state, steps = 10 * size + 3, (1, 0, 0, 0), 0
    while steps == 0 or state != (1, 0, 0, 0):
        a, b, older_a, older_b = state
        state, steps = ((b + older_b) % modulus, (a + older_a) % modulus, a, b), steps + 1
    print(steps)


def reach(size: int, n: int, modulus: int) -> None:
    bound = gmpy2.mpz(10) ** size
    print(next(start for start, count in enumerate(counts(0), 7) if count >= bound))


def play(size: int, n: int, modulus: int) -> None:
    steps = table("squares")[0]
    values: list[int] = []
    for heap in range(size + 1):
        seen = {values[heap - step] for step in steps if step <= heap}
        values.append(next(value for value in range(size) if value not in seen))
    print(values[-1])


def games(size: int, n: int, modulus: int) -> None:
    # wins[d] holds the lines that B wins from d above the target, if A or B has just spoken.
    wins = [(0, 0), (0, 1)]
    for _ in range(size - 7):
        wins.append((wins[-1][1] + wins[-2][1], wins[-1][0] + wins[-2][0]))
    line, rank = [size], 10**100
    while line[-1] > 7:
        shorter = wins[line[-1] - 7][len(line) % 2]
        line.append(line[-1] - (1 if rank <= shorter else 2))
        rank -= 0 if rank <= shorter else shorter
    print(*line)


def stones(size: int, n: int, modulus: int) -> None:
    residues = Counter(stone % 3 for stone in table("stones")[0])
    zeros, ones, twos = (residues[residue] for residue in range(3))
    print(str(abs(ones - twos) > 2 if zeros % 2 else min(ones, twos) > 0).lower())


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(int, sys.argv[2:]))
