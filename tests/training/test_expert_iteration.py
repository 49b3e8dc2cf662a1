"""Expert iteration: its search, its targets, and what it gets from the shared trainer."""

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.networks.base import WithChances
from jpenv_agents.players.search.evaluators import NetworkEvaluator
from jpenv_agents.players.search.mcts import GumbelSettings, gumbel_search, halving_schedule
from jpenv_agents.training.rollouts.searches import Examples, Job, SelfPlaySettings, play_job
from tests.games import random_play, twin_of

from .helpers import Small, command, ctrl_c_when, mini, same_weights, some_views

TINY = {
    "game": "parts",
    "options": {"components": "mini"},
    "algorithm": "expert-iteration",
    "steps": 600,
    "envs": 8,
    "simulations": 4,
    "batch_size": 32,
    "eval_opponents": [],
}
SEARCH = GumbelSettings(simulations=16, candidates=8, value_scale=8, c_puct=0.3)


def train(out, **changes):
    return jpenv_agents.train(TINY, out=out, progress=False, **changes)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    keys = {"steps": 40_000, "envs": 48, "simulations": 8, "batch_size": 128, "width": 64}
    return train(tmp_path_factory.mktemp("run"), **keys)


def searched(run, positions, seed=0):
    game = positions[0].game
    evaluator = NetworkEvaluator(WithChances(run.network))
    roots = jpenv.Views.gather([each.view(seed=seed) for each in positions]).states
    evaluation = evaluator(game, roots)
    noise = np.random.default_rng(seed).gumbel(size=evaluation[0].shape)
    return gumbel_search(game, roots, evaluation, evaluator, SEARCH, noise)


def choices(game, seeds):
    return [
        each.copy() for seed in seeds for each in random_play(game, seed) if len(each.legal_actions()) > 1
    ]


@pytest.mark.parametrize(("simulations", "candidates"), [(2, 8), (4, 4), (16, 8), (50, 16), (200, 5)])
def test_sequential_halving_keeps_to_its_budget(simulations, candidates):
    schedule = halving_schedule(simulations, candidates)
    spent = sum(actions * visits for actions, visits in schedule)
    assert simulations - candidates < spent <= simulations and schedule[0][0] == min(simulations, candidates)


def test_it_learns_to_beat_greedy_and_its_values_are_chances(run):
    result = jpenv_agents.evaluate(mini(), [run, "greedy"], games=200, luck=run)
    assert result.agents[0].interval[0] > 0.5
    values = jpenv_agents.load(run, mini()).predict(some_views(mini(), 16)).value
    assert values.sum(axis=1) == pytest.approx(1) and values.min() > 0


def test_the_improved_policy_is_over_distinct_legal_actions_and_master_beats_its_network(run):
    positions = choices(mini(), range(2))
    found = searched(run, positions)
    for position, actions, policy, chosen in zip(positions, *found[:3], strict=True):
        tried = actions[policy > 0].tolist()
        assert (
            len(set(tried)) == len(tried) and chosen in tried and set(tried) <= set(position.legal_actions())
        )
    assert found.policy.sum(axis=1) == pytest.approx(1)
    result = jpenv_agents.evaluate(mini(), [f"master?network={run}&simulations=60", run], games=80)
    assert result.comparisons[0].difference > 0.1


def test_the_search_sees_nothing_that_the_mover_cannot_know(run):
    positions = choices(mini(hands="concealed", items=1), range(2))
    rng = np.random.default_rng(0)
    twins = [twin_of(each, each.seat, rng) for each in positions]
    assert all(map(np.array_equal, searched(run, positions), searched(run, twins)))


def test_with_whole_returns_each_example_has_its_own_movers_result(run):
    settings = SelfPlaySettings(SEARCH, 1, td_lambda=1, margin_weight=0, margin_scale=5, symmetries=False)
    job = Job(run.network.weights, settings, variant=0, games=30, seed=0)
    examples = Examples.join(play_job([mini()], run.network, job).examples)
    assert set(examples.values.ravel()) <= {0, 0.5, 1} and (examples.values.sum(axis=1) == 1).all()
    lead = examples.inputs["summaries"][:, mini().encoder("actions-v1").slices["lead"].start]
    assert examples.values[lead > 12, 0].mean() > 0.7 > 0.3 > examples.values[lead < -12, 0].mean()


def test_a_seed_repeats_a_run_on_threads_and_in_workers(tmp_path):
    keys = {"variants": {"players": [2, 3]}}
    one = train(tmp_path / "one", threads=1, **keys)
    assert one.updates > 1
    assert same_weights(one.network, train(tmp_path / "two", threads=2, **keys).network)
    assert same_weights(one.network, train(tmp_path / "workers", workers=2, **keys).network)


def test_it_resumes(tmp_path, monkeypatch):
    with ctrl_c_when(monkeypatch, lambda run: run.updates == 2), pytest.raises(KeyboardInterrupt):
        train(tmp_path, steps=1500)
    run = jpenv_agents.train(resume=tmp_path, workers=1, progress=False)
    assert run.config.workers == 1 and run.steps >= 1500 and run.updates > 3 and run.optimiser


def test_a_users_network_learns_with_symmetries_and_keeps_its_chances_as_onnx(tmp_path):
    run = train(tmp_path / "run", network=Small, symmetries=True)
    views = some_views(mini(), 4)
    value = jpenv_agents.load(run, mini()).predict(views).value
    exported = jpenv_agents.load(jpenv_agents.export(run, mini(), tmp_path / "agent.onnx"), mini())
    assert value.sum(axis=1) == pytest.approx(1) and exported.predict(views).value == pytest.approx(
        value, abs=1e-4
    )


def test_the_command_line_trains_a_team_too(tmp_path):
    command(
        "train",
        "world",
        "--algorithm",
        "expert-iteration",
        "--steps",
        300,
        "--set",
        "envs=4",
        "--set",
        "eval_games=1",
        "--out",
        tmp_path,
    )
    value = jpenv_agents.load(tmp_path, "world").predict(some_views(jpenv.game("world"), 2)).value
    assert ((value > 0) & (value < 1)).all()


@pytest.mark.parametrize("keys", [{"opponents": ["greedy"]}, {"teacher": "greedy"}, {"dense_weight": 1}])
def test_what_it_cannot_use_is_refused(tmp_path, keys):
    with pytest.raises(jpenv.OptionError, match=next(iter(keys))):
        train(tmp_path / "run", **keys)


def test_a_window_that_cannot_fit_in_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(Examples, "nbytes", 2**40)
    with pytest.raises(jpenv.OptionError, match="window: the games of 1,000 updates"):
        train(tmp_path / "run", window=1000)
