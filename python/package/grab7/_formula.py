"""What is known of a sequence as a whole."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from ._errors import InputError, LimitError
from ._numbers import Exact


@dataclass(frozen=True, repr=False)
class Formula:
    """The result of `Recurrence.formula`. It prints as equations, and in a notebook as LaTeX.

    A part that is past its budget is None, and `notes` says why.

    >>> formula = grab7.Recurrence.parse("a(n) = 2a(n-1) + 1; a(0) = 0").formula()
    >>> formula.signature, formula.init, formula.growth
    ([3, -2], [0, 1], '2')
    >>> print(formula)
    a(n) = 3a(n-1) - 2a(n-2) for n >= 2
    a(0), a(1) = 0, 1
    the sum of a(n)*x^n = x/((1 - x)(1 - 2x))
    a(n) = 2^n - 1 for n >= 0
    a(n) ~ 2^n
    >>> formula.to_sympy()
    2**n - 1
    """

    signature: list[Exact]
    """That of the minimal recurrence, with a closing 0 for each first term that breaks the rule."""
    init: list[Exact]
    offset: int
    gf: str
    """The generating function in x, in SymPy's syntax."""
    closed_form: str | None
    """An exact expression in n, in SymPy's syntax, which has been proven against the terms."""
    closed_form_from: int | None
    """The first index at which the closed form holds."""
    factors: list[tuple[list[Exact], int]] | None
    """The characteristic polynomial's irreducible factors, from the constant up, with exponents."""
    growth: str | None
    """The largest modulus of a root: exact, or to at least 15 digits."""
    asymptotic: tuple[str, int, str] | None
    """The c, k and r of a(n) ~ c·nᵏ·rⁿ, if one root dominates."""
    notes: list[str]
    _plain: list[str]
    _latex: list[str]

    @property
    def order(self) -> int:
        """The order of the minimal recurrence."""
        return len(self.signature)

    def __repr__(self) -> str:
        return "\n".join(self._plain + self.notes)

    def latex(self) -> str:
        """The equations, for LaTeX's math mode."""
        return "\\begin{aligned}\n& " + " \\\\\n& ".join(self._latex) + "\n\\end{aligned}"

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex()}$"

    def to_sympy(self, part: Literal["closed_form", "gf"] = "closed_form") -> Any:
        """The closed form in `Symbol("n")`, or the generating function in `Symbol("x")`."""
        import sympy

        if part not in ("closed_form", "gf"):
            raise InputError("the part is 'closed_form' or 'gf'")
        source = getattr(self, part)
        if source is None:
            raise LimitError(self.notes[0])
        # Python reads no long decimal literal, and any hexadecimal one.
        return sympy.sympify(re.sub(r"\d{600,}", lambda long: hex(int(Decimal(long[0]))), source))

    def _sympy_(self) -> Any:
        return self.to_sympy()
