import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import jpenv
from jpenv import OptionError
from jpenv_agents import evaluate

from .helpers import games_of, mini, player
from .players import Fickle, Steady


def test_each_deal_is_played_from_every_seat_and_games_round_up():
    result = evaluate(mini(players=3), ["greedy", "random"], games=10)
    records = list(result.records())
    assert [each.deal for each in records] == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert [each.agents.index("greedy") for each in records] == [0, 1, 2] * 4
    assert all(each.agents.count("random") == 2 for each in records)
    assert [(each.games, round(each.fair_share, 3)) for each in result.agents] == [(12, 0.333), (12, 0.667)]
    starts = [result.replay(number).start.to_dict() for number in range(4)]
    assert starts[0] == starts[1] == starts[2] != starts[3]


def test_win_rates_are_what_replaying_the_games_gives_with_shared_wins_as_shares():
    result = evaluate(mini(), ["random", "random"], games=120)
    won = Counter()
    shared = 0
    turns = []
    for record in result.records():
        end = result.replay(record.number).end
        assert end.terminated and end.scores().tolist() == record.scores
        winners = [
            name
            for name, score in zip(record.agents, record.scores, strict=True)
            if score == max(record.scores)
        ]
        won.update({name: 1 / len(winners) for name in winners})
        shared += len(winners) > 1
        turns.append(end.summary()["turns"])
    assert shared
    assert {each.name: each.win_rate for each in result.agents} == pytest.approx(
        {name: wins / 120 for name, wins in won.items()}
    )
    assert [each.name for each in result.agents] == ["random", "random#2"]
    assert result.agents[0].figures == pytest.approx({"turns": np.mean(turns)})


@pytest.mark.parametrize("players", [2, 3])
def test_an_agent_against_itself_comes_out_even(players):
    result = evaluate(mini(players=players), ["greedy", "greedy"], games=1500)
    low, high = result.agents[0].interval
    assert low < 1 / players < high < low + 0.06
    assert result.comparisons[0].better is None
    assert "cannot be told apart" in str(result)
    assert result.agents[0].rating_interval[0] < 0 < result.agents[0].rating_interval[1]


def test_the_seed_fixes_the_games_and_no_env_reaches_their_deals():
    first, again, other = (evaluate("parts", ["random", "greedy"], 4, seed) for seed in (0, 0, 1))
    assert games_of(first) == games_of(again) != games_of(other)
    assert first.replay(0).start.to_dict() != jpenv.game("parts").start(0).to_dict()


def test_a_truncated_game_is_shared_by_rivals_and_lost_by_a_team():
    rivals = evaluate(jpenv.game("parts", players=4, max_turns=2), ["greedy", "random"], games=8)
    assert [(each.win_rate, each.truncated) for each in rivals.agents] == [(0.25, 8), (0.75, 8)]
    team = evaluate(jpenv.game("world", max_rounds=1), ["greedy"], games=5)
    assert (team.agents[0].win_rate, team.agents[0].truncated) == (0, 5)
    assert "Truncated" in str(team)


def test_teams_play_the_same_deals_and_lost_games_say_what_they_lacked():
    result = evaluate("world", ["greedy", "random"], games=30)
    greedy, hopeless = result.agents
    ends = [result.replay(number).end for number in range(30)]
    lost = [end.summary() for end in ends if end.outcome()[0] <= 0]
    assert 0 < len(lost) < 30 and greedy.win_rate == pytest.approx(1 - len(lost) / 30)
    assert greedy.figures_when_lost == pytest.approx(
        {key: np.mean([each[key] for each in lost]) for key in lost[0]}
    )
    assert hopeless.figures_when_lost["missing dinosaurs"] > greedy.figures_when_lost["missing dinosaurs"]
    assert result.replay(3).start.to_dict() == result.replay(33).start.to_dict()
    assert result.comparisons[0].difference == pytest.approx(greedy.win_rate - hopeless.win_rate)


def test_cross_play_seats_each_agent_among_each_other_one():
    result = evaluate(jpenv.game("world", players=3), ["greedy", "random"], games=59, cross_play=True)
    guests = [each for each in result.records() if each.agents.count("random") == 1]
    assert Counter(each.agents.index("random") for each in guests) == {0: 20, 1: 20, 2: 20}
    assert result.matrix[1][0].win_rate == pytest.approx(np.mean([each.wins[0] for each in guests]))
    assert result.matrix[0][0].win_rate == result.agents[0].win_rate > result.matrix[0][1].win_rate
    for agent, row in zip(result.agents, result.matrix, strict=True):
        assert agent.with_others.win_rate == pytest.approx(np.mean([rate.win_rate for rate in row]))
    pairs = evaluate(jpenv.game("world", players=2), ["greedy", "random"], games=4, cross_play=True)
    assert pairs.games == 12 and pairs.matrix[0][1] == pairs.matrix[1][0]


@pytest.mark.parametrize(("players", "agents", "tables"), [(2, 4, 6), (3, 3, 1), (3, 4, 4), (4, 3, 6)])
def test_a_tournament_seats_everyone_equally_often_everywhere(players, agents, tables):
    game = jpenv.game("parts", players=players)
    result = evaluate(game, ["random"] * (agents - 1) + ["greedy"], games=12)
    assert result.games == 12 * tables
    seatings = Counter(pair for each in result.records() for pair in enumerate(each.agents))
    assert len(seatings) == players * agents and len(set(seatings.values())) == 1
    follows = Counter(tuple(each.agents[:2]) for each in result.records() if len(set(each.agents[:2])) == 2)
    assert len(follows) == agents * (agents - 1) and len(set(follows.values())) == 1
    *others, greedy = result.agents
    assert greedy.rating == 0 and all(each.rating < -100 for each in others)
    assert all(rate.win_rate > 0.8 for rate in result.matrix[-1][:-1])
    assert sum(rate.win_rate for rate in result.seats) == pytest.approx(1)


def test_the_anchor_can_be_chosen():
    result = evaluate(mini(), {"a": "greedy", "b": "random"}, games=60, anchor="b")
    assert result.agents[0].rating > result.agents[1].rating == 0


def test_forced_moves_are_told_apart_from_choices():
    class Counting(Steady):
        asked = Counter()

        def act(self, view):
            self.asked[len(view.legal_actions) > 1] += 1
            return super().act(view)

    timing = evaluate(mini(), [Counting(), "random"], games=6).timing[0]
    assert (timing.choices, timing.decisions) == (Counting.asked[True], Counting.asked.total())
    assert timing.seconds_per_choice > timing.seconds_per_decision > 0


def test_a_stateful_agent_has_an_instance_for_each_seat_and_game():
    class Remembering:
        def reset(self, view):
            self.seat = view.seat
            self.played = []

        def act(self, view):
            assert [move.action for move in view.history if move.seat == self.seat] == self.played
            self.played.append(view.legal_actions[-1])
            return self.played[-1]

    assert not evaluate(mini(players=3, max_turns=9), ["random", Remembering], games=6).forfeits


def test_batched_agents_get_batches_and_the_global_generators_are_put_back():
    sizes = []

    class Measuring(Fickle):
        def act_batch(self, views):
            sizes.append(len(views))
            return super().act_batch(views)

    before = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
    result = evaluate(mini(), [Measuring(), "random"], games=400)
    assert max(sizes) >= 20 and not result.forfeits
    assert before == (random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2])
    assert result.agents[0].trained_against == ("greedy-v0", "self")
    assert "Measuring trained against: greedy-v0, self" in str(result)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"agents": []}, "at least one"),
        ({"agents": ["greedy"]}, "at least two"),
        ({"agents": ["gredy", "random"]}, "did you mean 'greedy'"),
        ({"agents": ["greedy?depth=2", "random"]}, "unknown option 'depth'"),
        ({"agents": [player("Nobody"), "random"]}, "unknown name 'Nobody'"),
        ({"agents": [3, "random"]}, "no agent"),
        ({"games": 0}, "games: 0 is not valid"),
        ({"seed": -1}, "seed: -1 is not valid"),
        ({"seed": None}, "seed: None is not valid"),
        ({"workers": 0}, "0 is not valid"),
        ({"worker": 2}, "did you mean 'workers'"),
        ({"time_limit": 0}, "time_limit"),
        ({"anchor": "ppo"}, "valid: greedy, random"),
        ({"cross_play": True}, "not cooperative"),
        ({"resume": True}, "journal"),
        ({"ray": "local"}, "HOST:PORT"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, message):
    with pytest.raises(OptionError, match=message):
        evaluate(mini(), **{"agents": ["greedy", "random"], "games": 2, **arguments})


def test_importing_the_command_loads_nothing_heavy():
    code = "import sys, jpenv_agents.cli.evaluate; print({'torch', 'ray', 'scipy.stats'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
