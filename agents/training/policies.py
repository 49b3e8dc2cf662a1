"""The network while it learns: how it acts, and how a loss sees its decisions. Importing this loads torch."""

from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from jpenv import Game, OptionError
from jpenv.compiled.engine import NO_ACTION
from jpenv.core.states import States

from ..networks.base import TrainableNetwork, sample_actions
from ..networks.inputs import ACTION_MASK, Inputs
from ..networks.modules import ScoringModule, ValueModule
from ..networks.scoring import ScoringNetwork, infer
from ..networks.torch_network import TorchNetwork, as_tensor, weights_of
from ..networks.value import ValueNetwork
from .optimisers import FAST_BFLOAT16
from .rollouts.buffer import Decisions, Indices, Minibatch
from .runs.config import TrainConfig

# Finite, so that an illegal action adds 0 to the entropy, and not NaN.
_ILLEGAL_LOGIT = -1e9
# Batches are filled up to a multiple of this, since torch compiles each new size of bfloat16 product.
_BATCH_STEP = 32


class Evaluation(NamedTuple):
    """A minibatch under the present weights, with gradients."""

    # Of the action that was played.
    log_prob: Tensor
    entropy: Tensor
    # For the seats clockwise from the mover, with zeros for empty seats.
    values: Tensor


class Policy:
    """`module` holds the weights that the optimiser changes.

    A network has either a policy of its own, for `act` and `evaluate`, or `value_logits` to choose by.
    """

    module: nn.Module
    # Whether Adam may take its step in one pass, which not every device and kind of tensor allows.
    can_fuse_adam = False

    def __init__(self, network: TrainableNetwork) -> None:
        self.network = network

    def snapshot(self) -> TrainableNetwork:
        """A network with a copy of the present weights."""
        self.network = self.network.with_weights(weights_of(self.module))
        return self.network

    def begin_rollout(self) -> None:
        """Called before the first `act` of a rollout."""

    def act(self, game: Game, states: States, seeds: NDArray[np.int64], given: Indices | None) -> Decisions:
        """Draws an action in each position, or takes the `given` ones."""
        raise NotImplementedError

    def evaluate(self, batch: Minibatch) -> Evaluation:
        """The played actions' log-probabilities, the policy's entropy and the values."""
        raise NotImplementedError

    def value_logits(self, inputs: Inputs) -> Tensor:
        """The logits of the chances to win, clockwise from the viewer, with gradients."""
        raise NotImplementedError

    def logits(self, inputs: Inputs, actions: Indices) -> tuple[Tensor, Tensor]:
        """The logits of these few actions in each position, and the values, from `inputs_for`."""
        raise NotImplementedError


class ModulePolicy(Policy):
    """Any torch module, with a softmax over all legal actions.

    `evaluate` must give the policy that acted, so like `act` it runs the module in eval mode.
    """

    def __init__(self, network: TorchNetwork, device: str, bfloat16: bool = False) -> None:
        super().__init__(network)
        self._live = network.with_weights(network.weights)
        self.module = self._live.module.to(device)
        self._device = device
        kind = torch.device(device).type
        pays = FAST_BFLOAT16 if kind == "cpu" else kind == "cuda" and torch.cuda.is_bf16_supported()
        self._precision = partial(torch.autocast, kind, torch.bfloat16) if bfloat16 and pays else nullcontext
        self._has_statistics = any(hasattr(layer, "running_mean") for layer in self.module.modules())
        self._last_inputs: dict[str, Tensor] | None = None

    def begin_rollout(self) -> None:
        """BatchNorm's statistics move only here, and so stay the same from acting to learning."""
        if self._has_statistics and self._last_inputs is not None:
            self.module.train()
            with torch.no_grad():
                self._live.forward(self._last_inputs)
        self.module.eval()

    def act(self, game: Game, states: States, seeds: NDArray[np.int64], given: Indices | None) -> Decisions:
        size = len(states)
        if self._precision is not nullcontext:
            states = states.take(np.arange(size + -size % _BATCH_STEP), axis=0, mode="clip")
        inputs = self._live.inputs.encode(game, states)
        with self._precision():
            probs, values = (each[:size] for each in self._live.run(inputs))
        inputs = {name: each[:size] for name, each in inputs.items()}
        actions = sample_actions(probs, seeds) if given is None else given
        return Decisions(actions, np.log(probs[np.arange(len(actions)), actions]), values, inputs)

    def evaluate(self, batch: Minibatch) -> Evaluation:
        self._last_inputs = inputs = batch.inputs
        size = len(batch.action)
        if self._precision is not nullcontext and size > _BATCH_STEP:
            spare = -size % _BATCH_STEP
            # A packed input has a row for each legal action.
            packed = int(inputs[ACTION_MASK][:spare].sum())
            inputs = {
                name: torch.cat([each, each[: spare if len(each) == size else packed]])
                for name, each in inputs.items()
            }
        with self._precision():
            logits, values = (each[:size] for each in self._live.forward(inputs))
        logits = logits.float().masked_fill(batch.inputs[ACTION_MASK] == 0, _ILLEGAL_LOGIT)
        log_probs = logits.clamp(min=_ILLEGAL_LOGIT).log_softmax(dim=1)
        entropy = -(log_probs.exp() * log_probs).sum(dim=1)
        played = log_probs.gather(1, batch.action[:, None])[:, 0]
        return Evaluation(played, entropy, values.float() * batch.seated)

    def value_logits(self, inputs: Inputs) -> Tensor:
        return self._forward(inputs)[1].float()

    def logits(self, inputs: Inputs, actions: Indices) -> tuple[Tensor, Tensor]:
        logits, values = self._forward(inputs)
        return logits.float().gather(1, torch.as_tensor(actions, device=self._device)), values.float()

    def _forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        self.module.train()
        tensors = {name: as_tensor(each, self._device) for name, each in inputs.items()}
        with self._precision():
            return self._live.forward(tensors)


class ValuePolicy(Policy):
    """The built-in value network."""

    def __init__(self, network: ValueNetwork, device: str) -> None:
        super().__init__(network)
        self.module = ValueModule(network).to(device)
        self._device = device

    def value_logits(self, inputs: Inputs) -> Tensor:
        return self.module(torch.as_tensor(inputs["observation"], device=self._device))


class ScoringPolicy(Policy):
    """The built-in network. It acts in compiled code, and learns through a sampled softmax."""

    module: ScoringModule
    network: ScoringNetwork

    def __init__(self, network: ScoringNetwork, device: str, sampled_actions: int, threads: int) -> None:
        super().__init__(network)
        self.module = ScoringModule(network).to(device)
        self.can_fuse_adam = device == "cpu" and torch.__version__ >= "2.4"
        self._sampled_actions = sampled_actions
        self._threads = threads
        # It halves the time to learn, and its rounding is far within PPO's clip range.
        self.dtype = torch.bfloat16 if FAST_BFLOAT16 and device == "cpu" else torch.float32
        self._device = device

    def act(self, game: Game, states: States, seeds: NDArray[np.int64], given: Indices | None) -> Decisions:
        network = self.network
        played = NO_ACTION if given is None else given
        found = infer(
            network.shape, network.packed, game, states, seeds, self._sampled_actions, self._threads, played
        )
        actions = found.drawn[:, 0]
        inputs: Inputs = {"summaries": found.summaries, "rows": found.drawn_rows, "offsets": found.offsets}
        return Decisions(actions, np.log(found.probs[np.arange(len(actions)), actions]), found.values, inputs)

    def evaluate(self, batch: Minibatch) -> Evaluation:
        # The played action comes first. With their offsets, the sampled ones stand in for all the others.
        logits, values = self.module.score(batch.inputs["summaries"], batch.inputs["rows"], self.dtype)
        weighted = logits + batch.inputs["offsets"]
        log_probs = logits - weighted.logsumexp(dim=1, keepdim=True)
        entropy = -(weighted.softmax(dim=1) * log_probs).sum(dim=1)
        return Evaluation(log_probs[:, 0], entropy, values * batch.seated)

    def logits(self, inputs: Inputs, actions: Indices) -> tuple[Tensor, Tensor]:
        summaries, rows = (as_tensor(inputs[name], self._device) for name in ("summaries", "rows"))
        return self.module.score(summaries, rows)


def policy_for(network: TrainableNetwork, config: TrainConfig, device: str, threads: int) -> Policy:
    """The policy that trains this network."""
    if isinstance(network, ScoringNetwork):
        return ScoringPolicy(network, device, config.sampled_actions, threads)
    if isinstance(network, ValueNetwork):
        return ValuePolicy(network, device)
    assert isinstance(network, TorchNetwork)
    if not any(parameter.requires_grad for parameter in network.module.parameters()):
        raise OptionError(f"network: {network.name} has no parameters to train")
    return ModulePolicy(network, device, config.bfloat16)


def checked_device(name: str) -> str:
    """The device's own name, with "auto" decided. One that does not work here is refused."""
    try:
        device = torch.device(("cuda" if torch.cuda.is_available() else "cpu") if name == "auto" else name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as fault:
        cause = str(fault).splitlines()[0][:200]
        raise OptionError(f"device: {name!r} cannot be used here ({cause}); give cpu or auto") from None
    return str(device)
