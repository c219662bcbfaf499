import json
import pickle

import pytest

import bonduc
from bonduc import Engine, Game, Limit, Record

NODES = Limit(nodes=500)


@pytest.fixture(scope="module")
def records(random_games):
    tags = [
        {"South": "Ama", "North": "Kofi", "Date": "2026.05.02"},
        {"South": "Yaw", "North": "Kofi"},
        {"South": "Yaw", "North": "AMA", "Date": "2026.05.01"},
    ]
    return list(map(Record, random_games(3), tags))


def test_a_career_is_that_of_the_program(records, run, tmp_path):
    bonduc.write_games(tmp_path / "games.ogn", records)
    flags = ["--player", "ama", "--nodes", NODES.nodes, "--json"]
    expected, shares = json.loads(run("review", tmp_path / "games.ogn", *flags).stdout), []
    career = Engine().career("ama", iter(records), NODES, on_progress=shares.append)

    assert (career.name, career.games, shares[-1]) == ("Ama", 2, 1)
    assert [(it.game, it.side, it.opponent) for it in career.history] == [
        (2, bonduc.NORTH, "Yaw"),
        (0, bonduc.SOUTH, "Kofi"),
    ]
    for name in ["wins", "draws", "losses"]:
        assert getattr(career, name) == expected[name]
    assert [vars(count) for count in career.themes] == expected["themes"]
    assert [it.accuracy for it in career.history] == [it["accuracy"] for it in expected["history"]]
    assert [it.label for it in career.worst] == [it["label"] for it in expected["worst"]]
    worst = career.worst[0]
    assert Game(moves=records[worst.game].game().moves[: worst.ply - 1]).position == worst.position
    assert worst.better in worst.position.legal_moves
    assert pickle.loads(pickle.dumps(career)) == career


def test_a_stop_leaves_only_the_results(records):
    engine = Engine()
    career = engine.career("Kofi", records, Limit(time=0.2), on_progress=lambda _: engine.stop())
    assert [(it.reviewed, it.result is None) for it in career.history] == [(False, False)] * 2


def test_a_stranger_has_no_career(records):
    with pytest.raises(ValueError, match='"Abena" played in none'):
        Engine().career("Abena", records, NODES)


def test_a_players_puzzles_are_those_that_were_missed():
    known = next(it for it in bonduc.read_puzzles() if sum(it.position.pits) < 14)

    def missed(line, player):
        tags = {known.position.turn.title(): "Ama"}
        puzzles = Engine().puzzles(
            Record(Game(known.position, line.moves[:1]), tags), player=player
        )
        assert all("Ama" in puzzle.game for puzzle in puzzles)
        return [(puzzle.position, puzzle.move_number) for puzzle in puzzles]

    assert missed(known.wrong[0], "ama") == [(known.position, 1)]
    assert missed(known.solution, "ama") == missed(known.wrong[0], "Kofi") == []
