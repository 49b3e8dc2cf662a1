"""`mcts` against OpenSpiel's information-set MCTS, at equal simulations, on the mini Jurassic Parts set."""

import argparse

import jpenv
import jpenv_agents

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=100)
    parser.add_argument("--games", type=int, default=20)
    given = parser.parse_args()
    agents = [f"{name}?simulations={given.simulations}" for name in ("mcts", "openspiel-ismcts")]
    result = jpenv_agents.evaluate(jpenv.game("parts", components="mini"), agents, games=given.games)
    ours, theirs = (each.seconds_per_choice for each in result.timing)
    assert ours is not None and theirs is not None
    print(f"{result}\nmcts is {theirs / ours:.0f} times as fast for a real choice")
