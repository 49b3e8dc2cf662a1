"""The `features` observation."""

import numpy as np
import pytest

import jpenv
from jpenv_agents.players.scripted.world import heuristic
from tests.lockstep.world.changed_sets import CRAMPED, LAVISH

from .cases import OPTIONS
from .teams import position, steps


def fields(game, *names):
    observation = game.observe(encoder="features")
    slices = game.game.encoder("features").slices
    return [observation[slices[name]].tolist() for name in names]


@pytest.mark.parametrize("options", [*OPTIONS, {"components": CRAMPED}, {"components": LAVISH}])
def test_rows_that_copy_from_their_neighbours_are_what_each_would_be_alone(options):
    for step, (batch, _) in enumerate(steps(heuristic.choose, 3, blunders=0.2, **options)):
        if step % 3 or batch.done.all():
            continue
        rows, actions = batch.action_mask().nonzero()
        outcomes = batch.successors(actions, rows, seed=step, max_outcomes=0, samples=4).batch
        encoder = batch.game.encoder("features")
        alone = np.full((len(outcomes), *encoder.shape), 99, np.int8)
        batch.game.engine.observe_many(encoder.write).run(
            batch.game.ruleset.data, outcomes.states, outcomes.seat, alone
        )
        assert np.array_equal(outcomes.observe(0, "features"), alone)
        assert ((encoder.space.low <= alone) & (alone <= encoder.space.high)).all()


def test_ordinary_games_use_every_field_but_two():
    seen = 0
    for batch, _ in steps(heuristic.choose, 40, blunders=0.1, players=4, mission="hard"):
        seen = np.maximum(seen, batch.observe(encoder="features").max(axis=0))
    slices = batch.game.encoder("features").slices
    assert {name for name, where in slices.items() if not seen[where].any()} <= {"timer_due", "dead_end"}


def test_a_dead_end_shows():
    park = {
        "Enclosure E": ["Apatosaurus", "Stegosaurus"],
        "Enclosure F": ["Ankylosaurus", "Sinoceratops"],
        "Enclosure G": ["Gallimimus", "Protoceratops", "Stygimoloch"],
        "Enclosure H": ["Tyrannosaurus Rex", "Carnotaurus", "Baryonyx"],
    }
    assert fields(position({"mission": "hard"}, enclosures=park), "dead_end") == [[0]]
    park["Enclosure A"] = ["Triceratops Baby"]
    assert fields(position({"mission": "hard"}, enclosures=park), "dead_end") == [[1]]


def test_the_tracks_are_in_unary():
    room, missing = fields(position(danger=17, entertainment=4), "danger_room", "missing_entertainment")
    assert room == [20] * 3 + [0] * 17 and missing == [1] * 10 + [0] * 10


def test_research_is_expected_only_if_a_tile_can_arrive_before_it():
    def expected(hammond):
        markers = ["dig site", "laboratory", "trade zone", "main street"]
        game = position(phase="act", markers=markers, hammond=hammond, actor=hammond)
        return [sum(each) / 40 for each in fields(game, "dug", "researched")]

    dug, researched = expected(hammond=0)
    assert 0.5 < researched < dug < 1
    assert expected(hammond=1) == [dug, 0]


def test_enclosures_of_one_size_look_alike():
    game = jpenv.game("world", observation="features")

    def after(action):
        placed = game.start(0)
        placed.apply(action)
        return placed.observe().tolist()

    assert after("place on Enclosure A") == after("place on Enclosure B") != after("place on Enclosure E")
