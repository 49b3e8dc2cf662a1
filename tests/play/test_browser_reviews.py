"""Every game gets a review or is told why not, and the table and the saved pages fit a phone."""

import io

import pytest
from PIL import Image

import jpenv
import jpenv_agents

from .browsing import PHONE, SIDEWAYS, Pointer, choose_in_menu, settle, slab_state, table
from .tables import finish, mini

pytestmark = pytest.mark.browser

EITHER_WAY = pytest.mark.parametrize("page", [PHONE, SIDEWAYS], indirect=True, ids=["upright", "sideways"])
IS_UNCOVERED = """(target) => {
    const { x, y, width, height } = target.getBoundingClientRect();
    return Boolean(document.elementFromPoint(x + width / 2, y + height / 2)?.closest("#board"));
}"""
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("#board text")]
    .map((text) => text.getAttribute("font-size") * text.getScreenCTM().a))"""


def to_the_end(page, session):
    finish(session)
    page.reload()
    settle(page)


def offered(page, name):
    return page.locator(f'[name="{name}"] option:enabled').all_inner_texts()


@pytest.mark.parametrize("game", [mini(), jpenv.game("world", players=2, errata=False)], ids=str)
def test_other_settings_get_hints_and_a_review_from_the_network(page, game):
    with table(page, game) as session:
        assert page.inner_text("#hint") == "Hint from master" and "other settings" in page.inner_text(
            "#notice"
        )
        to_the_end(page, session)
        page.wait_for_selector("#findings", timeout=120_000)
        assert "master (trained on other settings)" in page.inner_text("#review-title")
        assert page.is_hidden("#error")


def test_on_a_phone_the_notice_of_other_settings_comes_with_the_hints(page):
    page.set_viewport_size({"width": 390, "height": 844})
    with table(page, mini()):
        page.click("#hint")
        page.wait_for_selector("#hints button", timeout=120_000)
        box = page.locator("#notice").bounding_box()
        assert 0 < box["y"] < 844 - box["height"]


def test_the_dialog_offers_only_what_can_start_and_says_when_there_is_no_review(page):
    with table(page) as session:
        page.click("#deal")
        page.wait_for_selector("#set-up-dialog[open]")
        assert "5" not in offered(page, "players") and page.is_hidden("#set-up-notice")
        choose_in_menu(page, "components", "retail")
        assert "master" in offered(page, "seat-1") and "zero" not in offered(page, "seat-1")
        page.select_option('[name="seat-1"]', "master")
        choose_in_menu(page, "players", "5")
        assert "master" not in offered(page, "seat-1") and "no review" in page.inner_text("#set-up-notice")
        page.click("#start")
        settle(page, 1)
        assert session.game.players == 5 and "no review" in page.inner_text("#notice")
        to_the_end(page, session)
        page.wait_for_timeout(900)
        assert page.is_hidden("#error") and page.is_hidden("#reviewing") and page.is_visible("#save-page")


def test_the_saved_analysis_shows_what_the_table_does(page, tmp_path):
    with table(page, mini(), seat=None, adviser="net?strict=false") as session:
        page.click("#pause")
        page.wait_for_selector('#pause:text-is("Play")')
        to_the_end(page, session)
        page.wait_for_selector("#findings", timeout=120_000)
        assert page.inner_text("#review-title").endswith("seat 0, seat 1")
        lines = page.eval_on_selector_all("#chart polyline", "all => all.map(each => each.outerHTML)")
        worst = [text.splitlines()[0] for text in page.locator("#worst button").all_inner_texts()]
        assert len(lines) == 2 and any("seat 1 chose" in text for text in worst)
        jpenv_agents.analyse(session.replay(), "net?strict=false").save(tmp_path / "game.html")
    page.goto((tmp_path / "game.html").as_uri())
    assert page.eval_on_selector_all("#chart polyline", "all => all.map(each => each.outerHTML)") == lines
    for mark, text in zip(page.locator("#chart button").all(), worst, strict=True):
        mark.press("Enter")
        assert page.inner_text("#remark").startswith(text)


@EITHER_WAY
def test_a_saved_page_has_the_phones_layout(page, tmp_path):
    position = jpenv.game("world").start(0)
    position.apply(position.legal_actions()[0])
    replay = jpenv.Replay.of(position)
    for name, saved in (("replay.html", replay), ("analysis.html", jpenv_agents.analyse(replay, "net"))):
        saved.save(tmp_path / name)
        page.goto((tmp_path / name).as_uri())
        page.tap("#next")
        assert page.evaluate(SMALLEST_TEXT) >= 9 and page.locator("#slider").bounding_box()["width"] > 150
        assert page.evaluate("document.documentElement.scrollWidth == innerWidth")
        assert page.inner_text("#status").startswith("Round 1. Seat 1")


@EITHER_WAY
def test_a_turn_starts_with_the_slab_in_sight(page):
    with table(page, state=slab_state([0])) as session:
        assert page.evaluate(SMALLEST_TEXT) >= 9
        page.locator('.move[data-action="sell plant"]').evaluate("(each) => each.scrollIntoView()")
        page.evaluate(
            "async (action) => (await import('./server.js')).play(action)", session.legal_actions()[0]
        )
        settle(page, 1)
        slab = page.locator("polygon.move").all()[:-1]
        assert sum(tile.evaluate(IS_UNCOVERED) for tile in slab) >= 0.9 * len(slab) > 30


@EITHER_WAY
def test_shopping_is_a_button_and_ones_own_roll_stays_in_sight(page):
    page.add_init_script('localStorage.setItem("pace", "0")')
    markers = ["main street", "dig site", "dig site", "trade zone"]
    state = {"phase": "act", "markers": markers, "dig_site": ["Baryonyx", "Gallimimus", "Stegosaurus"]}
    with table(page, jpenv.game("world"), ["heuristic"], state=state) as session:
        pointer = Pointer(page, touch=True)
        assert page.locator("#moves button").count() == 2
        pointer.press(page.locator('#moves [data-action="shop"]'))
        step = settle(page, 1)
        if "take building" in session.legal_actions():
            pointer.press(page.locator('#moves [data-action="take building"]'))
            settle(page, step)
        recent = page.locator("#recent")
        assert recent.inner_text().startswith("Seat 0: ") and recent.evaluate("(each) => each.scrollTop") == 0
        assert recent.evaluate("(each) => each.scrollHeight > each.clientHeight")


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_a_reports_table_is_shaded_where_it_goes_on(page, tmp_path):
    jpenv_agents.evaluate(mini(), {"a_rather_long_name": "greedy", "b": "random"}, games=2).save(
        tmp_path / "report.html"
    )
    page.goto((tmp_path / "report.html").as_uri())
    wide = page.locator(".wide:has(table)").first

    def brightness_at_its_right_edge():
        picture = Image.open(io.BytesIO(wide.screenshot())).convert("L")
        return picture.getpixel((picture.width - 3, 2))

    assert brightness_at_its_right_edge() < 200
    wide.evaluate("(each) => each.scrollLeft = each.scrollWidth")
    assert brightness_at_its_right_edge() == 255
