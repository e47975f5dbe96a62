"""ViZDoom's labels as `Object`s, for Truth."""

import math
from typing import Any

import numpy as np

from ...contract.things import KEYS, Box, Object, Pose, wrap

UNITS = 32
"""Map units in a metre."""
_BY_CATEGORY = {
    "Monster": "enemy", "Player": "enemy", "Health": "health", "Armor": "armor", "Ammo": "ammo", "Weapon": "weapon",
    "Key": "key", "Explosive": "projectile", "SFX": "effect", "Gibs": "effect", "Gore": "corpse", "Powerup": "powerup",
}  # fmt: skip
_SPECIES = {
    "gunner": ("Zombieman", "ShotgunGuy", "ChaingunGuy", "WolfensteinSS"),
    "imp": ("DoomImp",),
    "demon": ("Demon", "Spectre"),
    "cacodemon": ("Cacodemon",),
    "marine": ("DoomPlayer", "Marine"),
}
_VIALS = ("HealthBonus", "Poison")
"""`health_gathering_supreme` draws its poison as the vial that heals elsewhere."""


def objects(news: dict[str, Any], pose: Pose) -> list[Object]:
    """Boxes are drawn afresh, since ViZDoom's include what the muzzle flash hides."""
    found = []
    for number, value, name, category, (left, top, width, height), (x, y) in news["labels"]:
        area = np.s_[top : top + height, left : left + width]
        rows, columns = np.nonzero((news["label_buffer"][area] == value) & (news["depth"][area] > 0))
        if category != "Self" and len(rows):
            box = (left + columns.min(), top + rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)
            dx, dy = x / UNITS - pose.x, y / UNITS - pose.y
            kind, species = identify(name, category)
            bearing = wrap(math.degrees(math.atan2(dy, dx)) - pose.yaw)
            found.append(Object(kind, Box(*map(int, box)), math.hypot(dx, dy), bearing, species, number))
    return sorted(found, key=lambda seen: seen.distance)


def identify(name: str, category: str) -> tuple[str, str | None]:
    kind = "corpse" if name.startswith("Dead") else _BY_CATEGORY.get(category, "prop")
    if "Smoke" in name or "Puff" in name:
        return "effect", None
    if name.startswith("ExplosiveBarrel"):
        return "prop", "barrel"
    if kind == "key":
        return kind, next((colour for colour in KEYS if colour in name.lower()), None)
    if kind == "enemy":
        return kind, next((species for species, names in _SPECIES.items() if name.startswith(names)), "other")
    return kind, ("vial" if name in _VIALS else "medkit") if kind == "health" else None
