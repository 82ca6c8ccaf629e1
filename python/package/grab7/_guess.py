"""Recurrences from their first terms."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsIndex, overload

from . import _native
from ._errors import InputError, NoAnswerError
from ._numbers import Exact, Number, integer, natural, noted, numbers, optional_integer
from ._objects import Record
from ._recurrence import Recurrence


@dataclass(frozen=True, repr=False)
class Guess(Record):
    """A shortest recurrence that fits some terms. For those that follow, it is a conjecture."""

    signature: list[Exact]
    """The c of a(n) = c₁·a(n−1) + c₂·a(n−2) + …"""
    init: list[Exact]
    offset: int
    spare: int
    """The terms that confirm it, beyond twice the order. Fewer than 3 may be chance."""
    recurrence: Recurrence[Any] = field(repr=False, compare=False)

    @property
    def order(self) -> int:
        """The length of the signature."""
        return len(self.signature)


@dataclass(frozen=True, repr=False)
class HolonomicGuess(Record):
    """The conjecture p₀(n)·a(n) + p₁(n)·a(n−1) + … = 0, with the fewest unknowns."""

    equations: str
    """The text for `Recurrence.parse`."""
    coefficients: list[list[int]]
    """p₀, p₁, …, each from its constant term up."""
    init: list[Exact]
    offset: int
    spare: int
    """The equations less the unknowns, plus one. Fewer than 3 may be chance."""
    undetermined: int | None
    """The first later index at which p₀ is 0, so that the recurrence leaves its term open."""
    recurrence: Recurrence[Any] = field(repr=False, compare=False)

    @property
    def order(self) -> int:
        """The largest lag."""
        return len(self.coefficients) - 1

    @property
    def degree(self) -> int:
        """The highest power of n."""
        return len(self.coefficients[0]) - 1


@overload
def guess(
    terms: Iterable[Number] | str,
    mod: SupportsIndex | None = None,
    *,
    offset: SupportsIndex | None = None,
    force: bool = False,
) -> Guess: ...
@overload
def guess(
    terms: Iterable[Number] | str,
    *,
    degree: SupportsIndex | Literal["any"],
    offset: SupportsIndex | None = None,
) -> HolonomicGuess: ...
def guess(
    terms: Iterable[Number] | str,
    mod: SupportsIndex | None = None,
    *,
    degree: SupportsIndex | Literal["any"] | None = None,
    offset: SupportsIndex | None = None,
    force: bool = False,
) -> Guess | HolonomicGuess:
    """Finds a linear recurrence that gives all `terms`, which may be the text of an OEIS b-file.

    The coefficients are integers or fractions; residues modulo the prime `mod`; or polynomials in
    n up to `degree`, which may be "any". If no term is left to confirm the recurrence, it raises
    `NoAnswerError`, unless `force` is set.

    >>> found = grab7.guess([1, 3, 11, 41, 153, 571, 2131, 7953])
    >>> found
    Guess(signature=[4, -1], init=[1, 3], offset=0, spare=4)
    >>> found.recurrence[8:11]
    [29681, 110771, 413403]
    >>> grab7.guess([1, 1, 2, 5, 14, 42, 132, 429], degree="any").equations
    '(n+1)*a(n) = (4*n-2)*a(n-1); a(0) = 1'
    """
    if isinstance(terms, str):
        values, own = noted(_native.read_terms(terms))
    else:
        values, own = numbers(terms, "terms"), None
    start = (own or 0) if offset is None else integer(offset, "the offset")
    if degree is not None:
        if mod is not None or force:
            raise InputError("degree excludes mod and force")
        return _holonomic(values, start, degree)
    prime = optional_integer(mod, "the modulus")
    try:
        signature, init, spare = _native.guess(values, prime, bool(force))
    except NoAnswerError as error:
        advice = "" if prime else '; give more terms, or try degree="any" for coefficients in n'
        raise NoAnswerError(f"{error}{advice}") from None
    recurrence: Recurrence[Any] = Recurrence(signature, init, start)
    return Guess(signature, init, start, spare, recurrence.mod(prime) if prime else recurrence)


def _holonomic(terms: list[Exact], offset: int, degree: object) -> HolonomicGuess:
    highest = None if degree == "any" else natural(degree, 'a degree other than "any"')
    found, is_constant = _native.guess_holonomic(terms, offset, highest)
    if is_constant:
        recurrence = guess(terms, offset=offset).recurrence
    else:
        recurrence = Recurrence.holonomic(found["coefficients"], found["init"], offset)
    return HolonomicGuess(**found, offset=offset, recurrence=recurrence)
