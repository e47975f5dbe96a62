"""What one client has of the server: a game of its own, and an answer to each request."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...contract import InputError
from ...contract.game import Game
from .. import adapter, make_game, profile_of, takes
from . import protocol as p
from .clock import Clocked


class Offer(NamedTuple):
    game: str
    options: Mapping[str, Any]
    """They hold wherever a client chooses nothing else."""
    realtime: bool = False

    def chosen(self, wanted: p.Options) -> dict[str, Any]:
        """A client may name a shipped map, but no file other than those on offer."""
        kind, own = adapter(self.game), self.options.get("map")
        if wanted.map and wanted.map not in (own, *(kind.expand(own) if own else ())):
            for name in (wanted.map, *kind.expand(wanted.map)):
                if "/" in name or "\\" in name or Path(name).is_file():
                    raise InputError(f"{name}: a client cannot name a file; give it to `framebot serve --map`")
        options = {**self.options, **wanted.model_dump(exclude_none=True)}
        if not takes(self.game, "labels"):
            options.pop("labels", None)
        return options | {"map": options.get("map") or kind.map_for(options.get("mode", "goal"))}

    def describe(self, wanted: p.Options) -> dict[str, Any]:
        kind, options = adapter(self.game), self.chosen(wanted)
        rules = kind.rules_for(options["map"], options.get("mode", "goal"))
        return {"map": options["map"], "maps": kind.expand(options["map"]), "rules": rules}

    def open(self, wanted: p.Options) -> Game:
        options = self.chosen(wanted)
        options["map"] = adapter(self.game).expand(options["map"])[0]
        game = make_game(self.game, **options)
        return Clocked(game) if self.realtime and not game.realtime else game


class OutOfTurn(Exception):
    """A well-formed request that cannot come now."""


class Visit:
    def __init__(self, offer: Offer) -> None:
        self._offer, self._begun = offer, False
        self._game: Game | None = None

    def answer(self, request: p.Request) -> str | bytes | None:
        match request:
            case p.Hello():
                raise OutOfTurn("hello comes once")
            case p.Wait():
                return None
            case p.Choose(type="describe"):
                return json.dumps({"type": "described", **self._offer.describe(request.options)})
            case p.Choose():
                self.close()
                game = self._game = self._offer.open(request.options)
                facts = {"version": game.version, "realtime": game.realtime, "profile": p.pack_profile(game.profile)}
                if game.profile.detector != profile_of(self._offer.game).detector:
                    facts["models"] = p.pack_models(game.profile)
                return json.dumps({"type": "opened", **facts})
        return self._play(request)

    def _play(self, request: p.Reset | p.Step | p.Ask) -> str | bytes:
        if not (game := self._game):
            raise OutOfTurn(f"open comes before {request.type}")
        if isinstance(request, p.Reset):
            frames, self._begun = {0: game.reset(request.seed)}, True
        elif not self._begun:
            raise OutOfTurn(f"reset comes before {request.type}")
        elif isinstance(request, p.Step):
            if game.finished:
                raise OutOfTurn("the episode is over; send reset")
            frames = self._step(game, request)
        elif request.type == "frame":
            frames = {request.player: game.frame(request.player)}
        else:
            return json.dumps({"type": "truth", **p.pack_truth(game.truth(request.player), request.objects)})
        return p.pack_frames(frames, game.finished)

    @staticmethod
    def _step(game: Game, step: p.Step) -> dict[int, Any]:
        if step.ticks == 1:
            return game.step_all(step.controls)
        if list(step.controls) != [0]:
            raise InputError("only player 0, alone, can hold controls for several ticks")
        return {0: game.hold(step.controls[0], step.ticks)}

    def close(self) -> None:
        if self._game:
            self._game.close()
        self._game, self._begun = None, False
