"""A keyboard and a mouse, through XTest."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from Xlib import XK, X, error

from ...contract.errors import GameLost, InputError
from .desktop import Desktop

BUTTONS = {"mouse1": 1, "mouse2": 3, "mouse3": 2}
"""Left, right and middle."""


def is_key(name: str) -> bool:
    return name in BUTTONS or XK.string_to_keysym(name) != 0


class XTest:
    def __init__(self, desktop: Desktop) -> None:
        try:
            self._server = desktop.connect()
        except error.DisplayError as cause:
            raise InputError(f"no X server answers at {desktop.display}: {cause}") from cause
        self._desktop, self._held, self._used = desktop, set[str](), set[str]()
        self._focused: object = None

    def focus(self, title: str) -> None:
        """With no window manager, nothing else gives the game the keyboard."""
        with self._connection():
            for window in self._server.screen().root.query_tree().children:
                if title in str(window.get_wm_name()) and window.get_attributes().map_state == X.IsViewable:
                    window.set_input_focus(X.RevertToParent, X.CurrentTime)
            self._server.sync()

    def largest_window(self) -> tuple[int, int, int, int] | None:
        """Its left, top, width and height. It gets the keyboard and the pointer, if it has not had them."""
        with self._connection(), suppress(error.BadWindow, error.BadDrawable):
            root = self._server.screen().root
            shown = [w for w in root.query_tree().children if w.get_attributes().map_state == X.IsViewable]
            places = [((at := w.get_geometry()).width * at.height, (at.x, at.y, at.width, at.height), w) for w in shown]
            _, place, window = max(places, key=lambda entry: entry[0], default=(0, None, None))
            if place and window and window != self._focused:
                self._focused = window
                window.warp_pointer(place[2] // 2, place[3] // 2, onerror=error.CatchError())
                window.set_input_focus(X.RevertToParent, X.CurrentTime, onerror=error.CatchError())
                self._server.sync()
            return place
        return None

    def act(self, keys: set[str], right: int = 0, down: int = 0) -> None:
        """Move the mouse; then hold these keys, by their X names or as `mouse1` to `mouse3`, and no others."""
        with self._connection():
            if right or down:
                self._server.xtest_fake_input(X.MotionNotify, True, x=right, y=down)
            for key in sorted(keys ^ self._held):
                if key in BUTTONS:
                    self._server.xtest_fake_input(X.ButtonPress if key in keys else X.ButtonRelease, BUTTONS[key])
                    continue
                code = self._server.keysym_to_keycode(XK.string_to_keysym(key))
                if key not in self._used:
                    self._used.add(key)
                    self._desktop.tell("key", code)
                self._server.xtest_fake_input(X.KeyPress if key in keys else X.KeyRelease, code)
            self._held = set(keys)
            self._server.flush()

    def sync(self) -> None:
        """Wait until the game has been handed all that was sent."""
        with self._connection():
            self._server.sync()

    def close(self) -> None:
        with suppress(GameLost), self._connection():
            self.act(set())
            self._server.close()

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            yield
        except (error.ConnectionClosedError, BrokenPipeError) as cause:
            raise GameLost("the game's X server has gone") from cause
