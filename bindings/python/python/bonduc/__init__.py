"""Bonduc, an engine for Oware.

A `Position` is a board with its stores, and a `Game` adds the moves that led to it. An `Engine`
plays, analyses, reviews and solves them, and a `Book` and `Tables` look them up. `read_games` and
`write_games` deal in `Record`s. `bonduc.batch` works on numpy arrays of positions, `bonduc.svg`
draws them, `bonduc.openspiel` has a bot, and `bonduc.pettingzoo` an environment.
"""

import importlib
from typing import TYPE_CHECKING

from bonduc import svg
from bonduc._answers import (
    Analysis,
    Career,
    CareerGame,
    CheckedProof,
    Outcome,
    PlayerSummary,
    PlayResult,
    Puzzle,
    PuzzleLine,
    Review,
    ReviewedMove,
    Solution,
    ThemeCount,
    Value,
    ValuedMove,
    WorstMove,
)
from bonduc._enums import Certainty, Ending, Grade, Judgement, Result, Rules, Side, Source, Theme
from bonduc._errors import (
    EngineBusyError,
    Error,
    FileError,
    FileWarning,
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    OptionError,
    ProofError,
    ReadError,
    ReadWarning,
)
from bonduc._files import read_game, read_games, read_puzzles, write_games, write_puzzles
from bonduc._limit import Limit
from bonduc._native import (
    VERSION,
    Book,
    Engine,
    Game,
    Move,
    Network,
    Node,
    Position,
    Record,
    Tables,
    check_proof,
)

__version__ = VERSION

SOUTH = Side.SOUTH
NORTH = Side.NORTH

__all__ = [
    "NORTH",
    "SOUTH",
    "Analysis",
    "Book",
    "Career",
    "CareerGame",
    "Certainty",
    "CheckedProof",
    "Ending",
    "Engine",
    "EngineBusyError",
    "Error",
    "FileError",
    "FileWarning",
    "Game",
    "Grade",
    "IllegalMoveError",
    "InvalidMoveError",
    "InvalidPositionError",
    "Judgement",
    "Limit",
    "Move",
    "Network",
    "Node",
    "OptionError",
    "Outcome",
    "PlayResult",
    "PlayerSummary",
    "Position",
    "ProofError",
    "Puzzle",
    "PuzzleLine",
    "ReadError",
    "ReadWarning",
    "Record",
    "Result",
    "Review",
    "ReviewedMove",
    "Rules",
    "Side",
    "Solution",
    "Source",
    "Tables",
    "Theme",
    "ThemeCount",
    "Value",
    "ValuedMove",
    "WorstMove",
    "batch",
    "check_proof",
    "read_game",
    "read_games",
    "read_puzzles",
    "svg",
    "write_games",
    "write_puzzles",
]

if TYPE_CHECKING:
    from bonduc import batch
else:

    def __getattr__(name: str) -> object:
        # Importing numpy would slow down every start of the program.
        if name == "batch":
            return importlib.import_module("bonduc.batch")
        raise AttributeError(f"module 'bonduc' has no attribute {name!r}")
