"""An option that was added after the release changes nothing at its default, and works everywhere."""

import json
import pickle

import pytest

import jpenv
import jpenv_agents
from tests.training.helpers import Small, command, mini, train

from .rules.scene import held, scene

RELEASED_FINGERPRINT = "78f2f3ddb7de4ad1"
RELEASED_OPTIONS = {"players": 2, "components": "standard", "items": 0, "hands": "open", "max_turns": 500}


@pytest.mark.parametrize("options", [{}, {"wilds": "parts"}])
def test_at_its_default_the_game_is_the_released_one(options):
    game = jpenv.game("parts", **options)
    assert game.fingerprint == RELEASED_FINGERPRINT
    assert game.options == game.start(0).to_dict()["options"] == RELEASED_OPTIONS


def test_another_value_makes_another_game_and_is_stored():
    game = jpenv.game("parts", wilds="any")
    assert game != jpenv.game("parts") == jpenv.game(game, wilds="parts")
    assert pickle.loads(pickle.dumps(game)) == game
    assert jpenv.Position.from_dict(game.start(0).to_dict()).game == game


def test_its_flag_reaches_the_result(tmp_path):
    path = tmp_path / "result.json"
    command("evaluate", "parts", "greedy", "random", "--wilds", "any", "--games", 2, "--json", path)
    assert json.loads(path.read_text())["plan"]["settings"][0]["options"]["wilds"] == "any"


def test_a_suite_may_set_it_in_some_cells_only(tmp_path, capsys):
    cells = [{"options": options, "others": "random", "games": 2} for options in ({"wilds": "any"}, {})]
    suite = tmp_path / "suite.json"
    suite.write_text(json.dumps({"format": 1, "name": "mixed", "game": "parts", "cells": cells}))
    command("evaluate", "--suite", suite, "greedy")
    assert capsys.readouterr().out.count("wilds=any") == 1


def test_openspiel_takes_it_as_a_parameter():
    import pyspiel

    import jpenv.openspiel

    assert pyspiel.load_game("jpenv_parts(wilds=any)").game == jpenv.game("parts", wilds="any")


def test_a_run_may_vary_it(tmp_path):
    run = train(tmp_path / "run", variants={"wilds": ["parts", "any"]})
    assert run.describe().options["wilds"] == ["parts", "any"]


class Wary(Small):
    def __init__(self, game):
        super().__init__(game, hidden=4 if game.options.get("wilds") == "any" else 8)


def test_a_network_is_rebuilt_for_the_default_that_it_was_trained_with(tmp_path):
    run = train(tmp_path / "run", network=Wary)
    game = mini(wilds="any")
    position = game.start(0)
    agent = jpenv_agents.load(run.folder, game, network=Wary)
    assert agent.act(position.view(seed=0)) in position.legal_actions()


@pytest.mark.parametrize(("wilds", "pick"), [("parts", "pick Pterodactyl"), ("any", "pick bone pile")])
def test_the_heuristic_knows_that_a_bone_pile_can_be_a_plant(wilds, pick):
    hand = {"loose": {"plant": 5}}
    pool = held("bone pile", "Pterodactyl")
    position = scene(hand, phase="pick", pending=1, pool=pool, options={"wilds": wilds}).position
    action = jpenv_agents.load("heuristic", position.game).act(position.view(seed=0))
    assert position.game.action_name(action) == pick
