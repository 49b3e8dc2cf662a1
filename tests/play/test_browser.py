"""The pages in real headless Chromium. Run by `make test-browser`."""

import os
import random
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

import jpenv
from jpenv_agents.play.session import PlaySession
from tests.drawing.games import MARKUP, played, with_markup

from .tables import Ranking, mini, served

pytestmark = pytest.mark.browser

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# The middle of each offered move, where that is what the mouse would hit.
OFFERS = """() => [...document.querySelectorAll("[data-action]")].map((offer) => {
    const { x, y, width, height } = offer.getBoundingClientRect();
    const point = [x + width / 2, y + height / 2];
    return { point, hit: document.elementFromPoint(...point) === offer, action: offer.dataset.action };
})"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    found = [shutil.which(name) for name in (os.environ.get("CHROMIUM", "chromium"), "chromium-browser")]
    assert any(found), "no Chromium: run `make test-browser`, or set CHROMIUM to its path"
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found[0] or found[1], args=OFFLINE)


@pytest.fixture
def page(browser):
    faults = []
    addresses = []
    with browser.new_context(viewport={"width": 1440, "height": 800}) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: addresses.append(request.url))
        yield context.new_page()
    assert faults == []
    assert all(address.startswith(("http://127.0.0.1:", "file:")) for address in addresses)


@contextmanager
def command(*arguments):
    line = [sys.executable, "-m", "jpenv_agents.cli", "play", *arguments, "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


def settle(page, after=0):
    """Waits until the game is past this step and needs the person. Returns the step."""
    page.wait_for_selector(
        f'body[aria-busy="false"]:not([data-turn="agent"]):not([data-step="{after}"])', timeout=120_000
    )
    return int(page.get_attribute("body", "data-step"))


@pytest.mark.parametrize(
    "arguments",
    [
        ("parts", "--opponents", "greedy", "--players", "3", "--items", "2", "--seat", "1"),
        ("world", "--teammates", "greedy", "--players", "3", "--mission", "hard", "--seat", "1"),
    ],
    ids=["parts", "world"],
)
def test_a_whole_game_by_clicking(page, arguments, tmp_path):
    rng = random.Random(0)
    clicked = []
    offered = []
    step = 0
    with command(*arguments, "--seed", "1") as address:
        page.goto(address)
        page.select_option("#pace", "0")
        while (step := settle(page, step)) and page.get_attribute("body", "data-turn") == "person":
            if len(clicked) == 5:
                before = page.inner_html("#board"), page.inner_text("#log")
                page.reload()
                assert settle(page) == step and page.inner_text("#log") == before[1]
                assert page.inner_html("#board").replace(" pointed", "") == before[0].replace(" pointed", "")
            offers = page.evaluate(OFFERS)
            assert all(offer["hit"] for offer in offers)
            choice = rng.choice(offers)
            offered.append({offer["action"] for offer in offers})
            clicked.append(choice["action"])
            page.mouse.click(*choice["point"])
        assert page.inner_text("#status") == "Game over" and page.is_hidden("#error")
        with page.expect_download() as download:
            page.click("#save-record")
        download.value.save_as(tmp_path / "game.json")
        replay = jpenv.Replay.load(tmp_path / "game.json")
        assert page.locator("#log li").count() == len(replay.actions)
        assert arguments[0] == "parts" or "rolls" in page.inner_text("#log")
    name = replay.game.action_name
    assert replay.end.terminated and len(clicked) > 15
    assert clicked == [name(action) for seat, action in replay.end.history if seat == 1]
    own = [each for each in replay.positions() if each.seat == 1 and not each.done]
    assert offered == [set(map(name, each.legal_actions())) for each in own]


def test_hints_the_keyboard_and_a_stale_tab(page):
    with served(PlaySession(mini(), ["random"], adviser=Ranking, seed=0)) as server:
        legal = server.session.legal_actions()
        stale = page.context.new_page()
        for tab in (stale, page):
            tab.goto(server.url)
            settle(tab)
        page.click("#hint")
        page.wait_for_selector("#hints li")
        assert page.locator("#hints li").all_inner_texts() == [f"1. {legal[2]} (75%)", f"2. {legal[0]} (25%)"]
        assert page.locator(".hinted").count() == page.locator(".rank").count() == 2
        page.press(f'.move[data-action="{legal[2]}"]', "Enter")
        settle(page, 1)
        stale.click(f'.move[data-action="{legal[0]}"]')
        settle(stale, 1)
        assert "had moved on" in stale.inner_text("#error")
        assert stale.locator("#log li").all_inner_texts() == [f"Seat 0: {legal[2]}"]
        stale.locator("[data-action]").first.click()
        settle(stale, 2)
        assert stale.is_hidden("#error") and len(server.session.position.moves) >= 2


def test_names_stay_text_on_the_table(page):
    def agent(view):
        return view.game.action_id(f"place on {MARKUP}")

    agent.__name__ = MARKUP
    with served(
        PlaySession(jpenv.game("world", players=2, components=with_markup("world")), [agent], seat=1)
    ) as server:
        page.goto(server.url)
        settle(page)
        assert page.inner_text("#log") == f"Seat 0: place on {MARKUP}"
        assert page.inner_text("#hint") == f"Hint from {MARKUP}"
        assert page.locator("img, #x").count() == 0


def test_the_replay_page(page, tmp_path):
    replay = jpenv.Replay.of(played(mini()), [MARKUP, "b"], MARKUP)
    replay.save(tmp_path / "replay.html")
    page.goto((tmp_path / "replay.html").as_uri())
    moves = len(replay.actions)
    assert page.inner_text("#text") == f"The start. {MARKUP}" and page.locator("img, #x").count() == 0
    page.click("#next")
    assert page.inner_text("#text").startswith(f"Seat 0: {replay.game.action_name(replay.actions[0])}")
    page.press("#slider", "End")
    assert page.inner_text("#count") == f"Move {moves} of {moves}"
    assert "Final scores" in page.text_content("#board")
    page.click("#play")
    page.wait_for_selector(f'#count:text-is("Move 1 of {moves}")')
