"""First uses that a fork must not interrupt: see `src/warm_up.rs`."""

from fractions import Fraction

from . import _native
from ._game import Game
from ._recurrence import Recurrence


def warm_up() -> None:
    """Passes each record once, since PyO3 makes the names of its fields on first use."""
    _native.warm_up(Fraction(2**64, 3))
    ones = Recurrence([1], [1])
    _ = ones[:1], ones.sum(1), ones.formula(), Game().play(8)
    _native.guess_holonomic([1] * 4, 0, 0)
