"""Poses and objects, in the one form that both percepts and Truth use."""

import math
from typing import NamedTuple

PICKUPS = ("health", "armor", "ammo", "weapon", "powerup")
FIXTURES = ("door", "switch", "lift", "teleport", "exit")
"""Parts of the level that do something. An exit is a sign that says so."""
KINDS = ("enemy", "mate", *PICKUPS, "goal", "point", "base", "projectile", "corpse", "prop", "key", "effect", *FIXTURES)
KEYS = ("blue", "yellow", "red")
"""The species of a key, and of a door that needs it."""
PLAIN, HARM, WATER, LOCK = "plain", "harm", "water", "lock"
"""What else a pixel may show: any other surface, floor that hurts, what lies in water, and a key's colour by a door."""
NUMBERS = ("health", "armor", "ammo", "weapon", "score", "rival_score", "held", "rival_held", "kills")
"""What a HUD may show, besides counts of rounds."""
OWNERS = ("ours", "theirs", "free")
"""The species of a domination point."""
STRATEGIES = ("Hunt", "Ambush", "Camp", "Roam")
"""What an opponent may be up to (Benetis 2002, table 7)."""


class Pose(NamedTuple):
    """Metres, and degrees anticlockwise from east in -180..180."""

    x: float
    y: float
    yaw: float


class Box(NamedTuple):
    """Pixels, from the top left corner."""

    x: int
    y: int
    width: int
    height: int

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        shared = max(across, 0) * max(down, 0)
        return shared / (self.width * self.height + other.width * other.height - shared)


class Object(NamedTuple):
    """Something in view."""

    kind: str
    box: Box
    """Around the visible part."""
    distance: float
    """Metres along the ground."""
    bearing: float
    """Degrees from the view axis; positive is left."""
    species: str | None = None
    id: int | None = None
    """The same from frame to frame while the object is tracked."""
    velocity: tuple[float, float] | None = None
    """Metres a second along the x and y of the frame that poses are in."""
    elevation: float = 0.0
    """Degrees from the eye's level up to the middle of the box. Percepts alone have it."""


def is_surface(name: str) -> bool:
    """Whether a `kind` or `kind:species` is part of the level, and no thing in it."""
    return name.partition(":")[0] in (PLAIN, HARM, WATER, LOCK, *FIXTURES)


def place_of(seen: Object, pose: Pose) -> tuple[float, float]:
    heading = math.radians(pose.yaw + seen.bearing)
    return pose.x + seen.distance * math.cos(heading), pose.y + seen.distance * math.sin(heading)


def wrap(degrees: float) -> float:
    """The same angle within -180..180."""
    return (degrees + 180.0) % 360.0 - 180.0
