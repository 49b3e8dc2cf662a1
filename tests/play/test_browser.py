"""The pages in real headless Chromium. Run by `make test-browser`."""

import random
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

import jpenv
from jpenv_agents.play.session import PlaySession
from tests.drawing.games import MARKUP, played, with_markup

from .browsing import DESKTOP, PHONE, POINT_ON, Pointer, choose_in_menu, settle, table
from .tables import Ranking, mini, served

pytestmark = pytest.mark.browser

FITS = """() => [...document.querySelectorAll("html, #board > svg, #choices, #log")]
    .map((each) => each.getBoundingClientRect())
    .every((box) => box.bottom <= innerHeight && box.right <= innerWidth)"""
GAMES = {
    "parts": ("parts", "--opponents", "greedy", "--players", "4", "--items", "2", "--seat", "1"),
    "world": ("world", "--teammates", "greedy", "--players", "6", "--mission", "hard", "--seat", "1"),
}


@contextmanager
def command(*arguments):
    line = [sys.executable, "-m", "jpenv_agents.cli", "play", *arguments, "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


def choose(rng, targets):
    return targets.nth(rng.randrange(targets.count()))


def by_mouse(page, pointer, rng):
    assert page.evaluate(FITS)
    target = choose(rng, page.locator(".move[data-action], #moves .main"))
    action = target.get_attribute("data-action")
    pointer.press(target)
    return action


def by_touch(page, pointer, rng):
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    target = choose(rng, page.locator(".move, #moves .main"))
    if "main" not in target.get_attribute("class"):
        pointer.press(target)
        page.wait_for_selector("#about")
        target = choose(rng, page.locator("#moves button"))
    action = target.get_attribute("data-action")
    assert target.bounding_box()["height"] >= 44 and target.locator("small").inner_text()
    pointer.press(target)
    return action


def by_keyboard(page, pointer, rng):
    """It types the first three letters of each word, and goes down the list if need be."""
    assert page.evaluate("document.activeElement.id") == "search"
    target = choose(rng, page.locator("#moves button"))
    action = target.get_attribute("data-action")
    words = re.findall(r"\w+", target.evaluate("(button) => button.firstChild.textContent"))
    page.keyboard.type(" ".join(word[:3] for word in (words[:1] + words[1:][-2:])))
    for _ in range(3):
        if page.get_attribute("#moves .active", "data-action") != action:
            page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    return action


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(
    ("page", "play"), [(DESKTOP, by_mouse), (PHONE, by_touch), (DESKTOP, by_keyboard)], indirect=["page"]
)
def test_a_whole_game(page, play, name, tmp_path):
    rng = random.Random(0)
    pointer = Pointer(page, touch=play is by_touch)
    chosen = []
    offered = []
    step = 0
    page.add_init_script('localStorage.setItem("pace", "0")')
    with command(*GAMES[name], "--seed", "1", "--hints", "net" if name == "world" else "greedy") as address:
        page.goto(address)
        while (step := settle(page, step)) and page.get_attribute("body", "data-turn") == "person":
            if len(chosen) == 5:
                before = page.inner_text("#log")
                page.reload()
                assert settle(page) == step and page.inner_text("#log") == before
            assert page.inner_text("#prompt") and page.is_hidden("#error")
            offered.append(
                set(page.eval_on_selector_all("#moves button", "all => all.map(b => b.dataset.action)"))
            )
            chosen.append(play(page, pointer, rng))
        assert page.inner_text("#status").startswith("Game over") and page.is_visible("#breakdown")
        page.wait_for_timeout(400)
        with page.expect_download() as download:
            page.click("#save-record")
        download.value.save_as(tmp_path / "game.json")
        replay = jpenv.Replay.load(tmp_path / "game.json")
        assert page.locator("#log li").count() == len(replay.actions)
    named = replay.game.action_name
    assert replay.end.terminated and len(chosen) > 10
    assert chosen == [named(action) for seat, action in replay.end.history if seat == 1]
    own = [each for each in replay.positions() if each.seat == 1 and not each.done]
    assert play is by_touch or offered == [set(map(named, each.legal_actions())) for each in own]


def test_a_double_click_or_a_held_key_plays_one_move(page):
    with table(page, jpenv.game("world", players=2)) as session:
        page.select_option("#pace", "0")
        x, y = page.locator("#moves button").first.evaluate(POINT_ON)
        page.mouse.click(x, y)
        settle(page, 1)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        page.wait_for_timeout(500)
        assert [seat for seat, _ in session.position.history] == [0, 1]
        session.move("keep hammond")
        page.reload()
        step = settle(page)
        page.focus("#undo")
        for _ in range(3):
            page.keyboard.down("Enter")
        settle(page, step)
        page.wait_for_timeout(300)
        assert len(session.position.history) == 2


def test_a_hints_badge_plays_the_hinted_move(page):
    with table(page, adviser=Ranking) as session:
        legal = session.legal_actions()
        page.click("#hint")
        page.wait_for_selector("#hints li")
        hints = [text.splitlines()[0].lower() for text in page.locator("#hints li").all_inner_texts()]
        assert hints == [f"#1 {legal[2]} (75%)", f"#2 {legal[0]} (25%)"]
        box = page.locator(".badge", has_text="#1").bounding_box()
        page.mouse.click(box["x"] + 2, box["y"] + box["height"] / 2)
        settle(page, 1)
        assert session.log.entries[0].move == f"Seat 0: {legal[2]}" and page.locator(".badge").count() == 0


def test_the_hint_button_recovers_from_any_fault(page):
    with table(page, adviser=lambda view: 1 / 0):
        label = page.inner_text("#hint")
        for reason in ("failed to give a hint", "does not answer"):
            page.press("#hint", "Enter")
            page.wait_for_selector(f'#error:has-text("{reason}")')
            assert page.inner_text("#hint") == label
            page.route("**/hint", lambda route: route.abort())


def test_a_long_wait_is_explained_until_it_ends(page):
    held = []
    with table(page, adviser=Ranking):
        page.route("**/hint", lambda route: held.append(route))
        assert page.is_hidden("#waiting")
        page.click("#hint")
        assert "Still working" in page.wait_for_selector("#waiting").inner_text()
        held[0].continue_()
        page.wait_for_selector("#hints li")
        assert page.is_hidden("#waiting")


def test_a_stale_tab_plays_nothing(page):
    with table(page) as session:
        first, second, *_ = session.legal_actions()
        session.move(first)
        page.click(f'#moves [data-action="{second}"]')
        settle(page, 1)
        assert "had moved on" in page.inner_text("#error") and len(session.position.moves) == 1


def test_pieces_are_inspected_and_played_by_keyboard(page):
    with table(page) as session:
        page.keyboard.type("tile 22")
        page.locator("#moves button", has_text="Look at it").first.wait_for()
        page.keyboard.press("Enter")
        assert "bone pile" in page.inner_text("#about") and "not for sale" in page.inner_text("#moves")
        page.keyboard.press("Escape")
        page.keyboard.press("Shift+Tab")
        page.keyboard.press("ArrowDown")
        action = page.get_attribute("#moves button", "data-action")
        page.keyboard.press("Enter")
        settle(page, 1)
        assert session.log.entries[0].move == f"Seat 0: {action}"
        assert page.evaluate("document.activeElement.id") == "board"
        page.keyboard.type("undo\n")
        settle(page, 2)
        assert not session.position.moves and page.is_hidden("#mark")
        page.keyboard.type("rules\n")
        page.wait_for_selector("#rules-dialog[open]")
        assert "most points" in page.inner_text("#aim") and "A split" in page.inner_text("#rules-text")


def test_a_new_game_is_set_up_and_watched_and_reviewed(page):
    with table(page, mini(), [Ranking]) as session:
        page.click("#deal")
        assert page.input_value('[name="seat-1"]') == "Ranking"
        choose_in_menu(page, "game", "Jurassic World")
        choose_in_menu(page, "players", "2")
        for seat in range(2):
            page.select_option(f'[name="seat-{seat}"]', "greedy")
        page.click("#start")
        page.click("#pause")
        page.wait_for_selector('#pause:text-is("Play")')
        moves = len(session.position.moves)
        page.wait_for_timeout(900)
        page.click("#step")
        page.locator("#log li").nth(moves).wait_for()
        assert (session.seat, session.game.players, len(session.position.moves)) == (None, 2, moves + 1)
        page.select_option("#pace", "0")
        page.click("#pause")
        page.wait_for_selector("#worst button", timeout=120_000)
        assert page.locator("#chart polyline").count() == 1
        remarks = []
        for button in page.locator("#worst button").all():
            number = button.inner_text().split(":")[0]
            button.press("Enter")
            remarks.append(page.wait_for_selector(f'#remark:has-text("{number}:")').inner_text())
            # A move such as a pass has no place on the board.
            assert ("Better (✓) was" in remarks[-1]) == (page.locator(".badge", has_text="✓").count() > 0)
        assert all("Better" in remark for remark in remarks) and any("(✓)" in remark for remark in remarks)
        assert page.inner_text("#status").startswith("Looking back")
        page.click("text=Back to the end")
        assert page.inner_text("#status").startswith("Game over") and page.locator(".badge").count() == 0


def test_names_stay_text_on_the_table(page):
    def agent(view):
        return view.game.action_id(f"place on {MARKUP}")

    agent.__name__ = MARKUP
    with served(
        PlaySession(jpenv.game("world", players=2, components=with_markup("world")), [agent], 1, agent)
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
