"""The look back at a finished game: the chance to win over time, and the person's worst moves."""

from typing import Any

from jpenv import InputError

from ..analysis.judges import Judge, knows_chances
from ..analysis.moves import GameAnalysis, analysed
from ..learned.base import win_shares
from .board import Board
from .hints import as_percent
from .seats import RequestRefusedError
from .session import PlaySession

_WORST = 5
# Less is within the judge's noise, and could blame a move that its own hint gave.
_LEAST_LOSS = 0.01


def analysis_of(session: PlaySession) -> GameAnalysis:
    """By the adviser if it knows chances to win, or else by `master`. A game is analysed once."""
    replay = session.replay()
    if session.analysis is None or session.analysis.replay != replay:
        adviser = session.adviser
        try:
            judge = Judge(adviser.agent if knows_chances(adviser.agent) else "master", session.game)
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
