"""The shipped players: fair, repeatable, and in their order of strength."""

import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv_agents.players.learned import SHIPPED
from tests.games import CASES, each_game, random_play, twin_of

PLAYERS = [
    "random",
    "greedy",
    "heuristic",
    "mcts?simulations=12",
    "ppo?strict=false",
    "expert?simulations=24&strict=false",
    "zero?strict=false",
]
# test_net_and_master.py has Jurassic World's.
TOP_OF_PARTS = [
    ("parts", player)
    for version in ("v0", "v1")
    for player in (f"net-{version}?strict=false", f"master-{version}?simulations=12&strict=false")
]
each_game_and_player = pytest.mark.parametrize(("name", "player"), [*product(CASES, PLAYERS), *TOP_OF_PARTS])


@each_game_and_player
def test_no_player_cheats_and_each_plays_legally_under_every_option(name, player):
    rng = np.random.default_rng(0)
    for options in CASES[name].OPTIONS:
        game = jpenv.game(name, **options)
        if name == "parts" and "components" in options and ("zero" in player or "-v1" in player):
            with pytest.raises(jpenv.OptionError, match="cannot read the observations"):
                jpenv_agents.load(player, game)
            continue
        if name == "parts" and game.players > 4 and player.startswith(("expert", "master")):
            with pytest.raises(jpenv.OptionError, match="values for 4 players"):
                jpenv_agents.load(player, game)
            continue
        agent = jpenv_agents.load(player, game)
        for position in random_play(game, 1, every=13, most=200):
            if not position.done:
                action = agent.act(position.view(seed=7))
                assert action in position.legal_actions()
                assert agent.act(twin_of(position, position.seat, rng).view(seed=7)) == action


@each_game_and_player
def test_a_choice_does_not_depend_on_the_other_views_in_its_batch(name, player):
    game = jpenv.game(name)
    agent = jpenv_agents.load(player, game)
    views = [
        each.view(seed=len(each.moves)) for each in random_play(game, 2, every=9, most=90) if not each.done
    ]
    assert agent.act_batch(views).tolist() == [agent.act(view) for view in views]


@pytest.mark.parametrize(
    ("stronger", "weaker", "games"),
    [
        ("greedy", "random", 100),
        ("heuristic", "greedy", 100),
        ("ppo", "heuristic", 300),
        ("zero", "net", 200),
        ("expert?network=zero&simulations=20", "heuristic", 12),
        ("mcts?simulations=40", "greedy", 12),
        ("expert?simulations=20", "greedy", 12),
    ],
)
def test_the_parts_ladder(stronger, weaker, games):
    first = jpenv_agents.evaluate(jpenv.game("parts"), [stronger, weaker], games=games).agents[0]
    assert first.interval[0] > 0.5


def test_the_world_ladder():
    players = ["random", "heuristic", "ppo", "zero"]
    random, heuristic, ppo, zero = jpenv_agents.evaluate(
        jpenv.game("world", players=4), players, games=60
    ).agents
    assert random.interval[1] < 0.2 and heuristic.interval[0] > 0.5 and ppo.interval[0] > 0.4
    assert zero.interval[0] > 0.5


@each_game
@pytest.mark.parametrize("player", ["mcts", "ppo", "expert"])
def test_preferences_are_shares_of_legal_actions_led_by_the_choice(name, player):
    game = jpenv.game(name)
    agent = jpenv_agents.load(player, game)
    view = game.start(3).view(seed=0)
    shares = agent.preferences(view)
    assert next(iter(shares)) == agent.act(view) and set(shares) <= set(view.legal_actions)
    assert sum(shares.values()) == pytest.approx(1)


@pytest.mark.parametrize("player", ["ppo", "expert"])
@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("parts", {"components": "mini"}, "the components 'standard', not with 'mini'"),
        ("parts", {"items": 1}, "items=0, not with 1"),
        ("parts", {"wilds": "any"}, "wilds='parts', not with 'any'"),
        ("world", {"errata": False}, "errata=True, not with False"),
    ],
)
def test_shipped_weights_refuse_what_they_do_not_fit(player, name, options, message):
    with pytest.raises(jpenv.OptionError, match=f"{message}.*strict=false"):
        jpenv_agents.load(player, jpenv.game(name, **options))


def test_shipped_weights_are_small_and_cover_every_table():
    for players in (2, 3, 4):
        assert (
            "heuristic" not in jpenv_agents.load("ppo", jpenv.game("parts", players=players)).trained_against
        )
    for players in range(2, 7):
        for mission in ("easy", "medium", "hard"):
            assert jpenv_agents.load(
                "ppo", jpenv.game("world", players=players, mission=mission)
            ).trained_against
    files = list(SHIPPED.glob("*.safetensors"))
    assert len(files) == 10
    assert all(file.stat().st_size < 2_000_000 and file.with_suffix(".md").exists() for file in files)


def test_two_players_of_parts_have_a_network_of_their_own():
    two, three, four = (jpenv_agents.load("net", jpenv.game("parts", players=count)) for count in (2, 3, 4))
    assert two.description.options["players"] == [2]
    assert three.description == four.description != two.description


def test_shipped_players_need_no_torch():
    names = ("expert", "master", "zero", "master-v1")
    program = (
        "import sys, jpenv, jpenv_agents; game = jpenv.game('parts'); view = game.start(0).view(seed=0);"
        f"actions = [jpenv_agents.load(name, game).act(view) for name in {names}];"
        "print(actions, 'torch' in sys.modules)"
    )
    game = jpenv.game("parts")
    view = game.start(0).view(seed=0)
    actions = [jpenv_agents.load(name, game).act(view) for name in names]
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"{actions} False\n"
