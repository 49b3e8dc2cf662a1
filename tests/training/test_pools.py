"""Training on pools of component sets."""

import pytest

import jpenv
import jpenv_agents
from tests.games import each_game


@each_game
def test_the_unseen_sets_are_refused(name):
    with pytest.raises(jpenv.OptionError, match="held out"):
        jpenv_agents.train(name, options={"components": " Unseen?sets=5"}, steps=64)


@each_game
def test_a_network_trained_on_a_pool_plays_unseen_sets(name, tmp_path):
    recipe = {"game": name, "options": {"components": "random?sets=20"}, "variants": {}, "eval_opponents": []}
    run = jpenv_agents.train(recipe, steps=256, envs=8, rollout=128, out=tmp_path, progress=False)
    game = jpenv.game(name, components="unseen")
    result = jpenv_agents.evaluate(game, [run.folder, "random"], games=4, workers=1)
    assert result.complete and result.replay(0).start.dealt_game.components.name.startswith("unseen")
