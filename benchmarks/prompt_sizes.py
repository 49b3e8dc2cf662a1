"""The size in tokens of what a language model reads. It needs `pip install transformers`."""

import importlib
from collections.abc import Iterator

import numpy as np
import typer

import jpenv
import jpenv_agents


def observations(game: jpenv.Game, games: int) -> Iterator[str]:
    """Those of seat 0 wherever it has a choice."""
    agent = jpenv_agents.load("heuristic", game)
    for seed in range(games):
        position = game.start(seed)
        while not position.done:
            if position.seat == 0 and len(position.legal_actions()) > 1:
                yield position.observe(encoder="text-v1")
            position.apply(agent.act(position.view(seed=0)))


def main(model: str = "HuggingFaceTB/SmolLM2-135M-Instruct", games: int = 5) -> None:
    tokenizer = importlib.import_module("transformers").AutoTokenizer.from_pretrained(model)
    settings = {
        "Jurassic Parts, `mini`": jpenv.game("parts", components="mini"),
        "Jurassic Parts": jpenv.game("parts"),
        "Jurassic World": jpenv.game("world"),
    }
    print("| Game | Rules | Median observation | Largest observation | A seat's choices in a game |")
    print("|---|---|---|---|---|")
    for title, game in settings.items():
        rules = len(tokenizer.encode(game.rules_text()))
        sizes = [len(tokenizer.encode(text)) for text in observations(game, games)]
        figures = (rules, np.median(sizes), max(sizes), len(sizes) / games)
        print(f"| {title} | {' | '.join(f'{each:,.0f}' for each in figures)} |")


if __name__ == "__main__":
    typer.run(main)
