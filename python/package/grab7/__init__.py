"""Counts games and linear recurrences exactly, at any size.

>>> import grab7
>>> grab7.count(100)
9870137109934111583
>>> fibonacci = grab7.Recurrence([1, 1], [0, 1])
>>> fibonacci[:10], fibonacci.mod(10**9 + 7)[10**18]
([0, 1, 1, 2, 3, 5, 8, 13, 21, 34], 209783453)

`Game`, `Graph`, `words`, `tilings` and `guess` give a `Recurrence` too, and `power` raises
matrices. Numbers are `int` and `Fraction`, and never `float`.
"""

from ._budget import budget
from ._errors import (
    CheckFailedError,
    Error,
    InputError,
    InputTypeError,
    InputWarning,
    LimitError,
    MemoryLimitError,
    NoAnswerError,
    TimeLimitError,
)
from ._formula import Formula
from ._game import Game, Lines, Node, Play, count
from ._graph import Graph
from ._guess import Guess, HolonomicGuess, guess
from ._models import tilings, words
from ._native import VERSION as __version__
from ._power import max_plus_power, min_plus_power, power, power_sum
from ._recurrence import Period, Recurrence, TransferMatrix
from ._stones import Stones, stones
from ._terms import Terms, text
from ._warm_up import warm_up as _warm_up

__all__ = [
    "CheckFailedError",
    "Error",
    "Formula",
    "Game",
    "Graph",
    "Guess",
    "HolonomicGuess",
    "InputError",
    "InputTypeError",
    "InputWarning",
    "LimitError",
    "Lines",
    "MemoryLimitError",
    "NoAnswerError",
    "Node",
    "Period",
    "Play",
    "Recurrence",
    "Stones",
    "Terms",
    "TimeLimitError",
    "TransferMatrix",
    "__version__",
    "budget",
    "count",
    "guess",
    "max_plus_power",
    "min_plus_power",
    "power",
    "power_sum",
    "stones",
    "text",
    "tilings",
    "words",
]

_warm_up()
