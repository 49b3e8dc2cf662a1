"""Ten ways to break the engine, each in another rule. A `first_seed` skips games that never reach it."""

from ..mutation import Mutation

RULES = "jpenv.world.rules"

MUTATIONS = [
    Mutation(
        "counts developments on the timer despite the errata (ruling 1)",
        f"{RULES}.danger",
        "0 if rules.errata else working_developments(state, seat)",
        "working_developments(state, seat)",
    ),
    Mutation(
        "allows swaps without the errata (ruling 7)",
        f"{RULES}.turns",
        "if rules.errata and tiles and not state.swap:",
        "if tiles and not state.swap:",
    ),
    Mutation(
        "rolls against one tile's defence, not the highest (ruling 8)",
        f"{RULES}.dinosaurs",
        "max(highest, rules.defence[lowest(tiles)])",
        "rules.defence[lowest(tiles)]",
    ),
    Mutation(
        "lets a condition be met with one too few (ruling 11)",
        f"{RULES}.cards",
        "if reached < rules.part_minimum",
        "if reached + 1 < rules.part_minimum",
    ),
    Mutation(
        "keeps a single-use building in the park (ruling 12)",
        f"{RULES}.cards",
        "if has(rules.single_use, building):",
        "if False:",
    ),
    Mutation(
        "opens a medal with one tile despite the errata (ruling 13)",
        f"{RULES}.cards",
        "< rules.gate_tiles:",
        "< 1:",
    ),
    Mutation(
        "raises the development limit one space late (ruling 15)",
        f"{RULES}.cards",
        "state.entertainment >= rules.medal_space[medal]",
        "state.entertainment > rules.medal_space[medal]",
        first_seed=150,
    ),
    Mutation(
        "takes the toll in the round of the escape (ruling 17)",
        f"{RULES}.danger",
        "raise_danger(rules, state, rules.raised_danger[card])",
        "fresh = state.park & rules.escaping[card] & ~state.escaped\n"
        "    raise_danger(rules, state, rules.raised_danger[card] + escape_toll(rules, fresh))",
    ),
    Mutation(
        "skips only one further continuous card",
        f"{RULES}.danger",
        "while state.continuous and has(",
        "if state.continuous and has(",
    ),
    Mutation(
        "wins during an escape (ruling 19)",
        f"{RULES}.mission",
        "and state.escaped == 0",
        "",
        first_seed=150,
    ),
]
