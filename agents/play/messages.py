"""What the page may ask of a session, and what it is told: the board, the menu and the review.

The page is told only what the person's seat knows. It chooses a new game only by number among what is listed
here, so it can never name a file or code to load.
"""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic import Field

import jpenv
from jpenv import Game, IllegalActionError, InputError, OptionError
from jpenv.core.registry import registrations
from jpenv.drawing.artist import Artist, Guide
from jpenv.drawing.pictures import Piece, badge_places, pieces_of, table_picture
from jpenv.drawing.style import SEATS
from jpenv.files.schema import Schema, validate
from jpenv.seating.agents import name_of

from ..evaluation.analysis.moves import GameAnalysis, analysed
from ..evaluation.analysis.values import Judge, knows_chances
from ..networks.base import win_shares
from ..players.names import THIRD_PARTY, agent_ids
from .session import UNDO_MARK, PlaySession, RequestRefusedError, as_percent

_ARROWS = "→↘↓↙←↖↑↗"
Number = Annotated[int, Field(strict=True, ge=0)]
# Their descriptions tell what to type on the command line, which is of no use in a menu.
_TYPED_ELSEWHERE = ("components", "employees")
_WORST = 5
# Less is within the judge's noise, and could blame a move that its own hint gave.
_LEAST_LOSS = 0.01
REQUESTS = ("move", "advance", "catch-up", "hint", "deal", "undo", "cancel", "review", "look-back")


class Board:
    """`legal` has the person's legal actions, and is empty unless they are to move."""

    def __init__(self, artist: Artist, narrow: bool, legal: Sequence[str]) -> None:
        self.artist = artist
        self.legal = legal
        self.scene = artist.table_scene(narrow)
        self.pieces = pieces_of(self.scene)
        self._homes: dict[str, list[Piece]] = {}
        for piece in self.pieces:
            for action in piece.actions:
                self._homes.setdefault(action, []).append(piece)

    def picture(self) -> str:
        return table_picture(self.scene, self.pieces, set(self.legal))

    def wording(self, action: str) -> str:
        return self.artist.wording(action, self.artist.position.seat)

    def has_place(self, action: str) -> bool:
        return action in self._homes

    def described_pieces(self, guide: Guide | None = None) -> list[dict[str, Any]]:
        """Without a guide, no reasons are given for the moves that are not available."""
        with_moves = [piece for piece in self.pieces if self._moves_on(piece)]
        described = []
        for piece in self.pieces:
            # A click on a dinosaur, say, also counts for the space that it lies in.
            around = [other for other in with_moves if other.shape.box.holds(piece.shape.box)]
            home = around[-1] if around else piece
            moves = [{"action": each, "arrow": self._arrow(each, home)} for each in self._moves_on(home)]
            unavailable = self.unavailable(guide, piece.actions) if guide else []
            described.append({"text": piece.text, "moves": moves, "unavailable": unavailable})
        return described

    def unavailable(self, guide: Guide, actions: Sequence[str]) -> list[dict[str, str]]:
        """The actions that are illegal for a reason worth telling."""
        found = []
        for action in actions if self.legal else ():
            if action not in self.legal and (reason := _reason(guide, action)):
                found.append({"text": self.wording(action), "reason": reason})
        return found

    def marks(self, labels: dict[str, str]) -> list[dict[str, Any]]:
        """A badge for each of these actions that has a place on the board."""
        places = badge_places(self.scene, self.pieces, list(labels))
        return [
            {"action": action, "label": label, "x": place[0], "y": place[1]}
            for (action, label), place in zip(labels.items(), places, strict=True)
            if place
        ]

    def _moves_on(self, piece: Piece) -> list[str]:
        return [action for action in piece.actions if action in self.legal]

    def _arrow(self, action: str, piece: Piece) -> str:
        """For an action between two pieces, the way to the other."""
        others = [other for other in self._homes[action] if other is not piece]
        if len(others) != 1 or not others[0].shape.box.meets(piece.shape.box.inset(-4)):
            return ""
        (x0, y0), (x1, y1) = piece.shape.box.centre, others[0].shape.box.centre
        return _ARROWS[round(math.atan2(y1 - y0, x1 - x0) / (math.pi / 4)) % 8]


def _reason(guide: Guide, action: str) -> str:
    try:
        return guide.why_not(guide.game.action_id(action))
    except IllegalActionError:
        # Some options have no such action.
        return ""


class SetUp(Schema):
    """Each number is a place in one of the menu's lists."""

    game: Number
    options: dict[str, Number]
    # None for the person.
    seats: Annotated[list[Number | None], Field(max_length=64)]


class _Entry(NamedTuple):
    game: Game
    choices: dict[str, list[Any]]
    agents: list[Any]


def menu(session: PlaySession) -> dict[str, Any]:
    """The lists as text, with the present game's choices."""
    entries = _entries(session)
    games = []
    for entry in entries:
        game = session.game if session.game.id == entry.game.id else entry.game
        fields = game.ruleset.registration.options_type.model_fields
        options = [
            {
                "name": name,
                "about": "" if name in _TYPED_ELSEWHERE else fields[name].description or "",
                "values": [_label(value) for value in values],
                "chosen": values.index(game.options[name]) if game.options.get(name, ...) in values else 0,
            }
            for name, values in entry.choices.items()
        ]
        agents = [name_of(source) for source in entry.agents]
        games.append(
            {"title": game.ruleset.title, "players": game.players, "options": options, "agents": agents}
        )
    return {"games": games, "chosen": [entry.game.id for entry in entries].index(session.game.id)}


def set_up(session: PlaySession, wanted: SetUp) -> None:
    entry = _chosen(_entries(session), wanted.game, "game")
    options = {name: _chosen(entry.choices.get(name, []), at, name) for name, at in wanted.options.items()}
    game = jpenv.game(entry.game.id, **{**entry.game.options, **options})
    if len(wanted.seats) != game.players or wanted.seats.count(None) > 1:
        raise OptionError(f"seats: give {game.players} players, of whom at most one is you")
    others = [_chosen(entry.agents, at, "seats") for at in wanted.seats if at is not None]
    session.set_up(game, others, wanted.seats.index(None) if None in wanted.seats else None)


def _chosen(values: list[Any], place: int, what: str) -> Any:
    if place >= len(values):
        raise OptionError(f"{what}: the menu has no such choice")
    return values[place]


def _entries(session: PlaySession) -> list[_Entry]:
    entries = []
    for registered in registrations():
        is_first = registered.id == session.first_game.id
        try:
            game = session.first_game if is_first else jpenv.game(registered.id)
        except InputError:
            # Another package's game may need options.
            continue
        names = [name.removesuffix("-v0") for name in agent_ids(game) if name not in THIRD_PARTY]
        named = [source for source in session.first_others if source not in names]
        entries.append(_Entry(game, _choices(game), [*_distinct(named), *names]))
    return entries


def _choices(game: Game) -> dict[str, list[Any]]:
    listed = game.ruleset.artist().guide.choices(game.start(0).dealt_game)
    choices = {}
    for name, field in game.ruleset.registration.options_type.model_fields.items():
        literals = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        if values := listed.get(name) or ([True, False] if field.annotation is bool else literals):
            choices[name] = _distinct([*values, game.options.get(name, field.default)])
    return choices


def _distinct(values: list[Any]) -> list[Any]:
    return [value for index, value in enumerate(values) if value not in values[:index]]


def _label(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return f"{value.get('name', 'components')} (from the command)"
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "the usual" if value is None else str(value)


def analysis_of(session: PlaySession) -> GameAnalysis:
    """By the adviser if it knows chances to win, or else by the strongest player. A game is analysed once."""
    replay = session.replay()
    if session.analysis is None or session.analysis.replay != replay:
        adviser = session.adviser
        try:
            judge = Judge(adviser.agent if knows_chances(adviser.agent) else None, session.game)
        except InputError as fault:
            raise RequestRefusedError(f"no player can judge this game: {fault}") from None
        if knows_chances(adviser.agent):
            judge.name = adviser.name
        session.analysis = analysed(replay, judge, seed=0)
    return session.analysis


def review(session: PlaySession) -> dict[str, Any]:
    analysis = analysis_of(session)
    seat = session.seat or 0
    wording = session.log.artist.wording
    worst = [
        {
            "number": move.number,
            "played": wording(move.action, move.seat),
            "best": wording(move.best, move.seat),
            "loss": f"{move.loss:.1%}",
        }
        for move in analysis.worst(_WORST, session.seat)
        if move.loss >= _LEAST_LOSS
    ]
    whose = "The team's" if session.game.cooperative else "Your" if seat == session.seat else "Seat 0's"
    return {
        "title": f"{whose} chance to win from 0 to 100%, as {analysis.judge} judges it",
        "chances": [move.chances[seat] for move in analysis.moves],
        "result": win_shares(session.game, session.position.outcome()[None])[0, seat],
        "worst": worst,
    }


def look_back(session: PlaySession, number: int, narrow: bool) -> dict[str, Any]:
    """The board before a move, with that move and the best one marked."""
    moves = analysis_of(session).moves
    if not 1 <= number <= len(moves):
        raise RequestRefusedError(f"the game has the moves 1 to {len(moves)}")
    move = moves[number - 1]
    is_mistake = move.loss >= _LEAST_LOSS
    labels = {move.best: "✓", move.action: "✗"} if is_mistake else {move.action: "✓"}
    board = Board(session.log.artist_before(number - 1), narrow, list(labels))
    chance = move.chances[move.seat]
    mover = "you" if move.seat == session.seat else f"seat {move.seat}"
    text = f"Move {number}: {mover} chose {board.wording(move.action)}, for {as_percent(chance)} to win."
    marks = board.marks(labels)
    if is_mistake:
        # A move such as a pass has no place on the board.
        badge = " (✓)" if any(mark["action"] == move.best for mark in marks) else ""
        text += f" Better{badge} was {board.wording(move.best)}, for {as_percent(chance + move.loss)}."
    return {
        "number": number,
        "text": text,
        "picture": board.picture(),
        "pieces": board.described_pieces(),
        "marks": marks,
    }


class _Request(Schema):
    # The step that the page shows.
    step: Annotated[int, Field(strict=True)]
    action: Annotated[str, Field(max_length=200)] | None = None
    number: Annotated[int, Field(strict=True)] = 1
    set_up: SetUp | None = None


def state(session: PlaySession, narrow: bool = False) -> dict[str, Any]:
    """`narrow` asks for the picture's layout for phones."""
    log = session.log
    game = session.game
    position = session.position
    guide = log.guide()
    legal = session.legal_actions()
    board = Board(log.artist, narrow, legal)
    moves = [
        {"action": each, "text": board.wording(each), "details": guide.details(game.action_id(each))}
        for each in sorted(legal, key=lambda each: guide.place_in_list(game.action_id(each)))
    ]
    breakdown = guide.breakdown()
    return {
        "step": session.step,
        "title": game.ruleset.title,
        "clock": log.artist.clock(),
        "seat": session.seat,
        "mover": None if position.done else position.seat,
        "names": list(log.names),
        "colours": [colour for colour, _ in SEATS],
        "adviser": session.adviser.name,
        "turn": "over" if position.done else "person" if legal else "agent",
        "situation": log.artist.situation(),
        "decision": guide.ending() if position.done else guide.decision(),
        "progress": guide.progress(),
        "breakdown": breakdown and breakdown._asdict(),
        "mark": UNDO_MARK if session.is_marked else "",
        "can_undo": session.can_undo,
        "can_cancel": session.can_cancel,
        "picture": board.picture(),
        "pieces": board.described_pieces(guide),
        "moves": moves,
        # The moves without a place on the board.
        "buttons": [move for move in moves if not board.has_place(move["action"])],
        "unavailable": board.unavailable(
            guide, [game.action_name(each) for each in guide.expected_actions()]
        ),
        "log": [entry._asdict() for entry in log.entries],
    }


def rules(session: PlaySession) -> dict[str, str]:
    return {"aim": session.log.guide().aim(), "rules": session.position.dealt_game.rules_text()}


def handle_request(session: PlaySession, kind: str, data: Any, narrow: bool = False) -> dict[str, Any]:
    """One of REQUESTS. Returns what the page is told besides the new state."""
    request = validate(_Request, data, "request", OptionError)
    if request.step != session.step:
        raise RequestRefusedError(
            "the game had moved on, perhaps in another tab, so nothing was played; this is how it stands"
        )
    if kind == "hint":
        return _hints(session, narrow)
    if kind == "review":
        return {"review": review(session)}
    if kind == "look-back":
        return {"past": look_back(session, request.number, narrow)}
    if kind == "move":
        if request.action is None:
            raise OptionError("request: action: is missing")
        session.move(request.action)
    elif kind == "deal" and request.set_up is not None:
        set_up(session, request.set_up)
    elif kind in ("deal", "undo", "cancel"):
        getattr(session, kind)()
    else:
        session.advance()
        while kind == "catch-up" and session.agents_turn:
            session.advance()
    return {}


def _hints(session: PlaySession, narrow: bool) -> dict[str, Any]:
    hints = session.hint()
    board = Board(session.log.artist, narrow, session.legal_actions())
    return {
        "hints": [
            {**hint._asdict(), "text": board.wording(hint.action), "figure": hint.figure} for hint in hints
        ],
        "marks": board.marks({hint.action: f"#{rank}" for rank, hint in enumerate(hints, 1)}),
    }
