"""The network of the cascade's last stage in PyTorch, and its loss. Only training imports this."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ....vision.detect.crops import MENDS, PLANES, SIDE
from ..descent import layer

WIDTHS, SUMMED, JOINED = (24, 48, 96), 32, 256
"""Planes at each size; those that are kept of the last; and the neurons in which they meet the facts."""
EDGES, RANGING, OVERLAP = 0.15, 2.0, 1.5
"""Weights of the errors of mending, beside those of naming."""


class Net(nn.Module):
    def __init__(self, classes: int, facts: Tensor) -> None:
        """`facts` are examples, by which it scales them."""
        super().__init__()
        a, b, c = WIDTHS
        self.fine = nn.Sequential(layer(PLANES, a, 4, 2), layer(a, b, 3, 2))
        self.middle, self.to_coarse, self.coarse = layer(b, b), layer(b, c, 3, 2), layer(c, c)
        self.summed = nn.Sequential(layer(c, SUMMED, 1), nn.Flatten())
        inputs = SUMMED * (SIDE // 8) ** 2 + c + facts.shape[1]
        self.joined = nn.Sequential(nn.Linear(inputs, JOINED, bias=False), nn.BatchNorm1d(JOINED), nn.ReLU())
        self.head = nn.Linear(JOINED, classes + MENDS)
        self.mean, self.spread = nn.Buffer(facts.mean(0)), nn.Buffer(facts.std(0) + 1e-3)

    def forward(self, crops: Tensor, facts: Tensor) -> Tensor:
        middle = self.fine(crops.float() / 64 - 1)
        coarse = self.to_coarse(middle + self.middle(middle))
        coarse = coarse + self.coarse(coarse)
        facts = ((facts - self.mean) / self.spread).clamp(-4, 4)
        return self.head(self.joined(torch.cat([self.summed(coarse), coarse.mean((2, 3)), facts], dim=1)))


def naming_losses(logits: Tensor, labels: Tensor, kinds: Tensor) -> Tensor:
    """One for each row. `kinds` is true of each two classes of one kind: a wrong species costs less."""
    odds = logits.log_softmax(1)
    return functional.nll_loss(odds, labels, reduction="none") / 2 - odds.masked_fill(~kinds[labels], -1e4).logsumexp(1)


def mending_losses(guesses: Tensor, mends: Tensor, sizes: Tensor) -> Tensor:
    """One for each row. `sizes` are those of the boxes before mending, since a small box needs the truer edges."""
    errors = functional.smooth_l1_loss(guesses, mends, reduction="none", beta=0.05)
    (low, high), (true_low, true_high) = ((shifts[:, :2], sizes + shifts[:, 2:4]) for shifts in (guesses, mends))
    both = (high.minimum(true_high) - low.maximum(true_low)).clamp(min=0).prod(1)
    either = (high - low).clamp(min=0).prod(1) + (true_high - true_low).prod(1) - both
    return EDGES * errors[:, :4].sum(1) + RANGING * errors[:, 4] + OVERLAP * (1 - both / (either + 1e-3))
