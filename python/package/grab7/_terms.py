"""What every sequence can do: indices, slices, iteration and text."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from typing import IO, TYPE_CHECKING, Any, Generic, Literal, SupportsIndex, TypeVar, overload

from . import _native
from ._errors import InputError, MemoryLimitError, TimeLimitError
from ._numbers import Endless, Number, exact, integer, natural, string, wrong_type
from ._objects import Call, Made

if TYPE_CHECKING:
    from typing_extensions import Self

T_co = TypeVar("T_co", covariant=True)
U = TypeVar("U")


def text(value: Number) -> str:
    """The decimal text of any `int` or `Fraction`, in quasi-linear time and at any length.

    >>> len(grab7.text(7**100_000))
    84510
    """
    return _native.text(exact(value, "the value"))


def question(n: object, sum_from: object) -> int | tuple[int, int]:
    """An index, or the start and the stop of a sum."""
    index = integer(n, "the index")
    if sum_from is None:
        return index
    start = integer(sum_from, "sum_from")
    if start > index + 1:
        raise InputError("sum_from is past the index, at which the sum ends")
    return start, index + 1


def listed(indices: range, rising: Callable[[range], list[U]]) -> list[U]:
    """The values at `indices`, from a function that takes only a range that rises."""
    if not indices:
        return []
    return rising(indices) if indices.step > 0 else rising(indices[::-1])[::-1]


def flattened(batches: Iterable[list[U]]) -> Iterator[U]:
    for batch in batches:
        yield from batch


class Terms(Made, Endless, Generic[T_co]):
    """An endless sequence, which takes an index or a slice, and iterates.

    An index is the n of a(n), so a negative one lies before a(0) and does not count from an end.
    A slice starts at the `offset` unless it says otherwise, and needs a stop.

    >>> fibonacci = grab7.Recurrence([1, 1], [0, 1])
    >>> fibonacci[10], fibonacci[-4], fibonacci[:5], fibonacci[30:0:-10]
    (55, -3, [0, 1, 1, 2, 3], [832040, 6765, 55])
    >>> next(term for term in fibonacci if term > 1000)
    1597
    """

    _engine: _native.Sequence

    @classmethod
    def _of(cls, native: _native.Sequence, call: Call) -> Self:
        made = object.__new__(cls)
        made._engine, made._call = native, call
        return made

    @property
    def offset(self) -> int:
        """The index of the first term."""
        return self._engine.offset()

    @overload
    def __getitem__(self, index: SupportsIndex) -> T_co: ...
    @overload
    def __getitem__(self, index: slice) -> list[T_co]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        if isinstance(index, slice):
            return listed(self._indices(index), self._engine.values)
        try:
            return self._engine.value(index if type(index) is int else integer(index, "the index"))
        except (MemoryLimitError, TimeLimitError) as error:
            raise type(error)(f"{error}{self._advice()}") from None

    def _advice(self) -> str:
        """What to ask in place of a term that is past the budget."""
        return ""

    def _indices(self, part: slice) -> range:
        step = 1 if part.step is None else integer(part.step, "the step")
        if step == 0:
            raise InputError("the step must not be 0")
        if (part.stop if step > 0 else part.start) is None:
            raise InputError("the sequence has no end; give the slice one, or use terms(start)")
        start = self.offset if part.start is None else integer(part.start, "the start")
        stop = self.offset - 1 if part.stop is None else integer(part.stop, "the stop")
        return range(start, stop, step)

    def __iter__(self) -> Iterator[T_co]:
        return self.terms()

    def terms(self, start: SupportsIndex | None = None) -> Iterator[T_co]:
        """An endless iterator over the terms from the index `start` on.

        >>> terms = grab7.Recurrence([1, 1], [0, 1]).terms(50)
        >>> next(terms), next(terms)
        (12586269025, 20365011074)
        """
        first = self.offset if start is None else integer(start, "the start")
        return flattened(self._engine.batches(first))

    def text(self, n: SupportsIndex, *, sum_from: SupportsIndex | None = None) -> str:
        """Term `n` as text, computed in decimal, so at any length and with nothing to convert.

        With `sum_from`, here and in other methods, the value is a(sum_from) + … + a(n).

        >>> len(grab7.Recurrence([1, 1], [0, 1]).text(10**6))
        208988
        """
        return self._engine.text(question(n, sum_from))

    def places(
        self, n: SupportsIndex, count: SupportsIndex, *, sum_from: SupportsIndex | None = None
    ) -> str:
        """Term `n` to `count` decimal places: proven, and rounded with ties away from zero.

        >>> grab7.Recurrence.parse("a(n) = a(n-1)/n; a(0) = 1").places(100, 20, sum_from=0)
        '2.71828182845904523536'
        """
        return self._engine.places(question(n, sum_from), natural(count, "the number of places"))

    def write(
        self,
        file: str | os.PathLike[str] | IO[bytes] | IO[str],
        n: SupportsIndex | range,
        *,
        sum_from: SupportsIndex | None = None,
    ) -> None:
        """Writes the `text` of term `n` and a newline.

        A rising range gives an OEIS b-file. `file` is an open file, or a path, which is only
        opened when there is something to write.

        >>> import sys
        >>> grab7.Game().wins().write(sys.stdout, range(10, 13))
        10 1
        11 3
        12 4
        """
        is_path = isinstance(file, (str, os.PathLike))
        if not is_path and not hasattr(file, "write"):
            raise wrong_type(file, "the file", "a path or an open file")
        if not isinstance(n, range):
            digits, size = self.text(n, sum_from=sum_from), 1 << 18
            pieces: Iterator[str] = (digits[i : i + size] for i in range(0, len(digits), size))
            pieces = chain(pieces, "\n")
        elif n.step < 0 or sum_from is not None:
            raise InputError("a b-file takes a rising range, and no sum_from")
        else:
            pieces = map("".join, self._engine.b_file(n) if n else ())
        given: Any = file
        out: Any
        first = next(pieces, "")
        with open(given, "wb") if is_path else nullcontext(given) as out:
            is_text = hasattr(out, "encoding")
            for piece in chain([first], pieces):
                out.write(piece if is_text else piece.encode())

    def with_method(self, method: Literal["auto", "matrix", "closed-form", "dp"]) -> Self:
        """The same terms by another route: powers of the matrix, or one step for each index.

        Only Grab 7's own steps have the route "closed-form".

        >>> grab7.Game().wins().with_method("dp")[100]
        9870137109934111583
        """
        native = self._engine.with_method(string(method, "the method"))
        return self._of(native, (self, "with_method", (method,), {}))

    def with_verification(self) -> Self:
        """The same terms, each also checked by an independent route.

        That comes on top of the check modulo a prime, which every exact count passes anyway.

        >>> wins = grab7.Game().wins().with_verification()
        >>> wins[20], wins.verifications
        (189, ['the linear DP, exactly'])
        """
        return self._of(self._engine.with_verification(), (self, "with_verification", (), {}))

    @property
    def verifications(self) -> list[str]:
        """The routes that have confirmed answers since `with_verification`."""
        return self._engine.verifications()
