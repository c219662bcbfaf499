import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import bonduc

REPOSITORY = Path(__file__).parents[3]
EXAMPLE = REPOSITORY / "bindings/python/examples/score_agent.py"


def run_python(folder, *arguments):
    command = [sys.executable, "-W", "error::UserWarning", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("page", "output"), [("README.md", r"\n\d+-\d+\n$"), ("docs/python.md", r"\n22.0 26.0 loss\n")]
)
def test_the_examples_of_a_page_run_in_an_empty_folder(tmp_path, page, output):
    blocks = re.findall(r"```python\n(.*?)```", (REPOSITORY / page).read_text("utf-8"), re.DOTALL)
    assert re.search(output, run_python(tmp_path, "-c", "\n".join(blocks)))


def test_the_example_scores_an_agent(tmp_path):
    output = run_python(tmp_path, EXAMPLE, "--games", "4", "--level", "1", "--simulations", "5")
    assert re.match(r"Score against level 1: [\d.]+ of 4\nChoices with up to 13 seeds", output)


def test_the_example_sees_what_a_move_loses():
    exact_leads = runpy.run_path(str(EXAMPLE))["exact_leads"]
    game, tables = bonduc.Game("0-0-1-0-2-1-1-1-0-2-1-0-20-19-S", "C"), bonduc.Tables.built_in()
    assert list(exact_leads(game, bonduc.SOUTH, tables)) == [(-4, -8)]
    assert list(exact_leads(game, bonduc.NORTH, tables)) == []
