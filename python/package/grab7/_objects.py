"""How objects pickle and print, which they do briefly: a long `int` has no `repr`."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from dataclasses import fields
from fractions import Fraction
from typing import Any

# An owner, the name of its method or None to call the owner itself, and the arguments.
Call = tuple[Any, "str | None", tuple[Any, ...], dict[str, Any]]


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = 20
        self.maxstring = self.maxother = 400

    def repr_int(self, x: int, level: int) -> str:
        bits = x.bit_length()
        return repr(x) if bits <= 1000 else f"{'-' * (x < 0)}<int of {bits} bits>"

    def repr_Fraction(self, x: Fraction, level: int) -> str:
        return f"Fraction({self.repr(x.numerator)}, {self.repr(x.denominator)})"


short = _Short().repr


def _arguments(args: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    named = (f"{name}={short(value)}" for name, value in keywords.items())
    return f"({', '.join([*map(short, args), *named])})"


def _replay(owner: Any, method: str | None, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    return (owner if method is None else getattr(owner, method))(*args, **keywords)


def changed(**keywords: tuple[Any, Any]) -> dict[str, Any]:
    """Of each keyword's value and default, the values that differ."""
    return {name: value for name, (value, default) in keywords.items() if value != default}


class Made:
    """An object of the engine. It prints as the call that made it, and unpickles by that call."""

    _call: Call

    def __repr__(self) -> str:
        owner, method, args, keywords = self._call
        start = repr(owner) if isinstance(owner, Made) else owner.__name__
        return start + (f".{method}" if method else "") + _arguments(args, keywords)

    def __reduce__(self) -> tuple[Callable[..., Any], Call]:
        return _replay, self._call


class Record:
    """A dataclass whose numbers may be huge."""

    def __repr__(self: Any) -> str:
        shown = {field.name: getattr(self, field.name) for field in fields(self) if field.repr}
        return type(self).__name__ + _arguments((), shown)
