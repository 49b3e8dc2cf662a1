"""The search alone, with an evaluator that knows nothing but the score."""

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.players.search.mcts import Settings, search


def by_score(game, states):
    scores = game.results(states)[0]
    leads = scores - scores.mean(axis=1, keepdims=True)
    return np.ones((len(states), game.num_actions)), leads


def best(tiles, players, simulations=1500, **state):
    saved = {"tiles": tiles, "players": players, "this_turn": {"sales_left": 0}, **state}
    position = jpenv.Position.from_dict({"game": "parts", "state": saved})
    settings = Settings(simulations=simulations, seconds=None, exploration=3, temperature=1, batch=4)
    root = position.resample(position.seat, 0)
    return position.game.action_name(search(position.game, root.states, by_score, settings).weights.argmax())


# A row of tiles, so that each crack splits.
ROW = {"19": "Brachiosaurus 5", "20": "plant", "21": "plant", "22": "plant", "23": "Triceratops 1"}
NEARLY = {f"Brachiosaurus {part}": 1 for part in range(1, 5)}


def test_it_takes_the_tile_that_it_needs():
    assert best(ROW, [{"sharp": 1, "loose": NEARLY}, {}]) in ("crack 19-20", "crack 20-21")


def test_it_expects_the_rival_to_play_for_themselves():
    assert best(ROW, [{"sharp": 1}, {"loose": NEARLY}]) in ("crack 19-20", "crack 20-21")


def test_it_averages_over_hidden_tiles_rather_than_trust_one_guess():
    # One of three hidden tiles completes the skeleton, and the face-up one is a sure 4 points.
    tiles = {"19": "Brachiosaurus 5", "20": "Tyrannosaurus 1", "21": "Tyrannosaurus 2", "22": "Triceratops 3"}
    hand = {**NEARLY, "Triceratops 1": 1, "Triceratops 2": 1}
    position = jpenv.Position.from_dict(
        {
            "game": "parts",
            "state": {
                "tiles": tiles,
                "face_down": [19, 20, 21],
                "players": [{"sharp": 1, "loose": hand}, {}],
            },
        }
    )
    seen = []

    def noting(game, states):
        seen.extend(jpenv.Position(game, state[None]).scores()[0] for state in states)
        return by_score(game, states)

    settings = Settings(simulations=300, seconds=None, exploration=30, temperature=1, batch=4)
    lucky = next(
        each
        for seed in range(99)
        if (each := position.resample(0, seed)).to_dict()["state"]["tiles"] == tiles
    )
    search(position.game, lucky.states, noting, settings)
    start = position.scores()[0]
    assert {start + 1, start + 12} <= set(seen)


@pytest.mark.parametrize("player", ["mcts", "expert"])
def test_a_budget_in_seconds_replaces_the_default_simulations(player):
    game = jpenv.game("parts")
    agent = jpenv_agents.load(player, game, seconds=0.01)
    view = game.start(0).view(seed=0)
    assert agent.settings.simulations is None and agent.act(view) in view.legal_actions


def test_the_root_value_is_by_seat_and_counts_what_the_search_found():
    state = {"tiles": ROW, "players": [{"sharp": 1, "loose": NEARLY}, {}], "this_turn": {"sales_left": 0}}
    position = jpenv.Position.from_dict({"game": "parts", "state": state})
    root = position.resample(position.seat, 0).states
    settings = Settings(simulations=500, seconds=None, exploration=3, temperature=1, batch=4)
    value = search(position.game, root, by_score, settings).value
    assert value.shape == (2,)
    assert value[0] == pytest.approx(-value[1])
    assert value[0] > by_score(position.game, root)[1][0, 0] + 1
