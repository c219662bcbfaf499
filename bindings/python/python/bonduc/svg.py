"""Boards drawn as SVG. Notebooks show positions, games and records this way."""

import math
from html import escape

from bonduc._enums import Side
from bonduc._native import Move, Position, Record

__all__ = ["board"]

_WIDTH, _HEIGHT = 560, 250
_PITCH, _PIT_RADIUS = 68, 29
_WOOD, _HOLLOW, _SEED, _INK, _ACCENT = "#8a5a2f", "#4d2f16", "#cfd6c0", "#fff6e6", "#ffc94d"
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_LONGEST_NAME = 40


def board(
    position: Position, last_move: Move | None = None, *, south: str = "South", north: str = "North"
) -> str:
    """The position as South sees it, with a ring round the pit that was last sown."""
    parts = [
        f"<title>{position}</title>",
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" rx="30" fill="{_WOOD}"/>',
        *_side(position, Side.NORTH, north, last_move),
        *_side(position, Side.SOUTH, south, last_move),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif" font-size="14" '
        f'text-anchor="middle">{"".join(parts)}</svg>'
    )


def _record(record: Record) -> str:
    """The end of the main line, with the players' names."""
    last = [record.root, *record.mainline()][-1]
    south, north = (str(record.tags.get(side, "?")) for side in ("South", "North"))
    return board(
        last.position,
        last.move,
        south="South" if south == "?" else south,
        north="North" if north == "?" else north,
    )


def _side(position: Position, side: Side, name: str, last_move: Move | None) -> list[str]:
    """One side's half of the board. North's is South's, turned about the centre."""
    index, turn = (0, 1) if side is Side.SOUTH else (1, -1)

    def at(right: float, down: float) -> tuple[float, float]:
        return _WIDTH / 2 + turn * right, _HEIGHT / 2 + turn * down

    parts = []
    for pit, seeds in enumerate(position.pits[6 * index : 6 * index + 6]):
        move, right = Move.from_pit(side, pit), (pit - 2.5) * _PITCH
        ring = _ACCENT if move == last_move else "none"
        parts.append(_circle(*at(right, 34), _PIT_RADIUS, _HOLLOW, ring))
        parts.extend(_heap(*at(right, 34), seeds))
        parts.append(_text(*at(right, 77), f"{move} · {seeds}"))
    x, y = at(3.55 * _PITCH, 0)
    parts.append(
        f'<rect x="{x - 27:g}" y="{y - 63:g}" width="54" height="126" rx="27" fill="{_HOLLOW}"/>'
    )
    parts.extend(_heap(x, y, position.stores[index]))
    parts.append(_text(*at(3.55 * _PITCH, 77), str(position.stores[index])))
    is_to_move = side is position.turn and not position.is_game_over()
    label = name[:_LONGEST_NAME] + (", to move" if is_to_move else "")
    parts.append(_text(*at(0, 105), label, _ACCENT if is_to_move else _INK))
    return parts


def _heap(x: float, y: float, seeds: int) -> list[str]:
    """Seeds on a sunflower's spiral, which shrink once they fill the pit."""
    spacing = min(6.5, (_PIT_RADIUS - 6) / math.sqrt(seeds or 1))
    places = ((spacing * math.sqrt(seed + 0.4), seed * _GOLDEN_ANGLE) for seed in range(seeds))
    return [
        _circle(x + reach * math.cos(angle), y + reach * math.sin(angle), 0.75 * spacing, _SEED)
        for reach, angle in places
    ]


def _circle(x: float, y: float, radius: float, fill: str, ring: str = "none") -> str:
    return (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}" '
        f'stroke="{ring}" stroke-width="2"/>'
    )


def _text(x: float, y: float, text: str, fill: str = _INK) -> str:
    # XML has no way to write most control characters.
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return f'<text x="{x:g}" y="{y + 5:g}" fill="{fill}">{escape(printable)}</text>'
