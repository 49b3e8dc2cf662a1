import json
from http.client import HTTPConnection

import pytest

import jpenv
from jpenv_agents.play.menu import SetUp, menu, set_up
from jpenv_agents.play.server import PlayServer
from jpenv_agents.play.session import PlaySession

from .tables import finish, mini, served


@pytest.fixture
def server():
    with served(PlaySession(mini(), ["random"], seed=0)) as running:
        yield running


def ask(server, path, body=None, headers=()):
    connection = HTTPConnection(*server.server_address)
    content = body if body is None or isinstance(body, bytes) else json.dumps(body)
    headers = {"Content-Type": "application/json", **dict(headers)}
    connection.request("GET" if body is None else "POST", f"/{server.token}{path}", content, headers)
    with connection.getresponse() as response:
        assert "Access-Control-Allow-Origin" not in response.headers
        text = response.read().decode()
    connection.close()
    return response.status, json.loads(text) if text.startswith("{") else text


def test_it_listens_on_loopback_and_names_a_port_that_is_taken(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    for port in (server.server_address[1], 70000):
        with pytest.raises(jpenv.OptionError, match=f"--port {port} cannot be used"):
            PlayServer(server.session, port)


def test_the_address_holds_a_token_without_which_nothing_is_served(server):
    assert server.url.endswith(f"/{server.token}/") and len(server.token) >= 32
    for method, path in [("GET", "/"), ("GET", "/state"), ("GET", "/wrong/state"), ("POST", "/deal")]:
        connection = HTTPConnection(*server.server_address)
        connection.request(
            method, path, "{}" if method == "POST" else None, {"Content-Type": "application/json"}
        )
        with connection.getresponse() as response:
            assert response.status == 403 and server.token not in response.read().decode()
        connection.close()


def test_it_serves_its_page_and_no_other_file(server):
    for path in ("/", "/table.js", "/board.js", "/table.css"):
        status, text = ask(server, path)
        assert status == 200 and "://" not in text
    assert [ask(server, path)[0] for path in ("/../server.py", "/page/table.js", "/move")] == [404] * 3


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "elsewhere.invalid", "Origin": "http://elsewhere.invalid"},
        {"Host": "localhost.elsewhere.invalid"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_origins_are_refused(server, headers):
    move = {"step": 1, "action": server.session.legal_actions()[0]}
    for path, body in (("/state", None), ("/move", move)):
        status, answer = ask(server, path, body, headers)
        assert status == 403 and list(answer) == ["error"]
    assert not server.session.position.moves


def test_a_tunnel_may_change_the_port(server):
    assert (
        ask(server, "/hint", {"step": 1}, {"Host": "localhost:9", "Origin": "http://localhost:9"})[0] == 200
    )


def test_bad_requests_get_a_reason_and_the_game_goes_on(server):
    action = server.session.legal_actions()[0]
    for path, body, status, reason in [
        ("/move", {"step": 1, "action": "end turn"}, 400, "is not legal for seat 0 now; legal: "),
        ("/move", {"step": 1, "action": "crack 0-99"}, 400, "unknown action"),
        ("/move", {"step": 1, "action": 3}, 400, "action: input should be a valid string"),
        ("/move", {"step": 1}, 400, "action: is missing"),
        ("/move", {"action": action}, 400, "step: is missing"),
        ("/move", [1], 400, "request: "),
        ("/move", b"{", 400, "not valid JSON"),
        ("/move", {"step": 0, "action": action}, 409, "had moved on"),
        ("/advance", {"step": 1}, 409, "no agent is to move"),
        ("/resign", {"step": 1}, 404, "valid: move"),
        ("/undo", {"step": 1}, 409, "no move to take back"),
        ("/cancel", {"step": 1}, 409, "no choice is half made"),
        ("/review", {"step": 1}, 409, "only when the game is over"),
        ("/look-back", {"step": 1, "number": 1}, 409, "only when the game is over"),
        ("/replay.json", None, 409, "only when the game is over"),
    ]:
        answered, answer = ask(server, path, body)
        assert answered == status and reason in answer["error"]
    assert ask(server, "/move", {"step": 1, "action": action}, {"Content-Type": "text/plain"})[0] == 415
    assert ask(server, "/move", b"", {"Content-Length": "5000"})[0] == 400
    # The second of a double click is stale.
    assert [ask(server, "/move", {"step": 1, "action": action})[0] for _ in range(2)] == [200, 409]
    assert len(server.session.position.moves) == 1


def test_a_move_out_of_turn_tells_nothing_of_the_movers_options():
    with served(PlaySession(mini(items=2), ["random"], seat=1, seed=0)) as server:
        for path in ("/move", "/hint"):
            status, answer = ask(server, path, {"step": 1, "action": "end turn"})
            assert (status, answer["error"]) == (409, "it is not your turn: seat 0 decides")
        assert len(ask(server, "/advance", {"step": 1})[1]["state"]["log"]) == 1
        assert ask(server, "/catch-up", {"step": 2})[1]["state"]["turn"] == "person"


def test_the_finished_game_is_a_replay(server):
    finish(server.session)
    status, record = ask(server, "/replay.json")
    assert status == 200 and jpenv.Replay.from_dict(record).end.to_dict() == server.session.position.to_dict()
    assert ask(server, "/deal", {"step": server.session.step})[1]["state"]["log"] == []


def test_a_new_game_is_chosen_from_the_menu_by_numbers_alone(server):
    world = ask(server, "/menu", {"step": 0})[1]["menu"]["games"]["values"].index("Jurassic World")
    shown = ask(server, "/menu", {"step": 0, "set_up": {"game": world, "options": {}}})[1]["menu"]
    values = {option["name"]: option["values"] for option in shown["options"]}
    options = {"players": values["players"].index("3"), "mission": values["mission"].index("hard")}
    greedy = shown["agents"].index("greedy")
    wanted = {"game": world, "options": options, "seats": [greedy, None, greedy]}
    for change, reason in [
        ({"seats": ["agent.py:Agent", None, 0]}, "valid integer"),
        ({"seats": [99, None, 0]}, "no such choice"),
        ({"seats": [-1, None, 0]}, "greater than or equal to 0"),
        ({"seats": [None, None, 0]}, "at most one is you"),
        ({"options": {"components": "mine.yaml"}}, "valid integer"),
        ({"options": {"max_rounds": 0}}, "no such choice"),
        ({"game": 9}, "no such choice"),
    ]:
        status, answer = ask(server, "/deal", {"step": 1, "set_up": wanted | change})
        assert status == 400 and reason in answer["error"] and answer["state"]["title"] == "Jurassic Parts"
    state = ask(server, "/deal", {"step": 1, "set_up": wanted})[1]["state"]
    assert (state["names"], state["adviser"]) == (["greedy", "You", "greedy"], "master")
    assert server.session.game == jpenv.game("world", players=3, mission="hard")


def test_an_agent_that_refuses_the_new_game_leaves_the_old_one(server):
    parts = ask(server, "/menu", {"step": 1})[1]["menu"]
    wanted = {"game": 0, "options": {}, "seats": [None, parts["agents"].index("zero")]}
    server.session.move(server.session.legal_actions()[0])
    status, answer = ask(server, "/deal", {"step": 2, "set_up": wanted})
    assert status == 400 and "zero" in answer["error"] and len(answer["state"]["log"]) == 1


@pytest.mark.parametrize("game", [mini(), jpenv.game("world", components="mini")], ids=["parts", "world"])
def test_all_that_the_menu_offers_can_start(game):
    session = PlaySession(game, ["random"])
    shown = menu(session, None)
    present = {option["name"]: option["chosen"] for option in shown["options"]}
    changes = [
        {option["name"]: at}
        for option in shown["options"]
        for at, can in enumerate(option["possible"])
        if can
    ]
    for change in changes:
        wanted = SetUp(game=shown["games"]["chosen"], options=present | change)
        offer = menu(session, wanted)
        strongest = max(at for at, can in enumerate(offer["possible"]) if can)
        set_up(session, wanted.model_copy(update={"seats": (strongest,) * offer["players"]}))
        session.advance()
    assert len(changes) > 8 and not all(shown["possible"]) and not session._random_moves
