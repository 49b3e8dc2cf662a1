"""What `jpenv.register` and `kit.check` accept and refuse, with a guessing game that can be made to cheat."""

import pickle
import threading
from typing import Literal

import numpy as np
import pytest
import typer
from pydantic import Field, create_model

import jpenv
import jpenv_agents
from jpenv import OptionError, PositionError, kit
from jpenv.core import registry
from jpenv.kit import checking
from jpenv_agents.cli import main, make_app
from jpenv_agents.players.names import GENERAL

pytestmark = pytest.mark.xdist_group("guess")

NONE, STUCK, UNNAMED, NO_SEAT, SILENT_DIE, GENEROUS, LEAKY, STICKY, UNSET, TOO_HIGH, OVERRUN, ENDLESS = range(
    12
)
RULES = kit.rules_record([("fault", "i1"), ("choices", "i8")])
STATE = kit.state_record([("secret", "i8"), ("won", "i1", 8)])


class Options(kit.Schema):
    players: int = 2
    fault: int = NONE
    choices: int = 4


@kit.compiled
def set_up(rules, state):
    state.secret = kit.below(state, 4)


@kit.compiled
def allow_legal(rules, state):
    if rules.fault != STUCK:
        for action in range(rules.num_actions + (rules.fault == UNNAMED)):
            kit.allow(state, action)


@kit.compiled
def apply(rules, state, action):
    """The last action wins outright if there are many. Otherwise the secret is drawn again after a miss."""
    state.revealed = rules.fault != SILENT_DIE
    right = rules.num_actions - 1 if rules.num_actions > 4 else state.secret
    if action == right and rules.fault != ENDLESS:
        state.won[state.seat] = 1
        state.status = kit.Status.TERMINATED
    set_up(rules, state)
    state.seat = 9 if rules.fault == NO_SEAT and state.status == 0 else (state.seat + 1) % rules.players


@kit.compiled
def resample(rules, state, seat):
    state.secret = (kit.below(state, 4) + state.secret * (rules.fault == STICKY)) % 4


@kit.compiled
def outcome(rules, state, seat):
    if rules.players == 1 or rules.fault == GENEROUS:
        return float(state.won[seat])
    return kit.rival_outcome(state.won[seat], rules.players)


@kit.compiled
def write_flat(rules, state, seat, out):
    if rules.fault != UNSET:
        out[0] = state.secret if rules.fault == LEAKY else 9 * (rules.fault == TOO_HIGH)
    if rules.fault == OVERRUN:
        out[1] = 0


@kit.compiled
def peek(rules, state):
    return state.secret


class Guess(kit.BasicRuleset):
    engine = kit.make_engine(
        RULES, STATE, set_up=set_up, allow_legal=allow_legal, apply=apply, resample=resample, outcome=outcome
    )
    high = 3

    def __init__(self, options):
        super().__init__(options)
        self.action_kinds = (kit.ActionKind("guess <n>", "Guess.", self.names()),)

    def names(self):
        return tuple(f"guess {each}" for each in range(self.options.get("choices", 4)))

    def flat_encoder(self):
        return kit.CompiledEncoder(
            "flat-v0", write_flat, [kit.Field("blank", (1,), 0, self.high, "Nothing.")]
        )


def register(name="guess", changes=None, **arguments):
    """A subclass, since a class belongs to one game."""
    kind = type("Guess", (Guess,), {"__module__": __name__, **(changes or {})})
    jpenv.register(name, kind, **{"options": Options, **arguments})


def with_options(**fields):
    return create_model("Options", __base__=kit.Schema, **fields)


def test_a_registration_has_its_id_name_and_recipe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "recipe.yaml").touch()
    register(recipe="recipe.yaml")
    register(version=2, recipe={"minutes": 1})
    assert registry.names() == ["parts", "world", "guess", "guess-v2"]
    found = [registry.registration(name) for name in ("Parts", "guess", "guess-v2")]
    assert [(each.id, each.name, each.recipe) for each in found] == [
        ("parts-v0", "parts", "parts.yaml"),
        ("guess-v0", "guess", tmp_path / "recipe.yaml"),
        ("guess-v2", "guess", {"minutes": 1}),
    ]


def test_running_a_registration_again_replaces_it():
    register(title="First")
    register(title="Second")
    assert jpenv.game("guess").ruleset.title == "Second"


@pytest.mark.parametrize("name", ["guess", "parts"])
def test_a_taken_id_is_refused(name):
    register()
    before = jpenv.game(name)
    with pytest.raises(OptionError, match=f"{name}-v0 is registered already"):
        jpenv.register(name, type("Other", (Guess,), {}))
    assert jpenv.game(name).ruleset is before.ruleset


def test_one_class_is_one_game():
    register()
    with pytest.raises(OptionError, match="is the ruleset of guess-v0; register a subclass"):
        jpenv.register("other", type(jpenv.game("guess").ruleset))


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ({"name": "My Game"}, "give small letters"),
        ({"version": -1}, "version: -1 is not valid"),
        ({"env_name": "JurassicParts"}, "is the env of parts-v0"),
        ({"recipe": "missing.yaml"}, "a YAML file that exists"),
        ({"options": dict}, "not a subclass of jpenv.kit.Schema"),
        ({"options": with_options(seat=(int, 0))}, "the envs have an argument 'seat'"),
        ({"options": with_options(size=(int, ...))}, "'size' needs a default"),
        ({"options": with_options(fault=(int, 300))}, "fault: 300 does not fit a field of the type int8"),
        ({"agents": {"mcts": peek}}, "'mcts' is taken"),
        ({"agents": {"a": "no colon"}}, "or its 'module:name'"),
        ({"agents": {"a": peek}, "compiled_agents": {"a": peek}}, "a-v0 is in both"),
        ({"search": kit.SearchTuning(expert_rolls_out=True)}, "needs a heuristic"),
        ({"changes": {"engine": None}}, "needs an `engine`"),
        ({"changes": {"flat_encoder": kit.BasicRuleset.flat_encoder}}, "must define flat_encoder"),
        ({"changes": {"encoders": lambda self: {}}}, "named 'flat-v0'"),
        ({"changes": {"high": 128}}, "observations are int8, so the bounds of 'blank'"),
        ({"changes": {"dense_reward": "outcome"}}, "give dense_reward another name"),
        ({"changes": {"names": lambda self: ("Go", "go ")}}, "the action 'go ' is there twice"),
        ({"changes": {"names": lambda self: ("go", "7")}}, "the action name '7' is not valid"),
        ({"changes": {"names": lambda self: "go"}}, "names must be a tuple"),
        ({"changes": {"__init__": lambda self, options: None}}, "call super"),
    ],
)
def test_a_bad_registration_is_refused_and_leaves_nothing(arguments, fault):
    with pytest.raises(OptionError, match=fault):
        register(**arguments)
    assert registry.names() == ["parts", "world"]


@pytest.mark.parametrize(
    ("rules", "state", "fault"),
    [
        (kit.record_type([("fault", "i8")]), STATE, "use rules_record"),
        (RULES, kit.record_type([("seat", "i1"), ("rng", "i8")]), "use state_record"),
        (RULES, kit.state_record([("board", "i1", kit.MAX_STATE_BYTES)]), "the limit is 16,384"),
    ],
)
def test_bad_records_are_refused(rules, state, fault):
    engine = kit.make_engine(rules, state, allow_legal=allow_legal, apply=apply, outcome=outcome)
    with pytest.raises(OptionError, match=fault):
        register(changes={"engine": engine})


@pytest.mark.parametrize(("field", "fault"), [(("seat", "i1"), "already"), (("word", "U4"), "only numbers")])
def test_bad_fields_are_refused(field, fault):
    with pytest.raises(OptionError, match=fault):
        kit.state_record([field])


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"players": 9}, "it has 9 seats, and a game may have 1 to 8"),
        ({"players": 1}, "one seat has no rivals; a solitaire game sets cooperative"),
        ({"choices": 577}, "it has 577 actions, and a game may have 1 to 576"),
        ({"choices": 0}, "it has 0 actions"),
    ],
)
def test_options_that_go_beyond_a_limit_are_refused(options, fault):
    register()
    with pytest.raises(OptionError, match=f"guess-v0: {fault}"):
        jpenv.game("guess", **options)


def test_a_game_at_the_limits_is_played_drawn_and_searched_in_full():
    register()
    game = jpenv.game("guess", players=kit.MAX_SEATS, choices=kit.MAX_ACTIONS)
    position = game.start(0)
    for _ in range(7):
        position.apply(0)
    assert "Seat 7 decides" in position.picture().svg()
    agent = jpenv_agents.load("mcts", game, simulations=1500, exploration=100)
    assert agent.act(position.view(seed=0)) == kit.MAX_ACTIONS - 1


def test_a_solitaire_game_is_evaluated():
    register(changes={"cooperative": True, "players": 1}, options=None)
    kit.check("guess", games=2)
    assert jpenv_agents.evaluate("guess", ["random"], games=10).agents[0].win_rate == 1


def test_a_sound_game_passes_the_check_and_hides_its_secret():
    register(compiled_agents={"peek": peek})
    kit.check("guess")
    game = jpenv.game("guess")
    agent = jpenv_agents.load("peek", game)
    starts = [game.start(seed) for seed in range(200)]
    right = [agent.act(each.view(seed=seed)) == each.record.secret for seed, each in enumerate(starts)]
    assert 0.1 < np.mean(right) < 0.4
    assert "secret" in starts[0].render() and "secret" not in starts[0].render(0)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (STUCK, "no action is legal"),
        (UNNAMED, "the action 4 is allowed, but has no name"),
        (NO_SEAT, "state.seat is 9"),
        (SILENT_DIE, "must set state.revealed"),
        (GENEROUS, "those of rival_outcome"),
        (LEAKY, "show something hidden"),
        (STICKY, "depends on what is hidden"),
        (UNSET, "must set every value of 'blank'"),
        (TOO_HIGH, r"'blank' is \[9\], outside its bounds"),
        (OVERRUN, "writes beyond its last field"),
        (ENDLESS, "the game does not end"),
    ],
)
def test_the_check_finds_a_fault(fault, message, monkeypatch):
    monkeypatch.setattr(checking, "MAX_MOVES", 60)
    register()
    with pytest.raises(OptionError, match=rf"guess-v0: .*{message}.* \(at start\(\d+\), after \d+ moves\)"):
        kit.check(jpenv.game("guess", fault=fault))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cooperative": True}, "a team's outcome must be one number"),
        ({"import_state": lambda self, data, state: None}, "does not undo export_state"),
        ({"summary": lambda self, state: {f"secret {state.secret}": 1.0}}, "the same keys"),
    ],
)
def test_the_check_finds_a_fault_of_the_ruleset(changes, message):
    register(changes=changes)
    with pytest.raises(OptionError, match=message):
        kit.check("guess")


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"seat": 2}, "seat: give a number from 0 to 1"),
        ({"won": [300] * 8}, "won: .* does not fit"),
        ({"won": 1}, r"won: 1 does not fit .* the shape \(8,\)"),
        ({"secret": 1.5}, "secret: 1.5 does not fit"),
        ({"secret": "one"}, "secret: 'one' does not fit"),
        ({"secrets": 1}, "did you mean 'secret'"),
        ({"secret": 4}, "no such secret"),
    ],
)
def test_a_bad_saved_state_is_refused(changes, fault):
    def check_state(self, state):
        if state.secret > 3:
            raise PositionError("no such secret")

    register(changes={"check_state": check_state})
    saved = jpenv.game("guess").start(0).to_dict()
    with pytest.raises(PositionError, match=fault):
        jpenv.Position.from_dict({**saved, "state": {**saved["state"], **changes}})


def test_a_ruleset_given_by_name_is_imported_only_on_use(recwarn):
    jpenv.register("absent", "no_such_module:Rules", options="no_such_module:Options")
    assert "play" in typer.main.get_command(make_app()).commands
    assert any("absent has no flags" in str(each.message) for each in recwarn)
    with pytest.raises(ModuleNotFoundError):
        jpenv.game("absent")


def test_a_game_that_cannot_be_pickled_does_not_stop_workers_on_another():
    from jpenv.core.registry import WithGames

    register(changes={"lock": threading.Lock()})
    assert pickle.loads(pickle.dumps(WithGames("job"))) == "job"


def test_the_reserved_agent_names_are_those_of_the_catalogue():
    assert set(registry.GENERAL_AGENTS) == set(GENERAL)


CLASHING = with_options(
    players=(int, Field(2, description="Seats at the table.")),
    items=(bool, False),  # A number in Jurassic Parts.
    games=(int, 1),  # A flag of `evaluate`.
    no_errata=(float, 0.0),  # The other form of a switch.
    hands=(Literal["a", "b"], "a"),
    sizes=(list[int], [1, 2]),
)


def test_a_flag_that_clashes_gets_the_games_name_in_front(tmp_path):
    register(options=CLASHING)
    words = "evaluate guess random random --games 4 --players 3 --hands b"
    words += " --guess-games 7 --guess-items --guess-no-errata 0.5"
    with pytest.raises(SystemExit, match="0"):
        main([*words.split(), "--json", str(tmp_path / "out.json")])
    result = jpenv_agents.Result.load(tmp_path / "out.json")
    expected = {"players": 3, "items": True, "games": 7, "no_errata": 0.5, "hands": "b", "sizes": [1, 2]}
    assert result.replay(0).game.options == expected
    assert result.games == 6


def test_the_built_in_games_keep_their_flags_beside_it():
    register(options=CLASHING)
    play = typer.main.get_command(make_app()).commands["play"]
    given = play.make_context("play", ["parts", "--items", "2", "--no-errata", "--games", "3"]).params
    assert (given["items"], given["errata"], given["games"]) == (2, False, 3)


def test_openspiel_takes_a_list_option():
    pyspiel = pytest.importorskip("pyspiel")
    import jpenv.openspiel  # noqa: F401

    register(options=CLASHING)
    assert pyspiel.load_game("jpenv_guess", {"sizes": "5"}).game.options["sizes"] == [5]
