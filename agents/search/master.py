"""`master`: the search that suits the game's `net`."""

from typing import Any

from jpenv import Game, OptionError
from jpenv.core.agents import construct

from ..learned.players import NetworkPlayer, shipped_player
from .rollout_master import RolloutMaster
from .tree_master import TreeMaster


def master(
    game: Game, network: NetworkPlayer | None = None, strict: bool = True, **options: Any
) -> RolloutMaster | TreeMaster:
    """Rollouts for a network that plays by its values, and a tree search for one that has a policy.

    Args:
        game: The game to play.
        network: A player whose network gives chances to win, and takes the shipped one's place.
        strict: Whether to refuse a network that was trained with other components or options.
        **options: The budget and the constants of that search.
    """
    player = network or shipped_player(game, "net-v0", strict=strict, shown_as="master-v0")
    if not player.predictor.gives_chances:
        raise OptionError(
            "master-v0: network: its values are no chances to win; give one that td or expert-iteration "
            "trained, or search on this one with expert"
        )
    kind = RolloutMaster if player.network.plays_by_value else TreeMaster
    return construct(kind, game, {**options, "network": player}, "master-v0")
