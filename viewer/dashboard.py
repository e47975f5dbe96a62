"""Lays the panels out on a surface of any size."""

from collections import deque

from ..agent.bot import Bot
from ..agent.control.journal import Decision
from ..contract import Frame
from ..contract.game import Game
from ..lab.run.episode import MISSED, Move, Watcher
from . import choices, panels
from .canvas import BACKGROUND, DIM, INK, PANEL, pygame, write

SIZE = (1152, 704)
GAP = 6
MAP_SECONDS = 0.4
"""For which the map, which is dear to draw, is kept in a game that does not wait."""


class Dashboard(Watcher):
    def __init__(self) -> None:
        self._history: deque[Decision] = deque(maxlen=40)
        self._latest_draw: Decision | None = None

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self.bot, self._title = bot, f"episode {number + 1}   {name}"
        self._history.clear()
        self._weights, self._map_seconds = choices.Weights(), MAP_SECONDS * game.realtime
        self._map: tuple[float, pygame.Surface] | None = None

    def tick(self, frame: Frame, move: Move) -> None:
        for decision in self.bot.decisions if move.by != MISSED else ():
            if decision.event not in ("start", "keep", "action"):
                self._history.append(decision)
            if decision.situation is not None:
                self._latest_draw = decision

    def draw(self, surface: pygame.Surface, frame: Frame, state: str = "", keys: str = "") -> None:
        width, height = surface.get_size()
        size = max(min(width // 82, height // 50), 8)
        bar = 2 * size
        upper, middle = int((height - bar) * 0.7), int(width * 0.55)
        depth_height = int(upper * 0.36)

        def panel(left: int, top: int, right: int, bottom: int) -> pygame.Surface:
            area = pygame.Rect(left + GAP, top + GAP, max(right - left - GAP, 1), max(bottom - top - GAP, 1))
            part = surface.subsurface(area.clip(surface.get_rect()))
            part.fill(PANEL)
            return part

        surface.fill(BACKGROUND)
        if width < 200 or height < 150:
            return
        panels.draw_frame(panel(0, 0, middle, upper), frame, self.bot, size)
        panels.draw_depth(panel(middle, 0, width - GAP, depth_height), frame, self.bot, size)
        self._draw_map(panel(middle, depth_height, width - GAP, upper), frame.time, size)
        panels.draw_mind(panel(0, upper, middle, height - bar), self.bot, self._history, size)
        corner = panel(middle, upper, width - GAP, height - bar)
        if self.bot.chooser.utilities:
            choices.draw_utilities(corner, self.bot, size)
        else:
            choices.draw_matrix(corner, self.bot, self._latest_draw, size, self._weights)
        write(surface, f"{self._title}   {frame.time:.1f} s   {state}", size, INK, midleft=(GAP + 8, height - size))
        write(surface, keys, size - 1, DIM, midright=(width - GAP - 8, height - size))

    def _draw_map(self, surface: pygame.Surface, time: float, size: int) -> None:
        if self._map and time < self._map[0] + self._map_seconds and self._map[1].get_size() == surface.get_size():
            surface.blit(self._map[1], (0, 0))
        else:
            panels.draw_map(surface, self.bot, size)
            self._map = (time, surface.copy()) if self._map_seconds else None
