"""Prints the seconds that a statement takes. The arguments are a folder of tables and the statement."""

import sys
import timeit
from pathlib import Path

import bonduc
import numpy as np
from bonduc import batch


def positions(name: str) -> list[bonduc.Position]:
    return [bonduc.Position(line) for line in Path(name).read_text().splitlines()]


tables = bonduc.Tables(sys.argv[1])
engine = bonduc.Engine(threads=1, tables=tables, book=False, seed=1)
record = bonduc.read_game("game.ogn")
moves = [node.move for node in record.mainline()]
endgames, middles = positions("24-seeds.txt"), positions("middles.txt")
rows_13, rows_24 = (
    np.fromfile(name, dtype=np.uint8).reshape(-1, 15) for name in ["13-seeds.rows", "24-seeds.rows"]
)
timer = timeit.Timer(sys.argv[2], globals=globals())
# A first call pays for reading the tables. The next is repeated if it is quick.
_, second = timer.repeat(2, 1)
print(min([second, *timer.repeat(min(int(0.1 / second), 20), 1)]))
