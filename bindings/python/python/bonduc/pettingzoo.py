"""Oware as a PettingZoo environment. It needs the extra `pettingzoo`."""

from typing import Any, ClassVar, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from bonduc._enums import Side
from bonduc._native import Game, Position

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "bonduc.pettingzoo needs PettingZoo: pip install pettingzoo", name=error.name
    ) from error

__all__ = ["OwareEnv", "env"]

_AGENTS = {Side.SOUTH: "player_0", Side.NORTH: "player_1"}
_PITS = 6
_SEEDS = 48


class OwareEnv(AECEnv):  # type: ignore[misc]
    """One game under the full rules, in which "player_0" is South and "player_1" is North.

    An action is a pit of the agent's row, from 0 to 5, and an illegal one raises an error. The
    "observation" has the agent's pits, its opponent's, its store and its opponent's, and the
    "action_mask" its legal moves. The reward comes at the end: 1 for a win, 0 or -1.

    `game` is the `Game` so far, for an `Engine` to play or to review.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "oware_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, *, rules: str = "abapa", render_mode: Literal["ansi", "human"] | None = None
    ) -> None:
        super().__init__()
        if render_mode not in [None, *self.metadata["render_modes"]]:
            raise ValueError(f"unknown render_mode {render_mode!r}: expected ansi or human")
        self.render_mode, self._rules = render_mode, rules
        self.possible_agents = list(_AGENTS.values())
        self.action_spaces = {agent: spaces.Discrete(_PITS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, _SEEDS, (2 * _PITS + 2,), np.int8),
                action_mask=spaces.Box(0, 1, (_PITS,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game, from `options["start"]` if that is a position. Nothing in it is random."""
        start: Position | str | None = (options or {}).get("start")
        game = Game(start, rules=self._rules)
        if game.is_game_over():
            raise ValueError(f"the game is over at its start, {game.position}")
        self.game = game
        self.agents = list(self.possible_agents)
        self.agent_selection = _AGENTS[game.turn]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        pits, stores = self.game.position.pits, self.game.position.stores
        if self.possible_agents.index(agent):
            pits, stores = pits[_PITS:] + pits[:_PITS], stores[::-1]
        mask = np.zeros(_PITS, np.int8)
        mask[[move.pit for move in self.game.legal_moves if _AGENTS[move.side] == agent]] = 1
        return {"observation": np.array(pits + stores, np.int8), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"the game is not over, and {self.agent_selection} must move")
        self.game.play(action)
        self.agent_selection = _AGENTS[self.game.turn]
        if outcome := self.game.outcome():
            self.terminations = dict.fromkeys(self.agents, True)
            if outcome.winner:
                self.rewards = {_AGENTS[outcome.winner]: 1, _AGENTS[outcome.winner.opponent]: -1}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The board in text, which the mode "human" prints instead."""
        if self.render_mode != "human":
            return self.game.position.diagram()
        print(self.game.position.diagram())
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""


env = OwareEnv
