"""The steps a second of random games on one thread, in `batch.Games` and in OpenSpiel's `oware`.

Each loop reads the legal moves, picks one, plays it, and begins a finished game again. Bonduc's
reads the positions too. They take turns, and each is given its best time of the processor.
"""

import argparse
import random
import time

import numpy as np
import pyspiel

from bonduc import batch

ROUNDS = 7
# Any number of moves from 1 to 6 divides it, so a lot below it picks one fairly.
LOTS = 60
BITS = (1 << np.arange(6)).astype(np.uint8)
PITS = [[pit for pit in range(6) if legal >> pit & 1] or [0] for legal in range(64)]
# By the legal moves as bits, and by the lot.
CHOICES = np.array([[pits[lot % len(pits)] for lot in range(LOTS)] for pits in PITS])


def bonduc_speed(count: int, plies: int, seed: int) -> float:
    games, lots = batch.Games(count), np.random.default_rng(seed)
    start = time.process_time()
    for _ in range(plies):
        _ = games.positions
        legal = games.legal_moves.view(np.uint8) @ BITS
        games.step(CHOICES[legal, lots.integers(LOTS, size=count)])
        games.reset(games.is_over)
    return count * plies / (time.process_time() - start)


def openspiel_speed(steps: int, seed: int) -> float:
    oware, lot = pyspiel.load_game("oware"), random.Random(seed).random
    state, start = oware.new_initial_state(), time.process_time()
    for _ in range(steps):
        legal = state.legal_actions()
        state.apply_action(legal[int(lot() * len(legal))])
        if state.is_terminal():
            state = oware.new_initial_state()
    return steps / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=4096, help="games in the batch")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rounds = [
        (bonduc_speed(options.count, 1000, options.seed), openspiel_speed(200_000, options.seed))
        for _ in range(ROUNDS)
    ]
    ours, theirs = np.max(rounds, axis=0) / 1e6
    print(f"Million steps a second: {ours:.1f}, and {theirs:.2f} in OpenSpiel: {ours / theirs:.1f}")


if __name__ == "__main__":
    main()
