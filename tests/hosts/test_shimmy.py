"""Seeds and parameters under Shimmy's OpenSpiel wrapper."""

import pytest
from shimmy import OpenSpielCompatibilityV0

import jpenv.openspiel  # noqa: F401

from ..adapters.cases import both_games

SMALL = {"parts": {"components": "mini", "max_turns": 4}, "world": {"players": 2, "max_rounds": 1}}


@both_games
@pytest.mark.filterwarnings("error")
def test_a_seed_fixes_a_whole_game_and_resets_deal_anew(name):
    env = OpenSpielCompatibilityV0(game_name=f"jpenv_{name}", config=SMALL[name])

    def played(seed):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            *_, terminated, truncated, info = env.last()
            env.step(None if terminated or truncated else int(info["action_mask"].argmax()))
        return str(env.game_state.position.to_dict())

    games = [played(seed) for seed in (0, 1, None, None, 0)]
    assert len(set(games)) == 4 and games[0] == games[-1]


@pytest.mark.filterwarnings("error")
def test_an_unseeded_run_on_text_needs_no_warning():
    env = OpenSpielCompatibilityV0(game_name="jpenv_parts", config={"observation": "text"})
    env.reset()
    assert env.observe("player_0") == env.game_state.position.render(0)
