"""The long lockstep run: python -m tests.lockstep parts --games 20000"""

import argparse
import json
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from .harness import GAMES, hand_built_counts, plan_of, play

REPOSITORY = Path(__file__).parents[2]
PROGRESS_EVERY = 250


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.lockstep", description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--resume", type=Path, help="a JSON file that keeps the tally, to continue from")
    return parser.parse_args()


def load_tally(path, game, first_seed):
    tally = {"game": game, "first_seed": first_seed, "games": 0, "steps": 0, "mix": {}, "rules": {}}
    if path and path.exists():
        tally = json.loads(path.read_text())
        if (tally["game"], tally["first_seed"]) != (game, first_seed):
            sys.exit(f"{path} is a run of {tally['game']} from seed {tally['first_seed']}")
    return {**tally, "mix": Counter(tally["mix"]), "rules": Counter(tally["rules"])}


def mix_of(table):
    for option, value in table.options.items():
        yield f"{option}={value.get('name', 'custom') if isinstance(value, dict) else value}"
    for player in set(table.players):
        yield f"with {getattr(player, '__name__', player)}"


def play_games(tally, games, path):
    name = tally["game"]
    while tally["games"] < games:
        seed = tally["first_seed"] + tally["games"]
        table = plan_of(name).table(seed)
        tally["steps"] += len(play(name, seed, tally["rules"], table).played)
        tally["mix"].update(mix_of(table))
        tally["games"] += 1
        if tally["games"] % PROGRESS_EVERY == 0 or tally["games"] == games:
            print(f"{tally['games']:,} games, {tally['steps']:,} steps, {time.process_time():.0f} s of CPU")
            if path:
                path.write_text(json.dumps(tally, indent=1))


def print_report(tally, rules, hand_built):
    print(f"\n{tally['games']:,} games and {tally['steps']:,} steps agree.\n\n| Table | Games |\n|---|--:|")
    for setting, games in sorted(tally["mix"].items()):
        print(f"| {setting} | {games:,} |")
    print("\n| Rule | In games | Hand-built |\n|---|--:|--:|")
    for rule in rules:
        print(f"| {rule} | {tally['rules'][rule]:,} | {hand_built[rule]:,} |")


def main():
    sys.stdout.reconfigure(line_buffering=True)
    arguments = parse_arguments()
    plan = plan_of(arguments.game)
    tally = load_tally(arguments.resume, arguments.game, arguments.first_seed)
    play_games(tally, arguments.games, arguments.resume)
    failed = pytest.main([str(REPOSITORY / plan.HAND_BUILT), "-q", "--tb=line"])
    hand_built = hand_built_counts[arguments.game]
    print_report(tally, plan.RULES, hand_built)
    if failed:
        sys.exit("The tests on hand-built positions failed.")
    if missing := [rule for rule in plan.RULES if not tally["rules"][rule] + hand_built[rule]]:
        sys.exit(f"Never came up: {missing}")


if __name__ == "__main__":
    main()
