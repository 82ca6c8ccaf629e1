"""The obvious short program for each job of the sweep: short.py JOB SIZE MODULUS.

A modulus of 0 asks for the exact answer. The inputs are files in the current folder.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flint
import gmpy2

FAR = 10**18


def table(name: str) -> list[list[int]]:
    return [list(map(int, line.split())) for line in Path(name).read_text().splitlines()]


def polynomials(modulus: int) -> Callable[[list[int]], Any]:
    if modulus == 0:
        return lambda coefficients: flint.fmpz_poly(coefficients)
    if modulus < 2**64:
        return lambda coefficients: flint.nmod_poly(coefficients, modulus)
    return lambda coefficients: flint.fmpz_mod_poly_ctx(modulus)(coefficients)


def count_range(size: int, modulus: int) -> None:
    a, b, older_a, older_b = map(gmpy2.mpz, (1, 0, 0, 0))
    lines = []
    for start in range(7, size + 1):
        lines.append(f"{start} {b}\n")
        a, b, older_a, older_b = b + older_b, a + older_a, a, b
        if modulus:
            a, b = a % modulus, b % modulus
    sys.stdout.write("".join(lines))


def term(size: int, modulus: int) -> None:
    [signature, init], polynomial = table(f"recurrence-{size}"), polynomials(modulus)
    characteristic = polynomial([-c for c in reversed(signature)] + [1])
    if modulus:
        power = polynomial([0, 1]).pow_mod(FAR, characteristic)
    else:
        power = polynomial([1])
        for bit in f"{10**4:b}":
            power = power * power * polynomial([0, 1] if bit == "1" else [1]) % characteristic
    total = sum(gmpy2.mpz(int(u)) * a for u, a in zip(power.coeffs(), init, strict=False))
    print(total % modulus if modulus else total)


def coins(size: int, modulus: int) -> None:
    ways = [1] + [0] * (100 * size)
    for coin in range(1, size + 1):
        for total in range(coin, len(ways)):
            ways[total] += ways[total - coin]
    print(ways[-1] % modulus if modulus else ways[-1])


def power(size: int, modulus: int) -> None:
    rows = table(f"matrix-{size}")
    if modulus == 0:
        result = flint.fmpz_mat(rows) ** 50
    elif modulus < 2**64:
        result = flint.nmod_mat(rows, modulus) ** FAR
    else:
        base = result = flint.fmpz_mod_mat(rows, flint.fmpz_mod_ctx(modulus))
        for bit in f"{FAR:b}"[1:]:
            result = result * result * base if bit == "1" else result * result
    print("\n".join(" ".join(map(str, row)) for row in result.tolist()))


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (count_range, term, coins, power)}
    jobs[sys.argv[1]](int(sys.argv[2]), int(sys.argv[3]))
