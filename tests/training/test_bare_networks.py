"""The networks on `rows`, bfloat16, and the reward that they learn Jurassic World from."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import jpenv
import jpenv_agents
from jpenv_agents.networks.base import ModuleSpec
from jpenv_agents.networks.slab import SLOTS, Exchange, SlabNet
from jpenv_agents.networks.torch_free import TorchFreeNetwork
from jpenv_agents.networks.torch_network import TorchNetwork
from jpenv_agents.players.search.evaluators import NetworkEvaluator
from jpenv_agents.training import policies

from .helpers import TINY, Small, mini, same_weights, some_views, train


def zero_run(name, out):
    keys = {key: value for key, value in TINY.items() if key != "game"}
    return jpenv_agents.train(f"{name}-zero", out=out, progress=False, **keys)


def later_states(game):
    batch = jpenv.batch(game, 12)
    batch.reset(3)
    for _ in range(25):
        batch.advance(batch.random_actions())
    return batch.states


@pytest.mark.parametrize("name", ["parts", "world"])
def test_the_recipe_trains_an_agent_that_loads_without_code(name, tmp_path):
    run = zero_run(name, tmp_path)
    game = jpenv.game(name, components="mini")
    assert not same_weights(run.pool[-1], run.network)
    agent = jpenv_agents.load(tmp_path, game)
    assert agent.trained_against == ("itself",)
    together = agent.network.predict(game, later_states(game))
    alone = agent.network.predict(game, later_states(game)[5:6])
    assert np.allclose(together.probs[5], alone.probs, atol=1e-5)
    assert np.allclose(together.values[5], alone.values, atol=1e-5)


def test_a_network_is_refused_for_the_other_game(tmp_path):
    with pytest.raises(jpenv.OptionError, match="park is made for world"):
        train(tmp_path, network="park")


def test_the_slab_network_plays_a_turned_slab_the_same_and_a_mirrored_one_not():
    game = mini()
    network = TorchNetwork.build(ModuleSpec("slab"), game)

    def logits(states):
        return network.call(
            {name: torch.tensor(each) for name, each in network.inputs.encode(game, states).items()}
        )[0]

    states = later_states(game)
    agreeing = []
    for symmetry in game.ruleset.symmetries:
        images, actions = symmetry(states)
        agreeing.append(
            torch.allclose(logits(images).gather(1, torch.tensor(actions)), logits(states), atol=1e-5)
        )
    assert agreeing == [True] * 5 + [False] * 6


def test_the_exchange_has_the_right_gradient():
    present = torch.rand(2, 19, generator=torch.Generator().manual_seed(0)) < 0.7
    _, _, partners = SlabNet(mini()).link(present)
    assert (partners != torch.arange(len(partners))).any()
    units = torch.ones(len(partners) // SLOTS, SLOTS, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(lambda each: Exchange.apply(each, partners), units)


@pytest.mark.parametrize(("asked", "fast"), [(True, True), (True, False), (False, True)])
def test_bfloat16_is_used_only_where_it_is_asked_for_and_fast(asked, fast, tmp_path, monkeypatch):
    seen = set()

    class Watched(Small):
        def forward(self, observation):
            logits, values = super().forward(observation)
            seen.add(logits.dtype)
            return logits, values

    monkeypatch.setattr(policies, "FAST_BFLOAT16", fast)
    run = train(tmp_path, network=Watched, bfloat16=asked)
    assert (torch.bfloat16 in seen) == (asked and fast)
    assert 192 <= run.steps <= 192 + 8
    seen.clear()
    jpenv_agents.load(run, mini()).predict(some_views(mini()))
    assert seen == {torch.float32}


def test_a_search_counts_the_reward_that_the_network_learned(tmp_path):
    game = jpenv.game("world", components="mini", reward="milestones")
    agent = jpenv_agents.load(zero_run("world", tmp_path), jpenv.game(game, reward="outcome"))
    evaluator = NetworkEvaluator(agent.network, agent.reward)
    position = game.start(0)
    before = evaluator.return_so_far(game, position.states)
    rng = np.random.default_rng(0)
    paid = 0
    while not position.done:
        paid += np.array(position.apply(rng.choice(position.legal_actions())))
    assert np.allclose(evaluator.return_so_far(game, position.states) - before, paid)


def test_an_unknown_dense_reward_is_refused(tmp_path):
    with pytest.raises(jpenv.OptionError, match="dense_reward 'milestones'.*score"):
        train(tmp_path, dense_reward="milestones")


@pytest.mark.parametrize("player", ["heuristic", "greedy"])
def test_milestones_are_progress_with_early_steps_and_without_the_fall_of_a_loss(player):
    game = jpenv.game("world", reward="milestones")
    at = game.encoder("flat").slices
    rows = game.encoder("rows")
    agent = jpenv_agents.load(player, game)
    position, twin = game.start(1), jpenv.game(game, reward="progress").start(1)
    bonus = most = 0
    while not position.done:
        action = agent.act(position.view(seed=0))
        extra = position.apply(action)[0] - twin.apply(action)[0]
        flat = position.observe(0)
        earlier, bonus = bonus, flat[at["buildings"]] @ (0.02 + 0.04 * flat[at["building_conditions"]])
        dinosaurs = rows.split(position.observe(0, "rows")[None])["dinosaurs"][0]
        medals = dinosaurs[:, rows.tables["dinosaurs"].slices["medal"]]
        top, bottom = (flat[at[row]] @ medals for row in ("top_row", "bottom_row"))
        # The easy mission asks for two bronze and two silver tiles.
        asked = np.array([2, 2, 0])
        missing = flat[at["missing_medals"]]
        bonus += 0.06 * sum((asked - (missing - more).clip(0)).sum() for more in (0, top, top + bottom))
        penned = flat[at["enclosures"]].reshape(8, -1).sum(axis=1)
        bonus += 0.08 * (penned - 1).clip(0).sum()
        most = max(most, bonus)
        if position.summary()["danger"] < 20:
            assert extra == pytest.approx(bonus - earlier, abs=1e-6)
        else:
            assert extra > 0.25
    assert most > 0
    assert penned.max() > 1


@pytest.mark.parametrize(
    ("module", "options"),
    [("slab", {"players": 3}), ("slab", {"items": 2, "hands": "concealed"}), ("park", {"players": 5})],
)
def test_the_torch_free_form_gives_the_modules_output_in_any_batch(module, options):
    game = jpenv.game("world" if module == "park" else "parts", **options)
    network = TorchNetwork.build(ModuleSpec(module), game)
    rng = np.random.default_rng(0)
    # Biases start at zero, and logits near it.
    network = network.with_weights(
        {
            name: each + rng.normal(0, 0.03, each.shape).astype(np.float32)
            for name, each in network.weights.items()
        }
    )
    twin = TorchFreeNetwork(module, network.weights, game.players, None)
    position = game.start(0)
    states = [position.states.copy()]
    while not position.done:
        position.apply(rng.choice(position.legal_actions()))
        states.append(position.states.copy())
    states = np.concatenate(states)

    found = twin.predict(game, states)
    for mine, expected in zip(found, network.predict(game, states), strict=True):
        assert np.allclose(mine, expected, atol=1e-4)
    for row in (7, len(states) - 2, len(states) - 1):
        for alone, together in zip(twin.predict(game, states[[row]]), found, strict=True):
            assert np.array_equal(alone[0], together[row])


def test_bfloat16_is_refused_where_it_would_do_nothing(tmp_path):
    with pytest.raises(jpenv.OptionError, match="bfloat16: the network value"):
        train(tmp_path, algorithm="td", bfloat16=True)


@pytest.mark.parametrize(("name", "module"), [("parts", "slab"), ("world", "park")])
def test_a_module_is_the_whole_policy_of_maskable_ppo(name, module, tmp_path):
    game = jpenv.game(name, components="mini", observation="rows")
    policy = jpenv_agents.sb3_policy(game, module, width=32)
    model = MaskablePPO(policy, jpenv.sb3_env(game, 4), n_steps=16, n_epochs=1, seed=0)
    inner = model.policy.features_extractor.module
    before = inner.table_logits.weight.clone()
    model.learn(64).save(tmp_path / "model.zip")
    assert before.shape[1] == 32
    assert not torch.equal(before, inner.table_logits.weight)

    views = some_views(game)
    expected = TorchNetwork(inner, ModuleSpec(module), game).predict(game, views.states)
    found = jpenv_agents.load(tmp_path / "model.zip", game, allow_pickle=True).predict(views)
    assert np.allclose(found.policy, expected.probs, atol=1e-6)
    assert np.allclose(found.value[np.arange(len(views)), views.seats], expected.values[:, 0], atol=1e-6)


def test_an_sb3_policy_is_refused_an_env_that_lacks_its_input():
    game = jpenv.game(mini(), observation="flat")
    with pytest.raises(jpenv.OptionError, match="reads rows-v0"):
        MaskablePPO(jpenv_agents.sb3_policy(game, "slab"), jpenv.sb3_env(game, 2))
