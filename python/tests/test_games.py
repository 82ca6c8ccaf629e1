"""Games, against a search of all lines of play."""

import itertools
from fractions import Fraction
from functools import cache

import pytest

import grab7

RULES = [(7, [1, 2], 2), (0, [1, 3, 4], 3), (-2, [2, 3], 2)]


def plays(m, target, steps):
    """Each line that reaches the target, with its probability under random moves."""
    if m == target:
        yield [m], Fraction(1)
    moves = [m - step for step in steps if m - step >= target]
    for move in moves:
        yield from (([m, *line], p / len(moves)) for line, p in plays(move, target, steps))


@pytest.mark.parametrize(("target", "steps", "players"), RULES)
@pytest.mark.parametrize("winner", ["A", "B", "any"])
def test_counts_and_lines(target, steps, players, winner):
    game = grab7.Game(target, set(steps), players)
    for m in range(target, target + 12):
        every = plays(m, target, steps)
        won = [x for x in every if winner in ("any", "ABC"[(len(x[0]) - 1) % players])]
        expected, lines = [line for line, _ in won], game.lines(m, winner)
        assert game.wins(winner)[m] == len(lines) == len(expected)
        assert game.chance(winner)[m] == sum(p for _, p in won)
        assert (list(lines), lines[::-2], bool(lines)) == (expected, expected[::-2], bool(expected))
        if expected:
            assert lines[-1] == expected[-1]
            assert lines.random() in expected
        with pytest.raises(IndexError):
            lines[len(expected)]


@pytest.mark.parametrize("steps", [[1, 2], [1, 3, 4], [2, 5]])
def test_best_play(steps):
    @cache
    def winning_moves(m, misere):
        moves = [m - step for step in steps if step <= m]
        return [n for n in moves if not wins(n, misere)]

    def wins(m, misere):
        return bool(winning_moves(m, misere)) or (misere and m < steps[0])

    game = grab7.Game(0, steps)
    for m, misere in itertools.product(range(30), [False, True]):
        play = game.play(m, misere=misere)
        assert (play.winner, play.moves) == ("AB"[wins(m, misere)], winning_moves(m, misere))


def test_stones():
    @cache
    def mover_wins(pile, total, is_a):
        if not pile:
            return not is_a
        rests = ((x, pile[:i] + pile[i + 1 :]) for i, x in enumerate(pile) if (total + x) % 3)
        return any(not mover_wins(rest, total + x, not is_a) for x, rest in rests)

    for size in range(1, 7):
        for pile in itertools.combinations_with_replacement([3, 4, 8], size):
            stones = grab7.Stones(pile)
            assert grab7.stones(pile) is mover_wins(pile, 0, True)
            assert stones.moves() == stones.moves(search=True)
