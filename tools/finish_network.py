"""Turns a run of expert iteration or of fit_chances.py into a shipped network of Jurassic Parts.

The run's games explore, and so hold more upsets than those of `net`, which always plays its likeliest
action. Temperature scaling makes the values fit those games. It leaves the policy as it is.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

import jpenv
import jpenv_agents
from jpenv_agents.networks.storage import read_tensors, write_tensors

# No published figure is from this seed's deals.
SEED = 9000
DEALS = 1000

# For each position and seat: the logarithm of the value, and the share of the win.
Sample = tuple[NDArray[np.float64], NDArray[np.float64]]


def self_play(run: Path, players: int) -> Sample:
    game = jpenv.game("parts", players=players)
    player = jpenv_agents.load(run, game)
    result = jpenv_agents.evaluate(game, [run, run], games=DEALS * players, seed=SEED, workers=1)
    values = []
    wins = []
    for record in {record.deal: record for record in result.records()}.values():
        *positions, _ = result.replay(record.number).positions()
        values.append(player.predict(jpenv.batch_from(positions).views()).value)
        wins.append(np.tile(record.wins, (len(positions), 1)))
    return np.log(np.concatenate(values).clip(1e-9)), np.concatenate(wins)


def cross_entropy(temperature: float, samples: list[Sample]) -> float:
    return -sum((wins * log_softmax(logits / temperature, axis=1)).mean() for logits, wins in samples)


def main(
    run: Path,
    start: Annotated[Path, typer.Argument(help="The run that it started from.")],
    out: Path,
    players: Annotated[list[int], typer.Option(help="The player counts that it is for.")],
) -> None:
    """Writes the run's network with calibrated values, and prints the temperature."""
    weights, description = read_tensors(run / "agent.safetensors")
    if not description.get("values_are_logits"):
        raise typer.BadParameter(f"the values of {run} are no chances to win; give a run of expert iteration")
    samples = [self_play(run, count) for count in players]
    temperature = minimize_scalar(cross_entropy, bounds=(0.2, 5), args=(samples,)).x
    last_layer = "value" if "value.weight" in weights else "value.2"
    for name in (f"{last_layer}.weight", f"{last_layer}.bias"):
        weights[name] = weights[name] / np.float32(temperature)
    if "signature" in description:
        description["signature"] = []  # It holds values from before the scaling.
    # The run itself names the first run's folder, which means nothing on another machine.
    description["trained_against"] = read_tensors(start / "agent.safetensors")[1]["trained_against"]
    write_tensors(out, weights, description)
    print(f"temperature {temperature:.3f}")


if __name__ == "__main__":
    typer.run(main)
