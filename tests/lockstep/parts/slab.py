"""The tiles on the table, and which of them hang together."""


class Slab:
    def __init__(self, components, state):
        self.sides = components.sides
        self.tiles = {int(tile): piece for tile, piece in state["tiles"].items()}
        self.gaps = {gap: (a, b) for gap, (a, b) in components.gaps.items() if {a, b} <= self.tiles.keys()}
        self.face_down = set(state["face_down"])
        self.rocks = dict(state["rocks"])
        self.chisels = dict(state["chisels"])

    def state(self):
        return {
            "tiles": {str(tile): piece for tile, piece in self.tiles.items()},
            "face_down": sorted(self.face_down),
            "rocks": dict(self.rocks),
            "chisels": dict(self.chisels),
        }

    def open_gaps(self):
        return [gap for gap in self.gaps if gap not in self.chisels]

    def chisels_of(self, seat):
        return [gap for gap, owner in self.chisels.items() if owner == seat]

    def links(self):
        """For each tile, the neighbours that no chisel separates from it."""
        links = {tile: [] for tile in self.tiles}
        for gap, (a, b) in self.gaps.items():
            if gap not in self.chisels:
                links[a].append(b)
                links[b].append(a)
        return links

    def halves(self):
        """The tiles that hang together with the lowest one, and the others."""
        links = self.links()
        queue = [min(self.tiles)]
        reached = set(queue)
        for tile in queue:
            for neighbour in links[tile]:
                if neighbour not in reached:
                    reached.add(neighbour)
                    queue.append(neighbour)
        return reached, set(self.tiles) - reached

    def removable_tiles(self):
        """Those without which the rest still hangs together."""
        links = self.links()
        return [tile for tile in self.tiles if _neighbours_meet_without(tile, links)]

    def remove(self, tile):
        """Takes the tile away with the gaps round it. Returns its piece, and the owners of chisels there."""
        owners = []
        for gap, _ in self.sides[tile]:
            self.gaps.pop(gap, None)
            self.rocks.pop(gap, None)
            if gap in self.chisels:
                owners.append(self.chisels.pop(gap))
        return self.tiles.pop(tile), owners

    def is_on_the_rim(self, tile):
        return sum(neighbour in self.tiles for _, neighbour in self.sides[tile]) < 6


def _neighbours_meet_without(removed, links):
    first, *others = links[removed]
    wanted = set(others)
    reached = {removed, first}
    queue = [first]
    for tile in queue:
        if wanted <= reached:
            break
        for neighbour in links[tile]:
            if neighbour not in reached:
                reached.add(neighbour)
                queue.append(neighbour)
    return wanted <= reached
