"""How well Doom's sight model finds each kind of thing and fixture, in still views of levels that it never saw."""

from collections import Counter
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from ... import games
from ...contract.things import FIXTURES, PICKUPS, Box
from ...contract.truth import Shown
from ...games.doom.adapter import HELD_OUT
from ...vision.perception import Perception
from ...vision.sensor import Sensor
from ...vision.stopwatch import Stopwatch
from ..bench.scoring import match, share
from ..report import plots
from ..report.tables import Table
from ..train.samples import tour
from .conditions import Conditions, Findings

FIRST_LESSON, LESSONS = 500_003, 30
"""Every fifth lesson from this one is of the levels that are given."""
THINGS = {"monsters": ("enemy",), "items": PICKUPS, "keys": ("key",)}


class _Part(NamedTuple):
    kind: str
    box: Box


def _fixtures(shown: Shown) -> list[_Part]:
    parts = []
    for kind in FIXTURES:
        stats = cv2.connectedComponentsWithStats((shown.pixels == shown.names.index(kind)).view(np.uint8))[2]
        parts += [_Part(kind, Box(*row[:4])) for row in stats[1:].tolist()]
    return parts


def _score(depth: bool, job: tuple[int, list[str]]) -> Counter[tuple[str, str]]:
    profile, counts = games.profile_of("doom"), Counter[tuple[str, str]]()
    profile = profile if depth else profile.without_depth()
    for frame, truth in tour("doom", *job):
        assert truth.find_shown
        things, fixtures = Perception(profile).see(frame).objects, _fixtures(truth.find_shown())
        sightings = Sensor(profile).observe(frame, Stopwatch()).surfaces.sightings
        matchings = {group: match(things, truth.objects, kinds) for group, kinds in THINGS.items()}
        for group, matching in (matchings | {kind: match(sightings, fixtures, [kind]) for kind in FIXTURES}).items():
            counts.update({(group, outcome): len(boxes) for outcome, boxes in matching._asdict().items()})
    return counts


def sight(conditions: Conditions) -> Findings:
    levels = games.adapter("doom").expand(conditions.map or ",".join(HELD_OUT))
    jobs = [(FIRST_LESSON + 5 * (conditions.seed + k), levels) for k in range(conditions.episodes or LESSONS)]
    counts, scores = sum(conditions.each(partial(_score, conditions.depth), jobs), Counter()), {}
    for group in (*THINGS, *FIXTURES):
        found, missed, false = (counts[group, outcome] for outcome in ("found", "missed", "false"))
        precision, recall = share(100 * found, found + false), share(100 * found, found + missed)
        scores[group] = {"count": found + missed, "precision": precision, "recall": recall}
    figure, [axes] = plots.figure(1, 1)
    for offset, measure in ((-0.2, "precision"), (0.2, "recall")):
        axes.bar(np.arange(len(scores)) + offset, [own[measure] or 0 for own in scores.values()], 0.4, label=measure)
    axes.set(xticks=range(len(scores)), xticklabels=scores, ylabel="%", ylim=(0, 100))
    axes.legend()
    rows = [(group, *own.values()) for group, own in scores.items()]
    table = Table("Still views, with things shuffled and added", ("", "count", "precision, %", "recall, %"), rows)
    return Findings([table], {"levels": levels, "scores": scores}, figure)
