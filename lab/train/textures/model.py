"""The texture network in PyTorch. Only training imports this."""

from torch import Tensor, nn

from ....vision.detect.sheets import PLANES
from ..descent import layer

WIDTHS = (16, 40, 64, 112)


def _along(planes: int, apart: int) -> nn.Sequential:
    convolution = nn.Conv2d(planes, planes, (1, 3), padding=(0, apart), dilation=(1, apart), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(planes), nn.ReLU(inplace=True))


class Net(nn.Module):
    """It answers for each cell of a strip, by what shows at any height within a metre and a half of it."""

    def __init__(self, classes: int, swatches: int) -> None:
        super().__init__()
        a, b, c, d = WIDTHS
        squeeze = nn.Sequential(nn.Conv2d(b, c, 3, (2, 1), 1, bias=False), nn.BatchNorm2d(c), nn.ReLU(inplace=True))
        self.fine = nn.Sequential(layer(PLANES, a, 4, 2), layer(a, b, 3, 2), squeeze, layer(c, d, 1))
        self.near, self.far = _along(d, 1), _along(d, 2)
        self.head, self.which = nn.Conv2d(d, classes, 1), nn.Linear(d, swatches)
        """The second is for training alone, where telling the fixtures apart teaches sooner than their kinds do."""

    def features(self, strip: Tensor) -> Tensor:
        cells = self.fine(strip).amax(dim=2, keepdim=True)
        cells = cells + self.near(cells)
        return cells + self.far(cells)

    def forward(self, strip: Tensor) -> Tensor:
        return self.head(self.features(strip))
