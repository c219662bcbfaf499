"""The format of pickles.

Each is a call of `load` with the format's version, the name of a class, and a state that doesn't
depend on how the class is laid out. Stored pickles name this module and `load`: neither may move.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import Any

import bonduc

VERSION = 1

# The index of the parent, the move's letter, the comment and the marks. The root has no move.
_NodeState = tuple[int, str, str, tuple[str, ...]]


class PickledFields:
    """The base of a dataclass whose state is its fields, by name."""

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce(type(self).__name__, dict(vars(self)))


def reduce(name: str, state: object) -> tuple[Any, ...]:
    return load, (VERSION, name, state)


def load(version: int, name: str, state: Any) -> object:
    if version > VERSION:
        raise pickle.UnpicklingError(
            f"a {name} pickled by a newer Bonduc: format {version}, "
            f"but this one reads up to {VERSION}"
        )
    make = _MAKERS.get(name) or getattr(bonduc, name)
    return make(**state) if isinstance(state, dict) else make(*state)


def record_state(record: bonduc.Record) -> tuple[object, ...]:
    # A flat list, since nesting would overflow the stack in a long game.
    nodes = [(0, record.root)]
    for index, (_, node) in enumerate(nodes):
        nodes.extend((index, child) for child in node.variations)
    states = [(parent, str(node.move or ""), node.comment, node.marks) for parent, node in nodes]
    return record.root.position, record.tags, states


def _record(
    start: bonduc.Position, tags: dict[str, str], states: list[_NodeState]
) -> bonduc.Record:
    record = bonduc.Record(start, tags)
    nodes: list[bonduc.Node] = []
    for parent, letter, comment, marks in states:
        node = nodes[parent].add_variation(letter) if letter else record.root
        node.comment, node.marks = comment, marks
        nodes.append(node)
    return record


def _tables(directory: str | None, rules: str) -> bonduc.Tables:
    return bonduc.Tables(directory, rules=rules) if directory else bonduc.Tables.built_in(rules)


_MAKERS: dict[str, Callable[..., object]] = {
    "Position": lambda text, rules: bonduc.Position(text, rules=rules),
    # As text, the moves may go on past the game's end.
    "Game": lambda start, rules, moves: bonduc.Game(f"{start} {moves}", rules=rules),
    "Games": lambda games: bonduc.batch.Games(games),
    "Record": _record,
    "Tables": _tables,
}
