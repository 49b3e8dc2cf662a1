"""Drawn and edited component sets, and pools from which each deal takes a set."""

import os
import pickle
from collections import Counter
from unittest import mock

import numpy as np
import pytest

import jpenv
import jpenv_agents
from tests.games import each_game, random_play
from tests.lockstep.harness import Table, play

POOL = "random?sets=12&first=3&spread=1"
# Of the seed 3 and of the first unseen set. Stored results name their sets by a seed alone.
FINGERPRINTS = {
    "parts": ("ff92905d97ad41a7", "4c1a826a572fade0"),
    "world": ("1ddaa7bb2751a09c", "58b817e19fcb2115"),
}
# Loading all 1,000 sets takes two minutes.
EVERY = 1 if os.environ.get("JPENV_TEST_ALL_SETS") else 25


def alone(position):
    """The same position in the game of its own set."""
    data = position.to_dict()
    del data["state"]["component_set"]
    return jpenv.Position.from_dict({**data, "options": position.dealt_game.options})


def midgames(game, count=8, moves=25):
    batch = jpenv.batch(game, count)
    batch.reset(0)
    for _ in range(moves):
        batch.advance(batch.random_actions())
    return batch


@each_game
def test_a_seed_gives_the_same_set_for_ever(name):
    drawn = jpenv.game(name, components=jpenv.random_components(name, seed=3))
    unseen = jpenv.game(name, components="unseen?sets=1").start(0).dealt_game
    assert (drawn.components.fingerprint, unseen.components.fingerprint) == FINGERPRINTS[name]
    assert jpenv.random_components(name) != jpenv.random_components(name)


@each_game
def test_the_spread_says_how_far_the_values_stray(name):
    standard = jpenv.game(name).start(0).observe(0, "components").astype(int)
    distances = []
    for spread in (0, 0.2, 0.5, 1):
        batch = midgames(jpenv.game(name, components=f"random?spread={spread}"), 200, moves=0)
        distances.append(np.abs(batch.observe(encoder="components") - standard).mean())
    assert distances[0] == 0 and distances == sorted(set(distances))


@each_game
def test_a_thousand_sets_load_and_finish(name):
    standard = jpenv.game(name)
    pool = jpenv.game(name, components="random?spread=1")
    records = pool.ruleset.data.reshape(1000, -1)
    for seed in range(0, 1000, EVERY):
        # Loading checks that each mission can be won.
        game = jpenv.game(name, components=jpenv.random_components(name, seed, spread=1))
        assert game.ruleset.action_names == standard.ruleset.action_names
        assert np.array_equal(game.ruleset.data, records[seed])
    batch = jpenv.batch(pool, 12_000, autoreset=False)
    batch.restart(0)
    assert len({batch.position(row).record.component_set for row in range(len(batch))}) == 1000
    while not batch.done.all():
        batch.advance(batch.random_actions())


@each_game
def test_the_independent_model_agrees_on_drawn_sets(name):
    for seed in range(0, 100, EVERY):
        players = 2 + seed % 3
        options = {"components": jpenv.random_components(name, seed, spread=1), "players": players}
        options |= {"items": 2} if name == "parts" else {"mission": "medium"}
        assert play(name, seed, Counter(), Table(options, ("heuristic+varied",) * players)).position.done


@each_game
def test_no_training_set_is_an_unseen_one(name):
    def sets_of(pool):
        data = jpenv.game(name, components=pool).ruleset.data
        return {record.tobytes() for record in data.reshape(2000, -1)}

    assert sets_of("random?sets=2000").isdisjoint(sets_of("unseen?sets=2000"))


@each_game
def test_a_game_of_a_pool_goes_as_it_does_with_its_set_alone(name):
    game = jpenv.game(name, components=POOL, reward=jpenv.game(name).ruleset.dense_reward)
    assert len({game.start(seed).dealt_game for seed in range(3)}) > 1
    for seed in range(3):
        position = game.start(seed)
        twin = position.dealt_game.start(seed)
        rng = np.random.default_rng(seed)
        while not position.done and len(position.moves) < 150:
            action = int(rng.choice(position.legal_actions()))
            assert np.array_equal(position.apply(action), twin.apply(action))
            assert position.events == twin.events and position.render() == twin.render()
        assert np.array_equal(position.scores(), twin.scores()) and position.summary() == twin.summary()
        assert position.picture().svg() == twin.picture().svg()


@each_game
def test_every_encoder_shows_each_rows_own_set(name):
    game = jpenv.game(name, components=POOL)
    played = midgames(game)
    loaded = [jpenv.Position.from_dict(played.position(row).to_dict()) for row in range(len(played))]
    batch = jpenv.batch_from(loaded, history=True)
    twins = list(map(alone, loaded))
    for encoder in game.ruleset.encoders():
        space = game.encoder(encoder).space
        assert space == jpenv.game(name, components="unseen").encoder(encoder).space
        assert space.shape == jpenv.game(name).encoder(encoder).space.shape
        for observed, twin in zip(batch.observe(encoder=encoder), twins, strict=True):
            assert np.array_equal(observed, twin.observe(encoder=encoder)) and observed in space
    assert np.array_equal(
        batch.packed_actions().rows, batch.observe(encoder="actions")[batch.action_mask() == 1]
    )


@each_game
def test_the_components_encoder_shows_every_value_that_varies(name):
    ruleset = jpenv.game(name).ruleset
    position = jpenv.game(name).start(0)
    standard = position.observe(0, "components")
    assert np.array_equal(position.observe(0, "flat-v1"), [*position.observe(0, "flat"), *standard])
    columns = []
    for varied in ruleset.variation():
        for index in varied.places.values():
            data = ruleset.data.copy()
            data.view(ruleset.engine.rules_type)[varied.field][(0, *index)] += 1 / varied.scale
            ruleset.update_derived(data)
            data.flags.writeable = False
            observed = np.empty((1, len(standard)), np.int8)
            observe = ruleset.engine.observe_many(position.game.encoder("components").write)
            observe.run(data, position.states, np.zeros(1, np.int64), observed)
            columns.append(np.flatnonzero(observed[0] != standard).item())
    assert len(set(columns)) == len(columns) > 20


@pytest.mark.parametrize(
    ("name", "agent"),
    [
        *(("parts", agent) for agent in ("heuristic", "mcts?simulations=20", "ppo", "expert?simulations=20")),
        *(("world", agent) for agent in ("heuristic", "ppo", "net", "master")),
    ],
)
def test_players_judge_each_position_by_its_own_set(name, agent):
    game = jpenv.game(name, components=POOL)
    batch = midgames(game)
    seeds = np.arange(len(batch))
    player = jpenv_agents.load(agent, game)
    views = batch.views(seed=seeds)
    lenient = {} if agent.startswith(("heuristic", "mcts")) else {"strict": False}
    for row, chosen in enumerate(player.act_batch(views)):
        twin = alone(batch.position(row))
        twins_view = jpenv.batch_from([twin]).views(seed=seeds[row : row + 1])
        twins_player = jpenv_agents.load(agent, twin.game, **lenient)
        assert twins_player.act_batch(twins_view)[0] == chosen
        if agent != "heuristic":
            assert twins_player.predict(twins_view).value[0] == pytest.approx(
                player.predict(views[row : row + 1]).value[0], abs=1e-4
            )


@each_game
def test_positions_replays_and_pickles_keep_their_set(name):
    game = jpenv.game(name, components=POOL)
    *_, position = random_play(game, 1, most=30)
    assert position.record.component_set != 0 and jpenv.game(name, **game.options) == game
    replay = jpenv.Replay.from_dict(jpenv.Replay.of(position).to_dict())
    copies = [jpenv.Position.from_dict(position.to_dict()), pickle.loads(pickle.dumps(position)), replay.end]
    for copy in (*copies, position.view(), position.resample(0)):
        assert copy.dealt_game == position.dealt_game != game
    data = position.to_dict()
    data["state"]["component_set"] = 12
    with pytest.raises(jpenv.PositionError, match=r"component_set: 12 .* from 0 to 11"):
        jpenv.Position.from_dict(data)


@each_game
def test_an_env_takes_a_new_set_for_each_game(name):
    env = jpenv.gym_env(name, components="random", observation="flat-v1")
    size = env.unwrapped.game.encoder("components").space.shape[0]
    seen = {env.reset(seed=seed)[0][-size:].tobytes() for seed in range(10)}
    assert len(seen) == 10


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ("random?set=3", "did you mean 'sets'"),
        ("random?sets=0", "sets: '0' is not valid"),
        ("random?spread=2", "spread"),
        ("random?sets=2&sets=3", "repeated"),
    ],
)
def test_a_bad_pool_is_refused(components, message):
    with pytest.raises(jpenv.ComponentError, match=message):
        jpenv.game("parts", components=components)


def test_what_needs_one_set_says_so():
    with pytest.raises(jpenv.OptionError, match=r"dealt_game\.rules_text"):
        jpenv.game("parts", components="random").rules_text()
    with pytest.raises(jpenv.OptionError, match="name the team"):
        jpenv.game("world", components="random", employees="random")
    with pytest.raises(jpenv.OptionError, match="seed: -1"):
        jpenv.random_components("parts", seed=-1)


def test_a_file_named_like_a_pool_is_still_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "random").write_text(jpenv.game("parts", components="mini").components.model_dump_json())
    assert jpenv.game("parts", components="random").components.name == "mini"


def test_one_value_is_changed_without_a_file():
    changes = {"Dinosaurs.velociraptor.dig": 7, ("buildings", 1, "test", "target"): 5}
    edited = jpenv.game("world", components=jpenv.edit_components("world", changes)).components
    standard = jpenv.game("world").components
    assert (edited.dinosaurs[3].dig.value, edited.dinosaurs[3].dig.source) == (7, "user")
    assert edited.buildings[1].test.value.target == 5 and edited.shown_name == "standard (edited)"
    assert edited.dinosaurs[4:] == standard.dinosaurs[4:] and standard.dinosaurs[3].dig.value == 8


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"skeletons.Raptor.points": 2}, "skeletons.Raptor.points: unknown name 'Raptor'"),
        ({"chisel": 9}, "did you mean 'chisels'"),
        ({"chisels.red": 9}, "12 is one value"),
        ({"plant_points.40": 9}, "give a number below 10"),
        ({"chisels": 1}, "from 3 to 30"),
        ({"plants": 3}, "45 cells for 39 tiles"),
        ({3: 3}, "no path"),
    ],
)
def test_a_bad_edit_is_refused(changes, message):
    with pytest.raises(jpenv.ComponentError, match=message):
        jpenv.edit_components("parts", changes)


def test_editing_a_game_starts_from_its_own_set():
    mini = jpenv.game("parts", components="mini")
    edited = jpenv.game(mini, components=jpenv.edit_components(mini, {"rock_chance": 0.5}))
    assert edited.num_actions == mini.num_actions and edited != mini


def test_a_large_batch_builds_each_sets_rules_once():
    batch = jpenv.batch("parts", 400, components="random", observation="text")
    batch.reset(0)
    with mock.patch("jpenv.core.component_pools.build_ruleset", side_effect=AssertionError("built again")):
        batch.step(batch.random_actions())
