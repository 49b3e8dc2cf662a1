"""What a researcher hooks into: callbacks, checkpoints, transitions, pools, and a module's further inputs."""

import numpy as np
import pytest
import torch
from torch import nn

import jpenv
import jpenv_agents
from jpenv_agents.networks.storage import read_agent
from jpenv_agents.training import loop
from jpenv_agents.training.rollouts.buffer import GAME_OVER, Decisions, RolloutBuffer
from jpenv_agents.training.runs.recipes import read_config
from jpenv_agents.training.runs.run import CurvePoint

from .helpers import EXAMPLES, Small, mini, same_weights, some_views, train


def test_a_callback_sees_the_live_weights_and_stops_the_run(tmp_path):
    seen = []

    def watch(run, figures):
        assert "train/loss" in figures
        for source in (run.folder, run):
            assert same_weights(jpenv_agents.load(source, mini()).network, run.network)
        seen.append(run.steps)
        return np.bool_(len(seen) < 2)

    run = train(tmp_path, steps=1000, callback=watch)
    assert len(seen) == run.updates == 2 and run.progress < 1
    assert jpenv_agents.train(resume=run.folder, progress=False).progress >= 1


def test_a_callback_that_evaluates_and_draws_changes_nothing(tmp_path):
    def watch(run, figures):
        torch.rand(3)
        jpenv_agents.evaluate(mini(), [run, "random"], games=2, time_limit=60 if run.updates == 1 else None)

    watched = train(tmp_path / "watched", network=Small, callback=watch)
    assert same_weights(watched.network, train(tmp_path / "alone", network=Small).network)


def test_a_callbacks_error_comes_through_after_a_save(tmp_path):
    def prune(run, figures):
        raise LookupError

    with pytest.raises(LookupError):
        train(tmp_path, callback=prune)
    assert read_agent(tmp_path / "agent.safetensors")[1].steps > 0
    with pytest.raises(jpenv.OptionError, match="callback"):
        train(tmp_path / "other", callback="prune")


def test_inside_an_update_a_run_has_the_present_weights(tmp_path):
    class Peeking(jpenv_agents.PPO):
        def update(self):
            super().update()
            found = jpenv_agents.load(self.run, mini()).network.weights["value.bias"]
            assert np.array_equal(found, self.module.value.bias.detach())
            assert not np.array_equal(found, self.run.network.weights["value.bias"])

    assert train(tmp_path, algorithm=Peeking).updates > 1


def test_the_best_point_and_if_asked_every_point_is_an_agent(tmp_path, monkeypatch):
    rates = iter([0.1, 0.9, 0.9, 0.5, 0.2])

    def measure(run):
        return CurvePoint(steps=run.steps, seconds=0, games=1, win_rates={"random": next(rates)})

    with monkeypatch.context() as patch:
        patch.setattr(loop, "measure", measure)
        run = train(tmp_path / "a", steps=640, eval_points=4, keep_checkpoints=True)
    kept = [jpenv_agents.load(file, mini()) for file in sorted((run.folder / "checkpoints").iterdir())]
    assert [each.description.steps for each in kept] == [point.steps for point in run.curve]
    assert same_weights(jpenv_agents.load(run.folder / "best.safetensors", mini()).network, kept[2].network)
    assert same_weights(run.network, kept[4].network)
    plain = train(tmp_path / "b").folder
    assert (plain / "best.safetensors").exists() and not (plain / "checkpoints").exists()


def test_a_transition_leads_to_the_same_seats_next_decision():
    buffer = RolloutBuffer(6, 2, np.random.default_rng(0))
    # Two games: seats 0, 1, 0, 1 and the end; then seats 0 and 1, cut off.
    for index, seat in enumerate([0, 1, 0, 1, 0, 1]):
        one = Decisions(
            np.array([index]), np.zeros(1), np.zeros((1, 2)), {"observation": np.array([[index]])}
        )
        buffer.add_rewards(buffer.add(one, np.array([seat]), 2), np.array([[1.0, -1.0]]) * 10**index)
    buffer.following[:5] = [1, 2, 3, GAME_OVER, 5]
    (batch,) = buffer.minibatches(16, transitions=True)
    order = batch.action.argsort()
    assert batch.action[order].tolist() == [0, 1, 2, 3]
    assert batch.reward[order].tolist() == [11, -110, 1100, -1000]
    assert batch.next_inputs["observation"][order, 0].tolist() == [2, 3, 2, 3]
    assert batch.terminated[order].tolist() == [False, False, True, True]


def test_the_dqn_example_learns(tmp_path):
    run = train(
        tmp_path, algorithm=f"{EXAMPLES}/dqn.py:DQN", steps=150_000, envs=128, rollout=2048, batch_size=256
    )
    assert jpenv_agents.evaluate(mini(), [run, "random"], games=200).agents[0].interval[0] > 0.55


class Counted:
    stateless = True

    def __init__(self):
        self.games = 0

    def reset(self, view):
        self.games += 1

    def act(self, view):
        return view.legal_actions[0]


def test_a_pools_weights_count_and_may_change(tmp_path):
    first, second = Counted(), Counted()
    pool = jpenv.OpponentPool([first, second], [1, 0])
    before = []

    def swap(run, figures):
        if run.updates == 2:
            before.extend([first.games, second.games])
            pool.weights = [0, 1]

    train(tmp_path, opponents=pool, self_play=0, steps=1000, callback=swap)
    assert before == [first.games, 0] and first.games > 0 and second.games > 0


def test_a_pool_of_names_resumes_without_code(tmp_path):
    run = train(tmp_path, opponents=jpenv.OpponentPool(["random", "greedy"], [3, 1]), self_play=0.5)
    resumed = jpenv_agents.train(resume=run.folder, steps=400, progress=False)
    assert resumed.config.opponent_shares() == [0.375, 0.125]
    with pytest.raises(jpenv.OptionError, match="give 1 numbers"):
        train(tmp_path / "other", opponents=["random"], opponent_weights=[1, 2])
    with pytest.raises(jpenv.OptionError, match="no opponents to weigh"):
        train(tmp_path / "other", opponents=[], self_play=1, opponent_weights=[1])


class WithCritic(Small):
    def __init__(self, game):
        super().__init__(game)
        self.by_seat = nn.Embedding(game.players, game.num_actions)
        self.value = nn.LazyLinear(game.players)

    def forward(self, observation, seat):
        return self.policy(self.body(observation)) + self.by_seat(seat)

    def central_critic(self, observation, state):
        return self.value(state)


def test_a_module_gets_the_seat_and_only_its_critic_the_state(tmp_path):
    network = train(tmp_path, network=WithCritic).network
    batch = jpenv.batch(mini(), 12)
    batch.reset(0)
    while len(set(batch.seat)) < 2:
        batch.step(batch.random_actions())
    truth = network.predict(mini(), batch.states)
    guess = network.predict(mini(), batch.resample(seed=0).states)
    assert np.array_equal(truth.probs, guess.probs) and not np.allclose(truth.values, guess.values)
    logits = network.module(torch.tensor(batch.observe()).float(), torch.tensor(batch.seat))
    masked = logits.masked_fill(torch.tensor(batch.action_mask()) == 0, -torch.inf)
    assert truth.probs == pytest.approx(masked.softmax(1).detach().numpy(), abs=1e-3)
    with pytest.raises(jpenv.OptionError, match="central_critic"):
        train(tmp_path / "td", network=WithCritic, algorithm="td")


@pytest.mark.parametrize("network", [WithCritic, f"{EXAMPLES}/networks/recall.py:Recall"])
def test_such_modules_guide_a_search_and_are_exported(network, tmp_path):
    run = train(tmp_path / "run", network=network)
    views = some_views(mini())
    agent = jpenv_agents.load(run, mini())
    exported = jpenv_agents.load(jpenv_agents.export(run, mini(), tmp_path / "a.onnx"), mini())
    for found, wanted in zip(exported.predict(views), agent.predict(views), strict=True):
        assert found == pytest.approx(wanted, abs=1e-3)
    assert (
        jpenv_agents.load("expert", mini(), network=agent, simulations=8).act(views[0])
        in views[0].legal_actions
    )


def test_a_search_shows_its_network_the_moves_that_it_tries(tmp_path):
    lengths = set()

    class Watching(Small):
        observation = "history"

        def forward(self, history):
            lengths.update(history[:, :, 0].sum(1).tolist())
            return super().forward(history)

    agent = jpenv_agents.load(train(tmp_path, network=Watching), mini())
    searcher = jpenv_agents.load("expert", mini(), network=agent, simulations=200)
    lengths.clear()
    searcher.act(mini().start(0).view(seed=0))
    assert lengths >= {0, 1, 2}


def test_a_module_with_state_is_refused_even_behind_zero_weights(tmp_path):
    class Forgetful(Small):
        last = 0

        def __init__(self, game):
            super().__init__(game)
            nn.init.zeros_(self.policy.weight)
            nn.init.zeros_(self.value.weight)

        def forward(self, observation):
            self.last = self.body(observation).detach() + self.last
            return self.policy(self.last), self.value(self.last)

    with pytest.raises(jpenv.OptionError, match="keeps state between calls"):
        train(tmp_path / "run", network=Forgetful)
    assert not (tmp_path / "run").exists()


def test_a_compiled_module_runs_compiled_and_loads_plain(tmp_path):
    calls = []

    def backend(graph, examples):
        return lambda *inputs: calls.append(torch.is_grad_enabled()) or graph(*inputs)

    module = Small(mini())
    module(torch.tensor(some_views(mini()).observation).float())
    run = train(tmp_path / "compiled", network=torch.compile(module, backend=backend))
    assert {True, False} == set(calls)
    assert same_weights(run.network, train(tmp_path / "plain", network=module).network)
    assert jpenv_agents.train(resume=run.folder, network=Small, steps=400, progress=False).steps >= 400


@pytest.mark.parametrize(
    ("keys", "algorithm"),
    [
        ({}, "td"),
        ({"minutes": 1, "learning_rate": 0.01, "td_lambda": 0.5}, "td"),
        ({"start_from": "net"}, "td"),
        ({"start_from": "ppo"}, "ppo"),
        ({"network": Small}, "ppo"),
        ({"entropy_weight": 0.1}, "ppo"),
        ({"gamma": 0.9}, "ppo"),
        ({"algorithms": {"ppo": {"epochs": 2}}}, "ppo"),
    ],
)
def test_world_learns_by_td_unless_the_recipe_asks_for_a_policy(keys, algorithm):
    config = read_config("world", keys)
    assert config.algorithm == algorithm
    assert (config.teacher is not None) == (algorithm == "td" and "start_from" not in keys)


def test_parts_reads_the_newest_features_unless_a_record_says_otherwise():
    config = read_config("parts", {})
    assert (config.network, config.observation) == ("scoring", "actions-v1")
    assert read_config({**dict(config), "observation": None}, {}).observation is None
