import dataclasses
import pickle

import pytest

import bonduc


def test_the_built_in_puzzles_have_every_theme_and_grade():
    puzzles = bonduc.read_puzzles()
    assert {puzzle.theme for puzzle in puzzles} == set(bonduc.Theme)
    assert {puzzle.grade for puzzle in puzzles} == set(bonduc.Grade)
    for puzzle in puzzles:
        firsts = [line.moves[0] for line in [puzzle.solution, *puzzle.wrong]]
        assert sorted(firsts, key=str) == puzzle.position.legal_moves
        assert puzzle.accepted[0] == (firsts[0],)
    assert pickle.loads(pickle.dumps(puzzles)) == puzzles


def test_the_engine_finds_the_puzzles_that_the_program_writes(run, tmp_path):
    known = next(it for it in bonduc.read_puzzles() if sum(it.position.pits) < 14)
    game, shares = bonduc.Game(known.position, known.wrong[0].moves[:1]), []
    bonduc.write_games(tmp_path / "game.ogn", [game])
    run("puzzles", tmp_path / "game.ogn", "--out", tmp_path / "puzzles.jsonl")
    written = bonduc.read_puzzles(tmp_path / "puzzles.jsonl")

    found = bonduc.Engine().puzzles(game, on_progress=shares.append)
    assert (found[0].position, found[0].played, shares[-1]) == (known.position, game.moves[0], 1)
    assert set(found) == {dataclasses.replace(puzzle, game=None) for puzzle in written}


def test_a_bad_file_is_named_with_its_line(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"\n\xff notes")
    with pytest.raises(bonduc.ReadError, match=r"notes\.txt: line 2: not a Bonduc puzzle") as error:
        bonduc.read_puzzles(tmp_path / "notes.txt")
    assert error.value.line == 2


def test_puzzles_are_written_as_the_program_writes_them(run, tmp_path):
    ours, programs = tmp_path / "ours.jsonl", tmp_path / "programs.jsonl"
    run("puzzles", "--out", programs)
    bonduc.write_puzzles(ours, bonduc.read_puzzles())
    assert ours.read_bytes() == programs.read_bytes()

    named = dataclasses.replace(bonduc.read_puzzles()[0], game='Aïcha "K"\n', move_number=12)
    bonduc.write_puzzles(ours, iter([named]))
    assert bonduc.read_puzzles(ours) == (named,)


def test_writing_puzzles_loses_no_file(tmp_path):
    path, (first, second, *_) = tmp_path / "notes.txt", bonduc.read_puzzles()
    path.write_text("notes")
    with pytest.raises(bonduc.FileError, match="not a puzzle file"):
        bonduc.write_puzzles(path, [first])
    with pytest.raises(ValueError, match="line 2: the turns don't fit"):
        bonduc.write_puzzles(path, [first, dataclasses.replace(second, accepted=())])
    with pytest.raises(TypeError, match="expected a Puzzle, not Game"):
        bonduc.write_puzzles(path, [bonduc.Game()])
    assert path.read_text() == "notes"
