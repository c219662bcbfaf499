import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots

import bonduc
from bonduc.openspiel import Bot, to_game

OWARE = pyspiel.load_game("oware")


def test_both_sides_of_the_bridge_see_one_game():
    choices, returns = random.Random(1), {bonduc.SOUTH: 1, None: 0, bonduc.NORTH: -1}
    for _ in range(30):
        state = OWARE.new_initial_state()
        while not state.is_terminal():
            assert [move.pit for move in to_game(state).legal_moves] == state.legal_actions()
            state.apply_action(choices.choice(state.legal_actions()))
        assert state.returns()[0] == returns[to_game(state).outcome().winner]


@pytest.mark.parametrize("side", [0, 1])
def test_it_beats_a_random_bot_in_either_runner(side):
    bots = [pyspiel.make_uniform_random_bot(1 - side, 1)]
    bots.insert(side, Bot(level=6, seed=1))
    assert pyspiel.evaluate_bots(OWARE.new_initial_state(), bots, 1)[side] == 1
    assert evaluate_bots(OWARE.new_initial_state(), bots, np.random.default_rng(1))[side] == 1


def test_a_seed_repeats_the_game():
    def history(seed):
        state, bot = OWARE.new_initial_state(), Bot(level=1, seed=seed)
        pyspiel.evaluate_bots(state, [bot, bot], 0)
        return state.history()

    assert history(0) == history(0) != history(1)


def test_it_plays_any_engine_from_the_middle_of_a_game():
    state = OWARE.new_initial_state()
    state.apply_action(5)
    bot = Bot.from_engine(bonduc.Engine(), bonduc.Limit(nodes=1))
    bot.restart_at(state)
    best = bonduc.Book().moves(bonduc.Game("F"))[0].move.pit
    assert bot.step_with_policy(state) == ([(best, 1.0)], best)


@pytest.mark.parametrize("name", ["oware(num_seeds_per_house=3)", "mancala"])
def test_other_games_are_refused(name):
    with pytest.raises(ValueError, match="6 houses of 4 seeds"):
        Bot().step(pyspiel.load_game(name).new_initial_state())
