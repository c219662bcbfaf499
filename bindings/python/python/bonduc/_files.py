"""Reading and writing game files and puzzle files."""

import json
import os
import warnings
from collections.abc import Generator, Iterable
from contextlib import closing, nullcontext
from typing import IO, Literal

from bonduc import _native
from bonduc._answers import Puzzle, PuzzleLine
from bonduc._errors import ReadError, ReadWarning
from bonduc._native import Game, Move, Reader, Record

_Path = str | os.PathLike[str]
_Source = _Path | IO[str] | IO[bytes]
_Numbering = Literal["1-6", "0-5", "1-12", "0-11"]

_CHUNK = 1 << 16
# Those that a puzzle file holds as they are.
_PLAIN_FIELDS = ("goal", "theme", "difficulty", "game", "ply", "move_number")


def read_games(
    source: _Source,
    *,
    rules: str = "abapa",
    numbering: _Numbering | None = None,
    skip_bad: bool = False,
) -> Generator[Record, None, None]:
    """The games in a path or an open file, one at a time: OGN, PlayStrategy's PGN or bare moves.

    A folder, such as a match leaves, gives the games of its OGN files, in the order of their names.
    `rules` are for games that name none. Numbered pits that are legal in two ways need `numbering`.
    What is unusual in a game gives a `ReadWarning`. A game that can't be read raises `ReadError`,
    or with `skip_bad` gives a warning too.
    """
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise TypeError(f"expected a path or an open file, not {type(source).__name__}")
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        for path in _native.game_files(source):
            yield from read_games(path, rules=rules, numbering=numbering, skip_bad=skip_bad)
        return
    with (
        open(source, "rb") if isinstance(source, str | os.PathLike) else nullcontext(source) as file
    ):
        name = getattr(file, "name", None)
        place = f"{name}: " if isinstance(name, str) else ""

        def read() -> bytes:
            chunk = file.read(_CHUNK)
            return chunk.encode() if isinstance(chunk, str) else chunk

        for item in Reader(read, rules, numbering):
            if not isinstance(item, ReadError):
                record, notes = item
                for note in notes:
                    warnings.warn(f"{place}{note}", ReadWarning, stacklevel=2)
                yield record
            elif skip_bad:
                warnings.warn(f"{place}{item}; skipped", ReadWarning, stacklevel=2)
            else:
                raise ReadError(f"{place}{item}", item.line)


def read_game(
    source: _Source, *, rules: str = "abapa", numbering: _Numbering | None = None
) -> Record:
    """The first game of `read_games`. It reads ahead, so it can't step through an open file."""
    with closing(read_games(source, rules=rules, numbering=numbering)) as games:
        return next(games)


def write_games(
    target: _Path | IO[str],
    games: Iterable[Record | Game],
    *,
    format: Literal["ogn", "pgn"] = "ogn",
) -> None:
    """Writes games to a path, in UTF-8, or to an open text file.

    A file at the path is replaced atomically. If it holds anything but games, it stays, and this
    raises `FileError`.
    """
    writers = {"ogn": Record.to_ogn, "pgn": Record.to_pgn}
    if format not in writers:
        raise ValueError(f"unknown format {format!r}: expected ogn or pgn")
    records = (game if isinstance(game, Record) else Record(game) for game in games)
    # All of it comes first, since the games may fail, or be read from the very same file.
    texts = list(map(writers[format], records))
    if isinstance(target, str | os.PathLike):
        _native.write_games(target, texts)
    else:
        target.write("\n".join(texts))


def read_puzzles(path: _Path | None = None) -> tuple[Puzzle, ...]:
    """The puzzles of a file that `bonduc puzzles --out` wrote, or else the built-in ones."""
    if path is None:
        return _native.puzzles(None)
    with open(path, encoding="utf-8", errors="replace") as file:
        try:
            return _native.puzzles(file.read())
        except ReadError as error:
            raise ReadError(f"{file.name}: {error}", error.line) from None


def write_puzzles(path: _Path, puzzles: Iterable[Puzzle]) -> None:
    """Writes a file that the board, `bonduc puzzles --from` and `read_puzzles` open.

    A file at the path is replaced atomically. If it holds anything but puzzles, it stays, and this
    raises `FileError`. A puzzle that can't be played as it is written raises `ValueError`.
    """
    _native.write_puzzles(path, "\n".join(json.dumps(_puzzle_fields(it)) for it in puzzles))


def _puzzle_fields(puzzle: Puzzle) -> dict[str, object]:
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"expected a Puzzle, not {type(puzzle).__name__}")
    return {
        "format": 1,
        **{name: getattr(puzzle, name) for name in _PLAIN_FIELDS},
        **_line_fields(puzzle.solution),
        "position": str(puzzle.position),
        "rules": puzzle.position.rules,
        "turns": [{"only": len(it) == 1, "accepted": _letters(it)} for it in puzzle.accepted],
        "wrong": [_line_fields(line) for line in puzzle.wrong],
        "played": None if puzzle.played is None else str(puzzle.played),
    }


def _line_fields(line: PuzzleLine) -> dict[str, object]:
    return {"move": _letters(line.moves[:1]), "line": _letters(line.moves), "lead": line.lead}


def _letters(moves: Iterable[Move]) -> str:
    return "".join(map(str, moves))
