import threading
from contextlib import contextmanager

import jpenv
from jpenv_agents.play.server import PlayServer


def mini(**options):
    return jpenv.game("parts", components="mini", **options)


class Ranking:
    def act(self, view):
        return view.legal_actions[-1]

    def preferences(self, view):
        return dict(zip(view.legal_actions, (0.25, 0.0, 0.75), strict=False))


@contextmanager
def served(session):
    with PlayServer(session) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


def finish(session):
    while not session.position.done:
        if session.agents_turn:
            session.advance()
        else:
            legal = session.legal_actions()
            session.move(legal[session.step**2 % len(legal)])
