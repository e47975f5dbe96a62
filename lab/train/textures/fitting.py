"""Trains the texture network, and puts it into a sight model."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np

from ....contract.extras import require
from ....contract.storage import write_atomically
from ....games.doom.swatches import swatches
from ....vision.detect.network import TEXTURES, Network
from ....vision.detect.sheets import PLANES, ROWS
from ...parallel import Progress
from .strips import Painter

STRIPS, CELLS, RATE, NAMING, MEMORY = 8, 96, 6e-3, 0.25, 0.9
"""A batch's size; the top rate of learning; the weight of naming a fixture's swatch; and the share of a swatch's past
loss that stays."""


def train_textures(sight: Path, out: Path, iwad: Path | None, steps: int, progress: Progress) -> int:
    """Writes `sight` with the new network in it. Returns the number of strips."""
    torch, onnx = (require(module, extra="sight") for module in ("torch", "onnx"))
    from ..descent import as_onnx
    from ..sight.model import PICTURE
    from .model import Net

    Network(sight)
    torch.manual_seed(0)
    painter = Painter(art := swatches(iwad), seed=0)
    special = np.array([swatch.role > 0 for swatch in art.all])
    numbers, entropy = np.cumsum(special) - 1, torch.nn.functional.cross_entropy
    net: Any = Net(len(art.names), int(special.sum())).to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), RATE, weight_decay=0.03, fused=True)
    for step in progress(iter(range(steps)), steps):
        planes, wanted, which = painter.paint(STRIPS, CELLS)
        features = net.features(torch.from_numpy(planes).contiguous(memory_format=torch.channels_last))
        losses = entropy(net.head(features)[:, :, 0], torch.from_numpy(wanted).mT, reduction="none")
        plain = (wanted[..., 1:].sum(axis=2) < 0.9) | ~special[which]
        named = entropy(net.which(features[:, :, 0].mT[~plain]), torch.from_numpy(numbers[which][~plain]))
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / steps / 0.02, 1.0, (1 - step / steps) / 0.7)
        optimiser.zero_grad()
        (losses.mean() + NAMING * (1 - plain.mean()) * named.nan_to_num()).backward()
        optimiser.step()
        shown = wanted.any(axis=2)
        cells, total = (np.bincount(which[shown], w, len(special)) for w in (None, losses.detach().numpy()[shown]))
        painter.trouble += (1 - MEMORY) * (cells > 0) * (np.minimum(total / np.maximum(cells, 1), 1) - painter.trouble)
    model = onnx.load(sight)
    graph = as_onnx(net, {"view": torch.zeros(1, PLANES, ROWS, 64)}, *PICTURE)
    own = json.dumps({"classes": art.names, "network": base64.b64encode(graph).decode()})
    onnx.helper.set_model_props(model, {entry.key: entry.value for entry in model.metadata_props} | {TEXTURES: own})
    write_atomically(out, model.SerializeToString())
    return steps * STRIPS
