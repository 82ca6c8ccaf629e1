"""The jobs of compare.py for the peers that are Python packages: peer.py JOB ARGUMENT..."""

import sys
from collections.abc import Callable
from pathlib import Path


def table(path: str) -> list[list[int]]:
    return [list(map(int, line.split())) for line in Path(path).read_text().splitlines()]


def sympy_count(start: str) -> None:
    from sympy import fibonacci

    sys.set_int_max_str_digits(0)
    distance = int(start) - 7
    print((int(fibonacci(distance + 1)) + (distance % 3 == 1)) // 2)


def flint_count(start: str) -> None:
    from flint import fmpz

    distance = int(start) - 7
    print((fmpz.fib_ui(distance + 1) + int(distance % 3 == 1)) // 2)


def flint_term(index: str, modulus: str, signature: str, init: str) -> None:
    from flint import nmod_poly

    m = int(modulus)
    characteristic = nmod_poly([1] + [m - c for c in table(signature)[0]], m).reverse()
    remainder = nmod_poly([0, 1], m).pow_mod(int(index), characteristic)
    print(sum(int(remainder[i]) * term for i, term in enumerate(table(init)[0])) % m)


def flint_power(exponent: str, modulus: str, matrix: str) -> None:
    from flint import fmpz_mat, nmod_mat

    rows, m = table(matrix), int(modulus)
    power = (nmod_mat(rows, m) if m else fmpz_mat(rows)) ** int(exponent)
    print("\n".join(" ".join(map(str, row)) for row in power.table()))


JOBS: dict[str, Callable[..., None]] = {
    job.__name__: job for job in (sympy_count, flint_count, flint_term, flint_power)
}

if __name__ == "__main__":
    JOBS[sys.argv[1]](*sys.argv[2:])
