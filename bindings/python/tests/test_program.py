import importlib.metadata
import shlex
import subprocess
import sys

import pytest

import bonduc


def test_the_program_and_the_module_have_one_version(run):
    assert run("--version").stdout == f"bonduc {bonduc.__version__}\n"
    assert importlib.metadata.version("bonduc") == bonduc.__version__


def test_it_speaks_the_protocol(run):
    assert "bestmove" in run(input="uci\nposition startpos moves Ff\ngo depth 3\n").stdout


@pytest.mark.parametrize(("arguments", "code"), [(["solve", "4-4"], 1), (["--nonsense"], 2)])
def test_a_failure_has_its_exit_code(run, arguments, code):
    done = run(*arguments, check=False)
    assert (done.returncode, done.stderr[:6]) == (code, "error:")


@pytest.mark.parametrize("as_module", [False, True])
def test_a_match_starts_its_engines(program, tmp_path, as_module):
    launcher = [sys.executable, "-m", "bonduc"] if as_module else [program]
    engine = ["--engine", shlex.quote(program)]
    match = ["match", *engine, *engine, "--nodes", "50", "--games", "2", "--out", tmp_path / "out"]
    subprocess.run([*launcher, *match], check=True, capture_output=True, timeout=300)
    games = [bonduc.read_game(path).game() for path in (tmp_path / "out").glob("*.ogn")]
    assert [game.is_game_over() for game in games] == [True, True]


def test_numpy_is_imported_only_for_batches():
    script = "import sys, bonduc; print('numpy' in sys.modules, bonduc.batch.np.__name__)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False numpy\n"
