import copy

import pytest
from pettingzoo.test import api_test, seed_test

import bonduc
from bonduc.pettingzoo import env

# It advises every environment with a mask against one, except for those that it knows by name.
pytestmark = pytest.mark.filterwarnings(
    "error:::pettingzoo.test.api_test",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:Action mask numpy array is all zeros",
)


@pytest.mark.parametrize("rules", bonduc.Rules)
def test_it_passes_the_tests_of_pettingzoo(rules):
    game = env(rules=rules)
    for seed, agent in enumerate(game.possible_agents):
        game.action_space(agent).seed(seed)
    api_test(game, num_cycles=1000)
    seed_test(lambda: env(rules=rules))


def test_each_agent_sees_its_own_side_first():
    game = env()
    game.reset(options={"start": "0-0-1-0-2-1-1-1-0-2-1-0-20-19-N"})
    south, north = map(game.observe, game.agents)
    assert game.agent_selection == "player_1"
    assert south["observation"].tolist() == [0, 0, 1, 0, 2, 1, 1, 1, 0, 2, 1, 0, 20, 19]
    assert north["observation"].tolist() == [1, 1, 0, 2, 1, 0, 0, 0, 1, 0, 2, 1, 19, 20]
    assert south["action_mask"].tolist() == [0] * 6
    assert north["action_mask"].tolist() == [1, 1, 0, 1, 1, 0]


@pytest.mark.parametrize(("stores", "south"), [("24-22", 1), ("23-23", 0), ("22-24", -1)])
def test_a_repetition_ends_the_game_with_its_rewards(stores, south):
    game, rewards = env(), {}
    game.reset(options={"start": f"0-0-0-0-0-1-0-0-0-0-0-1-{stores}-S"})
    for agent in game.agent_iter(100):
        seen, rewards[agent], is_over, _, _ = game.last()
        game.step(None if is_over else seen["action_mask"].argmax())
    assert rewards == {"player_0": south, "player_1": -south}
    assert game.game.outcome().ending == bonduc.Ending.REPETITION


def test_a_mistake_changes_nothing():
    game = env(render_mode="ansi")
    game.reset(options={"start": "Aa"})
    before = copy.deepcopy(game)
    for action, error in [(0, bonduc.IllegalMoveError), (6, bonduc.InvalidMoveError)]:
        with pytest.raises(error):
            game.step(action)
    with pytest.raises(ValueError, match="over at its start"):
        game.reset(options={"start": "1-0-0-0-0-0-1-0-0-0-0-0-26-20-S"})
    assert (game.render(), game.agent_selection) == (before.render(), "player_0")
