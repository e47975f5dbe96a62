"""The layout of a HUD whose numbers each have a box, and no cells."""

import cv2
import numpy as np

from ...contract.profile import Hud
from .glyphs import GlyphModel, spelled
from .layout import HudLayout


class BoxLayout(HudLayout):
    def __init__(self, hud: Hud, height: int, width: int, view_rows: int) -> None:
        super().__init__(hud.model_copy(update={"numbers": {}}), height, width, view_rows)
        self._own = hud.numbers
        self._boxes = {name: (self._area(n, n.size), n.size) for name, n in hud.numbers.items() if n.size}
        self.areas = np.array([area for area, _ in self._boxes.values() if area[1] < view_rows], int).reshape(-1, 4)
        self._last: dict[str, tuple[bytes, int | None]] = {}

    def read(self, color: np.ndarray, model: GlyphModel) -> dict[str, int | None]:
        for name, ((left, top, right, bottom), size) in self._boxes.items():
            box, font = color[top : bottom + 1, left : right + 1], model.fonts.get(name)
            if (pixels := box.tobytes()) != self._last.get(name, (b"",))[0]:
                box = cv2.resize(box, size, interpolation=cv2.INTER_AREA)
                fits, hides = font and font.glyphs.shape[1] == size[1], self._own[name].hides_zero
                self._last[name] = pixels, spelled(box, font, hides) if font and fits else None
        return {name: value for name, (_, value) in self._last.items()}
