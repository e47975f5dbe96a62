"""The sight model: a small network that says what each pixel shows."""

import base64
import json
import math
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from ...contract import InputError
from ...contract.errors import cause
from ...contract.kernels import kernel
from ...contract.storage import check_format, kept_while_unchanged
from ..camera import Camera

FORMAT, KIND, HEADER = 2, "sight model", "framebot"
TEXTURES = "framebot textures"
"""The key of a second network that a model may carry, for strips of wall and floor."""
CHANNELS, STEP_RIGHT, MULTIPLE = 8, 5, 8
LEVEL, BREAK, VOID, DEPTH, HEIGHT, DOUBT, SHAPES = 0, 4, 8, 12, 13, 14, 15
"""The planes that a network without depth adds to its answer. For each of four samples, the log-odds: that it is
level; that depth jumps from it to the sample below; that it has none. For each cell, logarithms: of a plumb surface's
depth in `USUAL` metres; of a level one's distance from the eye's level in eye heights; and of the error of either."""
USUAL = 5.0
MAX_BYTES, FAR = 64 << 20, 40.0
_CONTRASTS = (np.log1p(np.arange(256)) / 1.5 - 1).astype(np.float32)
_SHADES = (np.sqrt(np.arange(256) / 64.0) - 1).astype(np.float32)


class Sampling(NamedTuple):
    """The pixels that stand for a view, at the network's focal length."""

    rows: np.ndarray
    columns: np.ndarray
    step: float
    rises: np.ndarray
    """How far up each of the rows looks, for each metre ahead."""

    @classmethod
    def of(cls, shape: tuple[int, ...], camera: Camera, focal: float) -> "Sampling":
        step = camera.focal / focal
        counts = [MULTIPLE * math.ceil(round(side / step) / MULTIPLE) for side in shape[:2]]
        rows, columns = (
            np.minimum(np.arange(n) * step, side - 1).astype(int) for n, side in zip(counts, shape, strict=False)
        )
        return cls(rows, columns, step, ((camera.horizon - rows) / camera.focal_down).astype(np.float32))

    def pick(self, image: np.ndarray) -> np.ndarray:
        return image.take(self.rows, axis=0).take(self.columns, axis=1)

    def detail(self, color: np.ndarray) -> np.ndarray:
        """What blending loses: the contrast across and down within each sample. A near wall's texels are large."""
        size = tuple(2 * max(round(side / self.step), 1) for side in color.shape[1::-1])
        grey = cv2.resize(cv2.cvtColor(color, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_NEAREST)
        return _contrast(grey, len(self.rows), len(self.columns))

    def blend(self, color: np.ndarray) -> np.ndarray:
        size = (max(round(color.shape[1] / self.step), 1), max(round(len(color) / self.step), 1))
        small = cv2.resize(color, size, interpolation=cv2.INTER_AREA)
        return cv2.copyMakeBorder(
            small, 0, len(self.rows) - size[1], 0, len(self.columns) - size[0], cv2.BORDER_REPLICATE
        )


class Reading(NamedTuple):
    """The network's answer, for cells of two by two samples."""

    logits: np.ndarray
    """Indexed [class, row, column]."""
    things: np.ndarray
    """The log-odds that each of a cell's four samples shows a thing."""
    sampling: Sampling
    shapes: np.ndarray | None = None
    """`SHAPES` planes, from a network that is given no depth."""
    classes: tuple[str, ...] = ()


def open_graph(graph: bytes) -> Any:
    import onnxruntime  # slow to import

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class TextureNetwork:
    def __init__(self, classes: list[str], network: str) -> None:
        self.classes, self._session = tuple(map(str, classes)), open_graph(base64.b64decode(network))

    def read(self, strip: np.ndarray) -> np.ndarray:
        """The chances, indexed [class, cell]."""
        logits = self._session.run(None, {"view": strip[None]})[0][0, :, 0]
        odds = np.exp(logits - logits.max(axis=0))
        return odds / odds.sum(axis=0)


class Network:
    def __init__(self, path: Path) -> None:
        try:
            if path.stat().st_size > MAX_BYTES:
                raise InputError(f"a {KIND} has at most {MAX_BYTES >> 20} MB")
            self._session = open_graph(path.read_bytes())
            notes = self._session.get_modelmeta().custom_metadata_map
            check_format(header := json.loads(notes.get(HEADER, "null")), KIND, FORMAT)
            self.textures = TextureNetwork(**json.loads(notes[TEXTURES])) if TEXTURES in notes else None
            self.classes: tuple[str, ...] = tuple(map(str, header["classes"]))
            self.focal = float(header["focal"])
            self.guesses = bool(header.get("guesses"))
            """Whether it goes by colour alone, and guesses the range."""
            planes = len(self.classes) + 4 + SHAPES * self.guesses
            if not 8 <= self.focal <= 640 or self._session.get_outputs()[0].shape[1] != planes:
                raise ValueError("its header does not fit its network")
        except (InputError, OSError) as error:
            raise InputError(f"{path}: {cause(error)}") from error
        except Exception as error:  # onnxruntime's own have no common base
            raise InputError(f"{path}: damaged, or not a framebot {KIND}") from error
        self._path, self._samplings = path.resolve(), dict[Any, Sampling]()

    def __reduce__(self) -> tuple[Any, tuple[Path]]:
        return Network.load, (self._path,)

    @staticmethod
    def load(path: Path) -> "Network":
        return _kept(path)

    def read(self, color: np.ndarray, depth: np.ndarray, camera: Camera) -> Reading:
        """`color` and `depth` are of the view, without the status bar."""
        sampling = self._sampling(color, camera)
        return self._answer(features(sampling.blend(color), sampling.pick(depth), sampling.rises), sampling)

    def guess(self, color: np.ndarray, camera: Camera, lift: float) -> Reading:
        """`lift` is the eye's height as a share of the usual."""
        sampling = self._sampling(color, camera)
        inputs = colour_features(sampling.blend(color), sampling.detail(color), sampling.rises, lift)
        return self._answer(inputs, sampling)

    def _sampling(self, color: np.ndarray, camera: Camera) -> Sampling:
        if (key := (color.shape, camera)) not in self._samplings:
            self._samplings[key] = Sampling.of(color.shape, camera, self.focal)
        return self._samplings[key]

    def _answer(self, inputs: np.ndarray, sampling: Sampling) -> Reading:
        [[answer]], named = self._session.run(None, {"view": inputs[None]}), len(self.classes)
        shapes = answer[named + 4 :] if self.guesses else None
        return Reading(answer[:named], answer[named : named + 4], sampling, shapes, self.classes)


_kept = kept_while_unchanged(Network)


@kernel
def features(color: np.ndarray, depth: np.ndarray, rises: np.ndarray) -> np.ndarray:
    """Colour; nearness; the steps in depth downwards and to the right; height; and whether depth is known."""
    height, width = depth.shape
    f32 = np.float32
    planes, filled = np.empty((CHANNELS, height, width), f32), np.empty((height + 1, width + 1), f32)
    for v in range(height + 1):
        row = depth[min(v, height - 1)]
        for u in range(width):
            filled[v, u] = min(row[u], f32(FAR)) if row[u] > 0 else f32(FAR)
        filled[v, width] = filled[v, width - 1]
    for v in range(height):
        for u in range(width):
            for channel in range(3):
                planes[channel, v, u] = _SHADES[color[v, u, channel]]
        for u in range(width):
            planes[3, v, u] = f32(16) / (filled[v, u] + f32(4)) - f32(1.5)
        for plane, down, right in ((4, 1, 0), (STEP_RIGHT, 0, 1)):
            here, beside, out = filled[v], filled[v + down, right:], planes[plane, v]
            for u in range(width):
                step = here[u] - beside[u]
                out[u] = f32(2) * step / (abs(step) + f32(0.4))
        for u in range(width):
            level = filled[v, u] * rises[v]
            planes[6, v, u] = f32(3) * level / (abs(level) + f32(3))
        for u in range(width):
            planes[7, v, u] = f32(0) if depth[v, u] > 0 else f32(1)
    return planes


@kernel
def _contrast(grey: np.ndarray, height: int, width: int) -> np.ndarray:
    planes = np.zeros((height, width, 2), np.uint8)
    for v in range(min(height, len(grey) // 2)):
        upper, lower = grey[2 * v], grey[2 * v + 1]
        for u in range(min(width, len(upper) // 2)):
            a, b = np.int32(upper[2 * u]), np.int32(upper[2 * u + 1])
            c, d = np.int32(lower[2 * u]), np.int32(lower[2 * u + 1])
            planes[v, u, 0] = np.minimum(abs(a - b) + abs(c - d), 255)
            planes[v, u, 1] = np.minimum(abs(a - c) + abs(b - d), 255)
    return planes


@kernel
def colour_features(color: np.ndarray, detail: np.ndarray, rises: np.ndarray, lift: float) -> np.ndarray:
    """Colour; its contrasts; how far up the row looks; the depth that the floor underfoot has there; and `lift`."""
    planes = np.empty((CHANNELS, *color.shape[:2]), np.float32)
    for v in range(len(color)):
        for u in range(color.shape[1]):
            for channel in range(3):
                planes[channel, v, u] = _SHADES[color[v, u, channel]]
            planes[3, v, u], planes[4, v, u] = _CONTRASTS[detail[v, u, 0]], _CONTRASTS[detail[v, u, 1]]
        planes[5, v] = 2 * rises[v]
        planes[6, v] = math.log((lift if rises[v] < 0 else 1.0) / (abs(rises[v]) + 0.01) / 4)
    planes[7] = 4 * (lift - 1)
    return planes
