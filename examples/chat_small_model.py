"""A small language model from Hugging Face plays on the CPU. It needs `pip install transformers`.

python examples/chat_small_model.py
jpenv evaluate --suite parts-language-v0 --quick examples/chat_small_model.py:SmallModel
"""

from functools import cache
from typing import Any

import typer

import jpenv
import jpenv_agents

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# The whole rules are thousands of tokens, which so small a model reads slowly and cannot use.
AIMS = {
    "parts": "You play a board game. Crack tiles off the slab, and collect skeletons for the highest score.",
    "world": "You play a board game. Dig, research and pen dinosaurs, and use buildings for entertainment.",
}
QUESTION = "Which one of these moves do you play?"


@cache
def load(model: str) -> tuple[Any, Any]:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    return AutoTokenizer.from_pretrained(model), AutoModelForCausalLM.from_pretrained(model).float()


class SmallModel(jpenv_agents.ChatAgent):
    def __init__(self, game: jpenv.Game, model: str = MODEL) -> None:
        super().__init__(game, self.generate)
        self.tokenizer, self.model = load(model)

    def messages(self, view: jpenv.View) -> list[dict[str, str]]:
        """Only the aim, the observation's first paragraph and the names of the legal moves."""
        situation = view.observe("text-v1").partition("\n\n")[0]
        moves = "\n".join(map(view.game.action_name, view.legal_actions))
        return [
            {"role": "system", "content": AIMS[view.game.name]},
            {"role": "user", "content": f"{situation}\n{QUESTION}\n{moves}"},
        ]

    def generate(self, messages: list[dict[str, str]]) -> str:
        """Left free, this model seldom names a move. So it writes its likeliest token that continues one."""
        tokenizer = self.tokenizer
        prompt = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_dict=True, return_tensors="pt"
        )
        start = prompt["input_ids"].shape[1]
        names = messages[1]["content"].partition(f"{QUESTION}\n")[2].splitlines()
        moves = [
            [*tokenizer.encode(name, add_special_tokens=False), tokenizer.eos_token_id] for name in names
        ]

        def allowed(row: int, tokens: Any) -> list[int]:
            written = tokens[start:].tolist()
            return [move[len(written)] for move in moves if move[: len(written)] == written]

        tokens = self.model.generate(
            **prompt, max_new_tokens=max(map(len, moves)), do_sample=False, prefix_allowed_tokens_fn=allowed
        )
        return tokenizer.decode(tokens[0, start:], skip_special_tokens=True)


def main(model: str = MODEL, seed: int = 0, out: str = "small-model.html") -> None:
    """Plays one game against `random`, and writes a replay with the model's answers."""
    game = jpenv.game("parts", components="mini")
    agent = SmallModel(game, model)
    players = [agent, jpenv_agents.load("random", game)]
    position = game.start(seed)
    while not position.done:
        view = position.view(seed=seed + len(position.history), events=True)
        position.apply(players[position.seat].act(view))
    jpenv.Replay.of(position, names=[model, "random"]).save(out)
    print(f"Scores: {position.scores().tolist()}. The replay is in {out}.")
    print(f"{agent.decisions} decisions took {agent.calls} calls.")


if __name__ == "__main__":
    typer.run(main)
