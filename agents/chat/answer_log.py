"""Keeps a model's answers, so that a game which is played again pays for none of them twice."""

import json
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

LINE_START = b'{"answer":'


class AnswerLog:
    """The answers by a hash of their question. If `journal` exists, each is also a line of that file."""

    def __init__(self, journal: Path | None = None) -> None:
        self._journal = journal

    @cached_property
    def answers(self) -> dict[str, str]:
        if self._journal and not self._journal.exists():
            self._journal = None
        lines = self._journal.read_bytes().split(b"\n")[:-1] if self._journal else []
        return dict(json.loads(line)["answer"] for line in lines if line.startswith(LINE_START))

    def add(self, question: str, answer: str) -> None:
        self.answers[question] = answer
        if self._journal:
            with self._journal.open("ab", buffering=0) as file:
                file.write(json.dumps({"answer": [question, answer]}).encode() + b"\n")


class Asking(NamedTuple):
    """What an evaluation gives to the chat agent whose move it is."""

    log: AnswerLog
    # It keeps two models' answers to one question apart.
    entrant: int = 0
    on_answer: Callable[[], None] = lambda: None


ASKING: ContextVar[Asking | None] = ContextVar("asking", default=None)
