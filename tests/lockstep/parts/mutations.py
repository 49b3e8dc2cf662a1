"""Ways to break the engine, each in another rule."""

from ..mutation import Mutation
from .plan import FIRST_WILD_SEED

RULES = "jpenv.parts.rules"

MUTATIONS = [
    Mutation(
        "settles ties for rank against the active player",
        f"{RULES}.splits",
        "if claims[seat] > most:",
        "if claims[seat] >= max(most, 1):",
    ),
    Mutation(
        "takes back at most one chisel (ruling 2)",
        f"{RULES}.chisels",
        "min(number - from_dull, ",
        "min(1, number - from_dull, ",
    ),
    Mutation(
        "lets chisels that cannot be used stay sharp (ruling 3)",
        f"{RULES}.turns",
        "max(state.sharp[seat] - state.may_save, 0)",
        "0",
    ),
    Mutation(
        "rounds a claimant's share down (ruling 7)",
        f"{RULES}.splits",
        "(tiles + 1) // 2",
        "max(tiles // 2, 1)",
    ),
    Mutation(
        "uses up ignoring rocks only on rocks (ruling 11)",
        f"{RULES}.chisels",
        "max(state.ignore_rocks - 1, 0)",
        "max(state.ignore_rocks - int(state.crack_cost[gap] > 1), 0)",
    ),
    Mutation(
        "sells one of the last two tiles (ruling 12)",
        f"{RULES}.trade",
        "count(state.slab) <= 2",
        "count(state.slab) <= 1",
    ),
    Mutation(
        "allows a sale with no amber left (ruling 15)",
        f"{RULES}.trade",
        "state.sales_left > 0 and state.supply > 0",
        "state.sales_left > 0",
    ),
    Mutation(
        "pays amber for the Field Leader's Pterodactyl (ruling 16)",
        f"{RULES}.hands",
        "is_part(rules, piece) or not from_leader",
        "True",
    ),
    Mutation(
        "makes a last skeleton of bone piles alone (ruling 18)",
        f"{RULES}.hands",
        "if real < plan.more[kind] and not rules.any_wild:",
        "if False:",
    ),
    Mutation(
        'asks for a real part even with wilds="any" (ruling 17)',
        f"{RULES}.hands",
        " or rules.any_wild != 0",
        "",
        FIRST_WILD_SEED,
    ),
    Mutation(
        'never makes a last bone pile a plant, even with wilds="any" (ruling 18)',
        f"{RULES}.hands",
        "plants <= rules.most_plants",
        "False",
        FIRST_WILD_SEED,
    ),
    Mutation(
        "gives up the secret copy of a part first (ruling 22)",
        f"{RULES}.hands",
        "state.secret[seat, piece] > state.loose[seat, piece]",
        "state.secret[seat, piece] > 0",
    ),
]
