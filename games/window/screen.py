"""The picture in a window, read from the memory of a private X server."""

import mmap
import struct
from pathlib import Path

import cv2
import numpy as np

from ...contract import InputError
from ...contract.profile import Window

_HEADER, _COLOUR_BYTES = struct.Struct(">25I"), 12
"""Of an XWD file."""


class Screen:
    def __init__(self, file: Path, layout: Window) -> None:
        with file.open("rb") as opened:
            memory = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
        header = _HEADER.unpack_from(memory)
        (width, height), stride, start = header[4:6], header[12], header[0] + _COLOUR_BYTES * header[19]
        self._pixels = np.frombuffer(memory, np.uint8, height * stride, start).reshape(height, -1, 4)[:, :width]
        self._layout, self._picture = layout, self._pixels

    def aim(self, left: int, top: int, width: int, height: int) -> None:
        """At a window."""
        layout, (rows, columns) = self._layout, self._pixels.shape[:2]
        if min(left, top) < 0 or left + width > columns or top + height > rows:
            raise InputError(
                f"the game's window, {width}x{height} at {left}, {top}, does not fit a screen of {columns}x{rows};"
                " enlarge window.screen in the profile"
            )
        aspect = layout.aspect or width / height
        across, down = min(width, height * aspect), min(height, width / aspect)
        x0, x1 = (round(left + (width - across) / 2 + share * across) for share in layout.area[::2])
        y0, y1 = (round(top + (height - down) / 2 + share * down) for share in layout.area[1::2])
        self._picture = self._pixels[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)]

    def glimpse(self) -> bytes:
        """Enough of the picture to tell whether it has changed."""
        rows, columns, _ = self._picture.shape
        return self._picture[:: max(rows // 40, 1), :: max(columns // 53, 1)].tobytes()

    def read(self) -> np.ndarray:
        """No pixel is blended, so that digits keep their edges."""
        (rows, columns, _), size = self._picture.shape, self._layout.size
        if isinstance(size, int):
            step = -(-rows // size)
            size = (max(columns // step, 1), rows // step)
        scaled = cv2.resize(self._picture, size, interpolation=cv2.INTER_NEAREST_EXACT)
        return cv2.cvtColor(scaled, cv2.COLOR_BGRA2RGB)
