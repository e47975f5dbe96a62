"""A served game, as a `Game`."""

from collections.abc import Mapping
from contextlib import closing
from typing import Any, ClassVar

from ...contract import Controls, Frame, Profile
from ...contract.game import Game
from ...contract.truth import Truth
from . import protocol as p
from .link import Link


class Remote(Game):
    address: ClassVar[str]

    def __init__(self, token: str | None = None, **options: Any) -> None:
        """An option that is left out, or None, is the server's to choose."""
        self._link, self._labels, self._finished = Link(self.address, token), options.get("labels", True), False
        options["map"] = options.get("map") and str(options["map"])
        self._link.ask(self._take_game, type="open", options=options)

    def _take_game(self, opened: dict[str, Any]) -> None:
        self.profile = self._link.profile_in(opened)
        self.version, self.realtime = str(opened["version"]), bool(opened["realtime"])

    @classmethod
    def served(cls) -> tuple[str, Profile]:
        """The game's own name, and its profile."""
        with closing(Link(cls.address)) as link:
            return link.game, link.profile

    @classmethod
    def _describe(cls, map: str | None, mode: str) -> dict[str, Any]:
        with closing(Link(cls.address)) as link:
            options = {"map": map, "mode": None if mode == "goal" else mode}
            return link.ask(
                lambda it: {key: it[key] for key in ("map", "maps", "rules")}, type="describe", options=options
            )

    @classmethod
    def map_for(cls, mode: str) -> str:
        return cls._describe(None, mode)["map"]

    @classmethod
    def expand(cls, map: str) -> list[str]:
        return cls._describe(map, "goal")["maps"]

    @classmethod
    def rules_for(cls, map: str, mode: str) -> str:
        return cls._describe(map or None, mode)["rules"]

    @property
    def finished(self) -> bool:
        return self._finished

    def reset(self, seed: int = 0) -> Frame:
        return self._frames(type="reset", seed=seed)[0]

    def step_all(self, controls: Mapping[int, Controls]) -> dict[int, Frame]:
        return self._frames(type="step", controls={player: _plain(own) for player, own in controls.items()})

    def hold(self, controls: Controls, ticks: int) -> Frame:
        frame = self._frames(type="step", controls={0: _plain(controls)}, ticks=min(max(ticks, 1), p.MAX_TICKS))[0]
        return frame if ticks <= p.MAX_TICKS or self.finished else self.hold(controls, ticks - p.MAX_TICKS)

    def frame(self, player: int) -> Frame:
        return self._frames(type="frame", player=player)[player]

    def _frames(self, **request: Any) -> dict[int, Frame]:
        frames, self._finished = self._link.ask(p.unpack_frames, **request)
        return frames

    def truth(self, player: int = 0) -> Truth:
        return self._link.ask(p.unpack_truth, type="truth", player=player, objects=self._labels)

    def close(self) -> None:
        self._link.close()


def _plain(controls: Controls) -> dict[str, Any]:
    """A skill may have left NumPy's numbers in them."""
    return {name: value.item() if hasattr(value, "item") else value for name, value in vars(controls).items()}


def remote(address: str) -> type[Remote]:
    return type("Remote", (Remote,), {"address": address})
