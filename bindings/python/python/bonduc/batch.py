"""Many positions at once, as numpy arrays.

A position is 15 whole numbers: the seeds in pits A to f, South's store, North's store, and 0 or 1
for South or North to move. That is the last axis of an array, and answers keep the other axes.
A move is the place of its pit in the mover's row, from 0 to 5, as in `Move.pit`.

The functions run on the calling thread without the GIL, so threads may share out a large array.
"""

import operator
import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bonduc import _native, _pickles
from bonduc._errors import InvalidPositionError
from bonduc._native import Game, Network, Position, Tables

__all__ = [
    "Evaluation",
    "Games",
    "decode",
    "encode",
    "evaluate",
    "is_game_over",
    "legal_moves",
    "probe",
    "sample",
    "solve",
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


class Games:
    """Games that all move at once, under the full rules, so that each comes to an end.

    `start` is how many games begin as usual, an array of positions to begin from, or a list of
    `Game`s to go on with, which keep their own rules. Each array that it gives is a new one, and
    `games[i]` is a copy of one game with its moves. Give each thread its own.
    """

    def __init__(self, start: int | ArrayLike | Sequence[Game], *, rules: str = "abapa") -> None:
        if isinstance(start, int | np.integer):
            self._games = _native.Games([Game(rules=rules)], _count(start))
        elif isinstance(start, Sequence) and all(isinstance(it, Game | Position) for it in start):
            self._games = _native.Games(start, 1)
        elif np.asarray(start).dtype.kind not in "iu":
            raise TypeError(f"expected a count, an array or a list of Games, not {start!r:.60}")
        else:
            self._games = _native.Games(decode(np.asarray(start), rules=rules), 1)

    @property
    def positions(self) -> NDArray[np.uint8]:
        """Shape (n, 15). A finished game keeps its last position, with its seeds in their pits."""
        return self._games.positions().reshape(-1, _COLUMNS)

    @property
    def legal_moves(self) -> NDArray[np.bool_]:
        """Shape (n, 6). A finished game has none."""
        return self._games.legal_moves().reshape(-1, _PITS)

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """Shape (n,)."""
        return self._games.is_over()

    @property
    def totals(self) -> NDArray[np.float32]:
        """Shape (n, 2): South's and North's final score, and NaN until the game is over."""
        return self._games.totals().reshape(-1, 2)

    def step(self, moves: ArrayLike) -> None:
        """Plays a move in each game. Those for finished games are ignored.

        If one is illegal, the error names its game, and no game has changed.
        """
        array = self._one_each(moves, "moves", "iu", "whole numbers")
        self._games.step(np.require(array, np.int64, ["C", "ALIGNED"]))

    def reset(self, mask: ArrayLike | None = None) -> None:
        """Takes the games where `mask` is true, or all of them, back to their starts."""
        mask = np.ones(len(self), np.bool_) if mask is None else mask
        self._games.reset(self._one_each(mask, "mask", "b", "booleans").tobytes())

    def __len__(self) -> int:
        return len(self._games)

    def __getitem__(self, index: SupportsIndex) -> Game:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no game {index} among {len(self)}")
        return self._games.game(operator.index(index) % len(self))

    def __iter__(self) -> Iterator[Game]:
        return map(self._games.game, range(len(self)))

    def __repr__(self) -> str:
        return f"<{len(self)} games, {self.is_over.sum()} over>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.reduce("Games", (list(self),))

    def _one_each(self, values: ArrayLike, name: str, kinds: str, words: str) -> NDArray[Any]:
        array = np.asarray(values)
        if array.dtype.kind not in kinds:
            raise TypeError(f"{name} must be {words}, not {array.dtype}")
        if array.shape != (len(self),):
            raise ValueError(f"{name} must have shape ({len(self)},), not {array.shape}")
        return array


def sample(
    count: int, *, seeds: int, seed: int | None = None, rules: str = "abapa"
) -> NDArray[np.uint8]:
    """Positions with so many `seeds` in their pits, where no game is over, in shape (count, 15).

    Each is as likely as any other, even if no game from the start reaches it, and may come twice.
    A `seed` gives the same positions on every machine.
    """
    seed = secrets.randbits(64) if seed is None else seed
    if not 0 <= seed < 1 << 64:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    return _native.sample(_count(count), seeds, seed, rules).reshape(-1, _COLUMNS)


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
    """Whether a store has passed 24 or there is no move. `Games` knows of repetitions too."""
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


def solve(positions: ArrayLike, tables: Tables) -> NDArray[np.float32]:
    """The mover's exact final lead after each move, on a last axis of 6, under the tables' rules.

    An illegal move has minus infinity, so `argmax` gives a best one. A position beyond the tables
    has NaN, as would a move that the solver gave up on. To probe `successors` is faster, but wrong
    where play can come back to the position.
    """
    rows, shape = _flatten(positions)
    return _native.solve(rows, tables).reshape(*shape, _PITS)


def _count(count: SupportsIndex) -> int:
    if operator.index(count) < 0:
        raise ValueError(f"expected a count of 0 or more, not {count}")
    return operator.index(count)


def _flatten(positions: ArrayLike) -> tuple[NDArray[Any], tuple[int, ...]]:
    """The numbers in a row, in a type that the native code reads, and the shape of an answer."""
    array = np.asarray(positions)
    if array.dtype.kind not in "iu":
        raise TypeError(f"expected whole numbers, such as encode gives, not {array.dtype}")
    if array.shape[-1:] != (_COLUMNS,):
        raise InvalidPositionError(f"expected a last axis of {_COLUMNS}, not shape {array.shape}")
    dtype = np.uint8 if array.dtype == np.uint8 else np.int64
    # `np.require` would do, but takes longer than the rest of a small call.
    return array.astype(dtype, "C", copy=not array.flags.aligned).ravel(), array.shape[:-1]
