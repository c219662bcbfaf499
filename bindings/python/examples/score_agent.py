"""Measures an OpenSpiel agent: its score against one of Bonduc's levels, and its moves against the
endgame tables. The agent here is OpenSpiel's MCTS bot: put your own in `make_agent`.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyspiel

import bonduc
from bonduc.openspiel import Bot, to_game

OWARE = pyspiel.load_game("oware")


def make_agent(simulations: int, seed: int) -> pyspiel.Bot:
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(OWARE, evaluator, 2.0, simulations, 100, True, seed, False)


def play(south: pyspiel.Bot, north: pyspiel.Bot) -> tuple[bonduc.Game, list[float]]:
    """A game, and what each side scored in it from 0 to 1."""
    state = OWARE.new_initial_state()
    returns = pyspiel.evaluate_bots(state, [south, north], 0)
    return to_game(state), [(result + 1) / 2 for result in returns]


def exact_leads(
    game: bonduc.Game, side: bonduc.Side, tables: bonduc.Tables
) -> Iterator[tuple[float, float]]:
    """For each choice of `side` inside the tables: the best final lead, and that of its move."""
    engine, so_far = bonduc.Engine(tables=tables), bonduc.Game(game.start)
    for move in game.moves:
        has_choice = move.side == side and len(so_far.legal_moves) > 1
        if has_choice and sum(so_far.position.pits) <= tables.max_seeds:
            # Unlike a probe, this heeds the earlier boards, whose return would end the game.
            values = {valued.move: valued.value for valued in engine.solve(so_far).moves}
            if all(value.certainty == "exact" for value in values.values()):
                yield max(value.lead for value in values.values()), values[move].lead
        so_far.play(move)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--level", type=int, default=3, choices=range(11), help="of Bonduc")
    parser.add_argument("--simulations", type=int, default=100, help="of the agent, for a move")
    parser.add_argument("--tables", type=Path, help="a folder of tables [default: the user's]")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be at least 1")

    tables = bonduc.Tables(options.tables)
    agent = make_agent(options.simulations, options.seed)
    opponent = Bot(options.level, seed=options.seed)
    points, leads = 0.0, list[tuple[float, float]]()
    for number in range(options.games):
        seat = number % 2
        game, scores = play(opponent, agent) if seat else play(agent, opponent)
        points += scores[seat]
        leads.extend(exact_leads(game, bonduc.NORTH if seat else bonduc.SOUTH, tables))

    print(f"Score against level {options.level}: {points:g} of {options.games}")
    print(f"Choices with up to {tables.max_seeds} seeds: {len(leads)}")
    if leads:
        best, played = np.transpose(leads)
        print(f"Best moves: {np.mean(played == best):.1%}")
        print(f"Moves that kept the result: {np.mean(np.sign(played) == np.sign(best)):.1%}")
        print(f"Lead lost by a move: {np.mean(best - played):.2f} seeds")


if __name__ == "__main__":
    main()
