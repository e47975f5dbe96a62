"""The viewer's picture as an MP4: H.264 in 4:2:0 with its index first, which browsers play."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import av
import numpy as np

from ..agent.bot import Bot
from ..contract import Frame, InputError
from ..contract.game import Game
from ..contract.storage import replacing
from ..lab.run.episode import Move
from .canvas import pygame
from .dashboard import SIZE, Dashboard

CLOCKED_RATE = 12
"""Pictures a second of a game in real time, from which each one takes time."""
BACKLOG = 24
"""Pictures that may wait to be encoded."""
BT709, LIMITED = 1, 1
"""FFmpeg's numbers for the colours that players assume at this size, and for their range."""


class Video(Dashboard):
    def __init__(self, path: Path) -> None:
        super().__init__()
        if path.is_dir():
            raise InputError(f"{path}: is a folder; name the MP4 file to write")
        if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".mp4", ".m4v", ".mov"):
            raise InputError(f"--video {path}: that would overwrite a file that is not named as a video")
        self._path, self._surface, self._open = path, pygame.Surface(SIZE), ExitStack()
        self._encoder, self._waiting = ThreadPoolExecutor(1), deque[Future[None]]()

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        super().begin(number, name, game, bot)
        self._clocked, self._due = game.realtime, 0.0
        if number == 0:
            self._count = 0
            self._path.parent.mkdir(parents=True, exist_ok=True)
            partial = self._open.enter_context(replacing(self._path))
            # An absolute path, so that FFmpeg never takes the name for a protocol.
            self._file = self._open.enter_context(
                av.open(str(partial.absolute()), "w", "mp4", {"movflags": "faststart"})
            )
            self._stream = self._file.add_stream(
                "libx264",
                CLOCKED_RATE if game.realtime else round(game.profile.motion.tick_rate),
                {"preset": "ultrafast" if game.realtime else "veryfast"},
            )
            self._stream.width, self._stream.height, self._stream.pix_fmt = *SIZE, "yuv420p"
            coding = self._stream.codec_context
            coding.colorspace = coding.color_primaries = coding.color_trc = BT709
            coding.color_range = LIMITED
            self._open.callback(lambda: self._file.mux(self._stream.encode(None)))

    def tick(self, frame: Frame, move: Move) -> None:
        super().tick(frame, move)
        slots = int((frame.time - self._due) * CLOCKED_RATE + 1) if self._clocked else 1
        if slots < 1:
            return
        self._due, self._count = self._due + slots / CLOCKED_RATE, self._count + slots
        self.draw(self._surface, frame)
        self._waiting.append(
            self._encoder.submit(self._encode, pygame.image.tobytes(self._surface, "RGBX"), self._count)
        )
        try:
            while self._waiting and (self._waiting[0].done() or len(self._waiting) > BACKLOG):
                self._waiting.popleft().result()
        except OSError as error:  # the file so far is of no use, and is dropped
            self._encoder.shutdown(cancel_futures=True)
            self._waiting.clear()
            self._open.__exit__(type(error), error, None)
            raise

    def _encode(self, pixels: bytes, count: int) -> None:
        """On a thread of its own, so that a game in real time does not wait for it."""
        picture = av.VideoFrame.from_numpy_buffer(np.frombuffer(pixels, np.uint8).reshape(*SIZE[::-1], 4), "rgba")
        picture = picture.reformat(format="yuv420p", dst_colorspace="ITU709")
        picture.pts = count - 1
        self._file.mux(self._stream.encode(picture))

    def close(self) -> None:
        with self._open:
            self._encoder.shutdown()
            while self._waiting:
                self._waiting.popleft().result()
