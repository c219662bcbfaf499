"""The enums. Each member is also its name in lower case, which arguments take as well."""

import enum
from typing import Any

from bonduc import _pickles


class _Word(str, enum.Enum):
    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __reduce_ex__(self, protocol: object) -> Any:
        return _pickles.reduce(type(self).__name__, (self.value,))


class Side(_Word):
    """A player. South owns pits A to F and starts, and North owns a to f."""

    SOUTH = "south"
    NORTH = "north"

    @property
    def opponent(self) -> "Side":
        """The other side."""
        return Side.NORTH if self is Side.SOUTH else Side.SOUTH


class Rules(_Word):
    """Abapa is played in tournaments, and Awari in the research papers."""

    ABAPA = "abapa"
    AWARI = "awari"


class Ending(_Word):
    """What ended a game."""

    MAJORITY = "majority"
    NO_MOVE = "no move"
    REPETITION = "repetition"


class Result(_Word):
    """How a game ends for one of its players."""

    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


class Certainty(_Word):
    """How much of a lead is proven: nothing, its bounds, or the lead itself."""

    ESTIMATED = "estimated"
    BOUNDED = "bounded"
    EXACT = "exact"


class Source(_Word):
    """Where a value came from."""

    SEARCH = "search"
    BOOK = "book"
    TABLES = "tables"
    PROOF = "proof"


class Judgement(_Word):
    """How bad a move is."""

    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


class Theme(_Word):
    """What the solution of a puzzle is about."""

    CAPTURE = "capture"
    THREAT = "threat"
    STARVING = "starving"
    LARGE_PIT = "large-pit"
    GRAND_SLAM = "grand-slam"
    TEMPO = "tempo"


class Grade(_Word):
    """How hard a puzzle is."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
