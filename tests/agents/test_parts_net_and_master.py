"""Jurassic Parts' `net` and `master`. test_ladder.py shows that neither cheats."""

from itertools import product

import numpy as np
import pytest
import typer

import jpenv
import jpenv_agents
from jpenv_agents.networks.storage import read_tensors, write_tensors
from jpenv_agents.play.session import PlaySession
from jpenv_agents.players.learned import SHIPPED
from tools import finish_network

QUICK_MASTER = "master?simulations=16"


def test_net_beats_ppo():
    first = jpenv_agents.evaluate("parts", ["net", "ppo"], games=100).agents[0]
    assert first.interval[0] > 0.7


@pytest.mark.parametrize(("player", "games"), [("net", 60), ("net-v1", 60), (QUICK_MASTER, 12)])
def test_each_beats_the_script_with_items_and_concealed_hands(player, games):
    game = jpenv.game("parts", players=3, items=2, hands="concealed")
    assert jpenv_agents.evaluate(game, [player, "heuristic"], games=games).agents[0].win_rate > 0.45


@pytest.mark.parametrize("net", ["net", "net-v1"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_nets_values_are_chances_to_win(players, net):
    game = jpenv.game("parts", players=players)
    result = jpenv_agents.evaluate(game, [net, net], games=30 * players)
    rated = []
    won = []
    for record in {record.deal: record for record in result.records()}.values():
        *positions, _ = result.replay(record.number).positions()
        values = jpenv_agents.load(net, game).predict(jpenv.batch_from(positions[::10]).views()).value
        assert values.sum(axis=1) == pytest.approx(1, abs=1e-4)
        rated.extend(values.ravel())
        won.extend(np.tile(record.wins, len(values)))
    rated = np.array(rated)
    won = np.array(won)
    for band in (rated < 0.15, rated > 0.8):
        assert won[band].mean() == pytest.approx(rated[band].mean(), abs=0.1)


def test_masters_chances_add_up_after_each_move_of_a_game():
    """That includes the moves of which the policy is so sure that there is no search."""
    replay = jpenv_agents.evaluate("parts", ["net", "ppo"], games=2).replay(0)
    for move in jpenv_agents.analyse(replay, QUICK_MASTER).moves:
        assert sum(move.chances) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("player", ["net", "master"])
def test_each_refuses_what_it_was_not_trained_for(player):
    with pytest.raises(jpenv.OptionError, match=f"{player}-v0.*wilds='parts', not with 'any'.*strict=false"):
        jpenv_agents.load(player, jpenv.game("parts", wilds="any"))


def test_net_v1_plays_every_option():
    options = product((2, 3, 4), (0, 1, 2), ("open", "concealed"), ("parts", "any"))
    for players, items, hands, wilds in options:
        game = jpenv.game("parts", players=players, items=items, hands=hands, wilds=wilds)
        view = game.start(0).view(seed=0)
        assert jpenv_agents.load("net-v1", game).act(view) in view.legal_actions


@pytest.mark.parametrize(("name", "strongest"), [("parts", "master-v1"), ("world", "master")])
def test_hints_and_analysis_use_the_strongest_player(name, strongest):
    game = jpenv.game(name)
    position = game.start(0)
    position.apply(position.legal_actions()[0])
    assert jpenv_agents.analyse(jpenv.Replay.of(position)).judge == strongest
    assert PlaySession(game, ["greedy"], seed=0).adviser.name == strongest


@pytest.mark.parametrize("net", ["net", "net-v1"])
@pytest.mark.parametrize("counts", [[2], [2, 3]])
def test_training_on_from_net_takes_the_network_of_the_largest_table(tmp_path, counts, net):
    class Idle(jpenv_agents.Algorithm):
        def update(self):
            self.count(1)

    recipe = {"game": "parts", "variants": {"players": counts}, "steps": 1, "eval_opponents": []}
    trained = jpenv_agents.train(recipe, algorithm=Idle, start_from=net, out=tmp_path, progress=False)
    game = jpenv.game("parts", players=counts[-1])
    views = jpenv.batch_from([game.start(0)]).views()
    policies = [jpenv_agents.load(each, game).predict(views).policy for each in (trained.folder, net)]
    np.testing.assert_allclose(*policies, atol=1e-6)


def test_finishing_a_network_mends_timid_values_and_leaves_its_policy(tmp_path, monkeypatch):
    calibrated, description = read_tensors(SHIPPED / "parts-net-v0-2p.safetensors")
    timid = {name: each / 3 if name.startswith("value.") else each for name, each in calibrated.items()}
    write_tensors(tmp_path / "agent.safetensors", timid, description)
    monkeypatch.setattr(finish_network, "DEALS", 40)
    finish_network.main(tmp_path, tmp_path, tmp_path / "finished.safetensors", [2])
    for name, weights in read_tensors(tmp_path / "finished.safetensors")[0].items():
        np.testing.assert_allclose(weights, calibrated[name], rtol=0.4 if name.startswith("value.") else 0)


def test_only_chances_to_win_can_be_calibrated(tmp_path):
    write_tensors(tmp_path / "agent.safetensors", *read_tensors(SHIPPED / "parts-ppo-v0.safetensors"))
    with pytest.raises(typer.BadParameter, match="no chances to win"):
        finish_network.main(tmp_path, tmp_path, tmp_path / "finished.safetensors", [2])
