"""The comparison notices a difference in each thing that it compares."""

from collections import Counter

import pytest

from .harness import Disagreement, Table, play
from .parts.model import Model

TABLE = Table({"components": "mini", "players": 2, "reward": "outcome"}, ("varied", "varied"))


def with_more_amber(state):
    return {**state, "supply": state["supply"] + 1}


def shifted(values):
    return [value + 0.001 for value in values]


@pytest.mark.parametrize(
    ("method", "distort", "subject"),
    [
        ("state", with_more_amber, "state.supply"),
        ("legal_actions", lambda actions: actions[1:], "legal actions"),
        ("scores", shifted, "scores"),
        ("apply", shifted, "rewards"),
    ],
)
def test_a_wrong_answer_is_noticed(monkeypatch, method, distort, subject):
    right = getattr(Model, method)
    monkeypatch.setattr(Model, method, lambda *arguments: distort(right(*arguments)))
    with pytest.raises(Disagreement, match=f"  {subject}: "):
        play("parts", 0, Counter(), TABLE)


@pytest.mark.parametrize(
    ("attribute", "value", "subject"),
    [
        ("status", "truncated", "status"),
        ("revealed", True, "revealed"),
        ("rewards", {"score": [0, 0]}, "score rewards"),
    ],
)
def test_a_wrong_fact_about_a_step_is_noticed(monkeypatch, attribute, value, subject):
    right = Model.apply

    def apply(model, *arguments):
        rewards = right(model, *arguments)
        setattr(model, attribute, value)
        return rewards

    monkeypatch.setattr(Model, "apply", apply)
    with pytest.raises(Disagreement, match=f"  {subject}: "):
        play("parts", 0, Counter(), TABLE)
