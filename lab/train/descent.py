"""What the networks share: a layer, the steps of learning, and the export. It needs PyTorch."""

import io
import warnings
from collections.abc import Mapping

import onnx
import torch
from torch import Tensor, nn

WARM_UP, COOL_DOWN, DECAY = 0.02, 0.7, 0.1
"""The shares of the steps in which the rate rises, and falls; and the weights' decay."""


def layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Descent:
    """On the processor, in bfloat16 where it has that."""

    def __init__(self, net: nn.Module, rate: float, steps: int) -> None:
        self._net, self._halved = (
            net.to(memory_format=torch.channels_last),
            torch.ops.mkldnn._is_mkldnn_bf16_supported(),
        )
        self._optimiser = torch.optim.AdamW(net.parameters(), rate, weight_decay=DECAY, fused=True)
        self._rates = (rate * min((k + 1) / steps / WARM_UP, 1.0, (1 - k / steps) / COOL_DOWN) for k in range(steps))

    def answer(self, *inputs: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=self._halved):
            return self._net(*inputs)

    def step(self, loss: Tensor) -> None:
        self._optimiser.param_groups[0]["lr"] = next(self._rates)
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()


def as_onnx(net: nn.Module, inputs: Mapping[str, Tensor], free: dict[int, str], answered: dict[int, str]) -> bytes:
    """`inputs` are examples. Their `free` axes may have any length, and the answer's that are `answered`.

    Weights are kept in 16 bits, and widened as the file is loaded.
    """
    axes, buffer = dict.fromkeys(inputs, free) | {"answer": answered}, io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        names = {"input_names": list(inputs), "output_names": ["answer"], "dynamic_axes": axes}
        torch.onnx.export(net.eval(), (*inputs.values(),), buffer, opset_version=17, dynamo=False, **names)
        planes = net(*inputs.values()).shape[1]
    model = onnx.load_from_string(buffer.getvalue())
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = planes
    for tensor in model.graph.initializer:
        if len(tensor.dims) > 1:
            name, halved = tensor.name, onnx.numpy_helper.to_array(tensor).astype("float16")
            tensor.CopyFrom(onnx.numpy_helper.from_array(halved, f"{name}.halved"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    return model.SerializeToString()
