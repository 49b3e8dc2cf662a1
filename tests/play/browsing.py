"""What the tests in Chromium share."""

import math
from collections import Counter
from contextlib import contextmanager

import jpenv
from jpenv.drawing.artist import GameLog
from jpenv_agents.play.session import PlaySession

from .tables import served

DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}
# Scrolls to an element, and finds a point at which a pointer would hit it or a piece within it.
POINT_ON = """(target) => {
    target.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = target.getBoundingClientRect();
    const points = [0.5, 0.3, 0.1, 0.9].map((down) => [x + width / 2, y + down * height]);
    const isWithin = (hit) => target.matches(".move") && hit?.matches(".piece:not(.move)");
    const hits = (hit) => target.contains(hit) || isWithin(hit);
    return points.find((point) => hits(document.elementFromPoint(...point)));
}"""


def settle(page, after=0):
    """Waits until the game is past this step and needs the person. Returns the step."""
    page.wait_for_selector(
        f'body[aria-busy="false"]:not([data-turn="agent"]):not([data-step="{after}"])', timeout=120_000
    )
    return int(page.get_attribute("body", "data-step"))


class Pointer:
    """Presses as a person does, who does not press one place twice in a moment by mistake."""

    def __init__(self, page, touch=False):
        self.page = page
        self.touch = touch
        self.last = (-99, -99)

    def press(self, target):
        point = target.evaluate(POINT_ON)
        assert point, "something covers it"
        if math.dist(point, self.last) < 20:
            self.page.wait_for_timeout(400)
        self.last = point
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*point)


@contextmanager
def table(page, game=None, others=("random",), state=None, **options):
    """`state` has the fields of a position to start from."""
    session = PlaySession(game or jpenv.game("parts"), others, seed=1, **options)
    if state:
        data = {"game": session.game.id, "options": session.game.options, "state": state}
        session.log = GameLog(jpenv.Position.from_dict(data), session.seat, session.log.names)
    with served(session) as server:
        page.goto(server.url)
        settle(page) if session.persons_turn else page.wait_for_selector("#board svg")
        yield session


def choose_in_menu(page, name, value):
    with page.expect_response("**/menu*"):
        page.select_option(f'[name="{name}"]', value)
    page.wait_for_selector("#set-up:not([inert])")


def slab_state(hand=(), leader=()):
    """A dealt slab, from which the tiles with these numbers have gone to seat 0 or the Field Leader."""
    dealt = jpenv.game("parts").start(1).to_dict()["state"]["tiles"]
    held, for_sale = (Counter(dealt.pop(str(tile)) for tile in tiles) for tiles in (hand, leader))
    return {"tiles": dealt, "leader": for_sale, "players": [{"amber": 3, "loose": held}, {}]}
