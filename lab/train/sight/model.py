"""The sight network in PyTorch, its loss, and its export. Only training imports this."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from ....contract.storage import write_atomically
from ....vision.detect.network import CHANNELS, DEPTH, FORMAT, HEADER, KIND, SHAPES
from ..descent import as_onnx, layer

PICTURE = ({2: "rows", 3: "columns"}, {2: "cells down", 3: "cells across"})
"""The axes of a view, and of its answer, that may have any length."""


class Net(nn.Module):
    """A U of four sizes. It answers for cells of two by two samples: a logit a class, and one a sample for things.

    Most of its weights are at the smallest size, where they cost least to run.
    """

    def __init__(self, outputs: int, widths: Sequence[int]) -> None:
        """`widths` count the planes at each size."""
        super().__init__()
        a, b, c, d = widths
        self.fine = layer(CHANNELS, a, 4, 2)
        self.middle = nn.Sequential(layer(a, b, 3, 2), layer(b, b))
        self.coarse = nn.Sequential(layer(b, c, 3, 2), layer(c, c))
        self.broad, self.broader = layer(c, d, 3, 2), nn.Sequential(layer(d, d), layer(d, d))
        self.to_coarse, self.to_middle = layer(d, c, 1), nn.Sequential(layer(c, c), layer(c, b, 1))
        self.middle_again, self.to_fine = layer(b, b), nn.Conv2d(b, outputs, 1)
        self.skip, self.fine_again = nn.Conv2d(b, a, 1), layer(a, a)
        self.head = nn.Conv2d(a, outputs, 1)

    def forward(self, view: Tensor) -> Tensor:
        fine = self.fine(view)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        broad = self.broad(coarse)
        context = _doubled(self.to_coarse(broad + self.broader(broad)))[..., : coarse.shape[2], : coarse.shape[3]]
        middle = self.middle_again(middle + _doubled(self.to_middle(coarse + context)))
        return self.head(self.fine_again(fine + _doubled(self.skip(middle)))) + _doubled(self.to_fine(middle))


def _doubled(planes: Tensor) -> Tensor:
    return functional.interpolate(planes, scale_factor=2.0)


def loss(answer: Tensor, classes: Tensor, weights: Tensor, things: Tensor, *shapes: Tensor) -> Tensor:
    """The arguments are those of `targets`."""
    rows, extra = answer.permute(0, 2, 3, 1).flatten(0, 2), SHAPES * bool(shapes)
    logits, outlines, guesses = (part.float() for part in rows.split([rows.shape[1] - 4 - extra, 4, extra], dim=1))
    named = functional.cross_entropy(logits, classes.flatten(), reduction="none")
    outlined = functional.binary_cross_entropy_with_logits(outlines, things.flatten(0, 2), reduction="none")
    total = ((named + outlined.mean(dim=1)) * weights.flatten()).mean()
    return total + _shape_loss(guesses, *(part.flatten(0, 2) for part in shapes)) if shapes else total


def _shape_loss(guesses: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    """The doubt is fitted to the errors, and does not excuse them."""
    odds, logs, doubt = guesses.split([DEPTH, 2, 1], dim=1)
    marked = functional.binary_cross_entropy_with_logits(odds, wanted[:, :DEPTH], weights[:, :DEPTH]) * 3
    errors = (logs - wanted[:, DEPTH:]).abs()
    doubted = (errors.detach() + 0.005) * torch.exp(-doubt.clamp(-6, 3)) + doubt
    return marked + ((errors + 0.03 * doubted) * weights[:, DEPTH:]).mean() * 2


def export(net: Net, header: Mapping[str, Any], path: Path) -> None:
    model = onnx.load_from_string(as_onnx(net, {"view": torch.zeros(1, CHANNELS, 64, 64)}, *PICTURE))
    onnx.helper.set_model_props(model, {HEADER: json.dumps({"kind": KIND, "format": FORMAT, **header})})
    write_atomically(path, model.SerializeToString())


def go_on_from(net: Net, path: Path, classes: Sequence[str]) -> None:
    """Take an exported network's weights, with its norms folded in. A class starts as those of its kind."""
    model = onnx.load(path)
    known = json.loads({entry.key: entry.value for entry in model.metadata_props}[HEADER])["classes"]
    arrays = {t.name.removesuffix(".halved"): onnx.numpy_helper.to_array(t) for t in model.graph.initializer}
    for node in (node for node in model.graph.node if node.op_type == "Conv"):
        name, parts = node.name.split("/")[-2], [torch.tensor(arrays[key].astype("f4")) for key in node.input[1:]]
        if block := name.rpartition(".")[0]:
            net.set_submodule(f"{block}.1", nn.Identity())
        elif name in ("head", "to_fine"):
            kinds = [[k for k, old in enumerate(known) if old.split(":")[0] == new.split(":")[0]] for new in classes]
            rows = [kin or range(1, len(known)) for kin in kinds]
            parts = [torch.cat([*(p[list(own)].mean(0, True) for own in rows), p[len(known) :]]) for p in parts]
        convolution = net.get_submodule(name)
        convolution.weight, convolution.bias = map(nn.Parameter, parts)
