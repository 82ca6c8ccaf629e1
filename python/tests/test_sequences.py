"""Sequences, against plain Python."""

import io
import itertools
import math
import random
from fractions import Fraction

import pytest
import sympy

import grab7
from grab7 import Recurrence

FIBONACCI = Recurrence([1, 1], [0, 1])
FACTORIALS = Recurrence.parse("a(n) = n*a(n-1); a(0) = 1")


def naive(signature, init, count):
    terms = list(init)
    while len(terms) < count:
        terms.append(sum(c * a for c, a in zip(signature, reversed(terms))))
    return terms


def residue(value, m):
    return value.numerator * pow(value.denominator, -1, m) % m


@pytest.mark.parametrize("seed", range(40))
def test_random_recurrences(seed):
    draw = random.Random(seed)

    def number():
        size = draw.choice([3, 3, 2**70])
        return Fraction(draw.randint(-size, size), draw.choice([1, 2, 3]) if seed % 2 else 1)

    order, offset = draw.randint(1, 5), draw.randint(-9, 9)
    signature, init = [number() for _ in range(order)], [number() for _ in range(order + seed % 3)]
    terms, sequence = naive(signature, init, 90), Recurrence(signature, init, offset)
    assert sequence.offset == offset
    assert sequence[: offset + 90] == list(itertools.islice(sequence, 90)) == terms
    assert [type(x) is int for x in sequence[: offset + 90]] == [x.denominator == 1 for x in terms]
    assert sequence[offset + 80 : offset + 2 : -7] == terms[80:2:-7]
    assert sequence[offset + 9 :: -1] == terms[9::-1]
    assert sequence[offset + 89] == sequence.with_offset(0)[89] == terms[89]
    assert sequence.text(offset + 89) == str(terms[89])
    assert sequence.sum(offset + 3, offset + 70) == sum(terms[3:70])
    assert sequence.text(offset + 69, sum_from=offset + 3) == str(sum(terms[3:70]))
    assert sequence.sum(offset) == sequence.sum(offset + 5, offset) == 0
    for m in (1, 35, 10**9 + 7, 2**127 - 1):
        residues = sequence.mod(m)
        assert residues[: offset + 90] == [residue(x, m) for x in terms]
        assert residues[offset + 77] == residue(terms[77], m)
        assert residues.sum(offset + 60) == residue(sum(terms[:60]), m)
    found = grab7.guess(terms[:20], offset=offset)
    assert naive(found.signature, found.init, 90) == found.recurrence[: offset + 90] == terms


@pytest.mark.parametrize("bits", [0, 7, 8, 62, 63, 64, 65, 127, 128, 129, 20_000])
def test_integers_cross_unchanged(bits):
    values = [sign * (2**bits + step) for sign in (1, -1) for step in (-1, 0, 1)]
    assert Recurrence([], values)[:6] == values
    fractions = [Fraction(value, 3**bits) for value in values]
    assert Recurrence([], fractions)[:6] == fractions


def test_terms_below_the_offset():
    assert FIBONACCI[-6:3] == [-8, 5, -3, 2, -1, 1, 0, 1, 1]
    powers = Recurrence([2], [1])
    assert powers[-3:3] == [powers[n] for n in range(-3, 3)] == [2**n for n in range(-3, 3)]
    assert (powers.text(-3), powers.sum(-2, 2)) == ("1/8", Fraction(15, 4))
    assert powers.mod(7)[-1] == 4


def test_slices_follow_range():
    assert FIBONACCI[5:2] == FIBONACCI[:0] == FIBONACCI[2:5:-1] == []
    assert FIBONACCI.mod(10)[: 10**30 : 10**29] == [FIBONACCI.mod(60)[0]] + [
        FIBONACCI[k * 10**29 % 60] % 10 for k in range(1, 10)
    ]
    assert FIBONACCI[:6000] == naive([1, 1], [0, 1], 6000)


def test_coefficients_in_n():
    assert FACTORIALS[5000] == math.factorial(5000)
    assert FACTORIALS[:30] == [math.factorial(n) for n in range(30)]
    assert FACTORIALS.mod(10007)[10006] == 10006
    harmonic = Recurrence.parse("H(n) = H(n-1) + 1/n; H(0) = 0")
    assert harmonic[300] == sum(Fraction(1, n) for n in range(1, 301))
    found = grab7.guess(harmonic[1:20], degree=2, offset=1)
    assert found.recurrence[60] == Recurrence.parse(found.equations)[60] == harmonic[60]


def test_a_guess_in_n_keeps_constant_coefficients():
    found = grab7.guess([n * 2**n for n in range(12)], degree="any")
    assert found.recurrence.mod(1001)[10**18] == 10**18 * pow(2, 10**18, 1001) % 1001


def test_an_iterator_gives_the_terms_before_an_error():
    terms = iter(Recurrence.parse("(n-5)a(n) = (n-5)a(n-1); a(0) = 3"))
    assert [next(terms) for _ in range(5)] == [3] * 5
    with pytest.raises(grab7.NoAnswerError, match=r"a\(5\)"):
        next(terms)


def test_digits_and_places():
    term, total = str(FIBONACCI[5000]), str(sum(FIBONACCI[7:5001]))
    for text, options in (term, {}), (total, {"sum_from": 7}):
        assert FIBONACCI.digits(5000, **options) == len(text)
        assert FIBONACCI.first_digits(5000, 30, **options) == text[:30]
        assert FIBONACCI.last_digits(5000, 30, **options) == text[-30:]
        assert FIBONACCI.places(5000, 2, **options) == text + ".00"


def test_a_stated_modulus():
    last_digits = Recurrence.parse("a(n) = (a(n-1) + a(n-2)) mod 10; a(0) = 0; a(1) = 1")
    assert last_digits.modulus == 10
    assert last_digits[:70] == [x % 10 for x in FIBONACCI[:70]]
    assert last_digits.mod(5).period() == (0, 20)
    for question in (lambda a: a.mod(3), lambda a: a.sum(9), lambda a: a.reach(9)):
        with pytest.raises(grab7.InputError, match="modulus"):
            question(last_digits)


def test_guesses_modulo_a_prime_and_from_a_b_file():
    found = grab7.guess(FIBONACCI.mod(101)[40:60], mod=101, offset=40)
    assert (found.signature, found.recurrence[1000]) == ([1, 1], FIBONACCI[1000] % 101)
    b_file = io.StringIO()
    FIBONACCI.write(b_file, range(5, 20))
    assert grab7.guess(b_file.getvalue()).recurrence[:30] == FIBONACCI[5:30]
    assert grab7.guess([1, 2, 3, 5], force=True).spare == 0


def test_text_and_files(tmp_path):
    digits, path = FIBONACCI.text(10**6), tmp_path / "digits.txt"
    assert grab7.text(Fraction(-FIBONACCI[10**6], 2)) == f"-{digits}/2"
    FIBONACCI.write(path, 10**6)
    with pytest.raises(grab7.LimitError):
        FIBONACCI.write(str(path), 10**18)
    assert path.read_text() == digits + "\n"
    with path.open("wb") as file:
        Recurrence([Fraction(1, 2)], [4]).write(file, range(0, 5, 2))
        with pytest.raises(io.UnsupportedOperation), path.open("rb") as unwritable:
            FIBONACCI.write(unwritable, 5)
    assert path.read_text() == "0 4\n2 1\n4 1/4\n"
    with pytest.raises(FileNotFoundError, match="missing"):
        FIBONACCI.write(tmp_path / "missing" / "digits.txt", 5)


@pytest.mark.parametrize(
    "sequence",
    [
        FIBONACCI,
        grab7.Game().wins(),
        Recurrence([1, 1, 1], [0, 0, 1]),
        Recurrence([Fraction(1, 2), Fraction(1, 2)], [9, 0, 1], offset=-2),
        Recurrence([2], [10**5000]),
        Recurrence([], []),
    ],
    ids=repr,
)
def test_formulas_in_sympy(sequence):
    formula = sequence.formula()
    n = formula.closed_form_from + 6
    assert sympy.expand(sympy.sympify(formula).subs("n", n).doit()) == sequence[n]
    x = sympy.Symbol("x")
    series = sympy.cancel(formula.to_sympy("gf") / x**formula.offset)
    assert sympy.diff(series, x, 3).subs(x, 0) / 6 == sequence[formula.offset + 3]
    assert formula._repr_latex_().startswith("$\\displaystyle \\begin{aligned}\n& a(n) = ")
