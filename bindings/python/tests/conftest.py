import random
import shutil
import subprocess
import sysconfig

import pytest

import bonduc


@pytest.fixture(autouse=True)
def no_tables_of_the_user(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def program():
    path = shutil.which("bonduc", path=sysconfig.get_path("scripts"))
    assert path, "the package puts no program on the path"
    return path


@pytest.fixture(scope="session")
def run(program):
    def run(*arguments, **options):
        command = [program, *map(str, arguments)]
        options = {"capture_output": True, "text": True, "check": True, "timeout": 300, **options}
        return subprocess.run(command, **options)

    return run


@pytest.fixture(scope="session")
def table_folder(run, tmp_path_factory):
    """Awari's tables to 9 seeds, one layer more than is built in."""
    folder = tmp_path_factory.mktemp("tables")
    run("tb", "build", "--rules", "awari", "--seeds", 9, "--dir", folder)
    return folder


@pytest.fixture(scope="session")
def random_games():
    def random_games(count, rules="abapa"):
        choices = random.Random(1)
        games = [bonduc.Game(rules=rules) for _ in range(count)]
        for game in games:
            while not game.is_game_over():
                game.play(choices.choice(game.legal_moves))
        return games

    return random_games


@pytest.fixture(scope="session")
def random_positions(random_games):
    def random_positions(games, rules="abapa"):
        records = map(bonduc.Record, random_games(games, rules))
        return [node.position for record in records for node in record.mainline()]

    return random_positions
