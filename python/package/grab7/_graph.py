"""Walks in graphs."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from . import _native
from ._errors import InputError, InputTypeError
from ._numbers import Exact, Matrix, entries, exact, noted, square, string, unordered, wrong_type
from ._objects import Made, changed, short
from ._recurrence import Recurrence
from ._terms import Terms

Edge = tuple[Hashable, Hashable, Exact]


class Graph(Made):
    """A graph, whose walks of n edges make a sequence. A walk may repeat vertices and edges.

    `edges` are pairs `(u, v)` or triples `(u, v, weight)`; a dictionary from each vertex to its
    neighbours, which may be a dictionary of weights; or a NetworkX graph. That says itself whether
    it is `directed`, and the others are unless you say not. `weight` names NetworkX's attribute,
    and None ignores all weights. `vertices` adds those without edges. With `directed=False`, a
    dictionary or a NetworkX digraph may name an edge at both of its ends, and it counts once.

    >>> triangle = grab7.Graph([("A", "B"), ("B", "C"), ("C", "A")], directed=False)
    >>> triangle.walks("A", "A")[20]
    349526
    """

    _labels: dict[Hashable, str]
    _engine: _native.Graph

    def __init__(
        self,
        edges: Iterable[Any],
        *,
        directed: bool | None = None,
        vertices: Iterable[Hashable] = (),
        weight: str | None = "weight",
    ) -> None:
        given: Any = edges
        extra = entries(unordered(vertices), "vertices")
        weight = None if weight is None else string(weight, "weight, the name of an attribute,")
        has_arcs = isinstance(given, Mapping)
        if hasattr(given, "is_directed"):
            has_arcs = given.is_directed()
            if directed and not given.is_directed():
                raise InputError("the NetworkX graph is undirected; give it to_directed()")
            directed = given.is_directed() if directed is None else directed
            given, extra = list(given.edges(data=True)), [*given, *extra]
            if given and weight not in (None, "weight") and all(weight not in e[2] for e in given):
                raise InputError(f"no edge has the attribute {weight!r}")
        elif type(given).__module__.startswith("networkx"):
            raise InputTypeError("give the NetworkX graph itself, which knows what its edges mean")
        elif getattr(given, "shape", None) in [(2, 2), (3, 3)]:
            raise InputError("a square array is ambiguous; use from_matrix, or a list of edges")
        elif isinstance(given, Mapping):
            given, extra = _adjacent(given), [*given, *extra]
        directed = directed is None or bool(directed)
        triples = [_edge(edge, weight) for edge in entries(unordered(given), "the edges")]
        try:
            ends = dict.fromkeys([*extra, *(end for edge in triples for end in edge[:2])])
        except TypeError as error:
            raise InputTypeError(f"a vertex must be hashable: {error}") from None
        if has_arcs and not directed:
            triples = _without_mirror_images(triples)
        number = {vertex: i for i, vertex in enumerate(ends)}
        numbered = [(number[u], number[v], w) for u, v, w in triples]
        self._engine = _native.Graph(len(number), numbered, directed)
        self._labels = {vertex: str(i) for vertex, i in number.items()}
        self._call = (
            Graph,
            None,
            (triples,),
            changed(directed=(directed, True), vertices=(extra, [])),
        )

    @staticmethod
    def from_matrix(rows: Matrix, no_edge: object = 0) -> Graph:
        """The graph on 0, 1, … with an edge for each entry other than `no_edge` and None.

        What a sparse matrix does not store is no edge either.

        >>> graph = grab7.Graph.from_matrix([[1, 1], [1, 0]])
        >>> graph.walks(0, 1)[50], graph.walks(closed=True)[:6]
        (12586269025, [2, 1, 3, 4, 7, 11])
        """
        matrix = square(rows)
        cells = ((i, j, x) for i, row in enumerate(matrix) for j, x in enumerate(row))
        edges = [cell for cell in cells if cell[2] is not None and cell[2] != no_edge]
        if hasattr(rows, "tocoo"):
            sparse = rows.tocoo()
            stored = set(zip(sparse.row.tolist(), sparse.col.tolist()))
            edges = [edge for edge in edges if edge[:2] in stored]
        if any(type(x) is float and math.isinf(x) for _, _, x in edges):
            raise InputTypeError("a weight must not be a float; infinity may only be the no_edge")
        return Graph(edges, vertices=range(len(matrix)))

    @staticmethod
    def parse(text: str, *, directed: bool = True, header: bool | None = None) -> Graph:
        """Reads an edge list, or a Matrix Market file. The vertices are strings.

        `header` says whether a first line that could be an edge is a contest's `n m`.

        >>> weather = grab7.Graph.parse("dry dry 0.7; dry wet 0.3; wet dry 0.4; wet wet 0.6")
        >>> weather.walks("dry", "wet")[3]
        Fraction(417, 1000)
        """
        graph, header = object.__new__(Graph), None if header is None else bool(header)
        graph._engine = noted(_native.Graph.parse(string(text, "the text"), header, bool(directed)))
        graph._labels = {label: label for label in graph._engine.labels()}
        keywords = changed(directed=(directed, True), header=(header, None))
        graph._call = Graph, "parse", (text,), keywords
        return graph

    @property
    def vertices(self) -> list[Hashable]:
        """The vertices, in the order in which they were first named."""
        return list(self._labels)

    def walks(
        self, source: Hashable = None, target: Hashable = None, *, closed: bool = False
    ) -> Recurrence[Any]:
        """a(n) is the number of walks of n edges, each counted as the product of its weights.

        An end that is left out is any vertex. `closed` walks end where they start.
        """
        native = self._engine.counts(self._ends(source, target, closed))
        return Recurrence._of(native, (self, "walks", (source, target), _flag(closed)))

    def shortest_walks(
        self, source: Hashable = None, target: Hashable = None, *, closed: bool = False
    ) -> Terms[Any]:
        """a(n) is the least total weight of a walk of exactly n edges, or `math.inf` for none.

        >>> flights = grab7.Graph({"Oslo": {"Rome": 5}, "Rome": {"Riga": 4}, "Riga": {"Rome": 2}})
        >>> flights.shortest_walks("Oslo", "Riga")[2:5]
        [9, inf, 15]
        """
        native = self._engine.best(self._ends(source, target, closed), True)
        return Terms._of(native, (self, "shortest_walks", (source, target), _flag(closed)))

    def longest_walks(
        self, source: Hashable = None, target: Hashable = None, *, closed: bool = False
    ) -> Terms[Any]:
        """As `shortest_walks`, for the greatest total, which is `-math.inf` if there is no walk."""
        native = self._engine.best(self._ends(source, target, closed), False)
        return Terms._of(native, (self, "longest_walks", (source, target), _flag(closed)))

    def _ends(
        self, source: Hashable, target: Hashable, closed: bool
    ) -> tuple[str | None, str | None] | None:
        if not closed:
            return self._label(source), self._label(target)
        if source is not None or target is not None:
            raise InputError("closed walks take no ends; for one vertex, give it as both ends")
        return None

    def _label(self, vertex: Hashable) -> str | None:
        try:
            return None if vertex is None else self._labels[vertex]
        except (KeyError, TypeError):
            known = f"its vertices are {short(self.vertices)}"
            raise InputError(f"the graph has no vertex {short(vertex)}; {known}") from None


def _flag(closed: bool) -> dict[str, Any]:
    return changed(closed=(closed, False))


def _adjacent(neighbours: Mapping[Hashable, Any]) -> Iterator[tuple[Any, ...]]:
    for u, near in neighbours.items():
        if isinstance(near, Mapping):
            yield from ((u, v, weight) for v, weight in near.items())
            continue
        for v in entries(unordered(near), "the neighbours of a vertex"):
            if isinstance(v, tuple) and len(v) == 2 and _is_weighted(u, v, neighbours):
                raise InputError(
                    f"the neighbour {short(v)} may be a vertex with a weight; give weights as "
                    "{u: {v: weight}}, or make it a key if it is a vertex"
                )
            yield u, v


def _is_weighted(u: Hashable, pair: tuple[Any, ...], keys: Mapping[Hashable, Any]) -> bool:
    """Whether a `pair` beside `u` may be (v, weight) or (weight, v), and no point of a grid."""
    try:
        return pair not in keys and not (type(u) is tuple and tuple not in map(type, pair))
    except TypeError:
        return True


def _without_mirror_images(arcs: list[Edge]) -> list[Edge]:
    """The edges, of which those that are named at both ends stay once."""
    weights: dict[tuple[Hashable, Hashable], list[Exact]] = {}
    for u, v, weight in arcs:
        weights.setdefault((u, v), []).append(weight)
    for u, v in list(weights):
        is_mirrored = u != v and (u, v) in weights and (v, u) in weights
        if is_mirrored and sorted(weights.pop((v, u))) != sorted(weights[u, v]):
            pair = f"{short(u)} and {short(v)}"
            raise InputError(f"the graph is undirected, but {pair} differ on their edges")
    return [(u, v, weight) for (u, v), each in weights.items() for weight in each]


def _edge(edge: Any, attribute: str | None) -> Edge:
    if not isinstance(edge, (tuple, list)):
        raise wrong_type(edge, "each edge", "a tuple (u, v) or (u, v, weight)")
    if len(edge) not in (2, 3) or edge[0] is None or edge[1] is None:
        raise InputError(f"an edge is (u, v) or (u, v, weight), and not {short(edge)}")
    weight = 1 if len(edge) == 2 or attribute is None else edge[2]
    if isinstance(weight, Mapping):
        weight = weight.get(attribute, 1)
    return edge[0], edge[1], weight if type(weight) is int else exact(weight, "each weight")
