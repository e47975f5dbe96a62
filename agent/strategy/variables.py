"""The variables that the bot can observe (Benetis 2002, table 14), and how its beliefs become their states."""

import math
from typing import TYPE_CHECKING

from ...world.things import Thing

if TYPE_CHECKING:  # a brain is read without loading the eyes
    from ..beliefs.knowledge import KnowledgeBase

SLICE_SECONDS = 2.5
ACTION, NEXT_ACTION = "Action", "Action_1"
GRADES, RANGES, YES_NO = ("Poor", "Normal", "Good"), ("Near", "Far"), ("No", "Yes")
STATE = {
    "Health": GRADES,
    "Armor": GRADES,
    "Weapon": GRADES,
    "Ammo": ("Low", "Enough"),
    "CDom": ("0", "1", "2", "3"),
    "distDomination": RANGES,
    "distHealth": RANGES,
    "distWeapon": RANGES,
    "Enemy": (*RANGES, "Unknown"),
}
"""As they are at a decision. With `_1`, a slice later."""
EVENTS = dict.fromkeys(("Die", "Kill", "Gain", "Loss"), YES_NO)
"""Whether they happen in the slice after a decision. With `_1`, in the slice after that."""
OBSERVED = {
    **STATE,
    **EVENTS,
    **{f"{name}_1": states for name, states in (STATE | EVENTS).items()},
    "CDom_2": STATE["CDom"],
}
Case = dict[str, str]
"""The state of every observed variable and both actions."""


def state_of(knowledge: "KnowledgeBase", readings: dict[str, int], enemy: float | None) -> Case:
    """`readings` are the HUD's latest, and `enemy` the metres to one in sight."""
    profile, mental, pose = knowledge.world.profile, knowledge.mental, knowledge.world.now.percepts.pose
    health, armor, slot = readings.get("health", 100), readings.get("armor", 0), readings.get("weapon", 1)
    weapon = next((weapon for weapon in profile.weapons if weapon.slot == slot), profile.weapons[0])
    near = 0.8 * profile.motion.speed * SLICE_SECONDS

    def range_of(things: list[Thing]) -> str:
        return RANGES[
            not health
            or all(
                (thing.route or math.inf) > near or math.dist(pose[:2], (thing.x, thing.y)) > near for thing in things
            )
        ]

    present = mental.things.present
    return {
        "Health": GRADES[(health > 40) + (health > 75)],
        "Armor": GRADES[(armor > 0) + (armor > 25)],
        "Weapon": GRADES[(weapon.tier or (slot if 1 <= slot <= len(GRADES) else 1)) - 1],
        "Ammo": "Low" if weapon.reach or readings.get("ammo", 0) * weapon.delay < SLICE_SECONDS else "Enough",
        "CDom": str(min(readings["held"], 3)),
        "distDomination": range_of(mental.points.wanted()),
        "distHealth": range_of(present("health") * (health < 100) + present("armor") * (armor < 100)),
        "distWeapon": range_of(present("weapon") + present("ammo") + present("powerup")),
        "Enemy": "Unknown" if enemy is None else RANGES[enemy > near],
    }
