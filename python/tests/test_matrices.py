"""Matrices, graphs, words and tilings, against plain Python."""

import itertools
import math
import random
import re
from fractions import Fraction

import networkx as nx
import pytest

import grab7


def product(a, b, total=sum, join=lambda x, y: x * y):
    return [[total(map(join, row, column)) for column in zip(*b)] for row in a]


def powers(rows, count):
    found = [[[int(i == j) for j in range(len(rows))] for i in range(len(rows))]]
    while len(found) < count:
        found.append(product(found[-1], rows))
    return found


@pytest.mark.parametrize("seed", range(12))
def test_powers(seed):
    draw, size, m = random.Random(seed), seed % 4 + 1, 10**9 + 7

    def vector():
        return [Fraction(draw.randint(-9, 9), draw.randint(1, seed % 3 + 1)) for _ in range(size)]

    rows, left, right = [vector() for _ in range(size)], vector(), vector()
    for i in range(size):
        rows[i][i] += 100  # So that there is an inverse.
    table = powers(rows, 31)
    last, column = table[30], [[x] for x in right]
    assert grab7.power(rows, 30) == last
    assert product(grab7.power(rows, -30), last) == grab7.power(rows, 0) == table[0]
    residues = [[x.numerator * pow(x.denominator, -1, m) % m for x in row] for row in last]
    assert grab7.power(rows, 30, m) == residues
    assert grab7.power(rows, 30, left=left) == product([left], last)[0]
    assert grab7.power(rows, 30, right=right) == [x for [x] in product(last, column)]
    [[both]] = product(product([left], last), column)
    assert grab7.power(rows, 30, left=left, right=right) == both
    assert grab7.Recurrence.from_matrix(rows, left, right)[30] == both
    assert grab7.Recurrence.from_matrix(rows)[30] == sum(map(sum, last))
    sums = [[sum(cells) for cells in zip(*same)] for same in zip(*table[4:30])]
    assert grab7.power_sum(rows, 4, 30) == sums
    graph = grab7.Graph.from_matrix(rows)
    assert graph.walks(size - 1, 0)[:31] == [matrix[-1][0] for matrix in table]
    assert graph.walks(closed=True)[30] == sum(last[i][i] for i in range(size))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("best", [min, max])
def test_best_walks(seed, best):
    draw, none = random.Random(seed), math.inf if best is min else -math.inf
    weights = [none, none, none, none, 0, 3, -2, Fraction(7, 2)]
    rows = table = [draw.choices(weights, k=4) for _ in range(4)]
    graph = grab7.Graph.from_matrix(rows, none)
    walks = (graph.shortest_walks if best is min else graph.longest_walks)(0, 3)
    for n in range(2, 9):
        table = product(table, rows, best, lambda x, y: x + y)
        assert (grab7.min_plus_power if best is min else grab7.max_plus_power)(rows, n) == table
        assert [walks[n]] == walks[n : n + 1] == [table[0][3]]
        assert walks.text(n) == str(table[0][3])
        assert float(walks.places(n, 1)) == table[0][3]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx(kind):
    draw, network, vertices = random.Random(1), kind(), [1, "1", (0, 0), "a b", "alone"]
    network.add_nodes_from(vertices)
    for _ in range(12):
        ends = draw.choices(vertices[:4], k=2)
        network.add_edge(*ends, **draw.choice([{}, {"weight": 3}, {"cost": 5}]))
    for weight in ("weight", "cost", None):
        expected = powers(nx.to_numpy_array(network, weight=weight).astype(int).tolist(), 8)[7]
        graph = grab7.Graph(network, weight=weight)
        assert [[graph.walks(u, v)[7] for v in vertices] for u in vertices] == expected
        assert graph.vertices == vertices


def test_the_forms_of_a_graph_agree():
    forms = [
        grab7.Graph([("a", "b"), ("a", "b"), ["b", "a"]]),
        grab7.Graph({("a", "b", 2), ("b", "a", 1)}),
        grab7.Graph({"a": ["b", "b"], "b": {"a"}}),
        grab7.Graph({"a": {"b": 2}, "b": {"a": {}}}),
        grab7.Graph.parse("a b 2\nb a 1"),
    ]
    assert [graph.walks("a")[:5] for graph in forms] == [[1, 2, 2, 4, 4]] * len(forms)


def test_a_note_of_the_parser_is_a_warning():
    with pytest.warns(grab7.InputWarning) as notes:
        graph = grab7.Graph.parse("source,target\na,b", directed=False)
    assert (graph.vertices, graph.walks()[3], notes[0].filename) == (["a", "b"], 2, __file__)


def test_words():
    counts = grab7.words([".*a.*", "[ab].*"], avoid={"bb", "c$"}, alphabet="a-c")

    def count(n):
        strings = map("".join, itertools.product("abc", repeat=n))
        return sum("a" in s and s[0] != "c" and not re.search("bb|c$", s) for s in strings)

    assert counts[:8] == [count(n) for n in range(8)]
    matrix = counts.transfer_matrix()
    assert grab7.power(matrix.rows, 7, left=matrix.left, right=matrix.right) == count(7)


def test_tilings():
    assert grab7.tilings(2)[:20] == grab7.Recurrence([1, 1], [1, 1])[:20]
    assert grab7.tilings(2, "1x2", turn=False)[:5] == [1, 0, 1, 0, 1]
