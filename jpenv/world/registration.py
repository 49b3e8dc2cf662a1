"""What the library is told about Jurassic World."""

from ..core.registration import Registration, SearchDefaults, SearchTuning

REGISTRATION = Registration(
    name="world",
    version=0,
    title="Jurassic World",
    env_name="JurassicWorld",
    ruleset="jpenv.world.ruleset:WorldRuleset",
    options="jpenv.world.options:WorldOptions",
    recipe="world.yaml",
    agents={"partner-v0": "jpenv_agents.players.partners:Partner"},
    compiled_agents={
        "greedy-v0": "jpenv_agents.players.scripted.world.greedy:choose",
        "heuristic-v0": "jpenv_agents.players.scripted.world.heuristic:choose",
    },
    search=SearchTuning(
        heuristic="jpenv_agents.players.scripted.world.heuristic:evaluate",
        mcts=SearchDefaults(simulations=100, exploration=0.5, temperature=1.0),
        expert=SearchDefaults(simulations=100, exploration=0.8, temperature=1.0),
        # Within a round, the network sees too little of where the markers lie to compare placements.
        expert_rolls_out=True,
        backs_up_revisits=False,
    ),
    built_in=True,
)
