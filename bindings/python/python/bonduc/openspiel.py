"""Bonduc as a bot for OpenSpiel's `oware`. It needs the extra `openspiel`."""

from bonduc._limit import Limit
from bonduc._native import Engine, Game, Move, Tables

try:
    import pyspiel
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "bonduc.openspiel needs OpenSpiel: pip install open-spiel", name=error.name
    ) from error

__all__ = ["Bot", "to_game"]

_PARAMETERS = {"num_houses_per_player": 6, "num_seeds_per_house": 4}
_DEFAULT_LIMIT = Limit(nodes=3000)


def to_game(state: pyspiel.State) -> Game:
    """The game that has led to a state. An action is the `pit` of a `Move`."""
    played = state.get_game()
    if played.get_type().short_name != "oware" or played.get_parameters() != _PARAMETERS:
        raise ValueError(f"Bonduc plays oware with 6 houses of 4 seeds, not {played}")
    game = Game()
    for action in state.history():
        game.play(Move.from_pit(game.turn, action))
    return game


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """Plays either side, at a `level` from 0 to 10, which is full strength.

    By default it has only the built-in tables, no book, and a limit in nodes. So a level is equally
    strong on every machine, and a `seed` repeats its games. `from_engine` takes any other set-up.
    """

    def __init__(
        self, level: int = 10, *, seed: int | None = None, limit: Limit = _DEFAULT_LIMIT
    ) -> None:
        super().__init__()
        self.engine = Engine(level=level, seed=seed, tables=Tables.built_in(), book=False)
        self.limit = limit

    @classmethod
    def from_engine(cls, engine: Engine, limit: Limit) -> "Bot":
        """A bot that plays the moves of `engine`."""
        bot = cls(limit=limit)
        bot.engine = engine
        return bot

    def step(self, state: pyspiel.State) -> int:
        """The action to take."""
        return self.engine.play(to_game(state), self.limit).move.pit

    def provides_policy(self) -> bool:
        return True

    def step_with_policy(self, state: pyspiel.State) -> tuple[list[tuple[int, float]], int]:
        """The action to take, after a policy that is sure of it."""
        action = self.step(state)
        return [(action, 1.0)], action

    def restart(self) -> None:
        self.engine.new_game()

    def restart_at(self, state: pyspiel.State) -> None:
        self.restart()
