import copy
import pickle
import subprocess
import sys
from itertools import islice

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts

import jpenv
import jpenv.openspiel
import jpenv_agents

from .cases import both_games, every_count, midgame, positions, short_game

SMALL = {"parts": {"components": "mini", "max_turns": 6}, "world": {"players": 2, "max_rounds": 2}}
HIDDEN = {"parts": {"components": "mini", "players": 3, "items": 2, "hands": "concealed"}, "world": {}}


def load(name, **parameters):
    return pyspiel.load_game(f"jpenv_{name}", parameters)


@every_count
def test_openspiels_own_simulation_test_passes(name, options):
    game = load(name, **options, **{"parts": {"max_turns": 5}, "world": {"max_rounds": 1}}[name])
    assert game.num_players() == options["players"]
    assert game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)


@both_games
def test_a_state_follows_the_engine_to_the_end(name):
    game = load(name, seed=3, **HIDDEN[name])
    state = game.new_initial_state()
    for position in positions(jpenv.game(name, **HIDDEN[name]), seed=3):
        for _, action in position.history[-1:]:
            assert state.action_to_string(action) == position.game.action_name(action)
            state.apply_action(action)
        assert state.legal_actions() == position.legal_actions()
        assert state.current_player() == (pyspiel.PlayerId.TERMINAL if position.done else position.seat)
        assert state.observation_tensor(1) == position.observe(1).tolist()
        assert state.returns() == position.outcome().tolist()
    assert state.is_terminal() and any(state.returns())


@both_games
def test_a_resample_keeps_what_the_seat_knows_and_nothing_else(name):
    game = load(name, **HIDDEN[name])
    sampler = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0)
    for moves in (0, 15, 40):
        state = game.state_of(midgame(game.game, moves=moves))
        for seat in range(game.num_players()):
            twin = state.resample_from_infostate(seat, sampler)
            assert str(twin) != str(state)
            for shown in ("information_state_string", "observation_string", "observation_tensor"):
                assert getattr(twin, shown)(seat) == getattr(state, shown)(seat)
            again = (
                each.resample_from_infostate(seat, lambda: 0.5).position.to_dict() for each in (state, twin)
            )
            assert next(again) == next(again)


@both_games
def test_clones_and_copies_keep_the_game_and_use_up_no_deal(name):
    game = load(name, seed=0)
    plain = load(name, seed=0)
    state = game.new_initial_state()
    assert str(state.clone()) == str(state) == str(plain.new_initial_state())
    state.apply_action(state.legal_actions()[0])
    before = state.position.to_dict()
    for twin in (state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert (twin.position.to_dict(), twin.history()) == (before, state.history())
        twin.apply_action(twin.legal_actions()[0])
    assert state.position.to_dict() == before
    following = [str(each.new_initial_state()) for each in (pickle.loads(pickle.dumps(game)), game, plain)]
    assert len(set(following)) == 1 and following[0] != game.game.start(0).render()


def test_every_option_survives_a_game_string():
    game = pyspiel.load_game("jpenv_world(players=2,employees=Engineer;Mascot,errata=False,mission=hard)")
    expected = jpenv.game("world", players=2, employees=["Engineer", "Mascot"], errata=False, mission="hard")
    assert game.game == pyspiel.load_game(str(game)).game == expected
    assert load("parts", observation="planes").observation_tensor_shape()[:2] == [9, 9]
    with pytest.raises(jpenv.OptionError, match="2 to 4"):
        load("parts", players=7)


@both_games
def test_the_ismcts_bot_and_the_rl_environment_play_it_unchanged(name):
    game = load(name, **SMALL[name])
    rng = np.random.RandomState(0)
    bots = [
        ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2.0, 3, random_state=rng)
        for _ in range(2)
    ]
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(0 if state.is_chance_node() else bots[state.current_player()].step(state))
    assert [action for _, action in state.position.history] == state.history()[8:] != []
    env = rl_environment.Environment(game)
    step = env.reset()
    while not step.last():
        step = env.step([rng.choice(step.observations["legal_actions"][step.current_player()])])
    assert env.get_state.position.done


@both_games
def test_the_bot_enters_an_evaluation_and_its_games_repeat(name):
    game = jpenv.game(name, **SMALL[name])
    agents = ["openspiel-ismcts?simulations=2", "random"]
    first, second = (jpenv_agents.evaluate(game, agents, games=2, seed=0) for _ in range(2))
    assert first.agents[0].games == 2 and not first.agents[0].forfeits
    assert first.replay(0).actions == second.replay(0).actions


def random_play_outcomes(position, guesses=32):
    """By legal action: the mover's mean outcome if all play at random after it."""
    actions = position.legal_actions()
    guessed = jpenv.batch_from([position.resample(position.seat, seed) for seed in range(guesses)])
    batch = guessed.gather(np.tile(np.arange(guesses), len(actions)))
    batch.advance(np.repeat(actions, guesses))
    while not batch.done.all():
        batch.advance(batch.random_actions())
    return dict(zip(actions, batch.outcomes()[:, position.seat].reshape(-1, guesses).mean(1), strict=True))


def test_the_bot_avoids_late_moves_that_lose():
    game = short_game("parts", players=2)
    agent = jpenv_agents.load("openspiel-ismcts", game, simulations=80)
    endgames = (
        late for seed in range(99) for late in [each.copy() for each in positions(game, seed)][-12:-1]
    )
    judged = ((position, random_play_outcomes(position)) for position in endgames)
    decisive = (pair for pair in judged if len(pair[1]) < 6 and np.ptp(list(pair[1].values())) > 1)
    regrets = [
        max(values.values()) - values[agent.act(at.view(seed=0))] for at, values in islice(decisive, 8)
    ]
    assert len(regrets) == 8 and np.mean(regrets) < 0.2


def test_a_bad_option_is_named_and_a_process_that_registered_the_games_ends_cleanly():
    with pytest.raises(jpenv.OptionError, match="simulations.*from 2"):
        jpenv_agents.load("openspiel-ismcts?simulations=1", "parts")
    subprocess.run([sys.executable, "-c", "import jpenv.openspiel"], check=True)


@both_games
@pytest.mark.filterwarnings("error")
def test_the_environments_seed_fixes_the_deals(name):
    def deals(seed):
        env = rl_environment.Environment(load(name), include_full_state=True)
        env.seed(seed)
        return [(env.reset(), str(env.get_state.position.to_dict()))[1] for _ in range(3)]

    assert deals(3) == deals(3)
    assert len({*deals(3), *deals(4)}) == 6


@both_games
def test_with_chance_seed_the_history_decides_the_whole_game(name):
    game = load(name, chance_seed=True, **SMALL[name])
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    state = game.new_initial_state()
    with pytest.raises(jpenv.OptionError, match="not dealt"):
        _ = state.position
    while not state.is_terminal():
        state = pickle.loads(pickle.dumps(state)) if state.is_chance_node() else state
        state.apply_action(state.legal_actions()[-1])
    again = pickle.loads(pickle.dumps(game)).new_initial_state()
    for action in state.history():
        again.apply_action(action)
    assert again.position.to_dict() == state.position.to_dict()
    shown = state.information_state_string(0).partition("after")[2].strip(" []").split()
    assert list(map(int, shown)) == state.history()[8:], "the seed is hidden"


def test_observing_uses_up_no_deal():
    watched, plain = (load("parts", seed=0, observation="planes") for _ in range(2))
    state = watched.new_initial_state()
    assert len(state.observation_tensor()) == watched.observation_tensor_size()
    assert state.observation_tensor(1) == pyspiel.State.observation_tensor(plain.state_of(state.position), 1)
    expected = load("parts", seed=0)
    deals = [str(expected.new_initial_state()) for _ in range(2)]
    assert [str(state), str(watched.new_initial_state())] == deals


def test_a_tensor_that_the_game_lacks_is_refused():
    game = load("world", seed=0)
    state = game.new_initial_state()
    for ask in (state.information_state_tensor, game.information_state_tensor_size):
        with pytest.raises(pyspiel.SpielError, match="use observation_tensor"):
            ask()
    with pytest.raises(pyspiel.SpielError, match="player 9"):
        state.observation_tensor(9)
    text = load("world", observation="text")
    assert not text.get_type().provides_observation_tensor
    with pytest.raises(pyspiel.SpielError, match="use observation_string"):
        text.new_initial_state().observation_tensor(0)


@both_games
@pytest.mark.parametrize("seeding", [{"seed": 0}, {"chance_seed": True}])
def test_a_playthrough_reaches_the_end_and_repeats(name, seeding):
    string = str(load(name, **SMALL[name], **seeding))
    record = generate_playthrough.playthrough(string, None, seed=0)
    actions = [int(line.split()[1]) for line in record.splitlines() if line.startswith("action: ")]
    assert "IsTerminal() = True" in record
    assert generate_playthrough.playthrough(string, actions) == record
