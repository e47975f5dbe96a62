"""The spotter in PyTorch, and its loss. Only training imports this."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ....vision.detect.spotting import COLOURS, EDGES, HINTS, ODDS, OUTPUTS, RANGE, SPOTS
from ..descent import layer

WIDTHS, RARE = (32, 48, 64, 96), -4.0
"""Planes at each size; and the log-odds of a middle before any learning."""
BOXING, RANGING, OVERLAP = 0.5, 2.0, 2.0
"""Weights of the errors, beside those of the middles."""


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        a, b, c, d = WIDTHS
        self.down = nn.ModuleList(
            [nn.Sequential(layer(COLOURS + HINTS, a, 1), layer(a, b, 3, 2)), layer(b, c, 3, 2), layer(c, d, 3, 2)]
        )
        self.across = nn.ModuleList([layer(b, b), layer(c, c), nn.Sequential(layer(d, d), layer(d, d))])
        self.up, self.again = nn.ModuleList([layer(d, c, 1), layer(c, b, 1)]), nn.ModuleList([layer(c, c), layer(b, b)])
        self.head = nn.Conv2d(b, SPOTS * OUTPUTS, 1)
        nn.init.zeros_(self.head.weight)
        self.head.bias = nn.Parameter(torch.tensor([RARE, 1.0, 1.0, 1.0, 1.0, 0.0] * SPOTS))

    def forward(self, cells: Tensor) -> Tensor:
        planes, sizes = cells.float().div_(64).sub_(1.5).permute(0, 3, 1, 2), []
        for down, across in zip(self.down, self.across, strict=True):
            planes = down(planes)
            sizes.append(planes := planes + across(planes))
        for up, again, finer in zip(self.up, self.again, sizes[-2::-1], strict=True):
            doubled = functional.interpolate(up(planes), scale_factor=2.0)
            planes = again(finer + doubled[..., : finer.shape[2], : finer.shape[3]])
        return self.head(planes)


def loss(answer: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    """CenterNet's focal loss for the middles (Zhou, Wang and Krähenbühl, 2019), and the errors of the rest."""
    answer = answer.float().unflatten(1, (SPOTS, OUTPUTS))
    odds, near, worth = answer[:, :, ODDS], wanted[:, :, ODDS], weights[:, :, ODDS]
    chance = odds.sigmoid()
    missed = worth * (1 - chance) ** 2 * functional.softplus(-odds)
    false = (1 - near) ** 4 * chance**2 * functional.softplus(odds)
    errors = ((answer - wanted).abs() * weights).sum(dim=(0, 1, 3, 4))
    boxed = weights[:, :, EDGES] > 0
    own, true = (part[:, :, EDGES:RANGE].movedim(2, -1)[boxed].clamp(max=6).sinh() for part in (answer, wanted))
    both = _area(own.minimum(true))
    apart = weights[:, :, EDGES][boxed] * (1 - both / (_area(own) + _area(true) - both + 1e-3))
    rest = BOXING * errors[EDGES:RANGE].sum() + RANGING * errors[RANGE] + OVERLAP * apart.sum()
    return (missed.sum() + false.sum() + rest) / (worth.sum() + 1)


def _area(reaches: Tensor) -> Tensor:
    return (reaches[:, :2] + reaches[:, 2:]).clamp(min=0).prod(1)
