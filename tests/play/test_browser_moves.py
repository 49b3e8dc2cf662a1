"""The table plays only the move that was meant, and nothing that it shows outlasts its time."""

import math

import pytest

import jpenv

from .browsing import PHONE, Pointer, settle, slab_state, table
from .tables import Ranking, mini

pytestmark = pytest.mark.browser


def enter(page, text):
    page.fill("#search", text)
    page.press("#search", "Enter")
    page.wait_for_timeout(100)


def listed(page):
    return page.eval_on_selector_all("#moves button", "all => all.map(each => each.dataset.action)")


def piece(page, name):
    """The outline of the last piece whose text starts with this."""
    pieces = page.evaluate("async () => (await import('./view.js')).view.state.pieces")
    index = max(index for index, each in enumerate(pieces) if each["text"].startswith(name))
    return page.locator(f'[data-piece="{index}"]')


def test_the_name_of_an_illegal_move_plays_no_other(page):
    with table(page) as session:
        enter(page, "crack 1-2")
        settle(page, 1)
        enter(page, "crack 1-2")
        assert "has a chisel already" in page.inner_text("#moves")
        enter(page, "cra 1 2")
        assert [action for _, action in session.position.history] == [session.game.action_id("crack 1-2")]
    with table(page, state=slab_state(leader=[4])) as session:
        assert "buy tile 40" in session.legal_actions()
        enter(page, "buy tile 4")
        assert "Not now" in page.inner_text("#moves") and not session.position.moves
    with table(page, jpenv.game("world", players=2), state={"buildings": ["Gift Shop"]}) as session:
        enter(page, "shop")
        assert "Not now" in page.inner_text("#moves") and not session.position.moves


# A bone pile, and two of the three parts of a Triceratops.
HAND = [22, 17, 4]


def test_the_name_of_a_piece_only_shows_it(page):
    with table(page, state=slab_state(HAND, leader=[0])) as session:
        for name, move in (
            ("plant", "buy plant"),
            ("triceratops 1", "sell Triceratops 1"),
            ("bone pile", "sell bone pile"),
        ):
            enter(page, name)
            assert name in page.inner_text("#about").lower() and move in listed(page)
        assert not session.position.moves


def test_a_bone_pile_offers_the_skeleton_that_it_would_complete(page):
    with table(page, state=slab_state(HAND)) as session:
        Pointer(page).press(piece(page, "bone pile"))
        assert listed(page) == ["sell bone pile", "complete Triceratops"] and not session.position.moves


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_a_badge_lies_on_its_gap_and_a_tap_shows_its_move_first(page):
    with table(page, adviser="net") as session:
        page.tap("#hint")
        page.wait_for_selector(".badge")
        hints = [hint.action for hint in session.hint()]
        for rank, action in enumerate(hints, 1):
            badge = page.locator(".badge", has_text=f"#{rank}")
            tiles = [piece(page, f"Tile {tile}:") for tile in action.split()[1].split("-")]
            here, *around = [
                (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
                for box in (each.bounding_box() for each in (badge, *tiles))
            ]
            assert math.dist(here, [sum(each) / 2 for each in zip(*around, strict=True)]) < 2
        pointer = Pointer(page, touch=True)
        pointer.press(badge)
        assert listed(page) == [action] and not session.position.moves
        pointer.press(page.locator("#moves button"))
        settle(page, 1)
        assert session.log.entries[0].move == f"Seat 0: {action}"


def test_typed_text_does_not_outlast_its_decision_or_hide_a_hint(page):
    with table(page, adviser=Ranking):
        page.fill("#search", "nonsense")
        Pointer(page).press(page.locator(".move[data-action]").first)
        settle(page, 1)
        assert page.input_value("#search") == "" and listed(page)
        page.fill("#search", "nonsense")
        page.click("#hint")
        page.wait_for_selector("#hints li")


def test_four_quick_clicks_undo_four_moves(page):
    with table(page, jpenv.game("world", players=2)) as session:
        while sum(entry.seat == 0 for entry in session.log.entries) < 5 or session.agents_turn:
            session.advance() if session.agents_turn else session.move(session.legal_actions()[0])
        page.reload()
        step = settle(page)
        page.click("#undo", click_count=4)
        page.wait_for_selector(f'body[data-step="{step + 4}"]')
        assert sum(entry.seat == 0 for entry in session.log.entries) == 1


def test_a_failed_or_stale_request_leaves_no_trace_while_watching(page):
    page.add_init_script('localStorage.setItem("pace", "0")')
    for kind in ("advance", "review"):
        page.route(f"**/{kind}", lambda route: route.abort(), times=1)
    with table(page, mini(), ["greedy"], seat=None, adviser="net?strict=false") as session:
        page.wait_for_selector('#error:has-text("does not answer")')
        session.advance()
        page.wait_for_selector("#error", state="hidden")
        page.wait_for_selector("#findings", timeout=120_000)
        assert page.is_hidden("#error")


def test_a_paused_game_stays_paused(page):
    with table(page, seat=None) as session:
        other_tab = page.context.new_page()
        other_tab.goto(page.url)
        page.click("#pause")
        for each in (page, other_tab):
            each.wait_for_selector('#pause:text-is("Play")')
        step = session.step
        page.route("**/deal", lambda route: route.abort())
        page.click("#deal")
        page.click("#start")
        page.wait_for_selector("#set-up-error")
        other_tab.reload()
        page.wait_for_timeout(1500)
        assert session.step == step and other_tab.inner_text("#pause") == "Play"
