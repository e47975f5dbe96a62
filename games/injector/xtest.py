"""A keyboard and a mouse, through XTest."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from Xlib import XK, X, display, error

from ...contract.errors import GameLost, InputError
from .desktop import Desktop


class XTest:
    def __init__(self, desktop: Desktop) -> None:
        try:
            self._server = display.Display(desktop.display)
        except error.DisplayError as cause:
            raise InputError(f"no X server answers at {desktop.display}: {cause}") from cause
        self._desktop, self._held, self._used = desktop, set[str](), set[str]()

    def focus(self, title: str) -> None:
        """With no window manager, nothing else gives the game the keyboard."""
        with self._connection():
            for window in self._server.screen().root.query_tree().children:
                if title in str(window.get_wm_name()) and window.get_attributes().map_state == X.IsViewable:
                    window.set_input_focus(X.RevertToParent, X.CurrentTime)
            self._server.sync()

    def act(self, keys: set[str], right: int = 0, down: int = 0) -> None:
        """Hold these keys, by their X names, and no others; then move the mouse."""
        with self._connection():
            if right or down:
                self._server.xtest_fake_input(X.MotionNotify, True, x=right, y=down)
            for key in sorted(keys ^ self._held):
                code = self._server.keysym_to_keycode(XK.string_to_keysym(key))
                if key not in self._used:
                    self._used.add(key)
                    self._desktop.tell("key", code)
                self._server.xtest_fake_input(X.KeyPress if key in keys else X.KeyRelease, code)
            self._held = set(keys)
            self._server.flush()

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
