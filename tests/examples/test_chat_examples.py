"""The prompt of the small model's example."""

import pytest

import jpenv
from examples import chat_small_model

MINI = jpenv.game("parts", components="mini")


@pytest.mark.parametrize("game", [MINI, jpenv.game("world")], ids=["parts", "world"])
def test_the_small_models_prompt_is_short_and_has_every_move(monkeypatch, game):
    monkeypatch.setattr(chat_small_model, "load", lambda model: (None, None))
    view = game.start(0).view()
    prompt = "".join(each["content"] for each in chat_small_model.SmallModel(game).messages(view))
    assert len(prompt) < 1000
    assert all(game.action_name(action) in prompt.splitlines() for action in view.legal_actions)
