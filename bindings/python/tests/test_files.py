import io
import random
import warnings
from pathlib import Path

import pytest

import bonduc
from bonduc import Game, Move, Record

ONE_BAD = '[Event "a"]\n1. F f *\n\n[Event "b"]\n1. F f 2. F *\n\n[Event "c"]\n1. A *\n'


def annotated():
    record = Record(Game("FfB"), {"South": "Ama Aualé"})
    other = record.root.add_variation("D")
    other.comment, other.marks = "Too {slow}", ["?!", "$36"]
    other.add_variation("a")
    return record


@pytest.mark.parametrize("format", ["ogn", "pgn"])
def test_a_file_keeps_the_tree(tmp_path, format):
    bonduc.write_games(tmp_path / "games", [annotated(), Game("Aa")], format=format)
    first, second = bonduc.read_games(tmp_path / "games")
    main, other = first.root.variations
    assert first.tags["South"] == "Ama Aualé"
    assert (first.game(), second.game()) == (Game("FfB"), Game("Aa"))
    assert (other.comment, other.marks) == ("Too {slow}", ("?!", "$36"))
    assert other.variations[0].game() == Game("Da")
    assert {main, main.parent} == {first.mainline()[0], first.root}


def test_lines_are_promoted_and_removed():
    record = annotated()
    other = record.root.variations[1]
    other.promote()
    assert [node.move for node in record.mainline()] == [Move("D"), Move("a")]
    other.remove()
    assert record.game() == Game("FfB")


def test_tags_are_a_dict():
    record = Record()
    record.tags["Event"] = "Final"
    assert '[Event "Final"]' in str(record)
    assert record != Record()
    record.tags["Round"] = 3
    with pytest.raises(TypeError, match="'Round': 3"):
        record.to_ogn()


def test_open_files_are_read_in_any_encoding(random_games):
    games, file = random_games(200), io.StringIO()
    bonduc.write_games(file, games)
    text = file.getvalue()
    assert len(text) > 1 << 16
    for source in [io.StringIO(text), io.BytesIO(text.encode("utf-16"))]:
        assert [record.game() for record in bonduc.read_games(source)] == games


def test_a_bad_game_is_named_or_skipped(tmp_path):
    path = tmp_path / "club.ogn"
    path.write_text(ONE_BAD)
    assert bonduc.read_game(path).tags["Event"] == "a"
    with pytest.raises(bonduc.ReadError, match=r"club\.ogn: line 5: illegal move F") as raised:
        list(bonduc.read_games(path))
    assert raised.value.line == 5
    with pytest.warns(bonduc.ReadWarning, match="line 5.*skipped"):
        events = [record.tags["Event"] for record in bonduc.read_games(path, skip_bad=True)]
    assert events == ["a", "c"]


def test_a_guess_gives_a_warning():
    with pytest.warns(bonduc.ReadWarning, match="1 to 6"):
        assert bonduc.read_game(io.StringIO("1. 6 2 2. 2 3 *")).game() == Game("FbBc")
    assert bonduc.read_game(io.StringIO("1. 2 2 *"), numbering="0-5").game() == Game("Cc")
    assert bonduc.read_game(io.StringIO("F"), rules="awari").game().rules == "awari"


def test_a_failed_write_leaves_the_file(tmp_path):
    path = tmp_path / "club.ogn"
    path.write_text(ONE_BAD)
    with pytest.raises(bonduc.ReadError):
        bonduc.write_games(path, bonduc.read_games(path))
    assert path.read_text() == ONE_BAD


def test_games_replace_games_and_nothing_else(tmp_path):
    path = tmp_path / "file"
    for game in [Game("Ff"), Game("Dd")]:
        bonduc.write_games(path, [game])
        assert bonduc.read_game(path).game() == game
    path.write_text("Buy seeds on Friday.")
    with pytest.raises(bonduc.FileError, match="would lose"):
        bonduc.write_games(path, [Game("Ff")])
    assert path.read_text() == "Buy seeds on Friday."


def test_numbers_with_two_readings_need_a_numbering():
    with pytest.raises(bonduc.InvalidPositionError, match=r"Ba .* or Af"):
        Game("1. 1 6")
    assert Game("1. 1 6", numbering="1-6") == Game("Af")
    assert bonduc.Position("1. 1 6", numbering="0-11") == Game("Ba").position


def test_an_exception_of_the_file_comes_through():
    class Unplugged:
        def read(self, size):
            raise ConnectionResetError

    with pytest.raises(ConnectionResetError):
        bonduc.read_game(Unplugged())


def test_mutated_files_give_only_our_errors():
    choices, sound, refused = random.Random(1), str(annotated()).encode(), 0
    for _ in range(500):
        data = bytearray(sound)
        data[choices.randrange(len(data))] = choices.randrange(256)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                str(bonduc.read_game(io.BytesIO(data)))
            except bonduc.ReadError:
                refused += 1
    assert 0 < refused < 500


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: bonduc.read_game("missing.ogn"), FileNotFoundError, "missing.ogn"),
        (lambda: bonduc.read_game(io.StringIO("")), bonduc.ReadError, "no game"),
        (lambda: bonduc.read_game(3), TypeError, "a path or an open file"),
        (lambda: bonduc.read_game(io.StringIO("F"), numbering="2-7"), ValueError, "2-7"),
        (lambda: bonduc.write_games(io.StringIO(), [], format="sgf"), ValueError, "sgf"),
        (lambda: bonduc.write_games(io.StringIO(), ["Ff"]), TypeError, "not str"),
        (lambda: Record().root.add_variation("a"), bonduc.IllegalMoveError, "South's turn"),
        (lambda: setattr(Record().root, "marks", ["!!!"]), ValueError, "not a mark"),
    ],
)
def test_bad_input_is_named(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


def test_a_folder_gives_the_games_of_a_match(tmp_path):
    folder = Path(__file__).parents[3] / "tests/arena/format-1"
    files = sorted(folder.glob("*.ogn"))
    assert len(files) > 1
    assert list(bonduc.read_games(folder)) == [bonduc.read_game(file) for file in files]
    with pytest.raises(bonduc.FileError, match=r"holds no \.ogn file"):
        bonduc.read_game(tmp_path)
    (tmp_path / "bad.OGN").write_text("1. F f 2. F")
    with pytest.raises(bonduc.ReadError, match=r"bad\.OGN: "):
        bonduc.read_game(tmp_path)
