"""A network for Jurassic Parts: `slab`, and a scorer of each legal action's features, as in `scoring`.

The features say what a move gains at once. The view of the slab adds what it leaves for later.
"""

import torch
from torch import Tensor, nn

import jpenv

from .scoring import Shape
from .slab import SlabNet

_SCORER = 64
# The actions of a batch are filled up to a multiple of this, since torch compiles each new size of product.
_ROW_STEP = 4096


class HybridNet(SlabNet):
    """Reads `rows`, and the packed rows of `actions-v1`. Its arguments are those of `SlabNet`."""

    observation = ("rows-v0", "actions-v1")  # type: ignore[assignment]
    packed_actions = True

    def __init__(self, game: jpenv.Game, channels: int = 12, blocks: int = 8, width: int = 192) -> None:
        super().__init__(game, channels, blocks, width)
        shape = Shape.of(game, width, game.players, sees_flat=False, encoder="actions-v1")
        # The columns after an action's own are the same in all rows of a position.
        self.own = shape.action_columns
        self.features = nn.Linear(shape.columns, width)
        self.joint = nn.Linear(width, width)
        self.action_in = nn.Linear(self.own, _SCORER)
        self.action_hint = nn.Linear(width, _SCORER)
        self.action_scorer = nn.Linear(_SCORER, _SCORER)
        self.action_logit = nn.Linear(_SCORER, 1)
        nn.init.normal_(self.action_logit.weight, std=0.01)

    def forward(self, observation: Tensor, actions: jpenv.PackedActions) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        """A logit for each of `actions`, and the values clockwise from the mover."""
        logits, trunk = self.read(observation)
        size = actions.ids.shape[0]
        own = _squashed(actions.rows[:, : self.own])
        context = _squashed(actions.rows[actions.offsets[:-1].clamp(max=size - 1), self.own :])
        owners = actions.parents[:, None].expand_as(own)
        best = own.new_zeros(trunk.shape[0], self.own).scatter_reduce(0, owners, own, "amax")
        trunk = self.joint((trunk + self.features(torch.cat([best, context], dim=1))).relu_()).relu_()

        spare = -size % _ROW_STEP
        units = self.action_in(nn.functional.pad(own, (0, 0, 0, spare)))
        hint = self.action_hint(trunk).float().index_select(0, nn.functional.pad(actions.parents, (0, spare)))
        units = self.action_scorer((units + hint.to(units.dtype)).relu_()).relu_()
        scores = self.action_logit(units)[:size, 0] + logits[actions.parents, actions.ids]
        return scores, self.value(trunk)[:, : self.players]


def _squashed(features: Tensor) -> Tensor:
    """About a signed square root, so that large gains do not drown the flags."""
    return features / (features.abs() + 1).sqrt_()
