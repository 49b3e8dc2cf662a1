"""What the library is told about Jurassic Parts."""

from ..core.registration import Registration, SearchDefaults, SearchTuning

REGISTRATION = Registration(
    name="parts",
    version=0,
    title="Jurassic Parts",
    env_name="JurassicParts",
    ruleset="jpenv.parts.ruleset:PartsRuleset",
    options="jpenv.parts.options:Options",
    recipe="parts.yaml",
    compiled_agents={
        "greedy-v0": "jpenv_agents.players.scripted.parts.greedy:choose",
        "heuristic-v0": "jpenv_agents.players.scripted.parts.heuristic:choose",
    },
    search=SearchTuning(
        heuristic="jpenv_agents.players.scripted.parts.heuristic:evaluate",
        mcts=SearchDefaults(simulations=100, exploration=0.5, temperature=1.0),
        expert=SearchDefaults(simulations=400, exploration=0.25, temperature=2.0),
        master=SearchDefaults(simulations=160, exploration=0.3, temperature=1.5),
        backs_up_revisits=False,
    ),
    built_in=True,
)
