"""Stone Game IX."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import SupportsIndex

from . import _native
from ._errors import InputError
from ._numbers import integers, unordered
from ._objects import Made


class Stones(Made):
    """A pile for Stone Game IX, by its `values` or by the `counts` that are 0, 1 and 2 modulo 3.

    A and then B take stones in turn. Whoever brings the total taken to a multiple of 3 loses, and
    A also loses if the pile runs out.

    >>> pile = grab7.Stones(counts=[3, 4, 1])
    >>> pile.winner, pile.moves()
    ('A', [1])
    """

    def __init__(
        self,
        values: Iterable[SupportsIndex] | None = None,
        *,
        counts: Iterable[SupportsIndex] | None = None,
    ) -> None:
        if (values is None) == (counts is None):
            raise InputError("give either the values of the stones or their counts")
        if counts is None:
            counts = _native.Stones.count(integers(unordered(values), "the values"))
        self._counts = integers(counts, "counts")
        if len(self._counts) != 3:
            raise InputError("counts takes three numbers, for the residues 0, 1 and 2")
        self._engine = _native.Stones(self._counts)
        self._call = Stones, None, (), {"counts": self._counts}

    @property
    def counts(self) -> list[int]:
        """The numbers of stones that are 0, 1 and 2 modulo 3."""
        return self._counts.copy()

    @property
    def winner(self) -> str:
        """Who wins under best play: "A" or "B"."""
        return "A" if self.moves() else "B"

    def moves(self, *, search: bool = False) -> list[int]:
        """The residues of A's winning first stones: by the rule, or by a `search` of the game."""
        return self._engine.moves(bool(search))

    def best_line(self) -> Iterator[int]:
        """The residues that A and B take in turn, if the loser holds out as long as possible.

        >>> list(grab7.Stones([2, 1]).best_line())
        [1, 2]
        """
        turns = itertools.count(1)
        while (residue := self._engine.turn(next(turns))) is not None:
            yield residue


def stones(values: Iterable[SupportsIndex]) -> bool:
    """Whether A wins Stone Game IX with this pile. `Stones` has the rules, and tells how.

    >>> grab7.stones([2, 1]), grab7.stones([5, 1, 2, 4, 3])
    (True, False)
    """
    return Stones(values).winner == "A"
