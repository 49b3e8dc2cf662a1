"""`greedy` and `heuristic`. In the pinned set, seats 0 to 3 excel at the timer's first four abilities."""

import numpy as np
import pytest

import jpenv_agents
from jpenv.core.states import redrawn
from jpenv.world.terms import Verb
from jpenv_agents.players.scripted.world import greedy, heuristic
from tests.lockstep.world.changed_sets import CRAMPED, LAVISH, pinned

from .cases import OPTIONS
from .teams import choices, played, position, steps, win_rate

PLAYERS = pytest.mark.parametrize("choose", [greedy.choose, heuristic.choose], ids=["greedy", "heuristic"])
ODD_SETS = [{"players": 2, "components": CRAMPED}, {"players": 6, "components": LAVISH, "mission": "hard"}]


def move(name, game):
    return game.game.action_name(jpenv_agents.load(name, game.game).act(game.view(seed=0)))


def markers(game):
    while game.to_dict()["state"]["phase"] == "place":
        game.apply(move("heuristic", game))
    return game.to_dict()["state"]["markers"]


@PLAYERS
@pytest.mark.parametrize("options", OPTIONS + ODD_SETS)
def test_a_player_finds_a_legal_action_after_any_blunder(choose, options):
    for batch, _ in steps(choose, 24, blunders=0.3, **options):
        live = ~batch.done
        assert batch.action_mask()[live, choices(choose, batch.game, batch.states)[live]].all()


@PLAYERS
def test_a_player_chooses_the_same_when_not_compiled(choose):
    for batch, _ in steps(choose, 1, blunders=0.1, players=3, max_rounds=8):
        compiled = choices(choose, batch.game, batch.states)
        assert choose(batch.game.ruleset.rules, batch.position(0).record) == compiled[0]


def test_the_heuristic_uses_neither_the_generator_nor_the_unseen_order():
    for batch, actions in steps(heuristic.choose, 32, mission="medium"):
        twins = redrawn(batch.game, batch.states, batch.seat, np.arange(32))
        assert (choices(heuristic.choose, batch.game, twins) == actions).all()


def test_greedy_does_not_use_the_unseen_order():
    for batch, actions in steps(greedy.choose, 32):
        twins = redrawn(batch.game, batch.states, batch.seat, np.arange(32))
        fields = batch.game.engine.state_type
        twins.view(fields)["rng"] = batch.states.view(fields)["rng"]
        assert (choices(greedy.choose, batch.game, twins) == actions).all()


@pytest.mark.parametrize(
    ("mission", "low", "high"), [("easy", 0.7, 0.9), ("medium", 0.4, 0.7), ("hard", 0.15, 0.45)]
)
def test_four_heuristic_players_win_as_often_as_the_components_were_tuned_for(mission, low, high):
    assert low < win_rate(heuristic.choose, 1000, mission=mission) < high


def test_greedy_wins_some_games_but_fewer_than_the_heuristic():
    assert 0 < win_rate(greedy.choose, 300) < 0.7


@pytest.mark.parametrize("options", [{"players": 3}, {"players": 6}, {"players": 4, "errata": False}])
def test_given_time_the_heuristic_completes_the_hard_mission(options):
    """So it neither stalls nor builds itself into a dead end."""
    roomy = pinned()
    roomy["tracks"]["danger_limit"] = 100
    assert (played(heuristic.choose, 100, mission="hard", components=roomy, **options).outcomes() > 0).all()


def test_greedy_takes_the_likeliest_needed_tile():
    site = ["Tyrannosaurus Rex", "Carnotaurus", "Baryonyx", "Apatosaurus", "Stegosaurus", "Sinoceratops"]
    game = position(
        phase="act", markers=["dig site", None, None, None], dig_site=site, top_row=["Ankylosaurus"]
    )
    assert move("greedy", game) == "dig Baryonyx"


def test_the_heuristic_divides_the_work_by_ability():
    """Each job goes to its specialist far more often than the quarter that chance would give."""
    taken = np.zeros((len(Verb), 4))
    for batch, actions in steps(heuristic.choose, 50, components=pinned(), mission="medium"):
        live = ~batch.done
        np.add.at(taken, (batch.game.ruleset.rules.verb[actions[live]], batch.seat[live]), 1)
    for seat, verb in enumerate((Verb.DIG, Verb.RESEARCH, Verb.PEN)):
        assert taken[verb, seat] > 0.5 * taken[verb].sum(), verb


@pytest.mark.parametrize(
    ("round_number", "action"),
    [(1, "keep hammond"), (2, "give hammond +1"), (3, "give hammond +2"), (4, "give hammond +3")],
)
def test_the_heuristic_passes_the_hammond_marker_for_the_coming_test(round_number, action):
    placed = ["dig site", "dig site", "main street", "main street"]
    assert move("heuristic", position(phase="hammond", round=round_number, markers=placed)) == action


def test_with_no_test_to_come_the_heuristic_lets_the_digger_act_before_the_researcher():
    options = {"players": 2, "employees": ["Researcher", "Director"]}
    game = position(options, phase="hammond", round=6, markers=["laboratory", "dig site"])
    assert move("heuristic", game) == "give hammond +1"


def test_the_heuristic_sends_the_ranger_to_recage_and_the_engineer_to_neutralise():
    rex = ["Tyrannosaurus Rex"]
    placed = markers(position(enclosures={"Enclosure A": rex}, escaped=rex, continuous="Power Cut"))
    assert placed[2:] == ["Enclosure A", "danger card"]


def test_the_heuristic_digs_for_the_medal_that_is_missing():
    park = {"Enclosure G": ["Gallimimus", "Protoceratops", "Stygimoloch"], "Enclosure A": ["Carnotaurus"]}
    park |= {"Enclosure B": ["Apatosaurus"], "Enclosure C": ["Raptor Baby"]}
    site = ["Compsognathus", "Dilophosaurus", "Velociraptor", "Triceratops Baby", "Stegosaurus", "Baryonyx"]
    game = position(phase="act", markers=["dig site", None, None, None], enclosures=park, dig_site=site)
    assert move("heuristic", game) == "dig Velociraptor"


@pytest.mark.parametrize(("holder", "receiver", "answer"), [(0, 2, "accept"), (2, 0, "refuse")])
def test_the_heuristic_agrees_only_to_a_trade_that_helps_the_team(holder, receiver, answer):
    game = position(
        {"employees": ["Researcher", "Director", "Park Ranger", "Mascot"]},
        phase="consent",
        markers=["trade zone" if seat == receiver else None for seat in range(4)],
        developments=[["Tranquilliser Kit"] if seat == holder else [] for seat in range(4)],
        asked="Tranquilliser Kit",
    )
    assert move("heuristic", game) == answer
