"""Plays a sitting by typed action names."""

from jpenv import InputError
from jpenv.errors import listing

from .sitting import Sitting

_HELP = "Type an action's name, or: moves, hint, board, quit."
_MOST_LISTED = 16


def play_in_terminal(sitting: Sitting) -> None:
    print(f"You are seat {sitting.seat}. {_HELP}")
    while not sitting.position.done:
        if sitting.agents_turn:
            sitting.advance()
        elif not _ask(sitting):
            print("The game was left unfinished.")
            return
        print(sitting.story.entries[-1])
    print(f"\n{sitting.position.render(sitting.seat)}\n\n{sitting.story.artist.situation()}.")


def _ask(sitting: Sitting) -> bool:
    """Until the person has moved. False if they quit."""
    board = sitting.position.render(sitting.seat)
    legal = sitting.legal_actions()
    print(f"\n{board}\n\n{sitting.story.artist.situation()}: {listing(legal, _MOST_LISTED)}")
    answers = {"": _HELP, "help": _HELP, "moves": ", ".join(legal), "board": board}
    while True:
        try:
            typed = input("> ").strip()
            if typed.lower() == "quit":
                return False
            if typed.lower() == "hint":
                print(
                    ", ".join(
                        name if share is None else f"{name} ({share:.0%})" for name, share in sitting.hint()
                    )
                )
            elif typed.lower() in answers:
                print(answers[typed.lower()])
            else:
                sitting.move(int(typed) if typed.isdecimal() and len(typed) < 9 else typed)
                return True
        except EOFError:
            return False
        except InputError as fault:
            print(fault)
