"""What games and engines answer. All are plain data that never changes."""

import json
from dataclasses import dataclass, field

from bonduc._enums import Certainty, Ending, Grade, Judgement, Result, Side, Source, Theme
from bonduc._native import Game, Move, Position, Record
from bonduc._pickles import PickledFields


@dataclass(frozen=True)
class Outcome(PickledFields):
    """The end of a game. `winner` is None for a draw, and under Awari a total may end in a half."""

    winner: Side | None
    ending: Ending
    south: float
    north: float

    def __str__(self) -> str:
        return f"{self.south:g}-{self.north:g}"


@dataclass(frozen=True)
class Value(PickledFields):
    """What a position is worth to its mover, or a move to the side that plays it.

    `lead` is that side's final seeds minus its opponent's, stores included, as if play went on past
    25. `bounds` are the least and the greatest lead that no proof has ruled out. The three chances
    add up to 1, and `result` is None unless it is proven.
    """

    lead: float
    win: float
    draw: float
    loss: float
    bounds: tuple[int, int]
    certainty: Certainty
    result: Result | None
    source: Source

    @property
    def score(self) -> float:
        """The expected score from 0 to 1, a draw counting half."""
        return self.win + self.draw / 2


def value_from(text: str) -> Value:
    """A value from the JSON that the library gives the program and the board too."""
    fields = json.loads(text)
    result = fields["proven_result"]
    return Value(
        lead=fields["lead"],
        win=fields["win"],
        draw=fields["draw"],
        loss=fields["loss"],
        bounds=tuple(fields["bounds"]),
        certainty=Certainty(fields["certainty"]),
        result=Result(result) if result else None,
        source=Source(fields["source"]),
    )


@dataclass(frozen=True)
class ValuedMove(PickledFields):
    """A move and its value. `pv` is the move and the best play after it, as far as it is known."""

    move: Move
    value: Value
    pv: tuple[Move, ...]
    depth: int


@dataclass(frozen=True)
class PlayResult(ValuedMove):
    """The move that an engine chose, with the nodes and the seconds that it took."""

    nodes: int
    time: float

    @property
    def ponder(self) -> Move | None:
        """The reply that the engine expects."""
        return self.pv[1] if len(self.pv) > 1 else None


@dataclass(frozen=True)
class Analysis(PickledFields):
    """The value of a position and of each legal move, best first."""

    position: Position
    value: Value
    moves: tuple[ValuedMove, ...]
    depth: int
    nodes: int


@dataclass(frozen=True)
class Solution(PickledFields):
    """What is known of a position and of each move, best first.

    `south` and `north` are the seeds that each side ends with, and are as certain as `value`.
    `proof` is the contents of a proof's file, if one was asked for and the result was proven.
    """

    position: Position
    value: Value
    south: float
    north: float
    moves: tuple[ValuedMove, ...]
    nodes: int
    proof: bytes | None = field(repr=False)


@dataclass(frozen=True)
class CheckedProof(PickledFields):
    """What a sound proof shows of a game's last position: bounds on its mover's final lead.

    It goes through so many `boards`, and rests on the tables to `table_seeds`.
    """

    game: Game
    bounds: tuple[int, int]
    result: Result | None
    boards: int
    table_seeds: int


@dataclass(frozen=True)
class ReviewedMove(PickledFields):
    """A move that was played, beside the best one. `ply` counts from 1.

    A move is `imposed` if a match's opening laid it down. It is then not judged or counted.
    """

    ply: int
    move: Move
    value: Value
    best: ValuedMove
    judgement: Judgement | None
    lost_score: float
    lost_seeds: float
    imposed: bool = False


@dataclass(frozen=True)
class PlayerSummary(PickledFields):
    """One player's moves, counted. `accuracy` is from 0 to 1, or None if every move was forced."""

    name: str
    moves: int
    best_moves: int
    inaccuracies: int
    mistakes: int
    blunders: int
    lost_seeds: float
    accuracy: float | None


@dataclass(frozen=True)
class Review(PickledFields):
    """A verdict on each move of a game, or on its later moves if the review was stopped.

    `record` is the game with marks, comments and better lines, ready for `write_games`.
    `turning_point` is the ply of the error that mattered most.
    """

    record: Record
    moves: tuple[ReviewedMove, ...]
    south: PlayerSummary
    north: PlayerSummary
    turning_point: int | None


@dataclass(frozen=True)
class CareerGame(PickledFields):
    """How a player did in one game. `game` is its index, and `errors` counts the marked moves.

    It is not `reviewed` if the engine was stopped before its end.
    """

    game: int
    date: str | None
    side: Side
    opponent: str
    result: Result | None
    reviewed: bool
    accuracy: float | None
    errors: int


@dataclass(frozen=True)
class ThemeCount(PickledFields):
    """A player's errors of one kind, or of no `theme`, and the games in which they came up."""

    theme: Theme | None
    errors: int
    games: int


@dataclass(frozen=True)
class WorstMove(PickledFields):
    """A costly move from `position`. `label` is as players write it, such as "12... e".

    `game` is an index, `ply` counts from 1, and `mark` is "?!", "?" or "??".
    """

    game: int
    ply: int
    label: str
    position: Position
    mark: str
    better: Move
    lost_score: float
    lost_seeds: float
    theme: Theme | None


@dataclass(frozen=True)
class Career(PickledFields):
    """One player's games by date, the commonest kinds of error first, and the ten worst moves."""

    name: str
    games: int
    wins: int
    draws: int
    losses: int
    history: tuple[CareerGame, ...]
    themes: tuple[ThemeCount, ...]
    worst: tuple[WorstMove, ...]


@dataclass(frozen=True)
class PuzzleLine(PickledFields):
    """A first move in a puzzle, and what comes of it. `lead` is the solver's, if it is exact."""

    moves: tuple[Move, ...]
    lead: int | None


@dataclass(frozen=True)
class Puzzle(PickledFields):
    """A position where one move alone reaches the `goal`, by the tables or by a proof.

    `accepted` has the moves that keep the goal, for each of the solver's turns in the `solution`.
    `wrong` has each other first move, with the answer to it. `difficulty` is from 0 to 10. The
    position came after `ply` moves of its game, where `played` followed. One that a player missed
    has the `move_number` that players give it.
    """

    position: Position
    goal: Result
    solution: PuzzleLine
    accepted: tuple[tuple[Move, ...], ...]
    wrong: tuple[PuzzleLine, ...]
    theme: Theme
    difficulty: float
    grade: Grade
    game: str | None
    ply: int
    move_number: int | None
    played: Move | None
