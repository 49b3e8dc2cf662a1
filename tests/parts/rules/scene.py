"""Hand-built positions, played by the engine and the model at once.

Most tests use ROW, seven tiles in a line that any one chisel splits. The middle of the `standard` slab:

        12  13  14  15  16  17  18
          19  20  21  22  23  24  25
            26  27  28  29  30  31  32
"""

from collections import Counter

from tests.lockstep.harness import Lockstep
from tests.lockstep.parts.components import components_of, content_of

ROW = range(19, 26)
TWO_ROWS = range(12, 26)
WHOLE_SLAB = range(45)


class Scene:
    def __init__(self, lockstep):
        self.lockstep = lockstep
        self.position = lockstep.position

    def __getitem__(self, key):
        return self.lockstep.state[key]

    def play(self, *actions):
        """Returns the rewards of the last action."""
        return [self.lockstep.apply(action) for action in actions][-1]

    def each(self, key):
        return [player[key] for player in self["players"]]

    def legal(self, start=""):
        return {action for action in self.lockstep.legal if action.startswith(start)}

    @property
    def decision(self):
        return self["phase"], self["seat"], self["pending"]

    @property
    def scores(self):
        return list(self.position.scores())


def scene(*players, slab=ROW, tiles=None, options=None, **state):
    """A position with these players, at least two. Cells of `slab` that `tiles` omits get spare pieces."""
    players = [*players, {}, {}][: max(2, len(players))]
    options = {"players": len(players), **(options or {})}
    tiles = dict(tiles or {})
    spare = _spare_pieces(components_of(options), tiles, players, state)
    filled = {str(tile): tiles.get(tile) or spare.pop() for tile in slab}
    return Scene(Lockstep.from_state("parts", options, {"tiles": filled, "players": players, **state}))


def standard_with(**changes):
    return {"components": {**content_of("standard"), "name": "changed", **changes}}


def gaps(seat, names):
    return dict.fromkeys(names.split(), seat)


def held(*pieces):
    return dict(Counter(pieces))


def _spare_pieces(components, tiles, players, state):
    used = Counter(tiles.values()) + Counter(state.get("pool")) + Counter(state.get("leader"))
    for player in players:
        used += Counter(player.get("loose"))
        for name, copies in player.get("skeletons", {}).items():
            used += Counter(components.parts[name] * copies)
    return list((components.box - used).elements())
