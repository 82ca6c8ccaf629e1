"""Powers of matrices."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, SupportsIndex

from . import _native
from ._errors import InputError, NoAnswerError
from ._graph import Graph
from ._numbers import Matrix, Number, exact_square, integer, noted, numbers, optional_integer


def power(
    rows: Matrix,
    n: SupportsIndex,
    mod: SupportsIndex | None = None,
    *,
    left: Iterable[Number] | None = None,
    right: Iterable[Number] | None = None,
    places: SupportsIndex | None = None,
) -> Any:
    """A square matrix to the power `n`, as a list of rows. A negative power needs an inverse.

    With the vector `left` or `right` the answer is one list, and with both one number, at less
    cost. `mod` gives residues, and `places` proven decimals as text.

    >>> grab7.power([[1, 1], [1, 0]], 10)
    [[89, 55], [55, 34]]
    >>> grab7.power([[1, 1], [1, 0]], 10**18, mod=1000, left=[1, 0])
    [501, 875]
    >>> grab7.power([[2, 0], [1, 1]], -1)
    [[Fraction(1, 2), 0], [Fraction(-1, 2), 1]]
    >>> grab7.power("0.7, 0.3; 0.4, 0.6", 10**18, left=[1, 0], places=6)
    ['0.571429', '0.428571']
    """
    exponent = integer(n, "the exponent")
    return power_sum(rows, exponent, exponent + 1, mod, left=left, right=right, places=places)


def power_sum(
    rows: Matrix,
    start: SupportsIndex,
    stop: SupportsIndex,
    mod: SupportsIndex | None = None,
    *,
    left: Iterable[Number] | None = None,
    right: Iterable[Number] | None = None,
    places: SupportsIndex | None = None,
) -> Any:
    """The sum of `power(rows, n, ...)` for n in `range(start, stop)`, at about the cost of one.

    The range must not be empty.

    >>> grab7.power_sum([[0, 1], [1, 1]], 1, 3)
    [[1, 2], [2, 3]]
    """
    matrix = exact_square(rows)
    first, last = integer(start, "the start"), integer(stop, "the stop") - 1
    modulus, count = optional_integer(mod, "the modulus"), optional_integer(places, "places")
    row = None if left is None else numbers(left, "left")
    column = None if right is None else numbers(right, "right")
    if last < first:
        raise InputError("the stop must be above the start")
    if modulus is not None and count is not None:
        raise InputError("give mod or places, and not both")
    is_plain = first == last and row is None and column is None and count is None
    if is_plain and all(type(x) is int for entries in matrix for x in entries):
        # The inverse may exist only in fractions.
        with suppress(NoAnswerError):
            return _native.integer_power(matrix, first, modulus)
    answer = _native.power(matrix, (first, last), row, column, modulus, count)
    if row is None and column is None:
        return answer
    return answer[0] if row is None or column is None else answer[0][0]


def min_plus_power(rows: Matrix, n: SupportsIndex) -> list[list[Any]]:
    """The least total weight of a walk of exactly `n` edges, between all pairs.

    `math.inf`, or what a sparse matrix leaves out, is no edge. In the answer it is no walk.

    >>> from math import inf
    >>> grab7.min_plus_power([[inf, 5], [2, inf]], 3)
    [[inf, 12], [9, inf]]
    """
    return _best_walks(rows, n, shortest=True)


def max_plus_power(rows: Matrix, n: SupportsIndex) -> list[list[Any]]:
    """As `min_plus_power`, for the greatest totals. `-math.inf` is no edge.

    >>> grab7.max_plus_power("1, 5; 2, -inf", 3)
    [[8, 12], [9, 8]]
    """
    return _best_walks(rows, n, shortest=False)


def _best_walks(rows: Matrix, n: SupportsIndex, *, shortest: bool) -> list[list[Any]]:
    if isinstance(rows, str):
        graph = noted(_native.Graph.parse_matrix(rows, shortest))
    else:
        graph = Graph.from_matrix(rows, math.inf if shortest else -math.inf)._engine
    return graph.all_pairs(integer(n, "the exponent"), shortest)
