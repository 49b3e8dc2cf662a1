"""The built-in algorithms, and a user's own."""

import ast
import os
import random
import shutil

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from torch import nn

import jpenv
import jpenv_agents
from jpenv_agents.training.algorithms import ppo
from jpenv_agents.training.runs.checkpoints import load_run
from jpenv_agents.training.runs.recipes import read_config

from .helpers import EXAMPLES, TINY, Small, command, mini, same_weights, some_views, train

A2C = f"{EXAMPLES}/own_algorithm.py:A2C"


def test_ppo_uses_public_names_alone_and_a_copy_of_its_file_trains_the_same(tmp_path):
    copy = shutil.copy(ppo.__file__, tmp_path / "my_ppo.py")
    for node in ast.walk(ast.parse(copy.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module != "pydantic":
            assert node.module == "jpenv_agents"
            assert {each.name for each in node.names} <= set(jpenv_agents.__all__)
    own = train(tmp_path / "own", algorithm=f"{copy}:PPO")
    assert same_weights(own.network, train(tmp_path / "built-in").network)


def test_weight_decay_shrinks_the_weights_and_spares_the_input_scale(tmp_path):
    plain, decayed = (
        train(tmp_path / str(decay), weight_decay=decay, learning_rate=0.01).network.weights
        for decay in (0, 1)
    )
    assert decayed["trunk_2.weight"].std() < 0.99 * plain["trunk_2.weight"].std()
    assert np.array_equal(decayed["scale"], plain["scale"])


def test_a_users_algorithm_learns_with_its_own_keys(tmp_path, capsys):
    flags = ["--components", "mini", "--steps", 30_000, "--threads", 1, "--set", "eval_points=1"]
    command("train", "parts", "--algorithm", A2C, *flags, "--set", "entropy_weight=2e-2", "--out", tmp_path)
    run = load_run(tmp_path, {"algorithm": A2C})
    assert (run.config.entropy_weight, run.config.rollout, run.config.gae_lambda) == (0.02, 1024, 0.75)
    assert run.curve[-1].win_rates["greedy"] > run.curve[0].win_rates["greedy"] + 0.15
    # Its agent needs none of that code, and resuming it does.
    assert jpenv_agents.load(tmp_path, mini())
    command("train", "--resume", tmp_path, "--steps", 31_000, status=2)
    assert f"--algorithm {A2C}" in capsys.readouterr().err
    command("train", "--resume", tmp_path, "--steps", 31_000, "--algorithm", A2C)


def test_an_algorithms_own_optimiser_and_state_come_back_on_resume(tmp_path):
    seen = []

    class Counting(jpenv_agents.Algorithm):
        calls = 0

        def make_optimizer(self):
            return torch.optim.SGD(self.module.parameters(), 0.01, momentum=0.9)

        def update(self):
            seen.append((self.calls, bool(self.optimizer.state)))
            self.calls += 1
            for batch in self.collect().minibatches(64):
                self.optimize(self.module(batch.inputs["observation"].float())[1].square().mean())

        def state_dict(self):
            return {"calls": torch.tensor(self.calls)}

        def load_state_dict(self, state):
            self.calls = int(state["calls"])

    code = {"algorithm": Counting, "network": Small}
    run = train(tmp_path, steps=64, **code)
    jpenv_agents.train(resume=tmp_path, steps=run.steps + 40, progress=False, **code)
    assert seen == [(0, False), (1, True)]


class Idle(jpenv_agents.Algorithm):
    def update(self):
        pass


class Wordy(jpenv_agents.Algorithm):
    def update(self):
        self.collect()
        return {"loss": "small"}


class Forgetful(Idle):
    def __init__(self, run):
        pass


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"algorithm": "poo"}, "unknown algorithm 'poo' .did you mean 'ppo'"),
        ({"algorithm": Small}, "Small is no subclass of jpenv_agents.Algorithm"),
        ({"algorithm": jpenv_agents.Algorithm}, "must define update"),
        ({"algorithm": Idle}, "Idle.update made no decision"),
        ({"algorithm": Wordy}, "return a dict of numbers"),
        ({"algorithm": Forgetful}, "must call super"),
        ({"algorithm": Idle, "clip_range": 0.1}, "unknown key 'clip_range'"),
        ({"n_steps": 8}, "unknown key 'n_steps'"),
        ({"algorithm": "sb3", "network": Small}, "builds its own"),
        ({"algorithm": "sb3", "optimizer": "soap"}, "optimizer: .*policy_kwargs"),
        ({"optimizer": "sgd"}, "optimizer.*adam"),
        ({"algorithm": "sb3", "variants": {"players": [2, 3]}}, "takes no variants"),
        ({"algorithm": "sb3", "policy_kwargs": {"net_ark": [8]}}, "policy_kwargs: .*net_ark"),
        ({"algorithm": "sb3", "policy_kwargs": {"activation_fn": "Relu6x"}}, "did you mean 'ReLU6'"),
    ],
)
def test_bad_algorithms_and_keys_name_the_cause(changes, message, tmp_path):
    with pytest.raises(jpenv.OptionError, match=message):
        train(tmp_path, **changes)


@pytest.mark.parametrize(("changes", "name"), [({}, "SOAP"), ({"optimizer": "Adam"}, "Adam")])
def test_the_recipe_names_the_optimizer(changes, name, tmp_path):
    used = set()

    class Recording(ppo.PPO):
        def update(self):
            used.add(type(self.optimizer).__name__)
            return super().update()

    train(tmp_path, algorithm=Recording, **changes)
    assert used == {name}


def test_a_section_of_the_games_recipe_gives_way_to_an_override():
    assert read_config("world", {"algorithm": "td"}).teacher == "heuristic"
    assert read_config("world", {"algorithm": "td", "teacher": None}).teacher is None


@pytest.mark.parametrize(
    "changes",
    [{"gamma": 0.99}, {"rollout": 1024}, {"opponents": ("ppo",)}, {"network": Small}, {"algorithm": ppo.PPO}],
)
def test_setting_one_key_changes_that_key_alone(changes):
    usual = dict(read_config("parts", {}))
    for source, overrides in (("parts", changes), ({"game": "parts", **changes}, {})):
        # The scoring network's encoder goes with it.
        own_encoder = {"observation": None} if "network" in changes else {}
        assert dict(read_config(source, overrides)) == usual | changes | own_encoder


def test_a_copy_of_an_algorithms_file_gets_its_recipe_and_trains_alike(tmp_path):
    copy = f"{shutil.copy(ppo.__file__, tmp_path / 'my_ppo.py')}:PPO"
    recipe = {"game": "parts", "options": {"components": "mini"}, "steps": 2000, "eval_opponents": []}
    recipe |= {"threads": 1, "algorithms": {"ppo": {"entropy_weight": 0.5}}}
    runs = [
        jpenv_agents.train(recipe, algorithm=each, out=tmp_path / f"run{len(each)}") for each in ("ppo", copy)
    ]
    assert runs[1].config.entropy_weight == 0.5 and same_weights(runs[0].network, runs[1].network)


def test_a_recipe_with_tuned_values_still_opens(tmp_path):
    (tmp_path / "old.yaml").write_text("{game: parts, envs: 8, tuned: {envs: 512}}")
    assert read_config(tmp_path / "old.yaml", {}).envs == 512


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"network": Small, "width": 64}, "width"),
        ({"network": "mlp", "sees_flat": True}, "sees_flat"),
        ({"network": "mlp", "sampled_actions": 9}, "sampled_actions"),
        ({"algorithm": "td", "gae_lambda": 0.5}, "gae_lambda"),
        ({"algorithm": "sb3", "n_steps": 16}, "n_steps"),
        ({"algorithm": "td", "opponents": ["greedy"]}, "they would never play"),
    ],
)
def test_a_key_without_effect_is_refused(changes, cause, tmp_path):
    with pytest.raises(jpenv.OptionError, match=cause):
        train(tmp_path, **changes)


@pytest.mark.parametrize("layer", [nn.Dropout(0.3), nn.BatchNorm1d(8)], ids=["dropout", "batch norm"])
def test_the_ratio_is_one_until_the_weights_move(layer, tmp_path):
    divergences = []

    class Layered(Small):
        def __init__(self, game):
            super().__init__(game)
            self.body.append(layer)

    class Recording(ppo.PPO):
        def update(self):
            divergences.append(super().update()["approx_kl"])

    run = train(tmp_path, network=Layered, algorithm=Recording, learning_rate=1e-12)
    assert len(divergences) > 1 and max(divergences) < 1e-6
    assert all(each.any() for name, each in run.network.weights.items() if "running_mean" in name)


@pytest.mark.parametrize(
    "keys", [{"algorithm": "td", "steps": 64}, {"algorithm": "expert-iteration", "rollout": None, "steps": 1}]
)
def test_a_run_of_one_update_has_learned(keys, tmp_path):
    slow, fast = (train(tmp_path / str(rate), learning_rate=rate, **keys) for rate in (1e-5, 1e-2))
    assert slow.updates == 1 and not same_weights(slow.network, fast.network)


def test_a_budget_is_never_below_what_the_run_has_used(tmp_path):
    assert train(tmp_path, algorithm="sb3", rollout=None, steps=128).steps == 128
    with pytest.raises(jpenv.OptionError, match="has trained on 128 decisions"):
        jpenv_agents.train(resume=tmp_path, steps=64)
    assert load_run(tmp_path).config.steps == 128


def test_a_run_from_before_a_default_changed_resumes_with_its_own_recipe(tmp_path):
    recipe = {"game": "parts", "options": {"components": "mini"}, "eval_opponents": []}
    jpenv_agents.train(recipe, steps=64, optimizer="adam", out=tmp_path, progress=False)
    run = jpenv_agents.train(recipe, steps=1024, resume=tmp_path, progress=False)
    assert (run.updates, run.config.envs, run.config.optimizer) == (2, 256, "adam")


def test_a_recipe_can_hold_keys_for_one_algorithm_alone():
    recipe = {"game": "parts", "gamma": 0.9, "algorithms": {"sb3": {"gamma": 0.8, "n_steps": 5}}}
    assert read_config(recipe, {}).gamma == 0.9
    assert read_config(recipe, {"algorithm": "sb3"}).gamma == 0.8
    assert read_config(recipe, {"algorithm": "sb3", "gamma": 0.7}).gamma == 0.7


def test_sb3_has_maskable_ppos_own_defaults():
    config = read_config("parts", {"algorithm": "sb3"})
    stock = MaskablePPO("MlpPolicy", None, _init_setup_model=False)
    shared = set(type(config).model_fields) & set(vars(stock)) - {"seed", "device"}
    assert len(shared) == 14
    assert {key: getattr(config, key) for key in shared} == {key: getattr(stock, key) for key in shared}


@pytest.mark.parametrize("game", [{}, {"game": "world", "options": {"max_rounds": 3}}])
def test_sb3_is_the_stock_class_and_its_run_plays_resumes_and_repeats(game, tmp_path, monkeypatch):
    models = []
    stock_train = MaskablePPO.train
    monkeypatch.setattr(MaskablePPO, "train", lambda model: (models.append(model), stock_train(model)))
    own = {"n_steps": 8, "n_epochs": 1, "ent_coef": 0.01, "rollout": None}
    own["policy_kwargs"] = {"net_arch": [16], "activation_fn": torch.nn.ReLU}
    recipe = {**TINY, **game, **own, "algorithm": "sb3"}
    generators = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    run, again = (jpenv_agents.train(recipe, out=tmp_path / name, progress=False) for name in "ab")
    assert generators == (
        random.getstate(),
        np.random.get_state()[1].tolist(),
        torch.get_rng_state().tolist(),
    )
    assert same_weights(run.network, again.network) and not same_weights(run.network, run.pool[-1])
    assert (run.steps, run.updates) == (192, 3)

    model = models[0]
    assert (type(model), model.n_steps, model.ent_coef) == (MaskablePPO, 8, 0.01)
    played = run.config.games()[0]
    views = some_views(played)
    expected, _ = model.predict(views.observation, action_masks=views.action_mask, deterministic=True)
    assert jpenv_agents.load(run.folder, played).act_batch(views).tolist() == expected.tolist()

    resumed = jpenv_agents.train(resume=run.folder, steps=256, progress=False)
    assert resumed.optimiser["policy.action_net.bias.step"] == 4 * 2


def test_an_sb3_schedule_runs_over_the_whole_budget(tmp_path):
    asked = []

    def schedule(left):
        asked.append(left)
        return 1e-3 * left

    train(tmp_path, algorithm="sb3", epochs=1, learning_rate=schedule)
    assert sorted(set(asked)) == pytest.approx([1 / 3, 2 / 3, 1])
    with pytest.raises(jpenv.OptionError, match="pass it again as learning_rate="):
        jpenv_agents.train(resume=tmp_path, steps=256)


def test_start_from_takes_whatever_has_a_fitting_network(tmp_path):
    def started(name, **changes):
        return jpenv_agents.train(
            {**TINY, "options": {}}, algorithm=Collecting, out=tmp_path / name, progress=False, **changes
        )

    class Collecting(jpenv_agents.Algorithm):
        def update(self):
            self.collect()

    shipped = jpenv_agents.load("ppo", "parts")
    for name, source in {"name": "ppo", "search": "expert", "live": shipped}.items():
        run = started(name, start_from=source)
        assert same_weights(run.network, shipped.network) and run.config.width == 192

    own = train(tmp_path / "own", options={"components": "standard"}, network=Small)
    assert same_weights(started("run", start_from=own).network, own.network)
    assert same_weights(started("folder", start_from=own.folder, network=Small).network, own.network)
    for changes, message in [
        ({"start_from": "greedy"}, "start_from: greedy has no network"),
        ({"start_from": "ppo", "width": 64}, "it has width 192"),
        ({"start_from": "ppo", "network": Small}, "its network is scoring"),
        ({"start_from": own, "network": "scoring"}, "its network is Small"),
        ({"start_from": own, "network": "mlp"}, "does not fit: for body"),
        ({"start_from": own.folder}, "start_from: .*your own network"),
    ]:
        with pytest.raises(jpenv.OptionError, match=message):
            started("refused", **changes)
    assert "refused" not in os.listdir(tmp_path)
