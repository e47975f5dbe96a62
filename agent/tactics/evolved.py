"""UT²'s battle controller: a network ranks the actions, and the filters of section III-C have the last word."""

import math

from ...contract.profile import Weapon
from ...contract.things import Object
from ...world.things import Thing
from ..skills.body import Body, Tactic
from .network import ACTIONS, Network
from .observer import incoming, manoeuvre

CYCLE = 0.13
"""Seconds between decisions."""
THREAT_SECONDS = 2.0
WALL, TOUCHING, VERY_CLOSE, CLOSE, FAR, ITEM_RANGE = 0.6, 1.2, 2.0, 4.0, 10.0, 10.0
"""Metres."""
OFFSETS = {"approach": 0, "retreat": 180, "left": 90, "right": -90}


def filtered(
    ranked: list[str], gun: Weapon, distance: float, room: dict[str, float], theirs: str, threatened: bool, item: bool
) -> str:
    """The best action that is allowed, unless an allowed one is forced. Rifle and repeater count as medium-range."""
    barred = {
        "item": not item,
        "retreat": room["retreat"] < WALL,
        "approach": (distance < VERY_CLOSE and not gun.reach) or (gun.blast and distance < FAR and theirs != "retreat"),
        "left": distance < TOUCHING,
        "right": distance < TOUCHING,
        "stand": (threatened and distance < CLOSE) or (gun.reach and distance > gun.reach),
    }
    allowed = [action for action in ranked if not barred[action]] or ["stand"]
    forced = {
        "left": room["right"] < WALL <= room["left"],
        "right": room["left"] < WALL <= room["right"],
        "stand": not threatened and not gun.blast and not (gun.reach and allowed[0] == "approach"),
    }
    return next((action for action, due in forced.items() if due and action in allowed), allowed[0])


class Evolved(Tactic):
    def __init__(self, network: Network) -> None:
        self._network, self._values = network, dict[str, float]()
        self._action, self._decided_at, self._changed_at = "stand", -math.inf, 0.0
        self._item: Thing | None = None

    def move(self, body: Body, enemy: Object | None, gun: Weapon, towards: float) -> float | None:
        if enemy and body.percepts.time - self._decided_at >= CYCLE:
            self._decide(body, enemy, gun, towards)
        if self._action == "item" and self._item:
            return body.heading_to((self._item.x, self._item.y))
        return towards + OFFSETS[self._action] if self._action in OFFSETS else None

    def _decide(self, body: Body, enemy: Object, gun: Weapon, towards: float) -> None:
        now, percepts = body.knowledge.world.now, body.percepts
        items = [thing for thing in body.map.things.present() if thing.kind in _wants(body)]
        self._item, gap = _nearest_in_reach(body, items)
        room = {action: body.room(towards + offset, 4.0) for action, offset in OFFSETS.items()}
        theirs, shots = manoeuvre(percepts, enemy, [(thing.x, thing.y) for thing in items]), incoming(percepts)
        threatened = now.since_hurt < THREAT_SECONDS or bool(shots) or theirs in ("approach", "left", "right")
        heals = self._item is not None and self._item.kind in ("health", "armor")
        inputs = [
            1.0, min(enemy.distance / FAR, 2.0), enemy.distance < CLOSE, enemy.distance > FAR,
            (percepts.health or 0) / 100, (percepts.armor or 0) / 100, now.since_hurt < 0.5, bool(shots),
            bool(gun.blast), gun.delay < 0.2, now.speed / body.profile.motion.speed, *(m / 4 for m in room.values()),
            1 - gap / ITEM_RANGE, heals, self._item is not None and not heals,
            min(2 * (percepts.time - self._changed_at), 2.0), body.weave(),
            *(action == self._action for action in ACTIONS), *(action == theirs for action in ACTIONS),
        ]  # fmt: skip
        self._network.step(self._values, inputs)
        ranked = sorted(ACTIONS, key=lambda action: -self._values[action])
        action = filtered(ranked, gun, enemy.distance, room, theirs, threatened, self._item is not None)
        self._changed_at = self._changed_at if action == self._action else percepts.time
        self._action, self._decided_at = action, percepts.time


def _wants(body: Body) -> list[str]:
    health, armor, ammo = body.percepts.health or 0, body.percepts.armor or 0, body.percepts.ammo or 0
    return ["weapon", "powerup"] + ["health"] * (health < 85) + ["armor"] * (armor < 75) + ["ammo"] * (ammo < 30)


def _nearest_in_reach(body: Body, items: list[Thing]) -> tuple[Thing | None, float]:
    for thing in sorted(items, key=lambda thing: math.dist(body.here, (thing.x, thing.y))):
        gap = math.dist(body.here, (thing.x, thing.y))
        if gap < ITEM_RANGE and body.room(body.heading_to((thing.x, thing.y)), gap) > gap - 0.5:
            return thing, gap
    return None, ITEM_RANGE
