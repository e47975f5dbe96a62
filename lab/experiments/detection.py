"""Løland's Test 1: is the enemy found in a still frame, and how soon?"""

import random
from typing import NamedTuple

import numpy as np

from ...agent.bot import Bot
from ...vision.detect.cascade import STAGES
from ...vision.perception import Perception
from ..bench.scoring import Matching, match
from ..report import plots
from ..report.tables import Table, percent
from ..run.settings import Settings
from .conditions import Conditions, Findings

SHOWN, TICKS_APART = 8, 20


class _Shot(NamedTuple):
    color: np.ndarray
    matching: Matching
    seconds: float


def detection(conditions: Conditions) -> Findings:
    shots = [shot for series in conditions.each(_stills, conditions.repeats("gen:7000..7019")) for shot in series]
    with_enemy = [shot for shot in shots if shot.matching.found or shot.matching.missed]
    shown = random.Random(conditions.seed).sample(with_enemy, min(SHOWN, len(with_enemy)))
    found, missed, false = (sum(len(shot.matching[k]) for shot in shots) for k in range(3))
    data = {
        "frames": len(shots),
        "found": found,
        "missed": missed,
        "false": false,
        "shown": len(shown),
        "shown_found": sum(not shot.matching.missed for shot in shown),
        "median_ms": 1000 * float(np.median([shot.seconds for shot in shots])),
    }
    rows = [
        ("frames drawn by lot in which every enemy was found", "3 of 8", "{shown_found} of {shown}".format(**data)),
        (
            "enemies found in all frames",
            "-",
            f"{found} of {found + missed} ({percent(found / max(found + missed, 1))})",
        ),
        ("false alarms", "-", f"{false} in {len(shots)} frames"),
        ("time a frame", "1 to 2 s", "{median_ms:.2f} ms".format(**data)),
    ]
    stills = [
        plots.Still(
            s.color, f"{s.seconds * 1000:.2f} ms", dict(zip(("lime", "red", "yellow"), s.matching, strict=True))
        )
        for s in shown
    ]
    figure = plots.sheet("Enemies in still frames (green: found; red: missed; yellow: false alarm)", stills)
    return Findings(
        [Table("Test 1: still frames, without tracking", ("", "Løland 2008", "framebot"), rows)], data, figure
    )


def _stills(settings: Settings) -> list[_Shot]:
    shots = []
    with settings.open_game(settings.schedule()[0]) as game:
        bot, frame, tick = Bot(game.profile, seed=settings.seed), game.reset(settings.seed), 0
        while not game.finished:
            controls, tick = bot.act(frame), tick + 1
            if tick % TICKS_APART == 0:
                percepts = Perception(game.profile).see(frame)
                seconds = sum(percepts.timings.get(stage, 0.0) for stage in ("candidates", *STAGES))
                shots.append(_Shot(frame.color, match(percepts.objects, game.truth().objects, ["enemy"]), seconds))
            frame = game.step(controls)
    return shots
