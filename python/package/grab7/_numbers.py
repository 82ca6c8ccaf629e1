"""Any argument as plain `int`, `Fraction`, `str` and `list`, or a clear error.

NumPy, SymPy and their like are known by their methods, and never imported.
"""

from __future__ import annotations

import operator
import sys
import warnings
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from numbers import Rational, Real
from typing import Any, Protocol, SupportsIndex, TypeVar, Union

from . import _native
from ._errors import InputError, InputTypeError, InputWarning, LimitError

MAX_ENTRIES = 10_000_000
MAX_ROWS = 2_000
MAX_DECIMAL_EXPONENT = 1_000_000

T = TypeVar("T")


class Ratio(Protocol):
    @property
    def numerator(self) -> SupportsIndex: ...
    @property
    def denominator(self) -> SupportsIndex: ...


class Endless:
    """An iterable without an end, which refuses what would run through all of it."""

    def __length_hint__(self) -> int:
        # `list` and `sorted` ask this first, and would ignore a TypeError.
        raise InputError("the sequence has no end; take a slice such as [:20]")

    def __contains__(self, value: object) -> bool:
        raise InputTypeError("the sequence has no end; search a slice, or call reach(value)")


Exact = Union[int, Fraction]
Number = Union[SupportsIndex, Ratio, Decimal]
# Rows, a NumPy, SymPy or SciPy matrix, or text.
Matrix = Iterable[Any]


def wrong_type(value: object, name: str, wanted: str) -> InputTypeError:
    return InputTypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def _is_float(value: object) -> bool:
    return getattr(value, "is_Float", False) or (
        isinstance(value, Real) and not isinstance(value, Rational)
    )


def _inexact(name: str) -> InputTypeError:
    return InputTypeError(
        f"{name} must be exact, and a float is not: write 10**18 for 1e18 and Fraction('0.1') for "
        "0.1, and give an array the dtype int or object"
    )


def integer(value: Any, name: str) -> int:
    try:
        return int(operator.index(value))
    except TypeError:
        pass
    if _is_float(value):
        raise _inexact(name)
    if not isinstance(value, (Rational, Decimal)):
        raise wrong_type(value, name, "an integer")
    whole = exact(value, name)
    if isinstance(whole, Fraction):
        raise InputTypeError(f"{name} must be an integer, and is a fraction")
    return whole


def optional_integer(value: object, name: str) -> int | None:
    return None if value is None else integer(value, name)


def natural(value: object, name: str) -> int:
    """A count, cut down to a machine word: one so large is past every limit in any case."""
    count = integer(value, name)
    if count < 0:
        raise InputError(f"{name} must not be negative")
    return min(count, sys.maxsize)


def exact(value: Any, name: str) -> Exact:
    if isinstance(value, Decimal):
        if not value.is_finite() or abs(value.adjusted()) > MAX_DECIMAL_EXPONENT:
            raise InputError(f"{name} must be finite, and of at most {MAX_DECIMAL_EXPONENT} digits")
        value = Fraction(value)
    # A Fraction may hold NumPy's integers.
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value.numerator if value.denominator == 1 else value
    with suppress(TypeError):
        return int(operator.index(value))
    with suppress(AttributeError, TypeError):
        parts = (int(operator.index(part)) for part in (value.numerator, value.denominator))
        return exact(Fraction(*parts), name)
    if _is_float(value):
        raise _inexact(name)
    raise wrong_type(value, name, "an integer or a Fraction")


def entries(values: Any, name: str) -> list[Any]:
    """The entries of a list, an array or any other iterable that has an order and an end."""
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, (str, bytes, Mapping, AbstractSet)) or not isinstance(values, Iterable):
        raise wrong_type(values, name, "a list")
    if hasattr(values, "coeffs"):  # NumPy's poly1d
        raise wrong_type(values, name, "a list from the constant term up")
    if isinstance(values, Endless):
        raise InputError(f"{name} must have an end; give a slice such as [:20]")
    found = list(islice(values, MAX_ENTRIES + 1))
    if len(found) > MAX_ENTRIES:
        raise LimitError(f"{name} has more than {MAX_ENTRIES} entries, which is the limit")
    return found


def integers(values: object, name: str) -> list[int]:
    each = f"each entry of {name}"
    return [x if type(x) is int else integer(x, each) for x in entries(values, name)]


def numbers(values: Any, name: str) -> list[Exact]:
    shape, each = getattr(values, "shape", ()), f"each entry of {name}"
    values = entries(values, name)
    if len(shape) == 2 and 1 in shape:
        values = [x for row in values for x in row]
    return [x if type(x) is int else exact(x, each) for x in values]


def square(matrix: Any) -> list[list[Any]]:
    """The rows of a square matrix, with their entries unchecked."""
    if isinstance(matrix, str):
        return noted(_native.read_matrix(matrix))
    _admit_rows(max(getattr(matrix, "shape", None) or [0]))
    for dense in ("toarray", "to_numpy"):  # SciPy's sparse matrices, and data frames
        if hasattr(matrix, dense):
            matrix = getattr(matrix, dense)()
    rows = entries(matrix, "the matrix")
    _admit_rows(len(rows))
    for i, row in enumerate(rows):
        rows[i] = entries(row, "each row of the matrix")
        if len(rows[i]) != len(rows):
            shape = f"it has {len(rows)} rows, and one of length {len(rows[i])}"
            raise InputError(f"the matrix must be square: {shape}")
    return rows


def _admit_rows(count: int) -> None:
    """The library's limit, applied before a sparse or a shared row is copied."""
    if count > MAX_ROWS:
        raise LimitError(f"the matrix has more than {MAX_ROWS} rows, which is the limit")


def exact_square(matrix: object) -> list[list[Exact]]:
    return [numbers(row, "the matrix") for row in square(matrix)]


def noted(reading: tuple[T, list[str]]) -> T:
    """What the parser found, after a warning for each of its notes."""
    found, notes = reading
    for note in notes:
        warnings.warn(note, InputWarning, stacklevel=3)
    return found


def string(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(value, name, "a str")
    return value


def strings(values: object, name: str) -> list[str]:
    """One string, or several in any order."""
    if isinstance(values, str):
        return [values]
    return [string(x, f"each entry of {name}") for x in entries(unordered(values), name)]


def unordered(values: object) -> object:
    """The same values for `entries`, where a set will do as well."""
    return list(values) if isinstance(values, AbstractSet) else values


def expression(value: Any, name: str) -> str:
    """Text for the parser, which may be given as a SymPy expression or equation."""
    if not hasattr(value, "atoms"):
        return string(value, name)
    if any(_is_float(atom) for atom in value.atoms()):
        raise _inexact(f"each number in {name}")
    for atom in value.atoms():
        if atom.is_number and atom.is_finite and not atom.is_Rational:
            raise InputError(f"each number in {name} must be rational, and {atom} is not")
    return str(value)
