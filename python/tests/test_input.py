"""What is accepted as a number, and how the rest is refused."""

import itertools
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import gmpy2
import networkx as nx
import numpy as np
import pytest
import scipy.sparse
import sympy

import grab7
from grab7 import Game, Graph, Recurrence

FIBONACCI = Recurrence([1, 1], [0, 1])
ROWS = [[1, 1], [1, 0]]
FLOATS = [10.0, math.nan, math.inf, np.float64(10), np.float32(10), sympy.Float(10), gmpy2.mpfr(10)]

# Each has a place for one number.
CALLS = [
    grab7.count,
    grab7.text,
    FIBONACCI.__getitem__,
    FIBONACCI.sum,
    FIBONACCI.text,
    FIBONACCI.digits,
    FIBONACCI.reach,
    lambda x: FIBONACCI[1:x:2],
    lambda x: FIBONACCI.mod(x)[20],
    lambda x: FIBONACCI.places(5, x),
    lambda x: FIBONACCI.first_digits(500, x),
    lambda x: Recurrence([x], [1])[3],
    lambda x: Recurrence([1], [1], x).offset,
    lambda x: Recurrence.parse("a(n) = 2a(n-1)", init=[x])[3],
    lambda x: Recurrence.from_gf([1], [1, x])[3],
    lambda x: Recurrence.holonomic([[1], [0, x]], [1])[3],
    lambda x: grab7.power([[x]], 3),
    lambda x: grab7.power(ROWS, x),
    lambda x: grab7.power(ROWS, 30, x),
    lambda x: grab7.power(ROWS, 3, left=[1, x]),
    lambda x: grab7.guess([x] * 5).init,
    lambda x: Game(x).wins()[30],
    lambda x: Game(players=x).wins()[30],
    lambda x: Game().play(x),
    lambda x: Graph([(1, 1, x)]).walks()[3],
    lambda x: grab7.tilings(x)[2],
    lambda x: grab7.stones([x, 2]),
]


@pytest.mark.parametrize("call", CALLS)
def test_integers_of_any_type(call):
    for kind in (np.int8, np.uint64, sympy.Integer, gmpy2.mpz, Fraction, Decimal):
        assert repr(call(kind(10))) == repr(call(10))


@pytest.mark.parametrize("call", CALLS)
def test_floats_and_other_types_are_refused(call):
    for value in FLOATS:
        with pytest.raises(grab7.InputTypeError, match="float"):
            call(value)
    for value in ("10", b"10", [10], 1j, sympy.sqrt(2), sympy.Symbol("n"), np.array([1.5, 2])):
        with pytest.raises(grab7.InputTypeError):
            call(value)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("value", [0, -1, -(10**5000), 2**64, 10**5000], ids=lambda x: hex(x)[:9])
def test_extremes_give_an_answer_or_an_error_of_ours(call, value):
    with grab7.budget(max_time=1, max_memory=2**30):
        try:
            assert call(value) is not None
        except grab7.Error as error:
            assert "--" not in str(error)  # noqa: PT017


@pytest.mark.parametrize(
    "half",
    [Fraction(np.int8(1), np.int8(2)), sympy.Rational(1, 2), gmpy2.mpq(1, 2), Decimal("0.5")],
)
def test_fractions_of_any_type(half):
    assert repr(Recurrence([half], [3])[2]) == "Fraction(3, 4)"


@pytest.mark.parametrize(
    "matrix",
    [
        np.array(ROWS, dtype=np.int8),
        np.array(ROWS, dtype=bool),
        np.array(ROWS, dtype=object),
        [np.array(row) for row in ROWS],
        sympy.Matrix(ROWS),
        scipy.sparse.csr_array(ROWS),
        "1, 1; 1, 0",
    ],
)
def test_matrices_of_any_type(matrix):
    assert grab7.power(matrix, 200) == [FIBONACCI[201:199:-1], FIBONACCI[200:198:-1]]
    assert grab7.power(matrix, 9, left=np.array([1, 0]), right=sympy.Matrix([0, 1])) == 34


def test_sympy_expressions():
    n, x, a = sympy.Symbol("n"), sympy.Symbol("x"), sympy.Function("a")
    assert Recurrence.from_gf(x / (1 - x - x**2))[50] == FIBONACCI[50]
    assert Recurrence.parse(sympy.Eq(a(n), n * a(n - 1)), init=[1])[5] == 120


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: grab7.count(6), "7"),
        (lambda: grab7.count(slice(10)), "integer"),
        (lambda: Recurrence([1, 1], [0]), "initial"),
        (lambda: Recurrence("11", [0, 1]), "a list"),
        (lambda: Recurrence({1, 2}, [0, 1]), "a list"),
        (lambda: Recurrence([1], {0: 1}), "a list"),
        (lambda: Recurrence([Decimal("1e999999999")], [1]), "digits"),
        (lambda: Recurrence.parse("a(n) = a(n-1)*a(n-2); a(0) = 1; a(1) = 2"), "linear"),
        (lambda: Recurrence.parse(None), "str"),
        (lambda: Recurrence.from_gf(1 / (1 - 0.1 * sympy.Symbol("x"))), "float"),
        (lambda: Recurrence.from_gf([1], [1, -1], offset=2), "offset"),
        (lambda: FIBONACCI[Fraction(1, 2)], "fraction"),
        (lambda: FIBONACCI[3:], "no end"),
        (lambda: FIBONACCI[::-1], "no end"),
        (lambda: FIBONACCI[:5:0], "step"),
        (lambda: list(FIBONACCI), "no end"),
        (lambda: 4 in FIBONACCI, "no end"),
        (lambda: grab7.guess(FIBONACCI), "slice"),
        (lambda: FIBONACCI.mod(0), "modulus"),
        (lambda: FIBONACCI.period(), "modulus"),
        (lambda: FIBONACCI.with_method("fast"), "dp"),
        (lambda: FIBONACCI.write(3, 3), "path"),
        (lambda: FIBONACCI.transfer_matrix(), "tilings"),
        (lambda: grab7.power([[1, 2]], 2), "square"),
        (lambda: grab7.power([1], 2), "row"),
        (lambda: grab7.power([], 2), "row"),
        (lambda: grab7.power(np.eye(2), 2), "dtype"),
        (lambda: grab7.power(ROWS, 2, 7, places=2), "not both"),
        (lambda: grab7.min_plus_power([[-math.inf]], 2), "float"),
        (lambda: grab7.guess([1, 2, 4, 8], mod=10), "prime"),
        (lambda: grab7.guess([1, 2, 4, 8], mod=7, degree=1), "excludes"),
        (lambda: Game().wins("Q"), "Q"),
        (lambda: Graph([(1, 2)]).walks(3), "no vertex 3"),
        (lambda: Graph([(1, 2)]).walks(1, closed=True), "no ends"),
        (lambda: Graph([([], 2)]), "hashable"),
        (lambda: Graph(np.ones((3, 3), dtype=int)), "from_matrix"),
        (lambda: Graph(["ab"]), "tuple"),
        (lambda: Graph(nx.path_graph(3).edges), "itself"),
        (lambda: Graph(nx.from_numpy_array(np.eye(2))), "float"),
        (lambda: grab7.words(avoid="11"), "alphabet"),
        (lambda: grab7.tilings(2, "pentagon"), "pentagon"),
        (lambda: grab7.Stones(counts=[1, 2]), "three"),
        (lambda: grab7.budget(max_time=math.nan).__enter__(), "above 0"),
    ],
)
def test_bad_input_is_a_value_error(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: grab7.guess([2, 3, 5, 7, 11, 13]),
        lambda: grab7.power([[1, 1], [1, 1]], -1),
        lambda: grab7.power([[2]], -1, 4),
        lambda: Recurrence([1], [3]).reach(4),
        lambda: Recurrence([Fraction(1, 2)], [1]).mod(4)[1],
    ],
)
def test_no_answer(call):
    with pytest.raises(grab7.NoAnswerError):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: FIBONACCI[10**18],
        lambda: FIBONACCI[: 10**7],
        lambda: FIBONACCI.mod(7)[: 10**400],
        lambda: Game().lines(100)[:],
        lambda: grab7.power(ROWS, 10**18),
        lambda: grab7.power([[0] * 10**5] * 10**5, 2),
        lambda: grab7.power(scipy.sparse.eye_array(10**6, dtype=int), 2),
        lambda: grab7.guess(itertools.repeat(1)),
    ],
)
def test_past_a_limit(call):
    with pytest.raises(grab7.LimitError):
        call()


def test_an_undirected_edge_counts_once_though_both_ends_name_it():
    path = nx.Graph([(0, 1), (1, 2), (2, 2)])
    one_end = {0: [1], 2: [1, 2]}
    for edges in [nx.to_dict_of_lists(path), nx.to_dict_of_dicts(path), nx.DiGraph(path), one_end]:
        graph = Graph(edges, directed=False)
        assert graph.walks()[:5] == pickle.loads(pickle.dumps(graph)).walks()[:5]
        assert graph.walks()[:5] == Graph(path).walks()[:5]
    assert Graph([(0, 1), (1, 0)], directed=False).walks(0, 1)[1] == 2


def test_a_sparse_matrix_has_only_the_edges_that_it_stores():
    cycle = scipy.sparse.csr_array([[0, 5], [2, 0]])
    assert grab7.min_plus_power(cycle, 2) == [[7, math.inf], [math.inf, 7]]
    free = scipy.sparse.csr_array(([0, 2], ([0, 1], [1, 0])))
    assert grab7.max_plus_power(free, 2) == [[2, -math.inf], [-math.inf, 2]]


def test_the_points_of_a_grid_are_vertices():
    assert Graph({(0, 0): [(0, 1)], "start": [(0, 0)]}).walks("start", (0, 1))[2] == 1


def test_an_empty_sum_is_zero_at_any_index():
    assert FIBONACCI.sum(10**18, 10**18) == 0


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (lambda: Graph({0: {1: 5}, 1: {0: 6}}, directed=False), "differ on their edges"),
        (lambda: Graph({"a": [("b", 5)]}), "with a weight"),
        (lambda: Graph({(0, 0): [((0, 1), 5)]}), "with a weight"),
        (lambda: Graph(nx.path_graph(2), weight=True), "must be a str"),
        (lambda: Graph(nx.path_graph(2), weight="cost"), "no edge has"),
        (lambda: Graph.from_matrix([[math.inf]]), "no_edge"),
        (lambda: Recurrence.from_gf([1], np.poly1d([-1, 1])), "constant term up"),
        (lambda: Recurrence.from_gf(1 / (1 - sympy.E)), "E is not"),
        (lambda: grab7.words("a*+a"), "possessive"),
        (lambda: FIBONACCI.text(3, sum_from=5), "past the index"),
    ],
)
def test_what_could_be_misread_is_refused(question, message):
    with pytest.raises(grab7.InputError, match=message):
        question()
