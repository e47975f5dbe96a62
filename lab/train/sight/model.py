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

PLAIN_SHARE = 0.25
"""Of the plain cells, which are most, only so many are scored."""


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, dilation * (size - 1) // 2, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Net(nn.Module):
    """A U of three sizes. It answers for cells of two by two samples: a logit a class, and one a sample for things."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.fine = _layer(CHANNELS, 16, 4, 2)
        self.middle = nn.Sequential(_layer(16, 32, 3, 2), _layer(32, 32))
        self.coarse, self.wider = _layer(32, 64, 3, 2), nn.Sequential(_layer(64, 48), _layer(48, 64, dilation=2))
        self.to_middle, self.middle_again = _layer(64, 32, 1), _layer(32, 32)
        self.fine_again = _layer(16, 16)
        self.head = nn.Sequential(_layer(48, 32, 1), nn.Conv2d(32, classes + 4, 1))

    def forward(self, view: Tensor) -> Tensor:
        fine = self.fine(view)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        middle = self.middle_again(middle + _doubled(self.to_middle(coarse + self.wider(coarse))))
        return self.head(torch.cat([self.fine_again(fine), _doubled(middle)], 1))


def _doubled(planes: Tensor) -> Tensor:
    return functional.interpolate(planes, scale_factor=2.0)


def loss(answer: Tensor, classes: Tensor, weights: Tensor, things: Tensor) -> Tensor:
    """`classes` and `weights` are for each cell; `things` marks each of its samples."""
    classes, weights, things = classes.flatten(), weights.flatten(), things.flatten(0, 2)
    [kept] = torch.where((classes > 0) | (torch.rand_like(weights) < PLAIN_SHARE))
    rows = answer.permute(0, 2, 3, 1).flatten(0, 2).index_select(0, kept).float()
    named = functional.cross_entropy(rows[:, :-4], classes[kept], reduction="none")
    outlined = functional.binary_cross_entropy_with_logits(rows[:, -4:], things[kept], reduction="none")
    worth = weights[kept] / torch.where(classes[kept] > 0, 1.0, PLAIN_SHARE)
    return ((named + outlined.mean(dim=1)) * worth).sum() / len(classes)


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
