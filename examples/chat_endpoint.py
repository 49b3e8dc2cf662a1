"""A language model plays through an OpenAI-style endpoint, such as those of vLLM, llama.cpp and Ollama.

python examples/chat_endpoint.py http://localhost:8000/v1 MODEL

If the variable OPENAI_API_KEY is set, it is sent to that address.
"""

import json
import os
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import typer

import jpenv
import jpenv_agents

# Seconds to wait before each new try, when the server is busy.
PAUSES = (1, 4, 16)
BUSY = (429, 500, 502, 503, 504)


class Endpoint(jpenv_agents.ChatAgent):
    def __init__(self, game: jpenv.Game, url: str, model: str, concurrency: int = 8) -> None:
        super().__init__(game, self.ask, concurrency=concurrency)
        self.url = f"{url.rstrip('/')}/chat/completions"
        self.model = model

    def ask(self, messages: list[dict[str, str]]) -> str:
        body = json.dumps({"model": self.model, "messages": messages}).encode()
        request = Request(self.url, body, {"Content-Type": "application/json"})
        if key := os.environ.get("OPENAI_API_KEY"):
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        pauses = list(PAUSES)
        while True:
            try:
                with urlopen(request, timeout=300) as response:
                    # A model that spends all its tokens on thinking gives no content.
                    return json.load(response)["choices"][0]["message"]["content"] or ""
            except HTTPError as error:
                with error:
                    if error.code not in BUSY or not pauses:
                        reason = error.read(300).decode(errors="replace")
                        raise RuntimeError(f"{self.url} answered {error.code}: {reason}") from None
            time.sleep(pauses.pop(0))


def main(url: str, model: str, suite: str = "parts-language-v0", quick: bool = True, out: str = "") -> None:
    """Scores the model on a suite. With --out, it also saves the result, which holds the model's answers."""
    # A suite hands the agent each of its games, whichever one it was built for.
    agent = Endpoint(jpenv.game("parts"), url, model)
    result = jpenv_agents.evaluate_suite(suite, [agent], quick=quick)
    print(result)
    if out:
        result.save(out)


if __name__ == "__main__":
    typer.run(main)
