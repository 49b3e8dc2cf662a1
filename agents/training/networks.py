"""The network that a run starts with: a new one, or the one that `start_from` has."""

from dataclasses import replace
from typing import Any

from jpenv import Game, OptionError
from jpenv.errors import needs_extra, unknown
from jpenv.seating.agents import is_name, name_of

from ..networks.base import TrainableNetwork, label_of
from ..networks.lookahead import value_columns
from ..networks.scoring import ENCODERS, ScoringNetwork, Shape, new_network
from ..networks.storage import ModuleDescription, agent_file, read_agent
from ..networks.value import ValueNetwork
from ..players.loading import load_network_player
from ..players.names import SHIPPED_FOR, parse
from ..user_code import require_class
from .runs.config import BUILT_IN_NETWORKS, COMPILED_NETWORKS, TrainConfig

_USUAL_WIDTH = 128
_USUAL_VALUE_WIDTH = 256
_GAME_OF_NETWORK = {"slab": "parts", "park": "world"}


def first_network(config: TrainConfig) -> tuple[TrainConfig, TrainableNetwork]:
    """The recipe with its network's keys filled in, and that network."""
    earlier = None if config.start_from is None else _earlier_network(config)
    config = _filled_in(config, earlier)
    network = earlier if earlier is not None and earlier.is_compiled else _new_network(config)
    try:
        check_network(config, network)
        if earlier is not None and earlier is not network:
            network = _with_weights_of(earlier, network)
    except OptionError as fault:
        raise OptionError(f"start_from: {name_of(config.start_from)} does not fit: {fault}") from None
    return config, network


def check_network(config: TrainConfig, network: TrainableNetwork) -> None:
    """Refuses a network that is not the one that the recipe describes. Compiled code trusts its sizes."""
    if (network.is_compiled or config.network in COMPILED_NETWORKS) and network.name != config.network:
        raise OptionError(f"its network is {network.name}, and the recipe's is {label_of(config.network)}")
    if isinstance(network, ValueNetwork):
        encoder = config.games()[0].encoder(config.observation).name
        if (network.width, network.encoder) != (config.width, encoder) or network.places < _places(config):
            raise OptionError(
                f"it has width {network.width}, observation {network.encoder} and {network.places} values; "
                "give the same, and no more players"
            )
    if isinstance(network, ScoringNetwork):
        found, needed = network.shape, _scoring_shape(config)
        # A network for more players has values to spare.
        if replace(found, places=min(found.places, needed.places)) != needed:
            raise OptionError(
                f"it has width {found.width}, observation {found.encoder}, "
                f"sees_flat {found.flat_columns > 0} and {found.places} values; "
                "give the same, and no more players"
            )


def _filled_in(config: TrainConfig, earlier: TrainableNetwork | None) -> TrainConfig:
    """What the recipe leaves open comes from the earlier network, or else from the defaults."""
    usual: dict[str, Any] = {"network": config.default_network()}
    if earlier is not None and config.network in (None, earlier.is_compiled and earlier.name):
        usual = earlier.recipe_keys()
    network = usual["network"] if config.network is None else config.network
    if network == "scoring":
        usual = {"width": _USUAL_WIDTH, "sees_flat": False, **usual}
    elif network == "value":
        has_features = "features-v0" in config.games()[0].ruleset.encoders()
        usual = {"width": _USUAL_VALUE_WIDTH, "observation": "features" if has_features else "flat", **usual}
    left_open = {key: value for key, value in usual.items() if getattr(config, key) in (None, {})}
    config = config.model_copy(update=left_open)
    _check_keys(config)
    return config


def _check_keys(config: TrainConfig) -> None:
    name = config.network
    if isinstance(name, str) and ":" not in name and name not in BUILT_IN_NETWORKS:
        require_class(name, "network")
        raise OptionError(
            unknown("network", name, ("scoring", "value", "mlp", "slab", "park")) + ", or 'file.py:Class'"
        )
    if name in _GAME_OF_NETWORK and config.games()[0].name != _GAME_OF_NETWORK[name]:
        raise OptionError(f"network: {name} is made for {_GAME_OF_NETWORK[name]}, not for {config.game}")
    if name == "sb3" and config.default_network() != "sb3":
        raise OptionError("network: an SB3 policy learns only with the algorithm sb3")
    if name == "value" and not config.plays_by_value:
        raise OptionError("network: value has no policy of its own, and learns with the algorithm td")
    if name == "scoring" and config.plays_by_value:
        raise OptionError(
            "network: scoring values only the mover's position; for td give value, mlp or your own"
        )
    if name in ("value", "sb3") and config.bfloat16:
        raise OptionError(f"bfloat16: the network {name} learns in float32; leave it out")
    if name == "value" and config.network_kwargs:
        raise OptionError("network: value takes no network_kwargs; give width")
    if name == "scoring":
        if ENCODERS[0] not in config.games()[0].ruleset.encoders():
            raise OptionError(
                f"network: scoring reads the encoder actions, which {config.game} lacks; give mlp"
            )
        if _scoring_encoder(config) not in ENCODERS or config.network_kwargs:
            raise OptionError(
                "network: scoring takes no observation but a version of actions, and no network_kwargs; "
                "give mlp or your own"
            )
    elif config.sees_flat or (config.width and name not in ("value", "mlp")):
        key = "sees_flat" if config.sees_flat else "width"
        raise OptionError(
            f"{key}: the network {label_of(name)} has no use for it; give network_kwargs instead"
        )


def _largest_game(config: TrainConfig) -> Game:
    """A network needs a value for every seat of the largest table."""
    return max(config.games(), key=lambda game: game.players)


def _places(config: TrainConfig) -> int:
    return max(map(value_columns, config.games()))


def _scoring_encoder(config: TrainConfig) -> str | None:
    """The versioned name of the recipe's observation, unless that is several or a function."""
    if not isinstance(config.observation, str | None):
        return None
    return config.games()[0].encoder(config.observation or ENCODERS[0]).name


def _scoring_shape(config: TrainConfig) -> Shape:
    width = config.width or _USUAL_WIDTH
    encoder = str(_scoring_encoder(config))
    return Shape.of(config.games()[0], width, _places(config), bool(config.sees_flat), encoder)


def _new_network(config: TrainConfig) -> TrainableNetwork:
    games = config.games()
    if config.network == "scoring":
        return new_network(games, _scoring_shape(config), config.seed)
    if config.network == "value":
        width = config.width or _USUAL_VALUE_WIDTH
        return ValueNetwork.build(games[0], config.observation, width, _places(config), config.seed)
    with needs_extra("train", "training"):
        from ..networks.torch_network import TorchNetwork

    network = TorchNetwork.build(config.module_spec(), _largest_game(config), config.seed)
    network.require_no_memory()
    return network


def _earlier_network(config: TrainConfig) -> TrainableNetwork:
    source = config.start_from
    options: dict[str, Any] = {}
    if is_name(source):
        spec = parse(source)
        # Training on is what adapts a network to other components or options.
        if spec.kind == "saved" or (spec.kind == "built-in" and spec.target in SHIPPED_FOR):
            options["strict"] = False
        if spec.kind == "saved" and isinstance(read_agent(agent_file(spec.target))[1], ModuleDescription):
            code = {
                key: getattr(config, key) for key in config.code_keys() if key in ("network", "observation")
            }
            options |= {key: value for key, value in code.items() if key not in spec.options}
    try:
        network = load_network_player(
            source, _largest_game(config), "start_from", **options
        ).network.in_torch()
    except OptionError as fault:
        raise OptionError(f"start_from: {str(fault).removeprefix('start_from: ')}") from None
    if not isinstance(network, TrainableNetwork):
        raise OptionError(
            f"start_from: {name_of(source)} is an ONNX graph, which cannot learn; give its run folder"
        )
    return network


def _with_weights_of(earlier: TrainableNetwork, new: TrainableNetwork) -> TrainableNetwork:
    if new.is_compiled:
        raise OptionError(f"its network is {earlier.name}, and the recipe's is {new.name}")
    preprocesses = [getattr(getattr(each, "module", None), "preprocess", None) for each in (earlier, new)]
    if earlier.name == "SB3Policy" and preprocesses[0] and not preprocesses[1]:
        raise OptionError("it was trained under wrappers or env options that change its observations")
    for name in sorted(earlier.weights.keys() | new.weights.keys()):
        had, needed = (
            each.weights[name].shape if name in each.weights else "none" for each in (earlier, new)
        )
        if had != needed:
            raise OptionError(f"for {name} it has {had}, and the recipe's network has {needed}")
    encoders = [each.architecture()["encoders"] for each in (earlier, new)]
    if encoders[0] != encoders[1]:
        raise OptionError(f"it reads {encoders[0]}, and the recipe's network reads {encoders[1]}")
    return new.with_weights(earlier.weights)
