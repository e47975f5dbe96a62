"""The live window: it paces the run, and lets a person pause it or take the controls."""

import os
import sys
import time

from ..agent.bot import Bot
from ..contract import Frame
from ..lab.run.episode import PERSON, Move, Pilot
from .canvas import BACKGROUND, DIM, picture, pygame, write
from .dashboard import SIZE, Dashboard
from .keyboard import Keyboard

SLOWEST, FASTEST = 0.125, 32.0
REDRAW_SECONDS = 1 / 40
WATCHING_KEYS = "Space pause   N step   + - speed   T take over   Esc quit"
PLAYING_KEYS = "WASD, mouse   click or F fire   T let go   Tab panels   Esc quit"


def open_display() -> bool:
    """Whether there is a screen to put a window on."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return False
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "framebot")
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")  # SDL's own OpenGL context would displace the renderer's
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in ("dummy", "offscreen")


class Window(Dashboard, Pilot):
    """As a watcher it shows the run. As the pilot too, it can hand the controls to a person."""

    def __init__(self, speed: float = 1.0, person: bool = False, paced: bool = True) -> None:
        super().__init__()
        pygame.display.set_mode(SIZE, pygame.RESIZABLE)
        self.pilot: Pilot = self
        """Whom closing the window stops."""
        self._speed, self._paced, self._panels = speed, paced, not person
        self._paused = self._step = False
        self._due = self._drawn = 0.0
        self._caption = ""
        self._give_controls(person)

    def move(self, bot: Bot, frame: Frame) -> Move:
        if self._keyboard:
            return Move(bot.act(frame, self._keyboard.controls(bot.profile)), PERSON)
        return Move(bot.act(frame))

    def tick(self, frame: Frame, move: Move) -> None:
        super().tick(frame, move)
        while True:
            self._listen()
            if self._paused or time.monotonic() - self._drawn > REDRAW_SECONDS:
                self._show(frame)
            if not self._paused or self._step or self.pilot.stopping:
                break
            time.sleep(REDRAW_SECONDS)
        self._step = False
        if self._paced:
            now = time.monotonic()
            self._due = max(self._due + 1 / self.bot.profile.motion.tick_rate / self._speed, now - 0.1)
            time.sleep(max(self._due - now, 0))

    def close(self) -> None:
        pygame.display.quit()

    def _give_controls(self, person: bool) -> None:
        self._keyboard = Keyboard() if person else None
        self._hold_mouse()

    def _hold_mouse(self) -> None:
        held = self._keyboard is not None and not self._paused
        pygame.mouse.set_visible(not held)
        pygame.event.set_grab(held)

    def _listen(self) -> None:
        for event in pygame.event.get():
            if self._keyboard and not self._paused:
                self._keyboard.feel(event)
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                self.pilot.stopping = True
            elif key in (pygame.K_SPACE, pygame.K_p):
                self._paused = not self._paused
                self._hold_mouse()
            elif key in (pygame.K_n, pygame.K_PERIOD):
                self._paused = self._step = True
                return  # one press, one tick
            elif key in (pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS):
                self._speed = min(self._speed * 2, FASTEST)
            elif key in (pygame.K_MINUS, pygame.K_KP_MINUS):
                self._speed = max(self._speed / 2, SLOWEST)
            elif key == pygame.K_t and self.pilot is self:
                self._give_controls(self._keyboard is None)
            elif key == pygame.K_TAB:
                self._panels = not self._panels

    def _show(self, frame: Frame) -> None:
        self._drawn, surface = time.monotonic(), pygame.display.get_surface()
        assert surface
        state = (f"paused at {frame.time:.2f} s" if self._paused else f"speed {self._speed:g}x") + ", you play" * bool(
            self._keyboard
        )
        keys = PLAYING_KEYS if self._keyboard else WATCHING_KEYS
        if self._panels:
            self.draw(surface, frame, state.partition(" at ")[0], keys)
        else:
            surface.fill(BACKGROUND)
            picture(surface, frame.color)
            write(surface, keys, 13, DIM, midtop=(surface.get_width() / 2, 4))
        if state != self._caption:
            self._caption = state
            pygame.display.set_caption(f"framebot: {state}")
        pygame.display.flip()
