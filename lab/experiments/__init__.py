"""Experiments by name. Each takes `Conditions` and returns `Findings`."""

from . import contests, detection, doom, learning, levels, rbot

EXPERIMENTS = {
    "detection": detection.detection,
    "learning": learning.learning,
    "goal": learning.goal,
    "maps": levels.unseen_maps,
    "recall": levels.recall,
    "doom": doom.doom,
    "rbot": rbot.rbot,
    "fading": rbot.fading,
    "opponents": contests.opponents,
    "teamwork": contests.teamwork,
}
