"""Trains the network of the cascade's last stage."""

from collections.abc import Sequence

import numpy as np

from ....vision.detect.crops import MARGIN, MENDS, PLANES, SIDE, SIZES, SPREAD, CropNetwork
from ....vision.detect.features import ALL_FEATURES
from ...parallel import Progress
from ..samples import Samples

BATCH, RATE = 128, 4e-3
LIGHT, TINT, UNAIDED = 0.1, 0.03, 0.3
"""Standard deviations of the logarithm by which all colours, and each, are scaled; and the share of crops that come
without the sight model's clues, so that their pixels are learned too."""
_INTEREST = {"enemy": 2.0, "key": 2.0, "nothing": 0.7, "effect": 0.5}
WARY = 0.4
"""Log-odds in favour of an enemy, with which about as many are missed as imagined."""
SMALL = 8
"""Pixels of height below which a candidate is drawn less often."""


def fit_network(
    samples: Samples, classes: Sequence[str], passed: np.ndarray, steps: int, progress: Progress
) -> CropNetwork:
    """It learns from the rows that have `passed` the earlier stages."""
    import torch

    from ..descent import Descent, as_onnx
    from .model import Net, mending_losses, naming_losses

    rng, labels = np.random.default_rng(0), np.array([classes.index(name) for name in samples.names])
    kinds = np.array([name.partition(":")[0] for name in classes])
    facts = np.hstack([samples.table[:, :SIZES], samples.table[:, ALL_FEATURES:]])
    interest = np.array([_INTEREST.get(kind, 1.0) for kind in kinds])
    shares = interest[labels] * np.minimum(facts[:, 7] / SMALL, 1)
    order, sizes = rng.choice(passed, (steps, BATCH), p=shares[passed] / shares[passed].sum()), _sizes(facts)
    torch.manual_seed(0)
    descent = Descent(net := Net(len(classes), torch.from_numpy(facts)), RATE, steps)
    akin, usual = torch.from_numpy(kinds == kinds[:, None]), facts.mean(axis=0)
    for step in progress(iter(range(steps)), steps):
        rows = order[step]
        crops, mends, own = torch.from_numpy(samples.crops[rows]), samples.mends[rows], facts[rows]
        crops[::2], mends[::2, :4] = crops[::2].flip(3), mends[::2, [2, 1, 0, 3]] * (-1, 1, -1, 1)
        crops = crops.contiguous(memory_format=torch.channels_last).float()
        gains = rng.lognormal(0, LIGHT, (BATCH, 1, 1, 1)) * rng.lognormal(0, TINT, (BATCH, 3, 1, 1))
        crops[:, :3] *= torch.from_numpy(gains.astype(np.float32))
        own[: int(UNAIDED * BATCH), SIZES:] = usual[SIZES:]
        logits, guesses = descent.answer(crops, torch.from_numpy(own)).float().split([len(classes), MENDS], dim=1)
        named = torch.from_numpy(labels[rows])
        mending = mending_losses(guesses, torch.from_numpy(mends), torch.from_numpy(sizes[rows])) * (named > 0)
        descent.step((naming_losses(logits, named, akin) + mending).mean())
    leaning = WARY * (kinds == "enemy") - np.log(interest)  # the second gives it the odds of play
    net.head.bias.data[: len(classes)] += torch.from_numpy(leaning)
    inputs = {"crops": torch.zeros(2, PLANES, SIDE, SIDE, dtype=torch.uint8), "facts": torch.from_numpy(facts[:2])}
    return CropNetwork(as_onnx(net, inputs, {0: "candidates"}, {0: "candidates"}))


def _sizes(facts: np.ndarray) -> np.ndarray:
    """Each candidate's width and height, in samples of its crop."""
    pixels, focal = facts[:, 6:8], facts[:, 6] * facts[:, 0] / facts[:, 1]
    return pixels * SIDE / (MARGIN * focal + SPREAD * pixels.max(axis=1))[:, None]
