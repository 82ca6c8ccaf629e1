"""Grab 7 and its kind: counts, lines of play, and best play."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import SupportsIndex, overload

from . import _native
from ._errors import InputError
from ._numbers import Exact, integer, integers, natural, optional_integer, string, unordered
from ._objects import Made, Record, short
from ._recurrence import Recurrence
from ._terms import flattened, listed


@dataclass(frozen=True, repr=False)
class Play(Record):
    """The outcome of best play, with B to move."""

    winner: str
    moves: list[int]
    """The numbers that B can say and win."""
    grundy: int | None
    """None in misère play."""
    preperiod: int | None
    period: int | None
    """That of the Grundy values, or in misère play of the winners; None if it was not found."""


@dataclass(frozen=True, repr=False)
class Node(Record):
    """A number that can be said in a game."""

    number: int
    ways: list[int]
    """For each player from A on, the ways in which play leads to that player saying it."""
    moves: list[int]
    """The numbers that can be said next."""


class Game(Made):
    """A says a number M. B, C, … and A then take turns to lower it by one of the `steps`.

    Whoever says the `target` wins, and no move may pass it. The default is Grab 7. A `winner` is a
    player's letter, or "any".

    >>> grab7.Game(target=0, steps=[1, 3, 4], players=3).wins("any")[20]
    7921
    """

    def __init__(
        self,
        target: SupportsIndex = 7,
        steps: Iterable[SupportsIndex] = (1, 2),
        players: SupportsIndex = 2,
    ) -> None:
        goal, count = integer(target, "the target"), natural(players, "the number of players")
        moves = sorted(set(integers(unordered(steps), "the steps")))
        self._engine = _native.Game(goal, moves, count)
        self._call = Game, None, (), {"target": goal, "steps": moves, "players": count}

    def wins(self, winner: str = "B") -> Recurrence[int]:
        """The number of games that `winner` wins, as a sequence in M from the target on.

        >>> grab7.Game().wins()[10:13]
        [1, 3, 4]
        """
        native = self._engine.wins(string(winner, "the winner"))
        return Recurrence._of(native, (self, "wins", (winner,), {}))

    def chance(self, winner: str = "B") -> Recurrence[Exact]:
        """The probability that `winner` wins if all move at random, as a sequence in M.

        >>> grab7.Game().chance()[12]
        Fraction(9, 16)
        """
        native = self._engine.chance(string(winner, "the winner"))
        return Recurrence._of(native, (self, "chance", (winner,), {}))

    def lines(self, m: SupportsIndex, winner: str = "B") -> Lines:
        """The games that `winner` wins after A says `m`.

        >>> list(grab7.Game().lines(12))
        [[12, 11, 10, 9, 8, 7], [12, 11, 9, 7], [12, 10, 9, 7], [12, 10, 8, 7]]
        """
        return Lines(self, m, winner)

    def play(self, m: SupportsIndex, *, misere: bool = False) -> Play:
        """Best play for two after A says `m`. Who cannot move loses, or in `misere` play wins.

        >>> grab7.Game().play(11)
        Play(winner='B', moves=[10], grundy=1, preperiod=0, period=3)
        """
        return Play(**self._engine.play(integer(m, "M"), bool(misere)))

    def graph(self, m: SupportsIndex) -> list[Node]:
        """Every number that can be said after A says `m`, from the top down.

        >>> grab7.Game().graph(12)[3]
        Node(number=9, ways=[2, 1], moves=[8, 7])
        """
        return [Node(*node) for node in self._engine.graph(integer(m, "M"))]

    def matrix(self) -> list[list[int]]:
        """The transfer matrix.

        The first column of its n-th power begins with each player's wins at M = target + n.

        >>> grab7.power(grab7.Game().matrix(), 100 - 7)[1][0]
        9870137109934111583
        """
        return self._engine.matrix()


class Lines(Made):
    """The lines of play from `Game.lines`, with smaller steps first, as a lazy list.

    >>> lines = grab7.Game().lines(100)
    >>> lines.total, lines[10**18][:8]
    (9870137109934111583, [100, 99, 98, 97, 96, 94, 93, 92])
    """

    def __init__(self, game: Game, m: SupportsIndex, winner: str = "B") -> None:
        args = integer(m, "M"), string(winner, "the winner")
        self._engine = game._engine.lines(*args)
        self._call = game, "lines", args, {}

    @cached_property
    def total(self) -> int:
        """The number of lines, which may be too large for `len`."""
        return self._engine.total()

    def __len__(self) -> int:
        return self.total

    def __bool__(self) -> bool:
        return self.total > 0

    def __iter__(self) -> Iterator[list[int]]:
        return flattened(self._engine.batches())

    @overload
    def __getitem__(self, index: SupportsIndex) -> list[int]: ...
    @overload
    def __getitem__(self, index: slice) -> list[list[int]]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> list[int] | list[list[int]]:
        if isinstance(index, slice):
            parts = [optional_integer(x, "a slice") for x in (index.start, index.stop, index.step)]
            if parts[2] == 0:
                raise InputError("the step must not be 0")
            return listed(range(self.total)[slice(*parts)], self._engine.ranked)
        rank = integer(index, "the index")
        if not -self.total <= rank < self.total:
            raise IndexError(f"the number of lines is {short(self.total)}")
        rank %= self.total
        return self._engine.ranked(range(rank, rank + 1))[0]

    def random(self, seed: SupportsIndex | None = None) -> list[int]:
        """A line drawn uniformly by a pseudo-random generator. A `seed` fixes it in all releases.

        >>> grab7.Game().lines(20).random(seed=1)
        [20, 19, 17, 15, 14, 13, 12, 10, 8, 7]
        """
        fresh = int.from_bytes(os.urandom(8), "little")
        return self._engine.random(fresh if seed is None else integer(seed, "the seed"))


@cache
def _wins() -> Recurrence[int]:
    return Game().wins()


def count(m: SupportsIndex, mod: SupportsIndex | None = None) -> int:
    """The number of ways in which B wins Grab 7 after A says `m`, or its residue modulo `mod`.

    >>> grab7.count(100), grab7.count(10**18, mod=10**9 + 7)
    (9870137109934111583, 643362874)
    """
    return (_wins() if mod is None else _wins().mod(mod))[integer(m, "M")]
