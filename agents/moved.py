"""Where the classes that old pickles name are now. `jpenv.moved` explains how it is used."""

MOVES: dict[str, dict[str, str]] = {
    "jpenv_agents.evaluation.chunks": {
        "Chunk": "jpenv_agents.evaluation.playing.chunks:Chunk",
        "Fault": "jpenv_agents.evaluation.playing.chunks:Fault",
    },
    "jpenv_agents.evaluation.findings": {
        "CellResult": "jpenv_agents.evaluation.statistics.findings:CellResult",
        "Comparison": "jpenv_agents.evaluation.statistics.findings:Comparison",
        "Forfeits": "jpenv_agents.evaluation.statistics.findings:Forfeits",
        "GameRecord": "jpenv_agents.evaluation.statistics.findings:GameRecord",
        "Rate": "jpenv_agents.evaluation.statistics.findings:Rate",
        "Standing": "jpenv_agents.evaluation.statistics.findings:Standing",
        "Timing": "jpenv_agents.evaluation.statistics.findings:Timing",
    },
    "jpenv_agents.evaluation.plans": {
        "Cell": "jpenv_agents.evaluation.planning.plans:Cell",
        "Deals": "jpenv_agents.evaluation.planning.plans:Deals",
        "Entrant": "jpenv_agents.evaluation.planning.plans:Entrant",
        "Plan": "jpenv_agents.evaluation.planning.plans:Plan",
        "Setting": "jpenv_agents.evaluation.planning.plans:Setting",
    },
    "jpenv_agents.evaluation.tallies": {
        "Tally": "jpenv_agents.evaluation.statistics.win_rates:CellGames",
    },
    "jpenv_agents.scripted.parts.advice": {"advise": "jpenv_agents.scripted.parts.leaf_evaluation:evaluate"},
    "jpenv_agents.scripted.world.advice": {"advise": "jpenv_agents.scripted.world.leaf_evaluation:evaluate"},
    "jpenv_agents.learned.network": {
        "Network": "jpenv_agents.learned.scoring.network:ScoringNetwork",
        "Shape": "jpenv_agents.learned.scoring.architecture:Shape",
    },
    "jpenv_agents.search.guides": {
        "JointGuide": "jpenv_agents.search.evaluators:MixedEvaluator",
        "NetworkGuide": "jpenv_agents.search.network_evaluator:NetworkEvaluator",
        "ScriptedGuide": "jpenv_agents.search.evaluators:HeuristicEvaluator",
    },
    "jpenv_agents.search.searching": {"Settings": "jpenv_agents.search.mcts:Settings"},
}
