"""The sight network in PyTorch, its loss, and its export. Only training imports this."""

import io
import json
import warnings
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from ....contract.storage import write_atomically
from ....vision.detect.network import CHANNELS, FORMAT, HEADER, KIND


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Net(nn.Module):
    """A U of four sizes. It answers for cells of two by two samples: a logit a class, and one a sample for things.

    Most of its weights are at the smallest size, where they cost least to run.
    """

    def __init__(self, classes: int, width: int) -> None:
        """`width` counts the planes at the largest size."""
        super().__init__()
        a, b, c, d = width, 2 * width, 4 * width, 6 * width
        self.fine = _layer(CHANNELS, a, 4, 2)
        self.middle = nn.Sequential(_layer(a, b, 3, 2), _layer(b, b))
        self.coarse = nn.Sequential(_layer(b, c, 3, 2), _layer(c, c))
        self.broad, self.broader = _layer(c, d, 3, 2), nn.Sequential(_layer(d, d), _layer(d, d))
        self.to_coarse, self.to_middle = _layer(d, c, 1), nn.Sequential(_layer(c, d, 1), _layer(d, b, 1))
        self.middle_again, self.to_fine = _layer(b, b), _layer(b, b, 1)
        self.fine_again = nn.Sequential(_layer(a, a), _layer(a, b, 1)[:2])
        self.head = nn.Conv2d(b, classes + 4, 1)

    def forward(self, view: Tensor) -> Tensor:
        fine = self.fine(view)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        broad = self.broad(coarse)
        context = _doubled(self.to_coarse(broad + self.broader(broad)))[..., : coarse.shape[2], : coarse.shape[3]]
        middle = self.middle_again(middle + _doubled(self.to_middle(coarse + context)))
        return self.head(functional.relu(self.fine_again(fine) + _doubled(self.to_fine(middle))))


def _doubled(planes: Tensor) -> Tensor:
    return functional.interpolate(planes, scale_factor=2.0)


def loss(answer: Tensor, classes: Tensor, weights: Tensor, things: Tensor) -> Tensor:
    """`classes` and `weights` are for each cell; `things` marks each of its samples."""
    rows = answer.permute(0, 2, 3, 1).flatten(0, 2)
    named = functional.cross_entropy(rows[:, :-4].float(), classes.flatten(), reduction="none")
    outlined = functional.binary_cross_entropy_with_logits(rows[:, -4:].float(), things.flatten(0, 2), reduction="none")
    return ((named + outlined.mean(dim=1)) * weights.flatten()).mean()


def export(net: Net, classes: Sequence[str], focal: float, path: Path) -> None:
    buffer, axes = io.BytesIO(), {"view": {2: "rows", 3: "columns"}, "answer": {2: "cells down", 3: "cells across"}}
    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(1, CHANNELS, 64, 64),)
        names = {"input_names": ["view"], "output_names": ["answer"], "dynamic_axes": axes}
        torch.onnx.export(net.eval(), example, buffer, opset_version=17, dynamo=False, **names)
    model = onnx.load_from_string(buffer.getvalue())
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = len(classes) + 4
    header = {"kind": KIND, "format": FORMAT, "classes": list(classes), "focal": focal}
    onnx.helper.set_model_props(model, {HEADER: json.dumps(header)})
    write_atomically(path, model.SerializeToString())
