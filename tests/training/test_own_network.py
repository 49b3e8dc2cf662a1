"""A user's torch module gets all that the built-in network does."""

import os

import numpy as np
import pytest
import torch
from torch import nn

import jpenv
import jpenv_agents
from jpenv_agents.training.runs.checkpoints import load_run

from .helpers import EXAMPLES, Small, command, ctrl_c_when, mini, same_weights, some_views, train

MLP = f"{EXAMPLES}/networks/mlp.py:MLP"


def test_a_module_learns_to_beat_random(tmp_path):
    run = train(tmp_path, network=MLP, steps=60_000, envs=128, rollout=2048, batch_size=256)
    assert jpenv_agents.evaluate(mini(), [run, "random"], games=200).agents[0].interval[0] > 0.55


def test_it_is_saved_and_loads_only_with_its_code(tmp_path):
    run = train(tmp_path, network=Small, network_kwargs={"hidden": 5})
    views = some_views(mini())
    logits, values = run.network.module(torch.tensor(views.observation, dtype=torch.float32))
    masked = logits.masked_fill(torch.tensor(views.action_mask) == 0, -torch.inf)

    found = jpenv_agents.load(run.folder, mini(), network=Small).predict(views)
    assert found.policy == pytest.approx(masked.softmax(1).detach().numpy(), abs=1e-6)
    assert set(views.seats) == {0, 1}
    for row, seat in enumerate(views.seats):
        assert found.value[row, [seat, 1 - seat]] == pytest.approx(values[row].tolist())
    assert np.array_equal(jpenv_agents.load(run, mini()).predict(views).policy, found.policy)
    with pytest.raises(jpenv.OptionError, match=r"your own network, .*helpers.*Small.*never imports"):
        jpenv_agents.load(run.folder, mini())


def test_a_stored_file_never_imports_the_file_that_it_names(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "net.py").write_text((EXAMPLES / "networks/mlp.py").read_text())
    train("run", network="net.py:MLP")
    (tmp_path / "net.py").write_text("open('imported', 'w')")
    command("evaluate", "parts", "run", "random", "--components", "mini", status=2)
    command("train", "--resume", "run", "--steps", 999, status=2)
    command("export", "parts", "run", "--components", "mini", status=2)
    errors = capsys.readouterr().err
    assert "run/agent.safetensors?network=net.py:MLP" in errors and "--network net.py:MLP" in errors
    assert not os.path.exists("imported")


def test_other_code_is_refused_even_where_the_weights_fit(tmp_path):
    class Edited(Small):
        def forward(self, observation):
            return super().forward(observation * 2)

    class Renamed(Small):
        pass

    folder = train(tmp_path, network=Small).folder
    assert jpenv_agents.load(folder, mini(), network=Renamed)
    with pytest.raises(jpenv.OptionError, match="Edited gives other outputs"):
        jpenv_agents.load(folder, mini(), network=Edited)
    assert jpenv_agents.load(folder, mini(), network=Edited, strict=False)
    with pytest.raises(jpenv.OptionError, match=r"do not fit Small: for body.1.bias it has \(8,\)"):
        jpenv_agents.load(folder, mini(), network=Small, network_kwargs={"hidden": 9})
    with pytest.raises(jpenv.OptionError, match="cannot read the observations"):
        jpenv_agents.load(folder, "parts", network=Small, strict=False)


def test_ctrl_c_saves_and_it_resumes_with_its_optimiser_and_pool(tmp_path, monkeypatch, capsys):
    with ctrl_c_when(monkeypatch, lambda run: run.updates == 1), pytest.raises(KeyboardInterrupt):
        train(tmp_path, network=MLP, steps=400)
    stopped = load_run(tmp_path, {"network": MLP})
    assert stopped.updates == len(stopped.pool) == 2 and not same_weights(*stopped.pool)
    printed = capsys.readouterr().err.partition("To go on: jpenv ")[2].split()
    command(*printed)
    resumed = load_run(tmp_path, {"network": MLP})
    assert resumed.steps >= 400 and resumed.curve[0] == stopped.curve[0]
    assert resumed.optimiser["policy.bias.step"] > stopped.optimiser["policy.bias.step"] > 0


def amber_and_more(view):
    return view.observation[-20:] / 4


def in_parts(view):
    return {"head": view.observation[:9], "tail": view.observation[-9:].reshape(3, 3)}


class OnAFunction(Small):
    observation = amber_and_more

    def __init__(self, game):
        super().__init__(game)
        assert game.encoder(self.observation).space.shape == game.encoder().space.shape == (20,)


class OnAMethod(Small):
    def observation(self, view):
        return view.observation[:7]


class OnADict(Small):
    observation = staticmethod(in_parts)

    def forward(self, observation):
        return super().forward(torch.cat([observation["head"], observation["tail"].flatten(1)], dim=1))


class OnTwoEncoders(Small):
    observation = ("flat", "actions")

    def forward(self, flat, actions, action_mask):
        assert not actions[~action_mask].any()
        return super().forward(torch.cat([flat, actions.amax(dim=1)], dim=1))


class WithStatefulLayers(Small):
    def __init__(self, game):
        super().__init__(game)
        self.body.extend([nn.BatchNorm1d(8), nn.Dropout(0.2)])
        self.register_buffer("links", torch.eye(3).to_sparse())


@pytest.mark.parametrize("network", [OnAFunction, OnAMethod, OnADict, OnTwoEncoders, WithStatefulLayers])
def test_any_encoder_and_any_layer_trains_repeats_and_resumes(network, tmp_path):
    state = torch.get_rng_state()
    first, second = (train(tmp_path / name, network=network) for name in "ab")
    assert same_weights(first.network, second.network) and torch.equal(state, torch.get_rng_state())
    resumed = jpenv_agents.train(resume=first, network=network, steps=300, progress=False)
    assert not same_weights(resumed.network, second.network)
    views = some_views(mini())
    actions = jpenv_agents.load(first.folder, mini(), network=network).act_batch(views)
    assert views.action_mask[np.arange(len(views)), actions].all()


@pytest.mark.parametrize("observation", ["planes", amber_and_more, in_parts])
def test_an_encoder_alone_gets_the_built_in_mlp(observation, tmp_path):
    run = train(tmp_path, observation=observation, width=64)
    code = {} if isinstance(observation, str) else {"observation": observation}
    assert run.config.network == "mlp"
    assert same_weights(jpenv_agents.load(run.folder, mini(), **code).network, run.network)
    if code:
        with pytest.raises(jpenv.OptionError, match="pass it again as observation="):
            jpenv_agents.load(run.folder, mini())


def test_a_built_module_is_copied_and_not_changed(tmp_path):
    module = Small(mini())
    module(torch.zeros(1, *mini().encoder().space.shape))
    before = module.policy.bias.clone()
    run = train(tmp_path, network=module)
    assert torch.equal(module.policy.bias, before)
    assert not np.array_equal(run.network.weights["policy.bias"], before.detach())
    assert same_weights(jpenv_agents.load(run.folder, mini(), network=module).network, run.network)


@pytest.mark.parametrize("name", ["parts", "world"])
def test_one_module_learns_several_player_counts_with_a_teacher(name, tmp_path):
    recipe = {"variants": {"players": [2, 3]}, "teacher": "greedy", "teacher_share": 0.5}
    run = jpenv_agents.train(
        name,
        network=Small,
        steps=200,
        envs=8,
        rollout=64,
        eval_games=2,
        eval_points=1,
        out=tmp_path,
        **recipe,
    )
    for players in (2, 3):
        game = jpenv.game(name, players=players)
        assert jpenv_agents.load(run, game).predict(some_views(game, 3)).value.shape == (3, players)


def returning(change):
    class Faulty(Small):
        def forward(self, observation):
            return change(*super().forward(observation))

    return Faulty


class Missized(Small):
    def __init__(self, game):
        super().__init__(game)
        self.body = nn.Linear(3, 8)


class OnText(Small):
    observation = "text"


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (returning(lambda logits, values: (logits[:, 1:], values)), r"Faulty.forward returned .*\(7, \d+\)"),
        (returning(lambda logits, values: (logits, values[:, 0])), r"Faulty.*\(7,\).*expected.*\(7, 2\)"),
        (returning(lambda logits, values: logits), "Faulty.*expected float tensors .logits, values."),
        (returning(lambda logits, values: (logits.long(), values)), "Faulty.*int64"),
        (returning(lambda logits, values: (logits * np.nan, values)), "Faulty returned logits with NaN"),
        (returning(lambda logits, values: (logits, values / 0)), "Faulty returned values with NaN or inf"),
        (Missized, r"Missized.forward failed on float32 observations of shape \(7, \d+\), from flat-v0"),
        (OnText, "cannot read text-v0"),
        (lambda game: game, "no torch.nn.Module"),
        ("mpl", "unknown network 'mpl' .did you mean 'mlp'"),
        ("sb3", "only with the algorithm sb3"),
        (f"{EXAMPLES}/networks/mlp.py:MPL", "did you mean 'MLP'"),
    ],
)
def test_a_faulty_module_is_named_before_anything_is_written(network, message, tmp_path):
    with pytest.raises(jpenv.OptionError, match=message):
        train(tmp_path / "run", network=network)
    assert not os.listdir(tmp_path)


def test_a_nan_that_comes_during_training_names_the_module_and_keeps_the_last_save(tmp_path):
    # The root's gradient at zero is infinite.
    network = returning(lambda logits, values: (logits + (logits * 0).sqrt(), values))
    with pytest.raises(FloatingPointError, match="of Faulty became NaN"):
        train(tmp_path, network=network)
    assert load_run(tmp_path, {"network": network}).updates == 0


def test_the_gaps_of_planes_are_in_the_order_of_the_actions():
    game = mini()
    gaps = game.encoder("planes").gap_tiles.tolist()
    assert [game.action_name(action) for action in range(len(gaps))] == [f"crack {a}-{b}" for a, b in gaps]


def test_it_plays_in_workers_and_guides_the_search(tmp_path):
    run = train(tmp_path, network=MLP)
    named = f"{tmp_path}?network={MLP}"
    agents = {"run": run, "named": named, "search": f"expert?simulations=4&network={named}"}
    result = jpenv_agents.evaluate(mini(), agents, games=2, workers=1)
    assert result.games and not result.forfeits

    views = some_views(mini(), 4)
    agent = jpenv_agents.load(run, mini())
    searched = jpenv_agents.load("expert", mini(), network=agent, simulations=1).predict(views)
    # A single simulation goes where the network's policy points.
    assert searched.policy.argmax(axis=1).tolist() == agent.act_batch(views).tolist()
