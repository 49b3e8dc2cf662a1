"""Component sets that reach what the shipped ones seldom do."""

from .components import content_of

# Short of chisels and amber, and full of rocks and bone piles.
SCARCE = {
    **content_of("mini"),
    "name": "scarce",
    "skeletons": [
        {"name": "Pterodactyl", "parts": 1, "points": 1, "copies": 3},
        {"name": "Velociraptor", "parts": 2, "points": 2, "copies": 3},
        {"name": "Triceratops", "parts": 3, "points": 7, "copies": 2},
    ],
    "plants": 1,
    "bone_piles": 3,
    "face_up_fossils": 3,
    "rock_chance": 0.5,
    "chisels": 6,
    "amber": 4,
}

# Rich in amber, bone piles and strong cards, for five, on a slab with a hole and a tail.
LAVISH = {
    **content_of("mini"),
    "name": "lavish",
    "skeletons": [
        {"name": "Triceratops", "parts": 3, "points": 6, "copies": 2},
        {"name": "Pterodactyl", "parts": 1, "points": 2, "copies": 1},
        {"name": "Velociraptor", "parts": 2, "points": 4, "copies": 2},
        {"name": "Archaeopteryx", "parts": 1, "points": 3, "copies": 1},
    ],
    "plants": 2,
    "bone_piles": 8,
    "rings": 1,
    "extra_cells": [
        *([q, -2] for q in range(5)),
        *([q, 1] for q in range(1, 6)),
        *([3, -1], [4, -1], [3, 0], [4, 0], [-2, 0]),
    ],
    "face_up_fossils": 4,
    "amber": 40,
    "seat_bonuses": [{"sharp": seat % 4, "amber": 3} for seat in range(5)],
    "items": [
        *content_of("mini")["items"],
        {"name": "Survey Drone", "effect": "peek", "amount": 4},
        {"name": "Echo Sounder", "effect": "peek", "amount": 2},
        {"name": "Forge", "effect": "sharpen", "amount": 4},
        {"name": "Auction", "effect": "extra_sale", "amount": 3},
    ],
}
