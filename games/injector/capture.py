"""The reading end of injector.c. The memory has no name, so it goes with the last process that holds it."""

import fcntl
import mmap
import os
import socket
import struct
from typing import NamedTuple

import cv2
import numpy as np

_NEWEST, _SLOT = struct.Struct("Q"), struct.Struct("Qd")


class Picture(NamedTuple):
    number: int
    swapped_at: float
    """As `time.monotonic()`."""
    color: np.ndarray
    depth: np.ndarray
    """Metres."""


class Capture:
    def __init__(self, size: tuple[int, int], units: float, waits: bool = False) -> None:
        """`units` of the game make a metre. A game that `waits` shows every frame, and is no longer in real time."""
        self._size, self._units, self._waits, self._number = size, units, waits, 0
        self._slot_size = _SLOT.size + size[0] * size[1] * 8
        self._file = os.memfd_create("framebot-frames")
        os.ftruncate(self._file, _NEWEST.size + 2 * self._slot_size)
        self._memory = mmap.mmap(self._file, 0, access=mmap.ACCESS_READ)
        self._ours, self._theirs = socket.socketpair()
        self.descriptors = (self._file, self._theirs.fileno())
        self.terms = " ".join(map(str, (*self.descriptors, *size, int(waits))))

    def handed_over(self) -> None:
        """The game now has its end, and its exit will be noticed."""
        self._theirs.close()

    def newest(self, patience: float) -> Picture:
        """One not yet taken. EOFError if the game has gone, and TimeoutError if it draws nothing."""
        self._ours.settimeout(patience)
        while True:
            if not self._ours.recv(1 << 16):
                raise EOFError
            [number] = _NEWEST.unpack_from(self._memory)
            if number > self._number:
                break
        picture = self._copy(number % 2)
        self._number = picture.number
        return picture

    def release(self) -> None:
        """Let a game that waits go on to its next frame."""
        if self._waits:
            self._ours.send(b"\0")

    def _copy(self, slot: int) -> Picture:
        (width, height), start = self._size, _NEWEST.size + slot * self._slot_size
        fcntl.lockf(self._file, fcntl.LOCK_SH, 1, slot)
        try:
            number, swapped_at = _SLOT.unpack_from(self._memory, start)
            data = self._memory[start + _SLOT.size : start + self._slot_size]
        finally:
            fcntl.lockf(self._file, fcntl.LOCK_UN, 1, slot)
        color, depth = np.frombuffer(data, np.uint8).reshape(2, height, width, 4)[:, ::-1]
        metres = depth.view(np.float32)[..., 0] / np.float32(self._units)
        return Picture(number, swapped_at, cv2.cvtColor(color, cv2.COLOR_RGBA2RGB), metres)

    def close(self) -> None:
        for held in (self._memory, self._ours, self._theirs):
            held.close()
        os.close(self._file)
