"""Experiments by name. Each takes `Conditions` and returns `Findings`."""

from . import detection, doom, learning, levels

EXPERIMENTS = {
    "detection": detection.detection,
    "learning": learning.learning,
    "goal": learning.goal,
    "maps": levels.unseen_maps,
    "recall": levels.recall,
    "doom": doom.doom,
}
