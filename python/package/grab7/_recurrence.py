"""Linear recurrences: the ways to give one, and what it can be asked."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsIndex, TypeVar, overload

from . import _native
from ._errors import InputError
from ._formula import Formula
from ._numbers import (
    Exact,
    Matrix,
    Number,
    entries,
    exact,
    exact_square,
    expression,
    integer,
    integers,
    noted,
    numbers,
    optional_integer,
    string,
)
from ._objects import Record, changed
from ._terms import Terms, question

T_co = TypeVar("T_co", covariant=True)


class Period(NamedTuple):
    """The least number of terms before the cycle, and the least length of the cycle."""

    preperiod: int
    period: int


@dataclass(frozen=True, repr=False)
class TransferMatrix(Record):
    """The T of a(n) = left·Tⁿ·right. Past 16 states, only `size` is filled in."""

    size: int
    states: list[str]
    rows: list[list[int]]
    left: list[int]
    right: list[int]


class Recurrence(Terms[T_co]):
    """a(n) = c₁·a(n−1) + c₂·a(n−2) + … for the `signature` c, starting at a(`offset`) with `init`.

    If `init` is longer than the signature, the rule applies only after its last entry. A term is
    an `int` if it is whole, and else a `Fraction`. `Terms` explains indices and slices.

    >>> fibonacci = grab7.Recurrence([1, 1], [0, 1])
    >>> fibonacci[100], fibonacci[:8]
    (354224848179261915075, [0, 1, 1, 2, 3, 5, 8, 13])
    >>> grab7.Recurrence([2], [1], offset=1)[-1:3]
    [Fraction(1, 4), Fraction(1, 2), 1, 2]
    """

    # The latest modulus, with its engine, so that `a.mod(m)[n]` in a loop starts only one.
    _residues: tuple[int, _native.Sequence] | None = None

    @overload
    def __init__(
        self: Recurrence[int],
        signature: Iterable[SupportsIndex],
        init: Iterable[SupportsIndex],
        offset: SupportsIndex = 0,
    ) -> None: ...
    @overload
    def __init__(
        self: Recurrence[Exact],
        signature: Iterable[Number],
        init: Iterable[Number],
        offset: SupportsIndex = 0,
    ) -> None: ...
    def __init__(self, signature: object, init: object, offset: object = 0) -> None:
        lists = numbers(signature, "the signature"), numbers(init, "init")
        start = integer(offset, "the offset")
        self._engine = _native.from_signature(*lists, start)
        self._call = Recurrence, None, lists, changed(offset=(start, 0))

    @staticmethod
    def parse(
        text: str,
        *,
        name: str | None = None,
        init: Iterable[Number] | None = None,
        offset: SupportsIndex | None = None,
    ) -> Recurrence[Any]:
        """Reads linear equations as the OEIS, LaTeX and algebra systems write them.

        Coefficients may depend on n. Decimals are exact, unless a warning says that one was taken
        for a printed float. Of several sequences the first is meant, or `name`. `init` and
        `offset` may stand in for the initial values.
        Equations that end in `mod m` give a sequence with that `modulus`.

        >>> grab7.Recurrence.parse("u(n) = 2u(n-1) + 3n^2; u(0) = 1")[10]
        19018
        >>> grab7.Recurrence.parse("(n+1)C(n) = (4n-2)C(n-1)", init=[1])[:8]
        [1, 1, 2, 5, 14, 42, 132, 429]
        """
        text = expression(text, "the equations")
        name = None if name is None else string(name, "the name")
        values = None if init is None else numbers(init, "init")
        start = optional_integer(offset, "the offset")
        keywords = changed(name=(name, None), init=(values, None), offset=(start, None))
        native = noted(_native.from_equations(text, name, values, start))
        return Recurrence._of(native, (Recurrence, "parse", (text,), keywords))

    @staticmethod
    def from_gf(
        numerator: str | Iterable[Number],
        denominator: Iterable[Number] | None = None,
        *,
        offset: SupportsIndex | None = None,
    ) -> Recurrence[Any]:
        """The coefficients of a rational generating function.

        That is text, a SymPy expression, or two lists from the constant term up. With the first
        two, `offset` starts the sequence at that power of x, and moves no term.

        >>> grab7.Recurrence.from_gf("x/(1-x-x^2)")[71]
        308061521170129
        >>> grab7.Recurrence.from_gf([0, 1], [1, -1, -1])[:8]
        [0, 1, 1, 2, 3, 5, 8, 13]
        """
        start = optional_integer(offset, "the offset")
        args: tuple[Any, ...]
        if denominator is None:
            args = (expression(numerator, "a generating function without a denominator"),)
            native = noted(_native.from_gf_text(args[0], start))
        elif start is None:
            args = numbers(numerator, "the numerator"), numbers(denominator, "the denominator")
            native = _native.from_gf(*args)
        else:
            raise InputError("lists of coefficients take no offset; with_offset moves the terms")
        return Recurrence._of(native, (Recurrence, "from_gf", args, changed(offset=(start, None))))

    @staticmethod
    def from_matrix(
        rows: Matrix, left: Iterable[Number] | None = None, right: Iterable[Number] | None = None
    ) -> Recurrence[Any]:
        """a(n) = left·Tⁿ·right, where a vector that is left out is all ones.

        `Graph.from_matrix` follows one entry of Tⁿ, or its trace.

        >>> grab7.Recurrence.from_matrix([[1, 1], [1, 0]], left=[1, 0], right=[0, 1])[50]
        12586269025
        """
        matrix = exact_square(rows)
        ones: list[Exact] = [1] * len(matrix)
        row = ones if left is None else numbers(left, "left")
        column = ones if right is None else numbers(right, "right")
        args = matrix, row, column
        return Recurrence._of(_native.from_matrix(*args), (Recurrence, "from_matrix", args, {}))

    @staticmethod
    def holonomic(
        coefficients: Iterable[Iterable[SupportsIndex]],
        init: Iterable[Number],
        offset: SupportsIndex = 0,
    ) -> Recurrence[Any]:
        """p₀(n)·a(n) + p₁(n)·a(n−1) + … = 0, with each polynomial from its constant term up.

        Such a sequence has no `formula`, no `period`, and no terms below its offset.

        >>> grab7.Recurrence.holonomic([[1], [0, -1]], [1])[10]
        3628800
        """
        polynomials = [integers(p, "a polynomial") for p in entries(coefficients, "coefficients")]
        args = polynomials, numbers(init, "init"), integer(offset, "the offset")
        return Recurrence._of(_native.from_polynomials(*args), (Recurrence, "holonomic", args, {}))

    def with_offset(self, offset: SupportsIndex) -> Recurrence[T_co]:
        """The same terms, with the first one at the index `offset`."""
        start = integer(offset, "the offset")
        return self._of(self._engine.with_offset(start), (self, "with_offset", (start,), {}))

    def mod(self, m: SupportsIndex) -> Recurrence[int]:
        """The residues from 0 to m − 1, for any m ≥ 1. That of a fraction p/q is p·q⁻¹.

        >>> residues = grab7.Recurrence([1, 1], [0, 1]).mod(1000)
        >>> residues[10**100], residues[15:20], residues.sum(10**18)
        (875, [610, 987, 597, 584, 181], 500)
        """
        m = m if type(m) is int else integer(m, "the modulus")
        residues = self._residues
        if residues is None or residues[0] != m:
            residues = self._residues = m, self._engine.modulo(m)
        return Recurrence._of(residues[1], (self, "mod", (m,), {}))

    @property
    def modulus(self) -> int | None:
        """The m, if the terms are residues modulo m."""
        return self._engine.modulus()

    def sum(self, start: SupportsIndex, stop: SupportsIndex | None = None) -> T_co:
        """The sum of `self[start:stop]`, or with one argument of `self[:stop]`.

        It costs about as much as one term. With a `modulus`, it is the residue of the sum.

        >>> squares = grab7.Recurrence.parse("a(n) = n^2")
        >>> squares.sum(4), squares.sum(1, 10**9 + 1)
        (14, 333333333833333333500000000)
        """
        first, end = (self.offset, start) if stop is None else (start, stop)
        first, end = integer(first, "the start"), integer(end, "the stop")
        total: T_co = self._engine.value((first, max(first, end)))
        return total

    def digits(self, n: SupportsIndex, *, sum_from: SupportsIndex | None = None) -> int:
        """The number of decimal digits of term `n`, which may be far too long to write.

        >>> grab7.Game().wins().digits(10**18)
        208987640249978732
        """
        return self._engine.digits(question(n, sum_from))

    def first_digits(
        self, n: SupportsIndex, count: SupportsIndex, *, sum_from: SupportsIndex | None = None
    ) -> str:
        """The sign and the first `count` digits of term `n`: proven, and not rounded.

        >>> grab7.Game().wins().first_digits(10**18, 12)
        '732539841088'
        """
        return self._engine.first_digits(question(n, sum_from), integer(count, "the count"))

    def last_digits(
        self, n: SupportsIndex, count: SupportsIndex, *, sum_from: SupportsIndex | None = None
    ) -> str:
        """The last `count` digits of term `n`, with their zeros and without the sign.

        >>> grab7.Game().wins().last_digits(10**18, 9)
        '299804683'
        """
        return self._engine.last_digits(question(n, sum_from), integer(count, "the count"))

    def reach(self, bound: Number) -> int:
        """The least index, from the offset on, whose term is `bound` or more in absolute value.

        If there is provably none, it raises `NoAnswerError`.

        >>> grab7.Recurrence([1, 1], [0, 1]).reach(10**999)
        4782
        """
        return self._engine.reach(exact(bound, "the bound"))

    def period(self, m: SupportsIndex | None = None) -> Period:
        """How the terms repeat modulo `m`, or modulo their own `modulus`.

        >>> grab7.Recurrence([1, 1], [0, 1]).period(10)
        Period(preperiod=0, period=60)
        """
        return Period(*(self if m is None else self.mod(m))._engine.period())

    def formula(self) -> Formula:
        """The minimal recurrence, the generating function, the growth rate and a closed form.

        >>> grab7.Recurrence([3, -3, 1], [0, 1, 3]).formula().closed_form
        'n*(n + 1)/2'
        """
        return Formula(**self._engine.formula())

    def transfer_matrix(self) -> TransferMatrix:
        """The automaton behind `words` or `tilings`.

        >>> grab7.words(avoid="11", alphabet="01").transfer_matrix().rows
        [[1, 1], [1, 0]]
        """
        return TransferMatrix(*self._engine.transfer_matrix())

    def _advice(self) -> str:
        others = "; mod, digits, first_digits, last_digits and places do not need the whole term"
        return others if self.modulus is None else ""
