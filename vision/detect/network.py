"""The sight model: a small network that says what each pixel shows."""

import json
import math
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from ...contract import InputError
from ...contract.errors import cause
from ...contract.kernels import kernel
from ...contract.storage import check_format
from ..camera import Camera

FORMAT, KIND, HEADER = 1, "sight model", "framebot"
CHANNELS, STEP_RIGHT, MULTIPLE = 8, 5, 8
MAX_BYTES, FAR = 64 << 20, 40.0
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


class Network:
    def __init__(self, path: Path) -> None:
        import onnxruntime  # slow to import

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            if path.stat().st_size > MAX_BYTES:
                raise InputError(f"a {KIND} has at most {MAX_BYTES >> 20} MB")
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
            header = json.loads(self._session.get_modelmeta().custom_metadata_map.get(HEADER, "null"))
            check_format(header, KIND, FORMAT)
            self.classes: tuple[str, ...] = tuple(map(str, header["classes"]))
            self.focal = float(header["focal"])
            if not 8 <= self.focal <= 640 or self._session.get_outputs()[0].shape[1] != len(self.classes) + 4:
                raise ValueError("its header does not fit its network")
        except (InputError, OSError) as error:
            raise InputError(f"{path}: {cause(error)}") from error
        except Exception as error:  # onnxruntime's own have no common base
            raise InputError(f"{path}: damaged, or not a framebot {KIND}") from error
        self._samplings: dict[Any, Sampling] = {}

    @staticmethod
    def load(path: Path) -> "Network":
        """Each life of each bot asks for it, so it is kept while the file stays the same."""
        return _kept(path, path.stat().st_mtime_ns if path.exists() else 0)

    def read(self, color: np.ndarray, depth: np.ndarray, camera: Camera) -> Reading:
        """`color` and `depth` are of the view, without the status bar."""
        if (key := (depth.shape, camera)) not in self._samplings:
            self._samplings[key] = Sampling.of(depth.shape, camera, self.focal)
        sampling = self._samplings[key]
        inputs = features(sampling.blend(color), sampling.pick(depth), sampling.rises)
        [[answer]] = self._session.run(None, {"view": inputs[None]})
        return Reading(answer[:-4], answer[-4:], sampling)


@lru_cache(maxsize=8)
def _kept(path: Path, _: int) -> Network:
    return Network(path)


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
