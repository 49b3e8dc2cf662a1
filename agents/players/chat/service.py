"""The built-in agent `chat`: a model behind an OpenAI-style endpoint."""

import inspect
import os
from functools import cache
from typing import Any

from jpenv import Game, OptionError, ServiceError
from jpenv.errors import needs_extra, unknown

from .agent import ChatAgent, Messages
from .answers import text_of

with needs_extra("chat", "the agent chat"):
    import openai
    from openai.resources.chat import Completions

_OPENAI = "https://api.openai.com/v1"
_ATTEMPTS = 5


class Chat(ChatAgent):
    """docs/language-models.md explains the options. Those in `request` go to the service with each call."""

    def __init__(
        self,
        game: Game,
        model: str,
        base_url: str | None = None,
        api_key_env: str | None = None,
        retries: int = 2,
        concurrency: int = 8,
        random_fallback: bool = False,
        **request: Any,
    ) -> None:
        super().__init__(
            game, self._ask, retries=retries, concurrency=concurrency, random_fallback=random_fallback
        )
        valid = inspect.signature(Completions.create).parameters.keys() - {"self", "messages", "stream"}
        for key in request.keys() - valid:
            hint = "; name the key's variable with api_key_env" if key == "api_key" else ""
            raise OptionError(f"chat: {unknown('option', key, sorted(valid))}{hint}")
        home = (os.environ.get("OPENAI_BASE_URL") or _OPENAI).rstrip("/")
        self.name = str(model)
        self._request = {**request, "model": self.name}
        self._base_url = str(base_url or home).rstrip("/")
        self._is_home = self._base_url == home
        self._key_variable = api_key_env or ("OPENAI_API_KEY" if self._is_home else "")
        if not self._base_url.startswith(("http://", "https://")):
            raise OptionError(
                f"base_url: {base_url!r} is not valid; give one such as http://localhost:8000/v1"
            )
        if (api_key_env or self._base_url == _OPENAI) and not os.environ.get(str(self._key_variable)):
            # The option is not repeated, in case it is the key itself.
            variable = "that api_key_env names" if api_key_env else "OPENAI_API_KEY"
            raise OptionError(f"chat: the environment variable {variable} is not set")

    def _ask(self, messages: Messages) -> str:
        client = _client(self._base_url, os.environ.get(self._key_variable) or "none", self._is_home)
        # The client itself tries again after a failure, unless that came with the status 200.
        for _ in range(_ATTEMPTS):
            reply = client.chat.completions.create(messages=messages, **self._request)
            choices = getattr(reply, "choices", None)
            if choices and choices[0].finish_reason != "error":
                return _text_of(choices[0])
        raise ServiceError(f"{self._base_url} gave no completion: {getattr(reply, 'error', reply)!s:.300}")


@cache
def _client(base_url: str, key: str, is_home: bool) -> Any:
    client = openai.OpenAI(base_url=base_url, api_key=key, max_retries=_ATTEMPTS - 1)
    if not is_home:
        client.organization = client.project = None
    return client


def _text_of(choice: Any) -> str:
    if choice.finish_reason in ("length", "content_filter"):
        return "[This answer was cut off.]"
    return text_of(choice.message.content)
