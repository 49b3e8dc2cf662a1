"""What one player holds. Pieces are lists of names, one entry for each tile."""

from .components import PLANT


def listed(counts):
    return [name for name, count in counts.items() for _ in range(count)]


def counted(names):
    counts = {}
    for name in names:
        counts[name] = counts.get(name, 0) + 1
    return counts


class Player:
    def __init__(self, components, seat, state):
        self.components = components
        self.seat = seat
        self.sharp = state["sharp"]
        self.dull = state["dull"]
        self.amber = state["amber"]
        self.loose = listed(state["loose"])
        self.secret = listed(state["secret"])
        self.skeletons = listed(state["skeletons"])
        self.items = list(state["items"])
        self.peeked = set(state["peeked"])
        self.glimpses = [list(glimpse) for glimpse in state["glimpses"]]
        self.claim = state["claim"]

    def state(self):
        return {
            "sharp": self.sharp,
            "dull": self.dull,
            "amber": self.amber,
            "loose": counted(self.loose),
            "secret": counted(self.secret),
            "skeletons": counted(self.skeletons),
            "items": list(self.items),
            "peeked": sorted(self.peeked),
            "glimpses": sorted(self.glimpses, key=self._glimpse_order),
            "claim": self.claim,
        }

    def _glimpse_order(self, glimpse):
        return glimpse[0], self.components.pieces.index(glimpse[1])

    def score(self):
        plants = self.loose.count(PLANT)
        dinosaurs = sum(self.components.points[name] for name in self.skeletons)
        return dinosaurs + self.components.plant_points[plants] + len(self.loose) - plants + self.amber

    def missing_parts(self, skeleton):
        return [part for part in self.components.parts[skeleton] if part not in self.loose]
