"""Many positions at once, as numpy arrays.

A position is 15 whole numbers: the seeds in pits A to f, South's store, North's store, and 0 or 1
for South or North to move. That is the last axis of an array, and answers keep the other axes.
A move is the place of its pit in the mover's row, from 0 to 5, as in `Move.pit`.

The functions run on the calling thread without the GIL, so threads may share out a large array.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bonduc import _native
from bonduc._errors import InvalidPositionError
from bonduc._native import Network, Position, Tables

__all__ = [
    "Evaluation",
    "decode",
    "encode",
    "evaluate",
    "is_game_over",
    "legal_moves",
    "probe",
    "successors",
]

_COLUMNS = 15
_PITS = 6


class Evaluation(NamedTuple):
    """What a network makes of positions with no search, for their movers."""

    lead: NDArray[np.float32]
    """The expected final lead in seeds."""
    wdl: NDArray[np.float32]
    """The chances of a win, a draw and a loss, on a last axis of 3."""
    policy: NDArray[np.float32]
    """The chance that each move is the best, on a last axis of 6. An illegal one has 0."""


def encode(positions: Iterable[Position]) -> NDArray[np.uint8]:
    """An array of shape (n, 15). It doesn't hold the rules, which the other functions are told."""
    return _native.encode(positions).reshape(-1, _COLUMNS)


def decode(positions: ArrayLike, *, rules: str = "abapa") -> list[Position]:
    """The positions of an array, in one list."""
    return _native.decode(_flatten(positions)[0], rules)


def legal_moves(positions: ArrayLike, *, rules: str = "abapa") -> NDArray[np.bool_]:
    """Whether the pits allow each move, on a last axis of 6, even if a store has passed 24."""
    rows, shape = _flatten(positions)
    return _native.legal_moves(rows, rules).reshape(*shape, _PITS)


def is_game_over(positions: ArrayLike, *, rules: str = "abapa") -> NDArray[np.bool_]:
    """Whether a store has passed 24 or there is no move. Only a `Game` knows of repetitions."""
    rows, shape = _flatten(positions)
    return _native.is_game_over(rows, rules).reshape(shape)


def successors(positions: ArrayLike, *, rules: str = "abapa") -> NDArray[np.uint8]:
    """The position after each move, on last axes of (6, 15).

    An illegal move leaves the position as it is, so the whole array suits the other functions.
    """
    rows, shape = _flatten(positions)
    return _native.successors(rows, rules).reshape(*shape, _PITS, _COLUMNS)


def evaluate(
    positions: ArrayLike, network: Network | None = None, *, rules: str = "abapa"
) -> Evaluation:
    """The values by `network`, or by the built-in one. They mean nothing where a game is over."""
    rows, shape = _flatten(positions)
    values = _native.evaluate(rows, rules, Network() if network is None else network)
    values = values.reshape(*shape, 1 + 3 + _PITS)
    return Evaluation(lead=values[..., 0], wdl=values[..., 1:4], policy=values[..., 4:])


def probe(positions: ArrayLike, tables: Tables) -> NDArray[np.float32]:
    """Each lead as `Tables.probe` gives it, under the tables' rules, and NaN beyond them."""
    rows, shape = _flatten(positions)
    return _native.probe(rows, tables).reshape(shape)


def _flatten(positions: ArrayLike) -> tuple[NDArray[Any], tuple[int, ...]]:
    """The numbers in a row, in a type that the native code reads, and the shape of an answer."""
    array = np.asarray(positions)
    if array.dtype.kind not in "iu":
        raise TypeError(f"expected whole numbers, such as encode gives, not {array.dtype}")
    if array.shape[-1:] != (_COLUMNS,):
        raise InvalidPositionError(f"expected a last axis of {_COLUMNS}, not shape {array.shape}")
    dtype = np.uint8 if array.dtype == np.uint8 else np.int64
    return np.require(array, dtype, ["C", "ALIGNED"]).reshape(-1), array.shape[:-1]
