"""UT²'s four conditions (section IV-E), with scripted traces: we have no recordings of people."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from ...agent.beliefs.placed_traces import TraceLibrary
from ...agent.bot import Bot
from ...agent.learning.brain import Brain
from ...agent.learning.traces import Trace
from ...agent.rulebook.sources import Fixed, Folder
from ...contract import Frame, InputError
from ...contract.game import Game
from ..report import plots
from ..report.statistics import estimate
from ..report.tables import Table
from ..run.episode import Move, Watcher
from ..run.inputs import Inputs
from ..run.runner import run
from ..run.scripted import Tourist
from ..run.settings import Settings
from ..run.tracing import Tracer
from .conditions import Conditions, Findings
from .rbot import matches

CONDITIONS = {"no retrace": (False, False), "unstuck": (False, True), "explore": (True, False), "both": (True, True)}
STUCK_TICKS, STUCK_METRES = 15, 0.5
"""A frame is stuck if the bot has pushed for so many ticks and truly moved less than this."""
TOUR_SECONDS = 120


class _Stuck(Watcher):
    frames = retracing = 0

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        self._game, self._bot, self._pushing = game, bot, deque[tuple[float, float]](maxlen=STUCK_TICKS)
        self.tiles: set[tuple[int, int]] = set()

    def tick(self, frame: Frame, move: Move) -> None:
        pose = self._game.truth().pose
        assert pose
        x, y, _ = pose
        self.tiles.add((round(x), round(y)))
        self._pushing.append((x, y))
        if math.hypot(move.controls.forward, move.controls.strafe) < 0.3:
            self._pushing.clear()
        near = all(math.dist(place, (x, y)) < STUCK_METRES for place in self._pushing)
        self.frames += len(self._pushing) == STUCK_TICKS and near
        self.retracing += bool(self._bot.intention and self._bot.intention.action == "retrace")


def _tour(job: tuple[Settings, Inputs]) -> list[Trace]:
    tourist, tracer = Tourist(job[0].seed), Tracer(None, "scripted")
    list(run(job[0], Fixed(Folder("ut2").files), Brain(), tourist, [tourist, tracer], job[1]))
    return tracer.traces


def _roam(job: tuple[Settings, Inputs]) -> tuple[float, ...]:
    [result] = run(job[0], Fixed(Folder("ut2").files), Brain(), watchers=[stuck := _Stuck()], inputs=job[1])
    return stuck.frames, result.stats["collisions"], len(stuck.tiles), 100 * stuck.retracing / result.ticks


def traces(conditions: Conditions) -> Findings:
    games = matches(conditions, map="gallery", mode="deathmatch", opponents=0, seconds=60)
    if len({game.map for game in games}) > 1:
        raise InputError("experiment traces takes one map, since a trace is of one level")
    inputs, seconds = Inputs.gather(games[0]), conditions.seconds or TOUR_SECONDS
    tours = [(game.model_copy(update={"seed": game.seed + 500, "seconds": seconds}), inputs) for game in games[:2]]
    recorded = [trace for tour in conditions.each(_tour, tours) for trace in tour]
    kits = {name: replace(inputs, traces=TraceLibrary(recorded, *uses)) for name, uses in CONDITIONS.items()}
    runs = {name: np.array(conditions.each(_roam, [(game, own) for game in games])) for name, own in kits.items()}
    table = {name: [estimate(column.tolist()) for column in own.T] for name, own in runs.items()}
    head = ("frames stuck", "wall collisions", "m2 visited", "% of frames retracing")
    made, panels = plots.figure(2, height=2.8)
    for column, axes in enumerate(panels):
        plots.intervals(axes, {name: values[column] for name, values in table.items()}, head[column])
    title = f"{len(games)} runs each, with scripted traces, not recordings of people (95%)"
    data = {name: dict(zip(head, (value._asdict() for value in values), strict=True)) for name, values in table.items()}
    return Findings(
        [Table(title, ("condition", *head), [(n, *v) for n, v in table.items()])],
        {"traces": "scripted", "conditions": data},
        made,
    )
