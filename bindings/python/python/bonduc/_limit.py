"""When a search is to end."""

from dataclasses import dataclass
from numbers import Integral, Real

from bonduc._pickles import PickledFields

_MOST_SECONDS = 10**9
_MOST_PLIES = 200


@dataclass(frozen=True, kw_only=True)
class Limit(PickledFields):
    """Limits on a search, which ends at the first that it reaches. Times are in seconds.

    With none it goes on until `Engine.stop` or Ctrl-C. On one thread, `depth` and `nodes` give the
    same answer on every machine. `remaining_moves` are those until the clocks are refilled.
    """

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    south_clock: float | None = None
    north_clock: float | None = None
    south_inc: float | None = None
    north_inc: float | None = None
    remaining_moves: int | None = None

    def __post_init__(self) -> None:
        for name in ("time", "south_clock", "north_clock", "south_inc", "north_inc"):
            self._check(name, Real, "seconds", 0, _MOST_SECONDS)
        self._check("depth", Integral, "a whole number", 1, _MOST_PLIES)
        self._check("nodes", Integral, "a whole number", 1, 2**63)
        self._check("remaining_moves", Integral, "a whole number", 1, 2**31)

    def _check(self, name: str, kind: type, expected: str, least: int, most: int) -> None:
        value = getattr(self, name)
        if value is None:
            return
        complaint = f"{name} takes {expected} from {least} to {most}, not {value!r}"
        if not issubclass(type(value), kind):
            raise TypeError(complaint)
        if not least <= value <= most:
            raise ValueError(complaint)

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in vars(self).items() if value is not None)
        return f"Limit({', '.join(given)})"
