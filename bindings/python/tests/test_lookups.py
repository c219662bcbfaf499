import json
import os
import pickle
import shutil
from pathlib import Path

import pytest

import bonduc
from bonduc import Book, Game, Position, Tables, batch

REPOSITORY = Path(__file__).parents[3]
NINE_SEEDS = Position("0-0-1-0-2-1-1-1-0-2-1-0-20-19-S", rules="awari")


def test_the_book_is_that_of_the_program(run):
    expected = json.loads(run("book", "show", "F", "--json").stdout)["moves"]
    assert expected
    for book in [Book(), Book(REPOSITORY / "books/bonduc.book")]:
        found = [(str(it.move), it.value.lead) for it in book.moves(Game("F"))]
        assert found == [(it["move"], it["lead"]) for it in expected]
    assert Book().moves(Position(str(NINE_SEEDS))) == ()


def test_a_probe_gives_the_movers_lead():
    tables = Tables()
    assert tables.max_seeds == 13
    assert tables.probe(Position(str(NINE_SEEDS))) == -4
    assert tables.probe(Position()) is None
    with pytest.raises(ValueError, match="for abapa, not awari"):
        tables.probe(NINE_SEEDS)


def test_a_folder_extends_the_tables(table_folder):
    assert Tables.built_in("awari").probe(NINE_SEEDS) is None
    tables = pickle.loads(pickle.dumps(Tables(table_folder, rules="awari")))
    value = bonduc.Engine(tables=tables).solve(NINE_SEEDS).value
    assert (value.source, value.lead) == (bonduc.Source.TABLES, tables.probe(NINE_SEEDS))


def test_the_users_tables_are_found(table_folder, tmp_path):
    shutil.copytree(table_folder, tmp_path / "data/bonduc/tables")
    assert Tables(rules="awari").max_seeds == 9


def test_damage_never_passes_for_a_missing_position(table_folder, tmp_path):
    path = shutil.copytree(table_folder, tmp_path / "damaged") / "awari-09.tb"
    data = bytearray(path.read_bytes())
    # The ends are checked on opening, and the rest on first use.
    for at in range(len(data) // 4, len(data) * 3 // 4, 512):
        data[at] ^= 0xFF
    path.write_bytes(data)
    tables = Tables(path.parent, rules="awari")
    with pytest.raises(bonduc.FileError, match=r"awari-09\.tb: damaged"):
        tables.probe(NINE_SEEDS)
    with pytest.raises(bonduc.FileError, match=r"awari-09\.tb: damaged"):
        batch.probe(batch.encode([NINE_SEEDS]), tables)
    with pytest.raises(bonduc.FileError, match=r"awari-09\.tb: damaged"):
        batch.solve(batch.encode([NINE_SEEDS]), tables)
    with pytest.warns(bonduc.FileWarning, match=r"awari-09\.tb"):
        bonduc.Engine(tables=tables).play(NINE_SEEDS, bonduc.Limit(nodes=100))


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody write over a mapped file")
@pytest.mark.parametrize("keep", [0, 1])
def test_a_table_that_is_written_over_in_use_gives_no_value(table_folder, tmp_path, keep):
    path = shutil.copytree(table_folder, tmp_path / "copy") / "awari-09.tb"
    one, many = (Tables(path.parent, rules="awari") for _ in range(2))
    array = batch.encode([NINE_SEEDS])
    assert batch.probe(array, many) == one.probe(NINE_SEEDS)
    path.write_bytes(bytes(keep * path.stat().st_size))
    with pytest.raises(bonduc.FileError, match=r"awari-09\.tb"):
        one.probe(NINE_SEEDS)
    with pytest.raises(bonduc.FileError, match=r"awari-09\.tb"):
        batch.probe(array, many)


@pytest.mark.parametrize("call", ["play", "analyse", "review", "solve"])
def test_every_call_warns_of_a_table_that_does_not_open(tmp_path, call):
    (tmp_path / "awari-09.tb").write_text("notes of mine")
    engine = bonduc.Engine()
    engine.configure({"TablePath": tmp_path})
    game = bonduc.Game(NINE_SEEDS, NINE_SEEDS.legal_moves[:1])
    with pytest.warns(bonduc.FileWarning, match=r"awari-09\.tb: not a Bonduc table"):
        getattr(engine, call)(game, bonduc.Limit(nodes=100))


def test_a_table_that_is_cut_short_is_refused(table_folder, tmp_path):
    (tmp_path / "awari-09.tb").write_bytes((table_folder / "awari-09.tb").read_bytes()[:1000])
    with pytest.raises(bonduc.FileError, match=r"awari-09\.tb: truncated"):
        Tables(tmp_path, rules="awari")


@pytest.mark.parametrize("kind", [Book, bonduc.Network, Tables])
def test_a_wrong_path_is_named(kind):
    with pytest.raises(FileNotFoundError, match="missing"):
        kind("missing")
    with pytest.raises(bonduc.FileError, match="test_lookups"):
        kind(__file__)


def test_tables_of_format_1_are_checked_whole(table_folder, tmp_path):
    folder = shutil.copytree(REPOSITORY / "tests/release/6d7b89f/files/tables", tmp_path / "old")
    array, expected = (
        batch.encode([NINE_SEEDS]),
        Tables(table_folder, rules="awari").probe(NINE_SEEDS),
    )
    assert batch.probe(array, Tables(folder, rules="awari")) == expected

    data = bytearray((folder / "awari-09.tb").read_bytes())
    data[len(data) // 2] ^= 1
    (folder / "awari-09.tb").write_bytes(data)
    with pytest.raises(bonduc.FileError, match="damaged"):
        batch.probe(array, Tables(folder, rules="awari"))
