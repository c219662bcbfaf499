import pickle

import numpy as np
import pytest

import bonduc
from bonduc import Game, Position, batch


@pytest.mark.parametrize("rules", bonduc.Rules)
def test_a_batch_of_games_agrees_with_single_ones(rules):
    starts = np.vstack([batch.sample(40, seeds=n, seed=1, rules=rules) for n in [3, 8, 48]])
    games, random = batch.Games(starts, rules=rules), np.random.default_rng(1)
    singles, endings = [Game(start) for start in batch.decode(starts, rules=rules)], set()
    for _ in range(200):
        moves = (random.random((len(games), 6)) * games.legal_moves).argmax(axis=-1)
        games.step(moves)
        for game, move in zip(singles, moves, strict=True):
            if not game.is_game_over():
                game.play(move)

        ends = [game.outcome() for game in singles]
        endings |= {end.ending for end in ends if end}
        assert list(games) == singles
        assert batch.decode(games.positions, rules=rules) == [game.position for game in singles]
        assert games.is_over.tolist() == [end is not None for end in ends]
        legal = [[move.pit for move in game.legal_moves] for game in singles]
        assert [row.nonzero()[0].tolist() for row in games.legal_moves] == legal
        totals = [(end.south, end.north) if end else (np.nan, np.nan) for end in ends]
        np.testing.assert_array_equal(games.totals, totals)

        mask = random.random(len(games)) < np.where(games.is_over, 0.3, 0.002)
        games.reset(mask)
        singles = [Game(it.start) if again else it for it, again in zip(singles, mask, strict=True)]
    assert endings == set(bonduc.Ending)


def test_greedy_games_come_to_an_end():
    games = batch.Games(batch.sample(256, seeds=20, seed=1))
    for _ in range(1000):
        games.step(batch.evaluate(games.positions).policy.argmax(axis=-1))
    assert games.is_over.all()
    assert not batch.is_game_over(games.positions).all()


@pytest.mark.parametrize(
    ("moves", "error", "words"),
    [
        ([1, 1, 0], bonduc.IllegalMoveError, r"game 2: illegal move 0 in 0-5-.*: the pit is empty"),
        ([1, 6, 1], bonduc.InvalidMoveError, "game 1: 6 is not a pit"),
        ([1, -1, 1], bonduc.InvalidMoveError, "game 1: -1 is not a pit"),
        ([1, 256, 1], bonduc.InvalidMoveError, "game 1: 256 is not a pit"),
        ([1, 1], ValueError, r"shape \(3,\), not \(2,\)"),
        ([1.0, 1, 1], TypeError, "whole numbers"),
    ],
)
def test_a_bad_step_changes_no_game(moves, error, words):
    games = batch.Games([Game("Aa")] * 3)
    with pytest.raises(error, match=words):
        games.step(moves)
    assert list(games) == [Game("Aa")] * 3


def test_a_finished_game_ignores_its_move():
    over = Position("1-0-0-0-0-0-1-0-0-0-0-0-26-20-S")
    games = batch.Games([over, Position()])
    games.step([-1, 5])
    assert (games[0], games[-1]) == (Game(over), Game("F"))
    games.reset()
    assert games.is_over.tolist() == [True, False]
    assert games[1] == Game()


def test_other_mistakes_are_named():
    with pytest.raises(TypeError, match="mask must be booleans"):
        batch.Games(2).reset([0, 1])
    with pytest.raises(IndexError, match="no game 2 among 2"):
        batch.Games(2)[2]
    with pytest.raises(ValueError, match="not -1"):
        batch.Games(-1)
    for start in [Game(), ["FfB"], 2.5]:
        with pytest.raises(TypeError, match="a count, an array or a list of Games"):
            batch.Games(start)
    with pytest.raises(MemoryError):
        batch.Games(1 << 60)
    assert batch.Games(0).positions.shape == (0, 15)


def test_a_pickle_keeps_the_history():
    games = batch.Games([Game("0-0-0-0-0-1-0-0-0-0-0-1-23-23-S", "FfAaBbCcDdE", rules="awari")])
    games = pickle.loads(pickle.dumps(games))
    games.step([4])
    assert games[0].outcome().ending == bonduc.Ending.REPETITION
    assert games[0].rules == "awari"
