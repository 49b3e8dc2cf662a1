"""Plays a session by typed action names."""

from jpenv import InputError
from jpenv.errors import listing

from .session import PlaySession

_HELP = "Type an action's name, or: moves, hint, undo, board, rules, quit."
_MOST_LISTED = 16


def play_in_terminal(session: PlaySession) -> None:
    if session.seat is not None:
        print(f"You are seat {session.seat}. {_HELP}")
    while not session.position.done:
        if session.agents_turn:
            session.advance()
        elif not _ask(session):
            print("The game was left unfinished.")
            return
        print(*session.log.entries[-1:])
    print(f"\n{session.position.render(session.seat)}\n\n{session.log.artist.situation()}.")


def _ask(session: PlaySession) -> bool:
    """Until the person has moved. False if they quit."""
    board = session.position.render(session.seat)
    legal = session.legal_actions()
    print(f"\n{board}\n\n{session.log.artist.situation()}: {listing(legal, _MOST_LISTED)}")
    answers = {"": _HELP, "help": _HELP, "moves": ", ".join(legal), "board": board}
    answers["rules"] = session.position.dealt_game.rules_text()
    while True:
        try:
            typed = input("> ").strip()
            if typed.lower() == "quit":
                return False
            if typed.lower() == "hint":
                print(
                    ", ".join(f"{each.action} ({each.figure})".removesuffix(" ()") for each in session.hint())
                )
            elif typed.lower() == "undo":
                session.undo()
                return _ask(session)
            elif typed.lower() in answers:
                print(answers[typed.lower()])
            else:
                session.move(int(typed) if typed.isdecimal() and len(typed) < 9 else typed)
                return True
        except EOFError:
            return False
        except InputError as fault:
            print(fault)
