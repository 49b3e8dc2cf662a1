"""Lists what users' programs may rely on, one name or signature to a line.

`python -m tests.public_api` writes tests/public_api.txt. A class's member is public when `MEMBERS` lists it.
"""

import dataclasses
import inspect

import jax
import typer

import jpenv
import jpenv.jax
import jpenv.kit
import jpenv.openspiel
import jpenv_agents
from jpenv.core.ruleset import dense_rewards
from jpenv_agents.cli import make_app
from jpenv_agents.evaluation.analysis import moves
from jpenv_agents.evaluation.evaluating import Running
from jpenv_agents.evaluation.statistics import findings
from jpenv_agents.players.names import agent_ids
from jpenv_agents.training.algorithms import BUILT_IN_ALGORITHMS
from jpenv_agents.training.runs.checkpoints import load_run
from jpenv_agents.training.runs.recipes import algorithm_type
from tests.frozen.formats import RESULT, SAMPLES, TESTS

LISTED = TESTS / "public_api.txt"
MODULES = (jpenv, jpenv_agents, jpenv.openspiel, jpenv.kit, jpenv.jax)
# The classes that users build themselves, whose constructors are therefore public.
CONSTRUCTED = ("Replay", "FunctionEncoder", "OpponentPool", "Forgiving", "NotedAction", "ChatAgent")
RESULT_PARTS = [
    *(findings.Rate, findings.Standing, findings.Comparison, findings.CellResult, findings.Forfeits),
    *(findings.Timing, findings.GameRecord, moves.AnalysedMove, moves.MeanLoss),
]
MEMBERS = {
    "Game": "id name players num_actions cooperative reward options fingerprint action_name action_id "
    "encoder start rules_text",
    "Encoder": "space slices fields",
    "Position": "game seat done terminated truncated revealed history scores outcome summary legal_actions "
    "action_mask observe state render picture apply key copy resample view to_dict from_dict save load "
    "successors transposition_key events events_for symmetries dealt_game",
    "Successors": "exact",
    "BatchSuccessors": "batch probabilities parents offsets exact expectation",
    "Move": "seat action",
    "Event": "kind seat subject amount cause",
    "Forgiving": "decisions failures",
    "Batch": "game num_envs seat done reset step advance current random_actions action_mask observe state "
    "scores outcomes position gather resample assign views successors packed_actions symmetries",
    "Step": "observation action_mask seat reward terminated truncated final",
    "Final": "indices outcomes scores observations position",
    "View": "game seat observation observe action_mask legal_actions history rng resample render picture "
    "recent_events dealt_game",
    "Views": "observation action_mask seats observe packed_actions",
    "PackedActions": "rows ids offsets parents",
    "Picture": "svg array save",
    "Replay": "game names note actions start end positions of from_deal to_dict from_dict save load "
    "move_notes",
    "ChatAgent": "act act_batch messages decisions calls fallbacks",
    "Result": "agents comparisons matrix seats cells forfeits timing notes games complete versions records "
    "replay to_dict save load with_luck mean_losses save_dataset save_minari",
    "GameAnalysis": "replay judge moves worst to_dict save",
    "Run": "folder steps seconds config curve updates games progress",
    "Prediction": "policy value",
    "Algorithm": "Config config module optimizer progress rng update make_optimizer collect evaluate "
    "optimize set_learning_rate count state_dict load_state_dict",
    "RolloutBuffer": "size taught minibatches",
    "Minibatch": "inputs action log_prob advantage returns reward next_inputs terminated",
    "PPO": "ppo_loss",
    "Env": "game id version num_players num_actions observation_shape init step step_and_reset resample "
    "observe policy position",
    "State": "current_player observation legal_action_mask rewards terminated truncated replace",
}


def examples():
    game = jpenv.game("parts")
    position = game.start(0)
    batch = jpenv.batch(game)
    step = batch.reset(0)
    run = load_run(SAMPLES / "run")
    algorithm = algorithm_type("ppo")(run)
    return {
        "Game": game,
        "Encoder": game.encoder(),
        "Position": position,
        "Successors": position.successors(position.legal_actions()[0]),
        "BatchSuccessors": batch.successors(batch.random_actions()),
        "Move": jpenv.Move(0, 0),
        "Event": jpenv.Event("move", 0, "end turn", 1, "move"),
        "Forgiving": jpenv.Forgiving("random"),
        "Batch": batch,
        "PackedActions": jpenv.PackedActions(*[None] * 4),
        "Step": step,
        "Final": step.final,
        "View": position.view(),
        "Views": jpenv.Views.gather([position.view()]),
        "Picture": position.picture(),
        "Replay": jpenv.Replay.of(position),
        "Result": jpenv_agents.Result.load(RESULT),
        "GameAnalysis": jpenv_agents.GameAnalysis(jpenv.Replay.of(position), "master", []),
        "Run": run,
        "ChatAgent": jpenv_agents.ChatAgent(game, str),
        "Prediction": jpenv_agents.Prediction(None, None),
        "Algorithm": algorithm,
        "RolloutBuffer": jpenv_agents.RolloutBuffer(1, 1, algorithm.rng),
        "PPO": algorithm,
        "Env": jpenv.jax.make(game),
        "State": jpenv.jax.make(game).init(jax.random.key(0)),
        "Minibatch": jpenv_agents.Minibatch(*[None] * 6),
    }


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in found]))


def names():
    for module in MODULES:
        for name in module.__all__:
            value = getattr(module, name)
            shown = f"{module.__name__}.{name}"
            if inspect.isfunction(value) or name in CONSTRUCTED:
                yield shown + parameters(value)
            else:
                yield f"{shown} is a {value.__base__.__name__}" if name.endswith("Error") else shown


def members():
    for kind, example in examples().items():
        for name in MEMBERS[kind].split():
            value = getattr(example, name)
            yield f"{kind}.{name}" + (parameters(value) if inspect.isroutine(value) else "")
    for kind in RESULT_PARTS:
        yield from (f"a result's {kind.__name__}.{field.name}" for field in dataclasses.fields(kind))


def choices():
    for name in ("parts", "world"):
        game = jpenv.game(name)
        yield from (f"{game.id} option {key}={value!r}" for key, value in game.options.items())
        yield from (f"{game.id} observation {each}" for each in game.ruleset.encoders())
        yield from (f"{game.id} reward {name}" for name in dense_rewards(game.ruleset))
    yield from (f"agent {name}" for name in agent_ids())
    keys = {key for name in BUILT_IN_ALGORITHMS for key in algorithm_type(name).Config.model_fields}
    yield from (f"recipe key {key}" for key in sorted(keys))
    yield from (f"evaluate option {key}" for key in Running.model_fields)


def flags():
    for name, command in typer.main.get_command(make_app()).commands.items():
        for each in command.params:
            for flag in (*each.opts, *each.secondary_opts):
                yield f"jpenv {name} {flag if flag.startswith('-') else flag.upper()}"


def surface():
    return [*names(), *members(), *choices(), *flags()]


if __name__ == "__main__":
    LISTED.write_text("".join(f"{line}\n" for line in surface()), encoding="utf-8")
