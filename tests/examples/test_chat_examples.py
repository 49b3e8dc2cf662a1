"""The endpoint's example, against a stand-in server on this machine, and the small model's prompt."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import jpenv
import jpenv_agents
from examples import chat_endpoint, chat_small_model
from jpenv_agents.evaluation.planning.suites import built_in_suites

MINI = jpenv.game("parts", components="mini")


class StandIn(BaseHTTPRequestHandler):
    """It answers with the statuses in `server.refusals` first, and then with the last listed move."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], request["model"]))
        move = request["messages"][1]["content"].rpartition("\n- ")[2].partition("\n")[0].partition(" | ")[0]
        answer = {"choices": [{"message": {"role": "assistant", "content": f"Easy.\n**Move:** {move}"}}]}
        status = self.server.refusals.pop() if self.server.refusals else 200
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer if status == 200 else {"error": "not now"}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(chat_endpoint, "PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.seen = []
        server.refusals = []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("suite", ["parts-language-v0", "world-language-v0"])
def test_an_endpoint_plays_the_first_games_of_a_suite(server, tmp_path, capsys, suite):
    shorter = tmp_path / "suite.yaml"
    shorter.write_text(re.sub(r"quick: \d\d", "quick: 4", built_in_suites()[suite].read_text()))
    chat_endpoint.main(server.url, "stand-in", str(shorter), out=str(tmp_path / "result.json"))
    result = jpenv_agents.Result.load(tmp_path / "result.json")
    assert f"{suite} (quick)" in capsys.readouterr().out
    assert result.games == 4 and not result.forfeits and not result.notes
    assert set(server.seen) == {("/v1/chat/completions", "Bearer made-up", "stand-in")}
    assert len(server.seen) == sum(len(result.replay(number).move_notes) for number in range(4))


def test_a_busy_server_is_asked_again_and_a_refusal_is_explained(server):
    agent = chat_endpoint.Endpoint(MINI, server.url, "stand-in")
    view = MINI.start(0).view()
    server.refusals = [429, 503]
    assert agent.act(view) == view.legal_actions[-1]
    for refusals in ([401], [503] * 3):
        server.refusals = list(refusals)
        with pytest.raises(RuntimeError, match=f"answered {refusals[0]}: .*not now"):
            agent.act(view)
        assert server.refusals == []


@pytest.mark.parametrize("game", [MINI, jpenv.game("world")], ids=["parts", "world"])
def test_the_small_models_prompt_is_short_and_has_every_move(monkeypatch, game):
    monkeypatch.setattr(chat_small_model, "load", lambda model: (None, None))
    view = game.start(0).view()
    prompt = "".join(each["content"] for each in chat_small_model.SmallModel(game).messages(view))
    assert len(prompt) < 1000
    assert all(game.action_name(action) in prompt.splitlines() for action in view.legal_actions)
