import io
import pickle
from pathlib import Path

import pytest

import bonduc
from bonduc import Game, Move, Position

# Written by version 0.2.0 from `things()`. It is never written again: later versions must read it.
STORED = Path(__file__).with_name("format-1.pickle")


def things():
    text = '[South "Ama"]\n1. F (1. F {The same} f) (1. D?!) f *'
    value = bonduc.Value(
        4, 1, 0, 0, (4, 4), bonduc.Certainty.EXACT, bonduc.Result.WIN, bonduc.Source.TABLES
    )
    position, record = Position("FfB", rules="awari"), bonduc.read_game(io.StringIO(text))
    valued = bonduc.ValuedMove(Move("F"), value, (Move("F"), Move("f")), 2)
    reviewed = bonduc.ReviewedMove(1, Move("E"), value, valued, bonduc.Judgement.BLUNDER, 1, 6)
    player = bonduc.PlayerSummary("Ama", 1, 0, 0, 0, 1, 6, None)
    return [
        position,
        Game(position, "a"),
        # It goes on past a repetition.
        Game("1-0-0-0-0-0-1-0-0-0-0-0-23-23-S AaBbCcDdEeFfAa"),
        bonduc.Rules.AWARI,
        bonduc.Limit(time=0.5, nodes=10),
        bonduc.Outcome(bonduc.NORTH, bonduc.Ending.NO_MOVE, 23.5, 24.5),
        bonduc.PlayResult(Move("F"), value, valued.pv, 2, 10, 0.5),
        bonduc.Analysis(position, value, (valued,), 2, 10),
        bonduc.Solution(position, value, 26, 22, (valued,), 10, b"proof"),
        bonduc.CheckedProof(Game(position), (2, 48), bonduc.Result.WIN, 100, 13),
        bonduc.Review(record, (reviewed,), player, player, 1),
    ]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_everything_comes_back(protocol):
    assert pickle.loads(pickle.dumps(things(), protocol)) == things()


def test_format_1_still_loads():
    assert pickle.loads(STORED.read_bytes()) == things()


def test_a_newer_format_is_refused():
    load, (version, *rest) = Position().__reduce__()
    with pytest.raises(pickle.UnpicklingError, match="a Position pickled by a newer Bonduc"):
        load(version + 1, *rest)


def test_a_long_record_overflows_no_stack():
    record = bonduc.Record(Game("1-0-0-0-0-0-1-0-0-0-0-0-23-23-S " + "AaBbCcDdEeFf" * 200))
    assert pickle.loads(pickle.dumps(record)) == record


def test_a_book_is_pickled_as_its_path(monkeypatch, tmp_path):
    monkeypatch.chdir(Path(__file__).parents[3])
    data = pickle.dumps(bonduc.Book("books/bonduc.book"))
    monkeypatch.chdir(tmp_path)
    assert b"bonduc.book" in data
    assert pickle.loads(data).moves(Game()) == bonduc.Book().moves(Game())


def test_an_error_keeps_its_line():
    assert pickle.loads(pickle.dumps(bonduc.ReadError("bad", 5))).line == 5
