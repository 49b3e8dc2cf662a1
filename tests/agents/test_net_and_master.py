"""The top of the ladder: `net`, whose values are chances to win, and `master`, which searches on it."""

import subprocess
import sys

import numpy as np
import pytest

import jpenv
import jpenv_agents
from tests.games import CASES, random_play, twin_of

PLAYERS = ["net", "master?simulations=2"]
each_player = pytest.mark.parametrize("player", PLAYERS)
HARD = {"players": 4, "mission": "hard"}


def views_of(game, seed, every):
    return [each.view(seed=len(each.moves)) for each in random_play(game, seed, every) if not each.done]


@each_player
def test_neither_cheats_and_each_plays_legally_under_every_option(player):
    rng = np.random.default_rng(0)
    for options in CASES["world"].OPTIONS:
        game = jpenv.game("world", **options)
        agent = jpenv_agents.load(player, game, strict=False)
        for position in random_play(game, 1, every=7, most=200):
            if not position.done:
                views = [each.view(seed=7) for each in (position, twin_of(position, position.seat, rng))]
                assert (
                    agent.act(views[0]) == agent.act(views[1])
                    and agent.act(views[0]) in views[0].legal_actions
                )
                assert np.array_equal(*agent.action_values(views), equal_nan=True)


@each_player
def test_a_choice_does_not_depend_on_its_batch_and_leads_the_hints(player):
    game = jpenv.game("world", **HARD)
    agent = jpenv_agents.load(player, game)
    views = views_of(game, 2, every=5)
    actions = agent.act_batch(views).tolist()
    assert actions == [agent.act(view) for view in views]
    assert actions == [next(iter(agent.preferences(view))) for view in views]
    chances = agent.action_values(views)
    assert np.array_equal(np.isfinite(chances[:, :, 0]), [view.action_mask for view in views])
    assert actions == np.nanargmax(chances[:, :, 0], axis=1).tolist()
    assert agent.predict(views).value == pytest.approx(np.nanmax(chances, axis=1))


def test_master_beats_net_which_beats_the_script():
    game = jpenv.game("world", **HARD)
    script = jpenv_agents.evaluate(game, ["net", "heuristic"], games=400, luck="net")
    search = jpenv_agents.evaluate(game, [PLAYERS[1], "net"], games=160, luck="net")
    assert script.comparisons[0].adjusted.better == "net"
    assert search.comparisons[0].adjusted.difference > 0.02


def test_nets_value_of_the_first_position_is_its_win_rate_on_every_mission():
    for players in (2, 4, 6):
        for mission in ("easy", "medium", "hard"):
            game = jpenv.game("world", players=players, mission=mission)
            batch = jpenv.batch(game, 64)
            batch.reset(seed=0)
            rated = jpenv_agents.load("net", game).predict(batch.views()).value.mean()
            won = jpenv_agents.evaluate(game, ["net"], games=64, luck="net").agents[0].adjusted.win_rate
            assert rated == pytest.approx(won, abs=0.08)


@each_player
def test_each_helps_a_team_of_others(player):
    game = jpenv.game("world", players=3)
    with_it, alone = (
        jpenv_agents.evaluate(game, [each, "greedy"], games=24, cross_play=True).matrix
        for each in (player, "random")
    )
    assert with_it[1][0].win_rate > alone[1][0].win_rate + 0.2


@pytest.mark.parametrize("player", ["net", "master"])
def test_each_refuses_what_it_was_not_trained_for(player):
    with pytest.raises(jpenv.OptionError, match=f"{player}-v0.*errata=True, not with False.*strict=false"):
        jpenv_agents.load(player, jpenv.game("world", errata=False))


@pytest.mark.parametrize(
    ("name", "message"),
    [("master?simulations=0", "simulations"), ("master?network=ppo", "its values are no chances to win")],
)
def test_master_refuses_bad_options(name, message):
    with pytest.raises(jpenv.OptionError, match=message):
        jpenv_agents.load(name, "world")


def test_they_need_no_torch():
    program = (
        "import sys, jpenv, jpenv_agents; game = jpenv.game('world');"
        "print(jpenv_agents.load('master', game).act(game.start(0).view(seed=0)), 'torch' in sys.modules)"
    )
    game = jpenv.game("world")
    action = jpenv_agents.load("master", game).act(game.start(0).view(seed=0))
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"{action} False\n"
