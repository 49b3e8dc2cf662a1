"""The players of lockstep games. Each is a function (position, legal action names) -> action name.

A table names each of its players as one of:

    "random"          any legal action
    "varied"          a kind of action first, then one of that kind, so that rare kinds come up
    "greedy", ...     an agent of jpenv_agents
    "greedy+varied"   one of several, drawn afresh for each decision
    a function        (game, rng) -> player, for a player that only one game needs
"""

SIMPLE = ("random", "varied")


def make_player(player, game, kind_of, rng):
    if callable(player):
        return player(game, rng)
    if "+" in player:
        members = [make_player(member, game, kind_of, rng) for member in player.split("+")]
        return lambda position, legal: rng.choice(members)(position, legal)
    if player == "random":
        return lambda position, legal: rng.choice(legal)
    if player == "varied":
        return lambda position, legal: _choose_by_kind(legal, kind_of, rng)
    return _agent_player(player, game, rng)


def needs_agents(player):
    return not callable(player) and any(member not in SIMPLE for member in player.split("+"))


def _choose_by_kind(legal, kind_of, rng):
    by_kind = {}
    for action in legal:
        by_kind.setdefault(kind_of(action), []).append(action)
    return rng.choice(rng.choice(list(by_kind.values())))


def _agent_player(name, game, rng):
    import jpenv_agents

    agent = jpenv_agents.load(name, game)
    started = False

    def choose(position, legal):
        nonlocal started
        view = position.view(seed=rng.getrandbits(31))
        if not started and hasattr(agent, "reset"):
            agent.reset(view)
        started = True
        return game.action_name(agent.act(view))

    return choose
