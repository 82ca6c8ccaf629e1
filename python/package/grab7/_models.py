"""Problems that become an automaton: strings and tilings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import SupportsIndex

from . import _native
from ._numbers import integer, string, strings
from ._objects import changed
from ._recurrence import Recurrence


def words(
    match: str | Iterable[str] = (), *, avoid: str | Iterable[str] = (), alphabet: str | None = None
) -> Recurrence[int]:
    """a(n) is the number of strings of n characters that `match` whole, and `avoid` anywhere.

    Each is a regular expression or several, in the syntax of Rust's `regex` crate: without
    look-around, backreferences or possessive repeats. The `alphabet` is characters and ranges, such
    as "ACGT" or "0-9a-f". By default it is those that `match` names.

    >>> grab7.words(avoid=["AAA", "L.*L"], alphabet="OLA")[30]
    1918080160
    >>> grab7.words("b*(r{3,}b+)*(r{3,})?")[50]
    16475640049
    """
    wanted, banned = strings(match, "match"), strings(avoid, "avoid")
    alphabet = None if alphabet is None else string(alphabet, "the alphabet")
    keywords = changed(match=(wanted, []), avoid=(banned, []), alphabet=(alphabet, None))
    return Recurrence._of(_native.words(wanted, banned, alphabet), (words, None, (), keywords))


def tilings(
    width: SupportsIndex, shapes: str | Iterable[str] = "domino", *, turn: bool = True
) -> Recurrence[int]:
    """a(n) is the number of tilings of `width` rows and n columns, with any number of each shape.

    A shape is "2x3", a picture such as "##/#.", or one of monomino, domino, I3, L3, I4, L4, O4, S4,
    T4, trominoes and tetrominoes. Shapes may be turned and flipped, unless `turn` is False.

    >>> grab7.tilings(8, "domino")[8]
    12988816
    >>> grab7.tilings(3, ["##/#.", "1x1", "1x2"], turn=False)[4]
    271
    """
    args = integer(width, "the width"), ",".join(strings(shapes, "shapes"))
    native = _native.tilings(*args, bool(turn))
    return Recurrence._of(native, (tilings, None, args, changed(turn=(turn, True))))
