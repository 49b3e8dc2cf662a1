"""`jpenv.jax` against the batch, and against Pgx's conventions."""

import pickle
from functools import cache, partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from pgx.experimental import auto_reset

import jpenv
import jpenv.jax
import jpenv_agents
from jpenv.adapters.jax_host import Host
from jpenv.core import registry
from jpenv.core.encoders import CompiledEncoder
from jpenv.core.ruleset import dense_rewards
from tests.games import CASES, each_game, each_setting, twin_of

KEY = jax.random.key(0)
make = cache(jpenv.jax.make)


def keys(*shape, seed=0):
    return jax.random.split(jax.random.key(seed), shape)


def row(states, index):
    return jax.tree.map(lambda each: each[index], states)


def positions(env, states):
    states = jax.device_get(states)
    return [env.position(row(states, index)) for index in range(len(states.terminated))]


def assert_same(first, second):
    jax.tree.map(np.testing.assert_array_equal, first, second)


def at_random(state, key):
    return jax.random.categorical(key, jnp.where(state.legal_action_mask, 0, -jnp.inf))


@partial(jax.jit, static_argnums=(0, 2))
def played(env, key, steps):
    def play(state, key):
        return env.step(state, at_random(state, key)), None

    return jax.lax.scan(play, env.init(key), jax.random.split(key, steps))[0]


def refused(message):
    """An error on the host comes out as one of JAX's own."""
    return pytest.raises((ValueError, jax.errors.JaxRuntimeError), match=message)


def compare_with_the_batch(env, games, most=10_000):
    state = jax.vmap(env.init)(keys(games))
    batch = jpenv.batch_from(positions(env, state), seed=1)
    step = jax.jit(jax.vmap(env.step))
    expected = batch.current()
    terminated = truncated = np.zeros(games, bool)
    for _ in range(most):
        terminated = terminated | expected.terminated
        truncated = truncated | expected.truncated
        assert np.array_equal(state.observation, expected.observation)
        assert np.array_equal(state.legal_action_mask, expected.action_mask | batch.done[:, None])
        assert np.array_equal(state.rewards, expected.reward.astype(np.float32))
        assert np.array_equal(state.current_player, expected.seat)
        assert np.array_equal(state.terminated, terminated) and np.array_equal(state.truncated, truncated)
        if batch.done.all():
            break
        actions = batch.random_actions()
        expected = batch.step(actions)
        state = step(state, actions)
    assert np.array_equal(state._bytes, batch.states)
    return state


@each_setting
def test_whole_games_equal_the_batchs(name, options):
    """Over 1,000 of each game, with the rewards in turn."""
    rewards = ("outcome", *dense_rewards(jpenv.game(name).ruleset))
    reward = rewards[CASES[name].OPTIONS.index(options) % len(rewards)]
    state = compare_with_the_batch(jpenv.jax.make(name, **options, reward=reward), 170)
    assert (state.terminated | state.truncated).all()
    assert state.truncated.any() or "max_turns" not in options


@each_game
def test_every_compiled_encoder_equals_the_batchs(name):
    game = jpenv.game(name, players=3)
    compiled = [each for each in game.ruleset.encoders() if isinstance(game.encoder(each), CompiledEncoder)]
    assert len(compiled) >= 5
    for encoder in compiled:
        env = jpenv.jax.make(game, observation=encoder)
        state = row(compare_with_the_batch(env, 2, most=30), 0)
        assert state.observation.shape == env.observation_shape


@each_game
def test_a_pool_deals_its_sets(name):
    env = jpenv.jax.make(name, components="random?sets=5")
    state = compare_with_the_batch(env, 16)
    assert len({position.dealt_game for position in positions(env, state)}) > 2


def test_a_registered_game_plays():
    from examples import pig

    registry.add(pig.Pig.registration)
    assert compare_with_the_batch(jpenv.jax.make("pig", target=20), 16).terminated.all()


@each_game
def test_the_fields_are_pgxs(name):
    env = make(name, players=3)
    state = env.init(KEY)
    public = {key: (value.shape, value.dtype) for key, value in vars(state).items() if key[0] != "_"}
    assert public == {
        "current_player": ((), np.int32),
        "observation": (env.observation_shape, np.int8),
        "legal_action_mask": ((env.num_actions,), bool),
        "rewards": ((3,), np.float32),
        "terminated": ((), bool),
        "truncated": ((), bool),
    }
    assert (env.id, env.version, env.num_players) == (name, "v0", 3)
    assert not state.rewards.any() and state._step_count == 0
    assert played(env, KEY, 5)._step_count == 5


@each_game
def test_the_functions_are_pure(name):
    env = make(name, players=3)
    state = played(env, KEY, 9)
    before = jax.tree.map(np.array, state)
    action = at_random(state, KEY)
    for call in (
        partial(env.init, KEY),
        partial(env.step, state, action),
        partial(env.step_and_reset, state, action, KEY),
        partial(env.resample, state, KEY),
    ):
        assert_same(call(), call())
    assert_same(state, before)
    assert_same(env.step(state, action, KEY), env.step(state, action))
    assert_same(env.init(jax.random.PRNGKey(0)), env.init(KEY))
    assert_same(pickle.loads(pickle.dumps(env)).step(before, action), env.step(state, action))


def test_keys_of_any_kind_give_different_deals_and_no_evaluation_deal():
    env = make("parts", players=3)
    for kind in ("threefry2x32", "rbg"):
        given = jax.random.split(jax.random.key(0, impl=kind), 64)
        assert len(np.unique(jax.vmap(env.init)(given)._bytes, axis=0)) == 64
    highest = env.position(env.init(jnp.full(2, 2**32 - 1, np.uint32)))
    assert np.array_equal(highest.states, env.game.deal(np.array([2**63 - 1]), 0).states)


@each_game
def test_nested_vmaps_make_one_call_of_the_engine(name, monkeypatch):
    sizes = []
    step = Host.step
    monkeypatch.setattr(Host, "step", lambda host, *given: sizes.append(len(given[0])) or step(host, *given))
    env = jpenv.jax.make(name)
    nested = jax.block_until_ready(jax.vmap(jax.vmap(lambda key: played(env, key, 4)))(keys(2, 3)))
    assert sizes == [6] * 5
    assert_same(row(nested, (1, 2)), played(env, keys(2, 3)[1, 2], 4))


@each_game
def test_one_state_takes_every_action_and_an_illegal_one_ends_its_game(name):
    env = make(name, players=3)
    state = played(env, KEY, 9)
    position = env.position(state)
    actions = jnp.array([*range(-3, env.num_actions + 700), 2**31 - 1, -(2**31)])
    afters = jax.device_get(jax.vmap(env.step, (None, 0))(state, actions))
    penalty = np.full(3, -1 if env.game.cooperative else 0.5)
    penalty[position.seat] = -1
    legal = position.legal_actions()
    for index, action in enumerate(actions.tolist()):
        after = row(afters, index)
        expected = position.copy()
        paid = expected.apply(action) if action in legal else penalty
        assert np.array_equal(after._bytes, expected.states[0]) and np.array_equal(after.rewards, paid)
        assert after.terminated == after.legal_action_mask.all() == (action not in legal)


def test_a_wide_action_does_not_wrap_into_a_legal_one():
    env = make("parts", players=3)
    jax.config.update("jax_enable_x64", True)
    try:
        state = env.init(KEY)
        legal = state.legal_action_mask.argmax()
        assert not env.step(state, legal).terminated and env.step(state, legal + 2**32).terminated
    finally:
        jax.config.update("jax_enable_x64", False)


@pytest.mark.parametrize("ending", ["rules", "cap", "illegal action", "user"])
def test_an_ended_game_stays_as_it_is(ending):
    env = make("parts", components="mini", max_turns=2 if ending == "cap" else 500, reward="score")
    state = played(env, KEY, 1000 if ending in ("rules", "cap") else 3)
    if ending == "illegal action":
        state = env.step(state, -1)
    if ending == "user":
        state = state.replace(truncated=jnp.array(True), legal_action_mask=jnp.ones(env.num_actions, bool))
    assert state.truncated == (ending in ("cap", "user")) != state.terminated
    afters = jax.vmap(env.step, (None, 0))(state, jnp.arange(-1, env.num_actions))
    expected = state.replace(rewards=jnp.zeros(2))
    assert_same(afters, jax.vmap(lambda _: expected)(jnp.arange(-1, env.num_actions)))


@pytest.mark.parametrize(("name", "cap"), [("parts", {"max_turns": 3}), ("world", {"max_rounds": 5})])
def test_step_and_reset_equals_pgxs_auto_reset(name, cap):
    env = make(name, **cap, reward=dense_rewards(jpenv.game(name).ruleset)[0])

    def both(states, key):
        action = jnp.where(jax.random.uniform(key) < 0.01, -1, at_random(states[0], key))
        ours = env.step_and_reset(states[0], action, jax.random.split(key)[1])
        states = ours, auto_reset(env.step, env.init)(states[1], action, key)
        return states, states

    def run(key):
        return jax.lax.scan(both, (env.init(key),) * 2, jax.random.split(key, 150))[1]

    ours, theirs = jax.vmap(run)(keys(16))
    assert_same(ours, theirs)
    assert ours.terminated.any() and ours.truncated.any() and not ours.legal_action_mask.all(-1).any()


@each_game
def test_each_seat_observes_what_it_knows(name):
    env = make(name, players=3, **({"hands": "concealed", "items": 2} if name == "parts" else {}))
    state = played(env, KEY, 20)
    assert np.array_equal(env.observe(state), state.observation)
    for seat in range(3):
        assert np.array_equal(env.observe(state, seat), env.position(state).observe(seat))
    for seat in (-1, 3):
        with refused("from 0 to 2"):
            np.asarray(env.observe(state, seat))


@each_game
def test_a_resample_keeps_what_the_mover_knows_and_nothing_else(name):
    env = make(name, players=3)
    state = played(env, KEY, 20)
    position = env.position(state)
    guesses = jax.vmap(env.resample, (None, 0))(state, keys(8))
    assert {guess.key() for guess in positions(env, guesses)} == {position.key()}
    assert len({guess.state().tobytes() for guess in positions(env, guesses)}) > 1

    twin = twin_of(position, position.seat, np.random.default_rng(0)).states
    assert not np.array_equal(twin, position.states)
    other = state.replace(_bytes=twin[0], _checksum=env._host.checksums(twin)[0])
    assert_same(env.resample(other, KEY), env.resample(state, KEY))
    # Not even the key of the deal brings its hidden parts back.
    start = env.init(KEY)
    assert not np.array_equal(env.position(env.resample(start, KEY)).state(), env.position(start).state())


DAMAGES = {
    "zeros": lambda state: jax.tree.map(jnp.zeros_like, state),
    "a sum": lambda state: jax.tree.map(jnp.add, state, state),
    "out of range": lambda state: jax.tree.map(lambda each: jnp.take(each[None], 1, axis=0), state),
    "another game": lambda state: make("parts", players=4).init(KEY),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_state_that_the_engine_did_not_write_is_refused(damage):
    env = make("parts", players=3)
    state = DAMAGES[damage](env.init(KEY))
    for call in (
        partial(env.step, state, 0),
        partial(env.step_and_reset, state, 0, KEY),
        partial(env.resample, state, KEY),
        partial(env.observe, state, 0),
        partial(env.policy("random"), state, KEY),
        partial(env.position, state),
    ):
        with refused("it is no state of this game with these options"):
            jax.block_until_ready(call())


def test_a_large_batch_steps_like_its_halves_and_any_thread_refuses_a_foreign_state():
    env = make("world")
    states = jax.vmap(env.init)(keys(600))
    actions = states.legal_action_mask.argmax(axis=1)
    step = jax.vmap(env.step)
    whole = step(states, actions)
    for half in (slice(300), slice(300, 600)):
        assert_same(row(whole, half), step(row(states, half), actions[half]))
    with refused("it is no state of"):
        jax.block_until_ready(step(states.replace(_bytes=states._bytes.at[-1].set(0)), actions))


@each_game
def test_every_bit_counts_in_the_checksum(name):
    env = make(name, players=3)
    state = env.init(KEY)
    flipped = np.array(state._bytes) ^ np.packbits(np.eye(8 * len(state._bytes), dtype=bool), axis=1)
    assert int(state._checksum) not in env._host.checksums(flipped)


def test_wrong_arguments_are_refused_by_name():
    env = make("parts", players=3)
    state = env.init(KEY)
    for wrong in (make("world").init(KEY), jax.vmap(env.init)(keys(2)), jax.tree.map(jnp.float32, state)):
        with pytest.raises(jpenv.PositionError, match="give one state"):
            env.resample(wrong, KEY)
    for action in (1.0, True, jnp.zeros(2, int)):
        with pytest.raises(jpenv.OptionError, match="action: got"):
            env.step(state, action)
    with pytest.raises(jpenv.OptionError, match="key: got keys of shape"):
        env.init(keys(2))
    for options in ({"observation": "text"}, {"observation": lambda view: [0]}, {"reward": lambda events: 0}):
        with pytest.raises(jpenv.OptionError, match="compiled observation and a named reward"):
            jpenv.jax.make("parts", **options)
    with pytest.raises(jpenv.OptionError, match="uses_history=False"):
        env.policy(lambda view: view.legal_actions[0])


def test_a_wrapper_may_replace_the_observation():
    env = make("parts", players=3)
    state = env.init(KEY)
    action = at_random(state, KEY)
    assert_same(env.step(state.replace(observation=jnp.zeros(3)), action), env.step(state, action))


def test_the_path_for_accelerators_gives_the_same(monkeypatch):
    def calls(env, key):
        state = played(env, key, 12)
        action = env.policy("random")(state, key)
        return env.step_and_reset(env.resample(state, key), action, key), env.observe(state, 1)

    def run():
        return jax.jit(jax.vmap(jax.vmap(partial(calls, jpenv.jax.make("parts")))))

    expected = run()(keys(2, 3))
    monkeypatch.setattr(jax.lax, "platform_dependent", lambda *given, cpu, default: default(*given))
    assert_same(run()(keys(2, 3)), expected)


@each_game
@pytest.mark.parametrize("agent", ["greedy", "heuristic", "net"])
def test_our_players_finish_games_inside_jit_and_beat_random(name, agent):
    env = make(name, players=2 if name == "parts" else 6)
    policy = env.policy(agent)
    random = env.policy("random")

    def play(carry):
        state, total, key = carry
        key, own = jax.random.split(key)
        is_ours = (state.current_player == 0) | env.game.cooperative
        state = env.step(state, jnp.where(is_ours, policy(state, own), random(state, own)))
        return state, total + state.rewards[0], key

    def whole_game(key):
        return jax.lax.while_loop(lambda carry: ~carry[0].terminated, play, (env.init(key), 0.0, key))

    states, totals, _ = jax.jit(jax.vmap(whole_game))(keys(24))
    assert all(position.terminated for position in positions(env, states))
    # A random team never wins Jurassic World.
    assert (totals > 0).sum() >= (20 if name == "parts" else 3)
    assert policy(row(states, 0), KEY) == 0


def test_a_policy_enters_an_evaluation_and_a_suite():
    def last_legal(state, key):
        return (state.legal_action_mask * jnp.arange(len(state.legal_action_mask))).argmax()

    def plain(view):
        return view.legal_actions[-1]

    game = jpenv.game("parts", components="mini", max_turns=20)
    results = [
        jpenv_agents.evaluate(game, {"ours": agent, "random": "random"}, games=6)
        for agent in (jpenv.jax.as_agent(last_legal), plain)
    ]
    assert len({tuple(result.replay(5).actions) for result in results}) == 1
    scored = jpenv_agents.evaluate_suite("world-missions-v1", [jpenv.jax.as_agent(at_random)], quick=True)
    assert scored.complete and scored.agents[0].name == "at_random" and scored.forfeits == []


def test_an_agent_gets_its_encoder_and_a_state_to_search_on_without_the_hidden_tiles():
    env = make("parts", observation="rows")
    seen = []

    def policy(state, key):
        jax.debug.callback(seen.append, env.step(state, at_random(state, key)))
        jax.debug.callback(seen.append, state)
        return at_random(state, key)

    position = env.game.start(0)
    assert jpenv.jax.as_agent(policy, "rows").act(position.view(seed=0)) in position.legal_actions()
    jax.effects_barrier()
    state, after = sorted(seen, key=lambda state: int(state._step_count))
    assert np.array_equal(state.observation, position.observe()) and not after.terminated
    assert not np.array_equal(env.position(state).state(), position.state())
