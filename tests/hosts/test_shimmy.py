"""Seeds and parameters under Shimmy's OpenSpiel wrapper."""

import pyspiel
import pytest
from shimmy import OpenSpielCompatibilityV0

import jpenv.openspiel  # noqa: F401

from ..adapters.cases import both_games

SMALL = {"parts": {"components": "mini", "max_turns": 4}, "world": {"players": 2, "max_rounds": 1}}


@both_games
@pytest.mark.filterwarnings("error")
def test_with_chance_seed_a_seed_fixes_a_whole_game_and_resets_deal_anew(name):
    env = OpenSpielCompatibilityV0(game_name=f"jpenv_{name}", config={"chance_seed": True, **SMALL[name]})

    def played(seed):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            *_, terminated, truncated, info = env.last()
            env.step(None if terminated or truncated else int(info["action_mask"].argmax()))
        return str(env.game_state.position.to_dict())

    games = [played(seed) for seed in (0, 1, None, None, 0)]
    assert len(set(games)) == 4 and games[0] == games[-1]


@pytest.mark.parametrize(
    ("settings", "seed", "cause"),
    [
        ({"config": {"seed": 0}}, None, "repeats the same deal.*chance_seed=True"),
        ({}, 3, r"reset\(seed=\) reaches only chance nodes.*chance_seed=True"),
        ({"game_name": None, "env": "jpenv_parts(items=1)"}, None, "drops the parameters.*config="),
    ],
)
def test_what_shimmy_would_lose_is_warned_of(settings, seed, cause):
    loaded = {"env": pyspiel.load_game(settings["env"])} if "env" in settings else {}
    env = OpenSpielCompatibilityV0(**{"game_name": "jpenv_parts", **settings, **loaded})
    with pytest.warns(UserWarning, match=cause):
        env.reset(seed=seed)


@pytest.mark.filterwarnings("error")
def test_an_unseeded_run_on_text_needs_no_warning():
    env = OpenSpielCompatibilityV0(game_name="jpenv_parts", config={"observation": "text"})
    env.reset()
    assert env.observe("player_0") == env.game_state.position.render(0)
