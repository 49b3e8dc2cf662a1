"""A pile of cards, from the top down: those that nobody has seen, then those that went under."""


class Deck:
    def __init__(self, state):
        self.unseen = list(state["unseen"])
        self.known = list(state["known"])

    def __len__(self):
        return len(self.unseen) + len(self.known)

    def state(self):
        return {"unseen": list(self.unseen), "known": list(self.known)}

    def draw(self):
        return (self.unseen or self.known).pop(0)

    def put_under(self, card):
        self.known.append(card)
