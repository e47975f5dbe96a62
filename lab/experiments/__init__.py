"""Experiments by name. Each takes `Conditions` and returns `Findings`."""

from . import contests, detection, doom, exits, fighters, learning, levels, openarena, rbot, sight, thesis, traces

EXPERIMENTS = {
    "detection": detection.detection,
    "learning": learning.learning,
    "dummies": thesis.dummies,
    "goal": thesis.goal,
    "maps": levels.unseen_maps,
    "recall": levels.recall,
    "rough": levels.rough,
    "doom": doom.doom,
    "exits": exits.exits,
    "sight": sight.sight,
    "openarena": openarena.openarena,
    "sparring": openarena.sparring,
    "rbot": rbot.rbot,
    "fading": rbot.fading,
    "opponents": contests.opponents,
    "teamwork": contests.teamwork,
    "combat": fighters.combat,
    "traces": traces.traces,
    "trainer": fighters.trainer,
    "ladder": fighters.ladder,
}
