"""The agent `chat`, against a stand-in server on this machine."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import jpenv
import jpenv_agents
from jpenv_agents.evaluation.planning.entrants import built_in_suites

pytest.importorskip("openai")

MINI = jpenv.game("parts", components="mini")
VIEW = MINI.start(0).view(seed=0)
FIRST, LAST = (f"Move: {MINI.action_name(VIEW.legal_actions[index])}" for index in (0, -1))


def completion(content, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


class StandIn(BaseHTTPRequestHandler):
    """It gives the answers in `server.script` first, and then the last listed move."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.headers, request))
        move = request["messages"][1]["content"].rpartition("\n- ")[2].partition("\n")[0].partition(" | ")[0]
        status, answer = self.server.script.pop() if self.server.script else completion(f"**Move:** {move}")
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.send_header("Content-Length", str(len(json.dumps(answer))))
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    monkeypatch.setenv("OPENAI_ORG_ID", "made-up")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.seen = []
        server.script = []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def chat(server, **options):
    return jpenv_agents.load("chat", MINI, **{"model": "stand-in", "base_url": server.url, **options})


@pytest.mark.parametrize("suite", ["parts-language-v0", "world-language-v0"])
def test_it_plays_a_suite_by_name_and_resumes_after_an_outage(server, tmp_path, suite):
    shorter = tmp_path / "suite.yaml"
    shorter.write_text(re.sub(r"quick: \d\d", "quick: 4", built_in_suites()[suite].read_text()))
    name = f"chat?model=llama:instruct&base_url={server.url}&temperature=0.5"
    server.script = [(401, {"error": {"message": "not now"}}), completion("Hmm.")]
    with pytest.raises(jpenv.ServiceError, match="401.*not now"):
        jpenv_agents.evaluate_suite(shorter, name, quick=True, journal=tmp_path / "journal")
    result = jpenv_agents.evaluate_suite(shorter, name, quick=True, journal=tmp_path / "journal", resume=True)
    assert result.games == 4 and not result.forfeits and not result.notes
    assert {(each["model"], each["temperature"]) for _, each in server.seen} == {("llama:instruct", 0.5)}
    assert len(server.seen) == 2 + sum(len(result.replay(number).move_notes) for number in range(4))


@pytest.mark.parametrize(
    "first",
    [
        (429, {"error": {"message": "slow down"}}),
        (200, {"error": {"message": "the provider failed"}}),
        completion([{"type": "text", "text": LAST}]),
        completion(None),
        completion(FIRST, "length"),
    ],
)
def test_it_gets_its_move_through_a_passing_fault(server, first):
    server.script = [first]
    assert chat(server).act(VIEW) == VIEW.legal_actions[-1]
    assert all(message["content"] for _, request in server.seen for message in request["messages"])


def test_a_key_goes_only_to_its_own_service(server, monkeypatch):
    chat(server).act(VIEW)
    assert "made-up" not in str(server.seen[-1][0])
    monkeypatch.setenv("MY_KEY", "mine")
    chat(server, api_key_env="MY_KEY").act(VIEW)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    chat(server, base_url=None).act(VIEW)
    assert [headers["Authorization"] for headers, _ in server.seen[1:]] == ["Bearer mine", "Bearer made-up"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"api_key": "secret"}, "api_key_env"),
        ({"api_key_env": "secret"}, "is not set"),
        ({"temprature": 1}, "did you mean 'temperature'"),
        ({"base_url": "localhost:8000"}, "base_url"),
    ],
)
def test_bad_options_are_named_and_a_secret_is_not(server, options, cause):
    with pytest.raises(jpenv.OptionError, match=cause) as refused:
        chat(server, **options)
    assert "secret" not in str(refused.value)
