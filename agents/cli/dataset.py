"""`jpenv dataset`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from jpenv import OptionError

from ..evaluation.results import Result


def command(
    file: Annotated[Path, Argument(help="A result of jpenv evaluate --json.", show_default=False)],
    out: Annotated[Path | None, Option(help="Write this .npz file, with every agent's moves.")] = None,
    minari: Annotated[str | None, Option(help="Write one agent's episodes to Minari.", metavar="ID")] = None,
    agent: Annotated[str | None, Option(help="Whose episodes go to Minari; by default the first's.")] = None,
    observation: Annotated[str | None, Option(help="The encoder; by default the evaluation's.")] = None,
    reward: Annotated[str | None, Option(help="The reward; by default the evaluation's.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the file that --out names.")] = False,
    allow_test_deals: Annotated[
        bool, Option("--allow-test-deals", help="Allow the deals of default evaluations and of suites.")
    ] = False,
) -> None:
    """Write the games of a result as a dataset, for offline or imitation learning."""
    if out is None and minari is None:
        raise OptionError("give --out data.npz, or --minari with an id such as jpenv/mine-v0")
    if agent is not None and minari is None:
        raise OptionError("--agent is for --minari; in an .npz file, pick rows by the array `agent`")
    result = Result.load(file)
    choices: dict[str, Any] = {
        "observation": observation,
        "reward": reward,
        "allow_test_deals": allow_test_deals,
    }
    if out is not None:
        result.save_dataset(out, overwrite=force, **choices)
        print(f"Wrote {out}.")
    if minari is not None:
        result.save_minari(minari, agent, **choices)
        print(f"Wrote the Minari dataset {minari}.")
