"""The speed of probes and of the network's values from Python, as a ratio to that from Rust.

Both sides get the same positions and take turns, and each is given its best time.
"""

import argparse
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import bonduc
from bonduc import batch

ROUNDS = 5


def compare(
    title: str,
    work: Callable[[NDArray[Any]], NDArray[np.float32]],
    positions: NDArray[np.uint8],
    native: list[str],
) -> None:
    """`work` gives the leads, whose sum shows that the command `native` did the same."""
    rust, python = [], []
    with tempfile.NamedTemporaryFile() as file:
        positions.tofile(file.name)
        for _ in range(ROUNDS):
            file.seek(0)
            seconds, total = map(float, subprocess.check_output(native, stdin=file).split())
            if not np.isclose(total, work(positions).sum(dtype=float)):
                raise SystemExit(f"{title}: Rust and Python disagree")
            rust.append(seconds)
            python.append(timeit.timeit(lambda: work(positions), number=1))
    from_rust, from_python = (len(positions) / min(times) / 1e6 for times in (rust, python))
    print(
        f"{title}: {from_python / from_rust:.2f} of Rust's speed "
        f"({from_python:.1f} and {from_rust:.1f} million a second)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("native", help="the program that native.rs compiles to")
    parser.add_argument("--tables", type=Path, help="a folder of larger tables to probe too")
    parser.add_argument("--count", type=int, default=500_000, help="positions in a batch")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    def compare_probes(tables: bonduc.Tables, *folder: str) -> None:
        compare(
            f"Probes at {tables.max_seeds} seeds",
            lambda positions: batch.probe(positions, tables),
            batch.sample(options.count, seeds=tables.max_seeds, seed=options.seed),
            [options.native, "probe", *folder],
        )

    compare_probes(bonduc.Tables.built_in())
    if options.tables:
        compare_probes(bonduc.Tables(options.tables), str(options.tables))
    compare(
        "The network at 32 seeds",
        lambda positions: batch.evaluate(positions).lead,
        batch.sample(options.count // 5, seeds=32, seed=options.seed),
        [options.native, "evaluate"],
    )


if __name__ == "__main__":
    main()
