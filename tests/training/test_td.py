"""Temporal-difference learning: its returns, and what it gets from the shared trainer."""

import numpy as np
import pytest
import torch

import jpenv
import jpenv_agents
from jpenv_agents.networks.lookahead import Lookahead
from jpenv_agents.training.algorithms.td import TD
from jpenv_agents.training.optimisers import SOAP
from tests.lockstep.world.changed_sets import CRAMPED

from .helpers import Small, command, ctrl_c_when, mini, same_weights, some_views, train

WORLD = {"game": "world", "algorithm": "td", "steps": 384, "envs": 8, "rollout": 128, "width": 64}


def train_world(out, **changes):
    return jpenv_agents.train(WORLD, out=out, progress=False, eval_games=2, eval_points=1, **changes)


def whole_games(tmp_path, steps, **changes):
    """The trajectories of one long rollout by a new network, with their returns for a lambda of 1."""
    found = []

    class Recording(TD):
        def update(self):
            self.run.network.weights["value.weight"] *= 20
            self.run.network = self.run.network.with_weights(self.run.network.weights)
            for collector in self.collectors:
                trajectories = collector.collect(
                    Lookahead(self.run.network, collector.game), self.choose, steps
                )
                found.append((trajectories, self.lambda_returns(trajectories)))
            self.count(10**6)

    keys = {"td_lambda": 1, "exploration": 0, "eval_opponents": [], "eval_games": 1, "width": 64}
    jpenv_agents.train(algorithm=Recording, out=tmp_path, progress=False, steps=64, **keys, **changes)
    return found


def test_the_return_is_the_result_on_average_however_bad_the_network(tmp_path):
    found = whole_games(tmp_path, 200, game="world", envs=400, teacher="heuristic", teacher_share=1)
    first_returns = np.concatenate([returns[:, 0, 0] for _, returns in found])
    first_values = np.concatenate([trajectories.values[:, 0, 0] for trajectories, _ in found])
    # Four `heuristic` players win 82% of easy missions.
    assert first_returns.mean() == pytest.approx(0.82, abs=0.06)
    assert abs(first_values.mean() - 0.82) > 0.15


def test_each_rival_gets_its_own_result_also_when_an_opponent_moves_last(tmp_path):
    keys = {"options": {"components": "mini", "players": 3}, "opponents": ["heuristic"], "self_play": 0}
    first_returns = []
    for trajectories, returns in whole_games(tmp_path, 250, game="parts", envs=60, **keys):
        by_seat = returns[:, 0]
        first_returns += by_seat[np.arange(len(by_seat)), trajectories.seats[:, 0]].tolist()
        assert by_seat.sum(axis=1).mean() == pytest.approx(1, abs=0.15)
    assert np.mean(first_returns) < 0.15


def test_it_learns_to_beat_random_among_rivals(tmp_path):
    run = train(tmp_path, algorithm="td", steps=50_000, envs=32, rollout=1024, batch_size=256, width=64)
    result = jpenv_agents.evaluate(mini(), [run, "random"], games=600)
    assert result.agents[0].interval[0] > 0.7


def test_a_seed_repeats_a_run_on_any_number_of_threads(tmp_path):
    one, two = (train_world(tmp_path / str(threads), threads=threads) for threads in (1, 2))
    assert one.updates == 3 and same_weights(one.network, two.network)
    assert not same_weights(one.network, train_world(tmp_path / "short", steps=128).network)


def test_it_resumes_with_its_optimiser_and_draws_its_curve(tmp_path, monkeypatch):
    with ctrl_c_when(monkeypatch, lambda run: run.updates == 2), pytest.raises(KeyboardInterrupt):
        train_world(tmp_path, steps=768)
    run = jpenv_agents.train(resume=tmp_path, progress=False)
    # The rollout that was waiting at the stop is lost.
    assert run.updates == 6 and run.optimiser["hidden_1.weight.step"] == 5
    assert len(run.curve) == 2 and (tmp_path / "curve.png").exists()


def test_it_trains_on_any_component_file_and_goes_on_from_a_run(tmp_path):
    options = {"components": CRAMPED, "players": 2}
    first = train_world(tmp_path / "first", options=options)
    again = train_world(tmp_path / "again", options=options, start_from=first, steps=128, learning_rate=1e-12)
    assert all(np.allclose(each, again.network.weights[name]) for name, each in first.network.weights.items())
    with pytest.raises(jpenv.OptionError, match="cannot read the observations"):
        jpenv_agents.load(first, "world", strict=False)


def halved(view):
    return view.observe("flat") / 2


@pytest.mark.parametrize(
    "keys",
    [{"width": 64}, {"network": Small}, {"observation": halved, "width": 64}],
    ids=["value", "own", "function"],
)
def test_any_network_plays_by_its_values_when_loaded_and_as_onnx(tmp_path, keys):
    run = train_world(tmp_path / "run", **{"width": None, **keys}, steps=256)
    game = jpenv.game("world")
    agent = jpenv_agents.load(run, game)
    views = some_views(game, 4)
    policy, value = agent.predict(views)
    action_values = Lookahead(run.network, game).action_values(views.states)[:, :, 0]
    assert policy.argmax(axis=1).tolist() == action_values.argmax(axis=1).tolist()
    assert value[:, 0] == pytest.approx(action_values.max(axis=1))
    if "observation" not in keys:
        exported = jpenv_agents.load(jpenv_agents.export(run, game, tmp_path / "agent.onnx"), game)
        assert exported.predict(views).value == pytest.approx(value, abs=1e-3)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"network": "scoring"}, "for td give value, mlp or your own"),
        ({"algorithm": "ppo", "network": "value"}, "learns with the algorithm td"),
        ({"observation": "text"}, "one built-in encoder"),
        ({"dense_weight": 0.5}, "dense_weight"),
        ({"start_from": "ppo"}, "for td give value"),
    ],
)
def test_what_does_not_fit_is_refused_before_the_folder_is_made(tmp_path, keys, message):
    with pytest.raises(jpenv.OptionError, match=message):
        train_world(tmp_path / "run", **keys)
    assert not (tmp_path / "run").exists()


def test_the_command_line_takes_it(tmp_path):
    command("train", "world", "--algorithm", "td", "--steps", 300, "--set", "eval_games=1", "--out", tmp_path)
    assert jpenv_agents.load(tmp_path, "world").trained_against == ("itself", "heuristic (as its teacher)")


def test_soap_fits_correlated_inputs_far_better_than_adam():
    losses = []
    for make in (SOAP, torch.optim.Adam):
        generator = torch.Generator().manual_seed(0)
        truth = torch.randn(64, 16, generator=generator)
        weight = torch.zeros(64, 16, requires_grad=True)
        optimiser = make([weight], 0.05)
        for step in range(400):
            inputs = torch.randn(256, 64, generator=generator).cumsum(dim=1) / 3 + 1
            loss = (inputs @ (weight - truth)).square().mean()
            optimiser.param_groups[0]["lr"] = 0.05 * (1 - step / 400)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        losses.append(loss.item())
    assert losses[0] < losses[1] / 10


def test_soap_takes_no_larger_step_than_adam_can_when_units_are_rarely_active():
    generator = torch.Generator().manual_seed(0)
    weights = [torch.zeros(4, 32, requires_grad=True) for _ in range(40)]
    optimiser = SOAP(weights, 1.0)
    for _ in range(70):
        for weight in weights:
            weight.data.zero_()
            active = torch.rand(32, generator=generator) < 0.03
            weight.grad = torch.randn(4, 32, generator=generator) * active
        optimiser.step()
        assert max(weight.square().mean().sqrt() for weight in weights) < 2.35
